// One file that shows a fault without pixparity.
#pragma once

#include "verify/hunt/reduce.h"

namespace pixparity::hunt {

/// A fault, reduced and attributed.
struct Trophy {
  /// Of the program that was reduced.
  const std::string& case_name;
  const Catch& smallest;
  const Station& station;
  const Cause& cause;
};

/// Its first lines give the commands. It exits with 1 while the fault is there.
std::string reproducer_source(const Trophy& trophy);

}  // namespace pixparity::hunt
