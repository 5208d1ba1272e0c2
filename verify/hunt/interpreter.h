// The exact answer of a random program.
#pragma once

#include <map>

#include "common/image.h"
#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// What the bytes of an output hold until they are stored to.
inline constexpr std::uint8_t output_fill = 0xcd;

struct Answer {
  /// A Record for each item.
  Bytes records;
  /// A device that flushes denormals may differ.
  bool has_denormals = false;
};

Answer answer_of(const Specimen& specimen);

/// For each expression but the constants, the first value that it had in each item, or 0 if it never ran.
std::map<const Node*, Column> first_values(const Specimen& specimen);

/// The groups, one after another. Bits outside the samples hold noise that depends only on the item's values.
Bytes packed_input(const Specimen& specimen);

}  // namespace pixparity::hunt
