// The choices in which a right kernel may differ from ours. docs/operations.md describes them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "common/image.h"

namespace pixparity {

enum class EdgeRule { computed, ignored, copied, constant };
enum class Rounding { down, nearest, zero };

template <>
struct Names<Rounding> {
  static constexpr std::string_view what = "rounding";
  static constexpr std::array<std::string_view, 3> names{"down", "nearest", "zero"};
};

struct Conventions {
  /// The input has a margin of one reach, for which there is no output.
  bool is_padded = false;
  EdgeRule edge = EdgeRule::computed;
  double edge_value = 0;

  // Of a Sobel.
  int scale_times = 1;
  int scale_over = 1;
  int offset = 0;
  Rounding rounding = Rounding::down;

  bool is_left_justified = false;
  bool gives_bytes = false;
  /// A Sobel's result is a float, neither rounded nor saturated.
  bool gives_floats = false;
  /// The one plane that the kernel writes, if it leaves out the others.
  std::string only_plane;

  /// A bit for each.
  int ignored_channels = 0;
  double tolerance = 0;
  bool counts_ulps = false;
  Size min_size{1, 1};
  Size max_size{max_side_px, max_side_px};

  [[nodiscard]] bool scales() const { return scale_times != scale_over || offset != 0; }
  /// Whether two samples, as Plane::get gives them, are equal or within the tolerance.
  [[nodiscard]] bool tolerates(SampleType type, std::int64_t expected, std::int64_t actual) const;
  bool operator==(const Conventions&) const = default;
};

/// A flag without its dashes, and its value. Case files use the same words.
using Declaration = std::pair<std::string, std::string>;

/// Throws InputError.
void declare(Conventions& conventions, const Declaration& declaration);
/// Those that give `conventions`.
std::vector<Declaration> declarations_of(const Conventions& conventions);

/// A sample's number, from what Plane::get gives, and back. An integer saturates.
double number_of(SampleType type, std::int64_t sample);
std::int64_t sample_for(SampleType type, double number);

/// In steps from one float to the next if `in_ulps`. Infinite where one is a NaN.
double error_between(SampleType type, std::int64_t expected, std::int64_t actual, bool in_ulps);

/// Takes i16 and i32, as --args spells them, for s16 and s32. Throws InputError.
SampleType parse_sample_type(std::string_view text);

}  // namespace pixparity
