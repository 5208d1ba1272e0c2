// Ctrl-C as an orderly stop, so that workers end and the results so far are written.
#pragma once

#include <stdexcept>

namespace pixparity {

/// Why a case that an interrupt left undone was skipped.
inline constexpr const char* interrupted_reason = "interrupted before it ran";

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// From now on SIGINT and SIGTERM only set a flag. A second one ends the program at once.
void catch_interrupts();
bool interrupted();
void throw_if_interrupted();

}  // namespace pixparity
