// What a routine is made of: its operators and constructs, and which feeds which, looking through variables.
#pragma once

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

class Traits {
 public:
  /// If `is_coarse`, operators that a compiler is likely to treat alike count as one, at any width.
  explicit Traits(const Routine& routine, bool is_coarse = false);

  /// A plain sample of the pattern stands for any value.
  [[nodiscard]] bool includes(const Traits& pattern) const;
  [[nodiscard]] bool shares_operator(const Traits& other) const;
  /// Whether one operator feeds another in both.
  [[nodiscard]] bool shares_link(const Traits& other) const;
  /// And the same constructs and widenings.
  [[nodiscard]] bool has_same_operators(const Traits& other) const;

 private:
  friend class TraitFinder;
  /// Ascending.
  using Codes = std::vector<std::uint32_t>;

  Codes operators_, links_;
  /// Constructs, widenings and odd stores, and then the links with those, with leaves and with the load.
  Codes parts_, details_;
};

}  // namespace pixparity::hunt
