// What failing routines have in common, whatever their constants and the order of commuting operands.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// "u16=add.u16x2(K,x)": K is any constant, x a 32-bit word, and u10 an unsigned sample of 10 bits.
std::string shape_of(const Routine& routine);

/// A routine's operators and constructs, and which feeds which, looking through its variables.
class Traits {
 public:
  explicit Traits(const Routine& routine);

  /// A plain sample of the pattern stands for any value.
  [[nodiscard]] bool includes(const Traits& pattern) const;

 private:
  /// Ascending.
  std::vector<std::uint64_t> codes_;
};

}  // namespace pixparity::hunt
