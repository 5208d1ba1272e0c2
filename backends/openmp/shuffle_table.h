// A channel's gathers, arranged for byte shuffles.
//
// The output is seen as u16 lanes, each one wide sample or two narrow ones. A vector of them is the OR of a
// few terms. A term loads 16 bytes for each 128-bit block, shuffles two of them into each lane, rotates the
// lane and masks it.
#pragma once

#include <vector>

#include "backends/openmp/launch.h"

namespace pixparity::openmp {

inline constexpr int shuffle_block_bytes = 16;

struct alignas(max_vector_bytes) ShuffleTerm {
  /// In `shuffle`, this gives a zero.
  static constexpr std::uint8_t unused = 0x80;

  std::array<std::uint8_t, max_vector_bytes> shuffle{};
  /// Multiplying by 2^k and joining the product's halves rotates left by k.
  std::array<std::uint16_t, max_vector_bytes / 2> multipliers{};
  std::array<std::uint16_t, max_vector_bytes / 2> masks{};
  /// Of each block's load, from the start of the period.
  std::array<std::uint32_t, max_vector_bytes / shuffle_block_bytes> offsets{};
  /// For Loading::spread: which of the 32-bit words from the first offset on goes where.
  std::array<std::int32_t, max_vector_bytes / 4> words{};
};

/// How a term comes by its blocks.
enum class Loading {
  /// One load for each.
  blocks,
  /// One load, whose 32-bit words are dealt out to them: for formats that are narrower than their output.
  spread,
  /// One load, as it is: for blocks of whole groups. Each makes what it can, and the words are sorted at the
  /// end.
  whole,
  /// One load, which is shuffled as a single block: for a CPU that can take any byte of a vector to any
  /// other.
  across,
};

enum class Rotation {
  none,  ///< Every slice is a whole byte in a whole byte's place, so the shuffle is all.
  once,  ///< The terms fill different bytes, and the first has the multipliers and masks for them all.
  each_term,
};

/// A period is the fewest vectors that hold whole groups.
struct ShuffleTable {
  int period_vectors = 0;
  std::size_t period_bytes = 0;
  int terms_per_vector = 0;
  Rotation rotation = Rotation::none;
  Loading loading = Loading::blocks;
  /// Where each 32-bit word of the output is made.
  std::array<std::int32_t, max_vector_bytes / 4> word_order{};
  std::vector<ShuffleTerm> terms;
  /// For each vector of the period, the end of the furthest load up to and including its own.
  std::vector<std::size_t> reach_bytes;

  /// How many of the first `vectors` vectors load only from the first `size_bytes` bytes.
  [[nodiscard]] int vectors_within(int vectors, std::size_t size_bytes) const;
};

ShuffleTable make_shuffle_table(const StoredPlane& plane, const Channel& channel, int vector_bytes,
                                bool shuffles_across);

/// `count` vectors, from vector `first` of consecutive groups.
struct ShuffleRun {
  const std::uint8_t* groups = nullptr;
  int first = 0;
  int count = 0;
  std::uint8_t* output = nullptr;
  bool streams = false;
  /// From this far after `groups`, one step is prefetched for each vector.
  std::size_t prefetch_offset_bytes = 0;
  std::size_t prefetch_step_bytes = 0;
};

using ShuffleFunction = void (*)(const ShuffleTable& table, const ShuffleRun& run);

}  // namespace pixparity::openmp
