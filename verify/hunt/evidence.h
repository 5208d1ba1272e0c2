// What is known of a shape's fault: the builds that have it, and what it does to the machine code.
#pragma once

#include <set>

#include "verify/hunt/sorter.h"

namespace pixparity::hunt {

struct Evidence {
  const Shaped* shaped = nullptr;
  /// One for each setup.
  std::vector<Probe> probes;
  /// The compiler that it was found with gave both right and wrong results.
  bool is_unstable = false;
  /// The nearest builds that are wrong and right, as "ptxas 13.0.88 -O3"; empty if there is no machine code.
  std::string wrong_build, right_build;
  std::string wrong_code, right_code;
  /// The instructions of which one of those has more than the other.
  std::set<std::string> only_wrong, only_right;
};

/// What is left at `deadline` is skipped.
std::vector<Evidence> gather_evidence(const std::deque<Shaped>& shapes, std::span<const Target> setups,
                                      Crew& crew, const LaneOptions& options, Clock::time_point deadline);

}  // namespace pixparity::hunt
