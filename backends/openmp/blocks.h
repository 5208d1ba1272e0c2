// Cuts an image into blocks in which a filter's vector code meets no border and no ragged end.
#pragma once

#include "backends/openmp/launch.h"

namespace pixparity::openmp {

/// A block has room for whole tiles: its filter may round the width up to a multiple of `tile_width_px`,
/// which is whole vectors of any sample type, and the height to one of `tile_height_px`.
inline constexpr int tile_width_px = max_vector_bytes;
inline constexpr int tile_height_px = 8;

/// The width of the fewest tiles whose rows hold `row_bytes`.
inline int tiled_width_px(const Shape& shape, int row_bytes) {
  return round_up(row_bytes / (shape.channels * sample_bytes(shape.type)), tile_width_px);
}

struct Block {
  /// From the top left of the first output's window.
  InputRows input;
  std::array<OutputRows, 2> outputs;
  Shape shape;
  /// For a filter that is always staged: the input, which it may overwrite through this address.
  std::uint8_t* scratch = nullptr;
  /// So many outputs, from the first, are to be written past the caches. They are aligned.
  int streamed_outputs = 0;
};

using BlockFunction = void (*)(const Block& block);

/// For filters that go along the rows, as the prefetcher does.
inline constexpr Size long_task_px{16384, 16};

struct BlockFilter {
  Shape shape;
  int radius = 1;
  Border border = Border::replicate;
  int output_count = 1;
  int output_pixel_bytes = 0;
  /// The most that `compute` can write past the caches.
  int streamed_outputs = 0;
  /// Input and outputs go through scratch. Otherwise only edges do, and their outputs only if ragged.
  bool is_always_staged = false;
  /// All that `compute` rounds up to. A smaller tile, which must divide the usual one, makes thinner edges.
  Size tile_px{tile_width_px, tile_height_px};
  /// What a thread takes at a time: whole tiles, unless always staged.
  Size task_px = long_task_px;
  std::function<void(const Block&)> compute;
};

HostCall launch_in_blocks(BlockFilter filter, std::size_t least_streamed_bytes);

}  // namespace pixparity::openmp
