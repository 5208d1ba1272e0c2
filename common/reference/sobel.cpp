#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "common/reference/reference.h"

namespace pixparity::reference {
namespace {

struct Gradient {
  std::int64_t x = 0;
  std::int64_t y = 0;
};

// Differences first, then summed in reading order: the order matters for f32.
template <class At>
auto weighted_differences(const At& at) {
  const auto gx = (at(1, -1) - at(-1, -1)) + 2 * (at(1, 0) - at(-1, 0)) + (at(1, 1) - at(-1, 1));
  const auto gy = (at(-1, 1) - at(-1, -1)) + 2 * (at(0, 1) - at(0, -1)) + (at(1, 1) - at(1, -1));
  return std::pair(gx, gy);
}

Gradient gradient_at(const Plane& input, int x, int y, int channel, Border border) {
  const auto at = [&](int dx, int dy) { return sample_at(input, x + dx, y + dy, channel, border); };
  if (input.shape.type != SampleType::f32) {
    const auto [gx, gy] = weighted_differences(at);
    return {gx, gy};
  }
  const auto [gx, gy] = weighted_differences([&](int dx, int dy) { return float_of(at(dx, dy)); });
  return {std::bit_cast<std::uint32_t>(gx), std::bit_cast<std::uint32_t>(gy)};
}

// The sum stays below 2^40, where a double's root cannot round up to the next integer.
std::int64_t length(Gradient g) {
  return static_cast<std::int64_t>(std::sqrt(static_cast<double>(g.x * g.x + g.y * g.y)));
}

double magnitude(double gx, double gy, SobelMode mode) {
  if (mode == SobelMode::l2) return std::sqrt(gx * gx + gy * gy);
  return mode == SobelMode::l1 ? std::abs(gx) + std::abs(gy) : std::max(std::abs(gx), std::abs(gy));
}

std::int64_t scaled(double value, SampleType type, const Conventions& conventions) {
  if (conventions.scales()) value = value * conventions.scale_times / conventions.scale_over;
  if (type != SampleType::f32) {
    value = conventions.rounding == Rounding::down   ? std::floor(value)
            : conventions.rounding == Rounding::zero ? std::trunc(value)
                                                     : std::round(value);
  }
  return sample_for(type, conventions.offset == 0 ? value : value + conventions.offset);
}

std::array<std::int64_t, 4> rgb_pixel(const Plane& input, int x, int y, SobelMode mode, Border border) {
  Gradient sum;
  Gradient largest;
  for (int channel = 0; channel < 3; ++channel) {
    const Gradient g = gradient_at(input, x, y, channel, border);
    sum = {sum.x + std::abs(g.x), sum.y + std::abs(g.y)};
    largest = {std::max(largest.x, std::abs(g.x)), std::max(largest.y, std::abs(g.y))};
  }
  const std::int64_t full = 255;
  if (mode == SobelMode::rgb_mean) return {std::min(sum.x / 3, full), 0, std::min(sum.y / 3, full), full};
  const double angle = std::atan2(static_cast<double>(largest.x), static_cast<double>(largest.y));
  return {std::min(length(largest), full), 127 + std::lround(angle * 256 / std::numbers::pi), 0, full};
}

std::vector<Plane> blank_outputs(const Plane& input, SobelMode mode, const Conventions& conventions) {
  const auto declared = [&](SampleType type) {
    return conventions.gives_bytes ? SampleType::u8 : conventions.gives_floats ? SampleType::f32 : type;
  };
  Shape shape = input.shape;
  std::vector<Plane> outputs;
  if (mode == SobelMode::gradients) {
    if (shape.type == SampleType::u8) shape.type = SampleType::s16;
    if (shape.type == SampleType::u16) shape.type = SampleType::s32;
    shape.type = declared(shape.type);
    outputs.push_back(Plane::blank(derived_plane_name(input.name, "gx"), shape));
    outputs.push_back(Plane::blank(derived_plane_name(input.name, "gy"), shape));
  } else {
    if (is_rgb(mode)) shape.channels = 4;
    shape.type = declared(shape.type);
    outputs.push_back(Plane::blank(input.name, shape));
  }
  return outputs;
}

void write_pixel(std::vector<Plane>& outputs, const Plane& input, int x, int y, SobelMode mode, Border border,
                 const Conventions& conventions) {
  const std::size_t at = outputs[0].index(x, y, 0);
  if (is_rgb(mode)) {
    const auto pixel = rgb_pixel(input, x, y, mode, border);
    for (std::size_t channel = 0; channel < pixel.size(); ++channel)
      outputs[0].set(at + channel, pixel[channel]);
    return;
  }
  const SampleType type = outputs[0].shape.type;
  const auto gradient = [&](std::int64_t sample) {
    return conventions.scales() || conventions.gives_bytes || conventions.gives_floats
               ? scaled(number_of(input.shape.type, sample), type, conventions)
               : sample;
  };
  for (int channel = 0; channel < input.shape.channels; ++channel) {
    const Gradient g = gradient_at(input, x, y, channel, border);
    if (mode == SobelMode::gradients) {
      outputs[0].set(at + channel, gradient(g.x));
      outputs[1].set(at + channel, gradient(g.y));
    } else {
      outputs[0].set(at + channel, scaled(magnitude(number_of(input.shape.type, g.x),
                                                    number_of(input.shape.type, g.y), mode),
                                          type, conventions));
    }
  }
}

}  // namespace

std::vector<Plane> sobel(const Plane& input, SobelMode mode, Border border, const Conventions& conventions) {
  std::vector<Plane> outputs = blank_outputs(input, mode, conventions);
  for (int y = 0; y < input.shape.height; ++y) {
    for (int x = 0; x < input.shape.width; ++x) write_pixel(outputs, input, x, y, mode, border, conventions);
  }
  return outputs;
}

}  // namespace pixparity::reference
