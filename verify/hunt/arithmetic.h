// What each operator gives for one item. It shares no arithmetic with the source that compilers are given.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

using Operands = std::array<Word, 4>;

/// The operands have the types that `node` wants.
Word result_of(const Node& node, const Operands& operands);

Word converted(Type to, Type from, Word word);

/// A constant has no type of its own: it is the low bits of whichever is wanted.
Word constant_as(Type type, Word bits);

}  // namespace pixparity::hunt
