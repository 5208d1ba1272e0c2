// Routines as one source file.
#pragma once

#include "backends/device.h"
#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// On a GPU, routine N is the kernel kN(in, out, count, its uniform samples). A CPU's compiler is slow to
/// start on each entry, so there most share the entry `dispatch_entry`(in, out, count, N).
std::string batch_source(std::span<const Specimen> specimens, const Dialect& dialect);

bool is_dispatched(const Routine& routine, const Dialect& dialect);

inline constexpr std::string_view dispatch_entry = "dispatch";

/// "(u16)__vadd2(x0, 0x40u), with u32 x0", or a line for each statement or instruction.
std::string describe(const Routine& routine, Syntax syntax);

}  // namespace pixparity::hunt
