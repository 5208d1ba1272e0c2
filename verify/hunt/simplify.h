// The steps that reduction tries.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// Those that are one step simpler, without a flaw, and simplest first. Every chain of them ends. A value
/// that becomes a constant is the one that it had in `item`.
std::vector<Specimen> simpler_specimens(const Specimen& specimen, std::size_t item = 0);

/// Compared in order. The later terms lead different routines with one fault to the same form.
using Cost = std::array<std::int64_t, 6>;
Cost cost_of(const Routine& routine);

}  // namespace pixparity::hunt
