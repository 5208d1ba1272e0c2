// A small frame that repeats, with its right answer. It stands for every larger frame that repeats it,
// for which the reference would need minutes.
#pragma once

#include <vector>

#include "common/work.h"

namespace pixparity::bench {

enum class Scene { noise, photo };

struct Pattern {
  Work work;
  /// Whole periods may be added to the frame's size. 0 along an axis that does not repeat.
  Size period;
  Bytes input;
  std::vector<Plane> expected;
};

/// For the frame of `work`. A packed frame is always noise. Throws Interrupted.
Pattern make_pattern(const Work& work, Scene scene, std::uint64_t seed);

/// All zeros, for a run whose output nobody looks at.
Pattern blank_pattern(const Work& work);

Work resized(Work work, Size size);

}  // namespace pixparity::bench

template <>
struct pixparity::Spelling<pixparity::bench::Scene> {
  static constexpr std::string_view what = "content";
  static constexpr std::array<std::string_view, 2> names{"noise", "photo"};
};
