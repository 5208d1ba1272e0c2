// What a right output is, and the one comparison with it.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "backends/outcome.h"
#include "common/reference/reference.h"
#include "verify/result.h"

namespace pixparity {

/// Whether any NaN equals any NaN, as it does after an f32 Sobel or a custom operation.
inline bool takes_any_nan(const Work& work, SampleType type) {
  return type == SampleType::f32 && (work.is_custom() || contains(work.chain, Operation::sobel));
}

/// Bit for bit, but for that.
inline bool same_sample(const Work& work, SampleType type, std::int64_t expected, std::int64_t actual) {
  const auto is_nan = [](std::int64_t bits) { return (bits & 0x7fffffff) > 0x7f800000; };
  return expected == actual || (is_nan(expected) && is_nan(actual) && takes_any_nan(work, type));
}

WrongSample wrong_sample(const std::string& plane, const Shape& shape, std::size_t index,
                         std::int64_t expected, std::int64_t actual);

struct Ruling {
  /// Empty if the samples agree and nothing else is amiss. explain() adds the findings.
  std::optional<Diff> diff;
  /// Of a pass with a leeway.
  std::optional<Tolerated> tolerated;
};

struct Oracle {
  Leeway leeway = Leeway::none;
  /// The right planes for an input. It may run a kernel in a worker, and may throw Interrupted.
  std::function<std::vector<Plane>(const Work&, std::span<const std::uint8_t>)> expected = reference::compute;

  /// First makes right those samples of `actual` that lie within the leeway, or that the conventions let
  /// pass.
  Ruling compare(const Work& work, std::span<const std::uint8_t> input, std::span<const Plane> right,
                 Outcome& actual) const;
};

/// The value of a sample whose every byte is `fill`.
std::int64_t filled_sample(SampleType type, std::uint8_t fill);

/// The input's padding and guards differ from the outputs' fill, so that copying padding along with a row
/// shows.
constexpr std::uint8_t input_margin_byte(std::uint8_t fill) { return fill ^ 0x96; }

/// The byte that is rarest in `expected`, so that a sample which was never written seldom looks right.
std::uint8_t choose_fill(std::span<const Plane> expected);

}  // namespace pixparity
