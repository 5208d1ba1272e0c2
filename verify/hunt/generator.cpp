#include "verify/hunt/generator.h"

#include <fmt/format.h>

#include "common/text.h"

namespace pixparity::hunt {

std::string name_stem(Kind kind, std::uint64_t seed) {
  return fmt::format("hunt/{}/{}", seed, kind == Kind::expressions ? "" : name_of(kind).substr(0, 1));
}

Specimen generate(Kind kind, std::uint64_t seed, std::uint64_t number) {
  Random random(stable_hash(name_stem(kind, seed) + std::to_string(number)));
  return kind == Kind::expressions ? generate_expression(random)
                                   : generate_statements(random, kind == Kind::ptx);
}

}  // namespace pixparity::hunt
