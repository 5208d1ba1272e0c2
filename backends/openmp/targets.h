// The tuned kernels' vector code, as one table of functions for each instruction set.
#pragma once

#include <string>
#include <vector>

#include "backends/openmp/large_median.h"
#include "backends/openmp/median_networks.h"
#include "backends/openmp/shuffle_table.h"
#include "backends/openmp/streaming.h"

namespace pixparity::openmp {

/// A pixel's bytes, repeated to fill a vector: a result becomes `(result & ~mask) | value`.
struct Overlay {
  std::array<std::uint8_t, max_vector_bytes> mask{};
  std::array<std::uint8_t, max_vector_bytes> value{};
};

struct InstructionSet {
  const char* name = nullptr;
  bool is_supported = false;  ///< By this CPU.
  int vector_bytes = 0;       ///< 0 where a vector is one sample.
  /// A launch that moves this much tries streaming stores.
  std::size_t least_streamed_bytes = least_tried_bytes;

  /// Whether this CPU can do Loading::across.
  bool shuffles_across = false;
  /// Null where there are no byte shuffles.
  ShuffleFunction (*shuffle_function)(const ShuffleTable& table) = nullptr;

  MedianNetworks (*median_networks)(int radius, SampleType type) = nullptr;
  /// The output's samples are as far apart as the input's.
  void (*median_bytes)(const ByteWindows& windows, const OutputRows& output) = nullptr;
  /// Writes the rank of each window's median, in tight rows.
  void (*median_ranks)(const RankedRegion& region, std::uint16_t* medians) = nullptr;
  /// Turns f32 samples into int32_t keys in IEEE total order, or back.
  void (*toggle_float_keys)(std::uint8_t* samples, std::size_t size_bytes) = nullptr;
  void (*write_residual)(const Block& block, int radius) = nullptr;
  void (*apply_overlay)(const Overlay& overlay, const OutputRows& rows, const Shape& shape) = nullptr;

  BlockFunction (*sobel_function)(SobelMode mode, const Shape& shape) = nullptr;
};

/// Best first.
std::vector<InstructionSet> built_targets();

std::string highway_version();

}  // namespace pixparity::openmp
