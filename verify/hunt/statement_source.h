// A routine's statements as CUDA, OpenCL or C++.
#pragma once

#include "verify/hunt/expression_source.h"
#include "verify/hunt/load_source.h"

namespace pixparity::hunt {

/// Of a function of `in`, `out` and `count`.
Lines function_body(const Routine& routine, const Dialect& dialect, ExpressionWriter& writer);

/// The statements alone, for a reader.
Lines c_listing(const Routine& routine, ExpressionWriter& writer);

}  // namespace pixparity::hunt
