// The ways in which a depack spelling gets samples out of packed bytes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/format/lowering.h"
#include "verify/spelling/source.h"

namespace pixparity {

/// The groups that one thread takes from a stored plane.
struct PackedUnit {
  int bytes = 0;
  /// Channel by channel, left to right.
  std::vector<std::vector<Gather>> samples;
  /// For a type that the reading declares.
  std::string type_name;
};

/// Source that reads a unit from the byte pointer `b`, or from a texture at `column` and `row`.
struct UnitReading {
  /// Goes before the kernel.
  std::string types;
  std::vector<std::string> loads;
  /// An expression for each sample.
  std::vector<std::string> values;
};

UnitReading read_bytes(const PackedUnit& unit);

struct DepackSpelling {
  enum class Kind {
    bytes,      ///< Touches only the bytes that samples use.
    whole,      ///< Loads all of a unit.
    per_pixel,  ///< A thread decodes a group into arrays, and stores one element of each.
    sampled,
  };
  std::string_view name;
  UnitReading (*read)(const PackedUnit&);
  Kind kind = Kind::bytes;
  /// A unit is a multiple of this.
  int load_bytes = 1;
  Speakers speakers = Speakers::all;
};

std::span<const DepackSpelling> depack_spellings();

}  // namespace pixparity
