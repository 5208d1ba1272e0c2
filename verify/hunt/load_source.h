// How CUDA, OpenCL and C++ read a routine's samples.
#pragma once

#include "backends/device.h"
#include "verify/hunt/routine.h"

namespace pixparity::hunt {

using Lines = std::vector<std::string>;

/// A CPU's one entry has fixed parameters, so there a uniform sample is loaded like any other.
inline bool is_parameter(const Field& sample, const Dialect& dialect) {
  return sample.is_uniform && !dialect.is_cpu;
}

/// They declare x0, x1, ... from the group of item `i` in `in`.
Lines load_lines(const Routine& routine, const Dialect& dialect);

}  // namespace pixparity::hunt
