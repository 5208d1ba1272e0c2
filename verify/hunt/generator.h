// Random programs. No generator holds a pattern for any known fault.
#pragma once

#include "common/random.h"
#include "verify/hunt/routine.h"

namespace pixparity::hunt {

enum class Kind { expressions, statements, ptx };

/// It has no flaw, and depends on nothing else.
Specimen generate(Kind kind, std::uint64_t seed, std::uint64_t number);

/// "hunt/1/" for expressions, and else "hunt/1/s" or "hunt/1/p". A program's name goes on with its number.
std::string name_stem(Kind kind, std::uint64_t seed);

Specimen generate_expression(Random& random);
Specimen generate_statements(Random& random, bool is_ptx);

}  // namespace pixparity::hunt

template <>
struct pixparity::Names<pixparity::hunt::Kind> {
  static constexpr std::string_view what = "kind of program";
  static constexpr std::array<std::string_view, 3> names{"expressions", "statements", "ptx"};
};
