// How each operator is written in CUDA, OpenCL and C++.
#pragma once

#include "backends/device.h"
#include "verify/hunt/operators.h"

namespace pixparity::hunt {

/// For integers. An empty one does not apply.
struct Spellings {
  /// C's own operator, for scalars in every syntax.
  std::string_view infix;
  /// For a function of our own: a formula, or a body if it has a return. A, B, C and D are the operands, and
  /// a, b and c the same in a type wide enough for the true result, unless they have 64 bits. {0} and {1} are
  /// the type's least and greatest values, {2} its bits, {3} its name and {4} that of its unsigned twin.
  std::string_view portable;
  /// CUDA's functions. In the one for lanes, {0} is s or u and {1} is their number.
  std::string_view cuda_s32, cuda_u32, cuda_lanes;
  /// OpenCL's built-in for scalars and vectors alike.
  std::string_view opencl;
  /// For 64 bits. In CUDA's function, {0} is u or nothing.
  std::string_view portable_long, cuda_long;
};

const Spellings& spellings_of(Op op);

/// A pattern over {0}, {1} and {2}, which no compiler may fuse with another. Empty where the operator is
/// written as for integers.
std::string_view float_spelling(Op op, Syntax syntax);

/// The definition of a function that those patterns call, if `name` is one.
std::string_view float_helper(std::string_view name);

}  // namespace pixparity::hunt
