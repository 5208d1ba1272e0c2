// A fault as a folder that `replay` can run. docs/hunting.md describes it.
#pragma once
#include "verify/failure/reproducer.h"
#include "verify/hunt/evidence.h"

namespace pixparity::hunt {

/// A fault, reduced and attributed.
struct ReducedFault {
  /// Of the program that was reduced.
  const std::string& case_name;
  const Catch& smallest;
  const Target& setup;
  const Cause& cause;
};

Reproducer reproducer_of(const ReducedFault& fault);

/// Gives the new folder. Throws InputError.
std::filesystem::path save_program(const std::filesystem::path& root, const ReducedFault& fault,
                                   const Evidence& evidence, const Environment& environment);

}  // namespace pixparity::hunt
