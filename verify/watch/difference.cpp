#include "verify/watch/difference.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "verify/excerpt.h"
#include "verify/explain/explain.h"
#include "verify/oracle.h"

namespace pixparity::watch {
namespace {

template <class Word>
std::vector<Word> words_in(const Bytes& bytes) {
  std::vector<Word> words(bytes.size() / sizeof(Word));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Word));
  return words;
}

// Nothing says what a buffer holds. Integers taken for floats are denormals, or have every exponent; so the
// words that differ, and most round them, must have the sizes that measured values have. An error is measured
// against the largest of them too, since sums cancel.
template <class Real>
bool is_rounding(const Bytes& one, const Bytes& other, double share) {
  const std::size_t whole_bytes = one.size() / sizeof(Real) * sizeof(Real);
  if (!std::ranges::equal(std::span(one).subspan(whole_bytes), std::span(other).subspan(whole_bytes)))
    return false;
  const std::vector<Real> left = words_in<Real>(one);
  const std::vector<Real> right = words_in<Real>(other);
  const auto is_plausible = [](Real value) {
    return value == 0 || (std::abs(value) > 1e-18 && std::abs(value) < 1e18);
  };
  const auto differs = [&](std::size_t i) {
    return std::memcmp(&one[i * sizeof(Real)], &other[i * sizeof(Real)], sizeof(Real)) != 0 &&
           !(std::isnan(left[i]) && std::isnan(right[i]));
  };
  constexpr std::size_t near_words = 64;
  for (std::size_t start = 0; start < left.size(); start += near_words) {
    const std::size_t end = std::min(start + near_words, left.size());
    double largest = 0;
    std::size_t implausible = 0;
    for (std::size_t i = start; i < end; ++i) {
      if (is_plausible(left[i])) largest = std::max<double>(largest, std::abs(left[i]));
      implausible += is_plausible(left[i]) || !std::isfinite(left[i]) ? 0 : 1;
    }
    for (std::size_t i = start; i < end; ++i) {
      if (differs(i) && (4 * implausible > end - start || !(std::abs(left[i] - right[i]) <= share * largest)))
        return false;
    }
  }
  return true;
}

// Pixels of 8 bits can pass for floats, but only one byte in four is a float's lowest.
bool differs_low_in_words(const Bytes& one, const Bytes& other) {
  std::array<std::size_t, 4> counts{};
  for (std::size_t i = 0; i < one.size(); ++i) counts.at(i % 4) += one[i] != other[i] ? 1 : 0;
  return counts[0] >= counts[1] / 2 && 2 * counts[3] <= counts[0] + 1;
}

bool differ_as_floats(const Bytes& one, const Bytes& other, double float_share, double double_share) {
  return differs_low_in_words(one, other) &&
         (is_rounding<float>(one, other, float_share) || is_rounding<double>(one, other, double_share));
}

Likeness likeness_of(const Bytes& one, const Bytes& other, bool has_atomics) {
  if (one == other) return Likeness::same;
  if (differ_as_floats(one, other, 1e-4, 1e-9)) return Likeness::rounding;
  if (!has_atomics) return Likeness::different;
  Bytes left = one;
  Bytes right = other;
  std::ranges::sort(left);
  std::ranges::sort(right);
  return left == right ? Likeness::reordered : Likeness::different;
}

double roughness(const Bytes& bytes, std::size_t step_bytes) {
  constexpr std::size_t most_bytes = 1 << 18;
  const std::size_t count = std::min(bytes.size() - step_bytes, most_bytes);
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += std::abs(bytes[i] - bytes[i + step_bytes]);
  return sum / static_cast<double>(count);
}

// A width and a height among the arguments or the launch that fill the buffer; of several, the one under
// which rows are most alike.
std::optional<Shape> shape_of(const Replayable& launch, std::size_t buffer, const Bytes& bytes) {
  if (const auto& shape = launch.list.buffers[buffer].shape) return shape;
  const Launch& call = launch.list.passes.at(0).launch;
  std::set<std::int64_t> numbers{call.grid.threads().width, call.grid.threads().height};
  for (const Argument& argument : call.arguments) {
    for (const std::int32_t number : words_in<std::int32_t>({argument.bytes.begin(), argument.bytes.end()}))
      numbers.insert(number);
  }
  std::erase_if(numbers, [](std::int64_t number) { return number < 2 || number > max_side_px; });
  // Among shapes whose rows are as long, the launch's own size decides.
  const auto doubt = [&](const Shape& shape) {
    return std::pair(roughness(bytes, shape.row_bytes()), shape.width != call.grid.threads().width);
  };
  std::optional<Shape> best;
  for (const std::int64_t width : numbers) {
    for (const std::int64_t height : numbers) {
      const std::int64_t pixel_bytes = std::ssize(bytes) / (width * height);
      if (pixel_bytes * width * height != std::ssize(bytes) ||
          (pixel_bytes > 4 && (pixel_bytes % 4 != 0 || pixel_bytes > 16)))
        continue;
      const Shape shape{static_cast<int>(width), static_cast<int>(height),
                        static_cast<int>(pixel_bytes > 4 ? pixel_bytes / 4 : pixel_bytes),
                        pixel_bytes > 4 ? SampleType::s32 : SampleType::u8};
      if (!best || doubt(shape) < doubt(*best)) best = shape;
    }
  }
  return best;
}

}  // namespace

Contrast contrast(std::span<const Plane> one, std::span<const Plane> other, bool has_atomics) {
  Contrast worst;
  for (std::size_t i = 0; i < one.size(); ++i) {
    const Likeness likeness = likeness_of(one[i].bytes, other[i].bytes, has_atomics);
    if (likeness > worst.likeness) worst = {likeness, i};
  }
  return worst;
}

void draw_difference(const Replayable& launch, std::size_t buffer, const Plane& expected, const Plane& actual,
                     Result& result) {
  const std::optional<Shape> shape = shape_of(launch, buffer, expected.bytes);
  const Work work{
      .chain = {Operation::custom}, .settings = {.radius = 0}, .image = shape.value_or(expected.shape)};
  const std::vector<Plane> right{{expected.name, work.image, expected.bytes}};
  Outcome outcome{.planes = {{expected.name, work.image, actual.bytes}}};
  result.diff = Oracle().compare(work, expected.bytes, right, outcome).diff.value_or(Diff{});
  if (!shape || result.diff->samples == 0) return;
  Diff drawn = *result.diff;
  explain({.work = work, .input = expected.bytes, .expected = right, .actual = outcome}, drawn);
  result.diff->map = std::move(drawn.map);
  result.excerpt = excerpt_of(work, right, outcome.planes);
}

bool holds_floats(const Plane& one, const Plane& other) {
  return differ_as_floats(one.bytes, other.bytes, 1, 1);
}

bool may_be_padding(const Replayable& launch, std::size_t buffer, std::size_t end_bytes) {
  constexpr std::size_t page_bytes = 4096;
  // CuPy and PyTorch round each array up to this.
  constexpr std::size_t pool_unit_bytes = 512;
  const Bytes& bytes = launch.after[buffer].bytes;
  return bytes.size() % (end_bytes < pool_unit_bytes ? pool_unit_bytes : page_bytes) == 0 &&
         !shape_of(launch, buffer, bytes);
}

bool is_off_by_one(const Plane& one, const Plane& other) {
  return std::ranges::equal(one.bytes, other.bytes,
                            [](int left, int right) { return std::abs(left - right) <= 1; });
}

}  // namespace pixparity::watch
