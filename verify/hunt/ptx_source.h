// Routines as PTX, an instruction for each operator, for an assembler to take with no front end.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// Routine N is the kernel kN(in, out, count, its uniform samples), for one block with a thread for each
/// item.
std::string ptx_source(std::span<const Specimen> specimens, int architecture);

/// The instructions alone, for a reader.
std::vector<std::string> ptx_listing(const Routine& routine);

/// The oldest that has all of its instructions: 90 for sm_90.
int ptx_architecture_of(const Routine& routine);

}  // namespace pixparity::hunt
