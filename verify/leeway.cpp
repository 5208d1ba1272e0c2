#include "verify/leeway.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/reference/reference.h"

namespace pixparity {
namespace {

// The value of the lowest set bit of a float.
double quantum_of(float value) {
  int exponent = 0;
  const auto digits = static_cast<std::uint32_t>(std::ldexp(std::abs(std::frexp(value, &exponent)), 24));
  return std::ldexp(1.0, exponent - 24 + std::countr_zero(digits));
}

/// One gradient, whose terms are each known to lie in an interval.
class IntervalSum {
 public:
  void add(int weight, float least, float most) {
    least_ += weight * static_cast<double>(weight > 0 ? least : most);
    most_ += weight * static_cast<double>(weight > 0 ? most : least);
    size_ += std::abs(weight) * static_cast<double>(std::max(std::abs(least), std::abs(most)));
    if (least != most || !std::isfinite(least)) {
      quantum_ = 0;
    } else if (least != 0) {
      quantum_ = std::min(quantum_, quantum_of(least));
    }
  }

  [[nodiscard]] float least() const { return static_cast<float>(least_ - error()); }
  [[nodiscard]] float most() const { return static_cast<float>(most_ + error()); }

 private:
  // With each doubled sample written twice there are eight terms, so none meets more than seven roundings.
  // Where every partial sum is a multiple of one quantum that fits 24 bits, there is no rounding at all.
  [[nodiscard]] double error() const {
    constexpr double roundings = 7 * 0x1p-24;
    return !std::isfinite(size_) || size_ <= quantum_ * 0x1p24 ? 0 : size_ * roundings / (1 - roundings);
  }

  double least_ = 0;
  double most_ = 0;
  double size_ = 0;
  double quantum_ = INFINITY;
};

void add_gradient_bounds(SumBounds& bounds, const Plane& least, const Plane& most, Border border,
                         bool is_gy) {
  const Shape& shape = least.shape;
  Plane& low = bounds.least.emplace_back(Plane::blank("", shape));
  Plane& high = bounds.most.emplace_back(Plane::blank("", shape));
  for (std::size_t i = 0; i < shape.samples(); ++i) {
    const auto channel = static_cast<int>(i % shape.channels);
    const auto x = static_cast<int>(i / shape.channels % shape.width);
    const auto y = static_cast<int>(i / shape.channels / shape.width);
    IntervalSum sum;
    for (const int side : {-1, 1}) {
      for (const int along : {-1, 0, 1}) {
        const auto at = [&](const Plane& plane) {
          return float_of(reference::sample_at(plane, x + (is_gy ? along : side), y + (is_gy ? side : along),
                                               channel, border));
        };
        sum.add(along == 0 ? 2 * side : side, at(least), at(most));
      }
    }
    low.set(i, std::bit_cast<std::uint32_t>(sum.least()));
    high.set(i, std::bit_cast<std::uint32_t>(sum.most()));
  }
}

Plane as_floats(const Plane& integers) {
  Shape shape = integers.shape;
  shape.type = SampleType::f32;
  Plane floats = Plane::blank("", shape);
  for (std::size_t i = 0; i < shape.samples(); ++i)
    floats.set(i, sample_for(shape.type, static_cast<double>(integers.get(i))));
  return floats;
}

// OpenCL lets a root be off by three steps, and its squares and their sum round too.
SumBounds magnitude_bounds(const SumBounds& gradients, SobelMode mode) {
  SumBounds bounds{{gradients.least.at(0)}, {gradients.most.at(0)}};
  const double error = mode == SobelMode::l2 ? 0x1p-21 : mode == SobelMode::l1 ? 0x1p-24 : 0;
  const auto joined = [&](std::array<double, 2> sizes) {
    return mode == SobelMode::l2   ? std::hypot(sizes[0], sizes[1])
           : mode == SobelMode::l1 ? sizes[0] + sizes[1]
                                   : std::max(sizes[0], sizes[1]);
  };
  for (std::size_t i = 0; i < bounds.least[0].shape.samples(); ++i) {
    std::array<double, 2> least{};
    std::array<double, 2> most{};
    for (const std::size_t axis : {0, 1}) {
      const double low = float_of(gradients.least.at(axis).get(i));
      const double high = float_of(gradients.most.at(axis).get(i));
      least.at(axis) = std::max({low, -high, 0.0});
      most.at(axis) = std::max(-low, high);
    }
    bounds.least[0].set(i, sample_for(SampleType::f32, joined(least) * (1 - error)));
    bounds.most[0].set(i, sample_for(SampleType::f32, joined(most) * (1 + error)));
  }
  return bounds;
}

// The factor, the product and the sum with the offset may each round once.
void scale_bounds(SumBounds& bounds, const Conventions& conventions) {
  if (!conventions.scales()) return;
  const double scale = static_cast<double>(conventions.scale_times) / conventions.scale_over;
  if (scale < 0) std::swap(bounds.least, bounds.most);
  for (const auto& [side, sign] : {std::pair(&bounds.least, -1), std::pair(&bounds.most, 1)}) {
    for (Plane& plane : *side) {
      for (std::size_t i = 0; i < plane.shape.samples(); ++i) {
        const double product = scale * float_of(plane.get(i));
        const double error =
            std::isfinite(product) ? 3 * 0x1p-24 * (std::abs(product) + std::abs(conventions.offset)) : 0;
        plane.set(i, sample_for(SampleType::f32, product + conventions.offset + sign * error));
      }
    }
  }
}

Tolerated settle_sums(const Work& work, std::span<const std::uint8_t> input, std::span<const Plane> expected,
                      std::span<Plane> actual) {
  Tolerated count{Leeway::sum_order};
  for (const Plane& plane : expected) count.total_samples += plane.shape.samples();
  if (std::ranges::equal(expected, actual, {}, &Plane::bytes, &Plane::bytes)) return count;
  const SumBounds bounds = sum_bounds(work, input);
  for (std::size_t plane = 0; plane < expected.size(); ++plane) {
    for (std::size_t i = 0; i < expected[plane].shape.samples(); ++i) {
      const float given = float_of(actual[plane].get(i));
      const bool is_within =
          given >= float_of(bounds.least[plane].get(i)) && given <= float_of(bounds.most[plane].get(i));
      if (!is_within || actual[plane].get(i) == expected[plane].get(i)) continue;
      actual[plane].set(i, expected[plane].get(i));
      ++count.samples;
    }
  }
  return count;
}

Tolerated settle_polar(const Bytes& right, Bytes& given) {
  Tolerated count{.leeway = Leeway::off_by_one, .total_samples = right.size() / 2};
  for (std::size_t i = 0; i < right.size(); ++i) {
    const bool is_constant = i % 4 >= 2;
    if (is_constant || std::abs(given.at(i) - right[i]) != 1) continue;
    given[i] = right[i];
    ++count.samples;
  }
  return count;
}

}  // namespace

Leeway foreign_leeway(const Work& work) {
  const bool sums_floats =
      !work.packed && work.image.type == SampleType::f32 && contains(work.chain, Operation::sobel);
  return sums_floats || work.conventions.gives_floats ? Leeway::sum_order : Leeway::none;
}

// A median never falls when one of its samples rises, so it takes bounds to bounds.
SumBounds sum_bounds(const Work& work, std::span<const std::uint8_t> input) {
  Plane image{"", work.image, {input.begin(), input.end()}};
  if (work.image.type != SampleType::f32) image = as_floats(image);
  const Work median{{Operation::median}, work.settings, {}, work.image};
  SumBounds bounds{{image}, {image}};
  for (const Operation operation : work.chain) {
    SumBounds next;
    for (std::size_t i = 0; i < bounds.least.size(); ++i) {
      if (operation == Operation::median) {
        next.least.push_back(reference::compute(median, bounds.least[i].bytes).at(0));
        next.most.push_back(reference::compute(median, bounds.most[i].bytes).at(0));
        continue;
      }
      for (const bool is_gy : {false, true})
        add_gradient_bounds(next, bounds.least[i], bounds.most[i], work.settings.border, is_gy);
    }
    bounds = std::move(next);
  }
  if (work.settings.mode != SobelMode::gradients) bounds = magnitude_bounds(bounds, work.settings.mode);
  if (const std::string& only = work.conventions.only_plane; !only.empty() && bounds.least.size() == 2)
    bounds = {{bounds.least[only == "gy" ? 1 : 0]}, {bounds.most[only == "gy" ? 1 : 0]}};
  scale_bounds(bounds, work.conventions);
  for (std::vector<Plane>* side : {&bounds.least, &bounds.most}) {
    for (Plane& plane : *side) {
      reference::apply_edge(work, image, plane);
      plane = reference::unpadded(work, std::move(plane));
    }
  }
  return bounds;
}

std::optional<Tolerated> settle(Leeway leeway, const Work& work, std::span<const std::uint8_t> input,
                                std::span<const Plane> expected, Outcome& actual) {
  if (leeway == Leeway::none || actual.verdict != Verdict::pass) return std::nullopt;
  if (leeway == Leeway::off_by_one) return settle_polar(expected[0].bytes, actual.planes.at(0).bytes);
  if (leeway == Leeway::sum_order) return settle_sums(work, input, expected, actual.planes);
  actual.planes.assign(expected.begin(), expected.end());
  return std::nullopt;
}

std::optional<Tolerated> settle_declared(const Work& work, std::span<const Plane> expected,
                                         std::span<Plane> actual) {
  const Conventions& declared = work.conventions;
  const int ignored_px = declared.edge == EdgeRule::ignored ? reach_px(work) : 0;
  if (ignored_px == 0 && declared.ignored_channels == 0 && declared.tolerance == 0) return std::nullopt;
  Tolerated count{Leeway::tolerance};
  for (std::size_t plane = 0; plane < expected.size(); ++plane) {
    const Shape& shape = expected[plane].shape;
    count.total_samples += shape.samples();
    for (std::size_t i = 0; i < shape.samples(); ++i) {
      const std::int64_t right = expected[plane].get(i);
      const std::int64_t given = actual[plane].get(i);
      if (right == given) continue;
      const std::size_t pixel = i / shape.channels;
      const bool is_ignored = (declared.ignored_channels >> i % shape.channels & 1) != 0 ||
                              reference::is_near_edge(shape, static_cast<int>(pixel % shape.width),
                                                      static_cast<int>(pixel / shape.width), ignored_px);
      if (!is_ignored && !declared.tolerates(shape.type, right, given)) continue;
      actual[plane].set(i, right);
      if (is_ignored) continue;
      ++count.samples;
      count.largest_error =
          std::max(count.largest_error, error_between(shape.type, right, given, declared.counts_ulps));
    }
  }
  return declared.tolerance == 0 ? std::nullopt : std::optional(count);
}

}  // namespace pixparity
