// The rules that keep a random program defined, bounded and free of races.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// Why the specimen has no defined result, or "" if it has one.
std::string flaw_of(const Specimen& specimen);

/// The same for what a statement or an expression shows by itself.
std::string flaw_within(const Node& root, bool is_ptx);

}  // namespace pixparity::hunt
