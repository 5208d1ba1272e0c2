// Selection networks for the median: straight-line min and max operations for a tile of outputs.
#pragma once

#include <string>
#include <vector>

#include "common/image.h"

namespace pixparity {

struct NetworkNode {
  enum class Kind { load, min, max };
  Kind kind = Kind::load;
  /// For a load, its column and row, counted from the top left of the first output's window.
  /// Otherwise the positions of two earlier nodes.
  int a = 0;
  int b = 0;

  bool operator==(const NetworkNode&) const = default;
};

/// A loop over the two halves of a tile. The nodes from `first_node` on are those of the first half, and
/// serve the second with their loads moved.
struct NetworkLoop {
  int axis = 0;  ///< 0 is x and 1 is y.
  int half_px = 0;
  int first_node = 0;
  /// Loads before this node are the lines that a half's windows share and the whole tile's do not. In the
  /// second half those lie on the other side.
  int lines_end = 0;
};

struct MedianNetwork {
  int radius = 0;
  /// Of the outputs within the innermost loop.
  Size tile;
  std::vector<NetworkNode> nodes;
  /// The node that holds each output of the tile, row by row.
  std::vector<int> outputs;
  /// Each inside the one before.
  std::vector<NetworkLoop> loops;

  /// Counts those in a loop as often as they run.
  [[nodiscard]] int comparisons() const;
};

/// The cheapest network that the generator finds for this tile. Always the same for the same arguments.
/// Its first `loops` halvings are loops, which share fewer comparisons and make far less code; the tile's
/// sides are then powers of two, and no longer than a window's.
MedianNetwork make_median_network(int radius, Size tile, int loops = 0);

/// The network as statements that C++, CUDA and OpenCL all accept. The including code defines the type
/// `Lanes` and the macros LOAD(x, y), STORE(x, y, value), MIN(a, b), MAX(a, b) and OTHER(count, a, b, least).
/// The last is MAX(a, b) where MIN(a, b) is known, so that other arithmetic can give it; `count` numbers
/// them. It is longer code, so only the two innermost levels of loops have it. A network with loops also
/// needs FIRST_HALF(half_px), which is 1 to take a right half before the left.
std::string network_source(const MedianNetwork& network);

}  // namespace pixparity
