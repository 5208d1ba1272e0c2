// What failing routines have in common, whatever their constants and the order of commuting operands.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// "u16=add.u16x2(K,x)": K is any constant, x a 32-bit word, and u10 an unsigned sample of 10 bits.
std::string shape_of(const Routine& routine);

}  // namespace pixparity::hunt
