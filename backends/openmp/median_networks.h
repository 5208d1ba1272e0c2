// What generate_median.cpp makes for one radius, sample type and instruction set.
#pragma once

#include "backends/openmp/blocks.h"

namespace pixparity::openmp {

/// A run is consecutive vectors in which every lane ascends. It holds f32 samples as keys.
using SortFunction = void (*)(const std::uint8_t* first, std::size_t step_bytes, std::uint8_t* run);
using MergeFunction = void (*)(const std::uint8_t* run_a, const std::uint8_t* run_b, std::uint8_t* merged);

/// The steps to four medians, one above the other, whose windows share all but three rows: their core.
/// From the core on, a merge keeps only the ranks that can still be the median.
struct RunNetworks {
  SortFunction sort_row = nullptr;
  MergeFunction make_pair = nullptr;  ///< Of two rows.
  MergeFunction make_quad = nullptr;  ///< Of two pairs.
  /// The core begins as a quad. Each of these adds the next quad, or a last pair.
  std::array<MergeFunction, (max_network_radius - 2) / 2> grow_core{};
  MergeFunction add_pair = nullptr;  ///< Gives the rows that two of the windows share.
  MergeFunction add_row = nullptr;   ///< Gives one median.
};

/// A small window has one network for a whole tile; a large one has networks for runs.
struct MedianNetworks {
  BlockFunction tiled = nullptr;
  RunNetworks runs;
};

}  // namespace pixparity::openmp
