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

struct MedianNetwork {
  int radius = 0;
  Size tile;
  std::vector<NetworkNode> nodes;
  /// The node that holds each output of the tile, row by row.
  std::vector<int> outputs;

  [[nodiscard]] int comparisons() const;
};

/// The cheapest network that the generator finds for this tile. Always the same for the same arguments.
MedianNetwork make_median_network(int radius, Size tile);

/// The network as statements that C++, CUDA and OpenCL all accept. The including code defines the type
/// `Lanes` and the macros LOAD(x, y), STORE(x, y, value), MIN(a, b), MAX(a, b) and OTHER(count, a, b, least).
/// The last is MAX(a, b) where MIN(a, b) is known, so that other arithmetic can give it; `count` numbers
/// them.
std::string network_source(const MedianNetwork& network);

}  // namespace pixparity
