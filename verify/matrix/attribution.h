// Says what a failure depends on, from the verdicts of one case built in every way.
#pragma once

#include <span>

#include "verify/result.h"

namespace pixparity {

/// Only the project's own sources are known to be free of undefined behaviour.
enum class Author { project, user };

/// One sentence. It ends in the likely culprit: the source, the assembler, a compiler or a device's driver.
/// Where several releases of the assembler were tried, a second says when the fault came and went.
std::string attribute(std::span<const Probe> probes, std::span<const std::string> right_spellings = {},
                      Author author = Author::project);

/// The verdict, or "out-of-bounds" for a mismatch that wrote outside its samples. Failures that differ in
/// this are never taken for one fault.
std::string symptom_of(const Result& result);

}  // namespace pixparity
