// Expressions and statements as text, for case files and for naming shapes.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// "max.s32(neg.s32(x0), 0x40)", or "up(0x3, block(v0:u32 = add.u32(v0:u32, counter)))".
std::string notation_of(const Node& node);
/// Throws InputError.
Node parse_notation(std::string_view text, std::span<const Field> samples);

}  // namespace pixparity::hunt
