// The rules that keep a random program defined, bounded and free of races.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// Why the specimen has no defined result, or "" if it has one.
std::string flaw_of(const Specimen& specimen);

}  // namespace pixparity::hunt
