// How two runs of a recorded launch differ, with no knowledge of what it computes.
#pragma once

#include "verify/result.h"
#include "verify/watch/recording.h"

namespace pixparity::watch {

/// From the most alike to the least.
enum class Likeness { same, rounding, reordered, different };

struct Contrast {
  Likeness likeness = Likeness::same;
  /// The least alike.
  std::size_t buffer = 0;
};

/// `reordered` needs `has_atomics`.
Contrast contrast(std::span<const Plane> one, std::span<const Plane> other, bool has_atomics);

/// Sets the row's diff, with a map and an excerpt if a row length can be inferred. Its findings are left to
/// the caller.
void draw_difference(const Replayable& launch, std::size_t buffer, const Plane& expected, const Plane& actual,
                     Result& result);

/// Whether the two differ as floats do, by any amount up to their own size.
bool holds_floats(const Plane& one, const Plane& other);

/// Whether an allocator with a pool could have added that end, and no width and height account for the
/// buffer.
bool may_be_padding(const Replayable& launch, std::size_t buffer, std::size_t end_bytes);

/// Whether every byte that differs is off by one.
bool is_off_by_one(const Plane& one, const Plane& other);

}  // namespace pixparity::watch
