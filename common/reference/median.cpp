#include <algorithm>
#include <deque>

#include "common/cancel.h"
#include "common/reference/reference.h"

namespace pixparity::reference {
namespace {

constexpr std::int64_t sign_bit = 0x80000000;

// IEEE total order is sign and magnitude, with -0 below +0.
std::int64_t ordinal_of_float(std::int64_t bits) { return bits >= sign_bit ? -(bits - sign_bit) - 1 : bits; }
std::int64_t float_of_ordinal(std::int64_t ordinal) {
  return ordinal < 0 ? -(ordinal + 1) + sign_bit : ordinal;
}

/// One channel of a row, with `radius` samples of border at each end.
std::vector<std::int64_t> ordinals_of_row(const Plane& input, int y, int channel, int radius, Border border) {
  std::vector<std::int64_t> row;
  for (int x = -radius; x < input.shape.width + radius; ++x) {
    const std::int64_t value = sample_at(input, x, y, channel, border);
    row.push_back(input.shape.type == SampleType::f32 ? ordinal_of_float(value) : value);
  }
  return row;
}

}  // namespace

Plane rank_filter(const Plane& input, int radius, Border border, int rank) {
  const bool is_float = input.shape.type == SampleType::f32;
  Plane output = Plane::blank(input.name, input.shape);
  std::vector<std::int64_t> window;
  for (int channel = 0; channel < input.shape.channels; ++channel) {
    std::deque<std::vector<std::int64_t>> rows;
    for (int y = -radius; y < radius; ++y) rows.push_back(ordinals_of_row(input, y, channel, radius, border));
    for (int y = 0; y < input.shape.height; ++y) {
      throw_if_interrupted();
      rows.push_back(ordinals_of_row(input, y + radius, channel, radius, border));
      for (int x = 0; x < input.shape.width; ++x) {
        window.clear();
        for (const auto& row : rows)
          window.insert(window.end(), row.begin() + x, row.begin() + x + std::ssize(rows));
        std::nth_element(window.begin(), window.begin() + rank, window.end());
        output.set(output.index(x, y, channel), is_float ? float_of_ordinal(window[rank]) : window[rank]);
      }
      rows.pop_front();
    }
  }
  return output;
}

Plane median(const Plane& input, int radius, Border border) {
  const int side = 2 * radius + 1;
  return rank_filter(input, radius, border, side * side / 2);
}

Plane residual(const Plane& input, const Plane& median) {
  Plane output = Plane::blank(derived_plane_name(input.name, "residual"), input.shape);
  for (std::size_t i = 0; i < input.shape.samples(); ++i)
    output.set(i, 127 + (median.get(i) - input.get(i)) / 2);
  return output;
}

}  // namespace pixparity::reference
