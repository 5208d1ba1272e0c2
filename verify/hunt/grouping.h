// Tells which shapes have one cause. docs/hunting.md gives the rule.
#pragma once

#include "verify/hunt/evidence.h"

namespace pixparity::hunt {

/// Each has its smallest shape first.
std::vector<std::vector<const Evidence*>> group_by_cause(std::span<const Evidence> all);

}  // namespace pixparity::hunt
