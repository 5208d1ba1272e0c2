// Medians beyond max_network_radius.
//
// u8 samples are counted in sliding histograms. Wider ones are first sorted within their block and dealt into
// bins of consecutive ranks: a histogram then gives the median's bin, and a scan of that its rank.
#pragma once

#include "backends/openmp/blocks.h"

namespace pixparity::openmp {

struct InstructionSet;

/// A byte's high half chooses a coarse bin, and its low half a fine bin within that.
inline constexpr int histogram_bins = 16;

/// Entry i counts the samples of one column that lie in bins 0 to i.
using ColumnCounts = std::array<std::uint8_t, histogram_bins>;
static_assert(2 * max_radius + 1 <= UINT8_MAX);

/// One channel of a block, as a byte for each sample.
struct ByteWindows {
  /// From the top left of the first output's window.
  InputRows bytes;
  std::size_t pixel_bytes = 1;
  Size size;  ///< Of the output.
  int radius = 0;
  /// Zeros: for every input column its coarse counts, and then the same for each set of fine counts.
  ColumnCounts* counts = nullptr;
};

/// One channel of a block's input, sorted. A place is `y * pitch + x`, and equal samples have different
/// ranks.
struct RankedRegion {
  static constexpr int pitch = 256;
  /// Less than the pitch, so that 16 bits can count the samples.
  static constexpr int max_side_px = pitch - 1;
  /// A bin is so many consecutive ranks, which one word has a bit for.
  static constexpr int bin_ranks = 64;
  /// Windows are taken in strips of at most this width.
  static constexpr int strip_px = 32;

  Size size;  ///< Of the output.
  int radius = 0;
  /// By place.
  std::array<std::uint16_t, pitch * pitch> bins;
  /// By rank.
  alignas(max_vector_bytes) std::array<std::uint8_t, pitch * pitch> x, y;
};

/// The size of block that suits the step.
Size large_median_block_px(const MedianStep& step);

/// Leaves an opaque channel unwritten. f32 samples come and go as int32_t keys.
void select_large_medians(const MedianStep& step, const InstructionSet& target, const Block& block);

}  // namespace pixparity::openmp
