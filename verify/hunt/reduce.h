// From a failing program to a minimal one, and a minimal input.
#pragma once

#include "verify/hunt/examiner.h"

namespace pixparity::hunt {

/// A specimen that failed, and how.
struct Catch {
  Specimen specimen;
  Observation observation;
};

/// Gives an observation for each specimen.
using Examine = std::function<std::vector<Observation>(std::span<const Specimen>)>;

/// Gives the simplest that it finds with the same verdict, and whether it had found it by `deadline`.
std::pair<Catch, bool> reduce_routine(Catch caught, const Examine& examine, Clock::time_point deadline);

/// Keeps one item with the smallest values that fail, unless the fault needs more items.
Catch reduce_input(Catch caught, const Examine& examine);

}  // namespace pixparity::hunt
