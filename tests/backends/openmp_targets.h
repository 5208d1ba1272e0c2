#pragma once

#include <utility>
#include <vector>

#include "backends/openmp/targets.h"

namespace pixparity {

/// Each instruction set of this CPU, with and without VBMI.
inline std::vector<openmp::InstructionSet> runnable_targets() {
  std::vector<openmp::InstructionSet> targets;
  for (openmp::InstructionSet target : openmp::built_targets()) {
    if (!target.is_supported) continue;
    targets.push_back(target);
    if (std::exchange(target.shuffles_across, false)) targets.push_back(target);
  }
  return targets;
}

}  // namespace pixparity
