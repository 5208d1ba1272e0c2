// Images in host memory: rows tight, channels interleaved, samples little-endian.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/names.h"

namespace pixparity {

static_assert(std::endian::native == std::endian::little, "pixparity needs a little-endian host");

using Bytes = std::vector<std::uint8_t>;

/// Kernels index within a row, and count rows, in 32 bits.
inline constexpr int max_side_px = 1 << 24;
inline constexpr std::size_t max_frame_bytes = std::size_t{1} << 40;
inline constexpr int max_channels = 4;

template <std::integral T>
constexpr T divide_up(T value, std::type_identity_t<T> step) {
  return (value + step - 1) / step;
}

template <std::integral T>
constexpr T round_up(T value, std::type_identity_t<T> step) {
  return divide_up(value, step) * step;
}

enum class SampleType { u8, u16, s16, s32, f32 };

template <>
struct Names<SampleType> {
  static constexpr std::string_view what = "sample type";
  static constexpr std::array<std::string_view, 5> names{"u8", "u16", "s16", "s32", "f32"};
};

constexpr int sample_bytes(SampleType type) {
  if (type == SampleType::u8) return 1;
  return type == SampleType::u16 || type == SampleType::s16 ? 2 : 4;
}

struct Size {
  int width = 0;
  int height = 0;
  auto operator<=>(const Size&) const = default;
};

/// Reads "WxH". Throws InputError.
Size parse_size(std::string_view text);

struct Shape {
  int width = 0;
  int height = 0;
  int channels = 1;
  SampleType type = SampleType::u8;

  [[nodiscard]] int row_samples() const { return width * channels; }
  [[nodiscard]] std::size_t row_bytes() const {
    return static_cast<std::size_t>(row_samples()) * sample_bytes(type);
  }
  [[nodiscard]] std::size_t samples() const { return static_cast<std::size_t>(row_samples()) * height; }
  [[nodiscard]] std::size_t size_bytes() const { return row_bytes() * height; }
  bool operator==(const Shape&) const = default;
};

/// The shape for numbers that come from outside. Throws InputError where one is past a limit.
Shape checked_shape(std::int64_t width, std::int64_t height, std::int64_t channels, SampleType type);

/// "640x480 u8x3".
std::string describe(const Shape& shape);

/// The f32 that has these bits.
inline float float_of(std::uint32_t bits) { return std::bit_cast<float>(bits); }

struct Plane {
  std::string name;
  Shape shape;
  Bytes bytes;

  /// Filled with zeros.
  static Plane blank(std::string name, const Shape& shape);

  [[nodiscard]] std::size_t index(int x, int y, int channel) const {
    return (static_cast<std::size_t>(y) * shape.width + x) * shape.channels + channel;
  }
  /// A sample's value; for f32, its bits.
  [[nodiscard]] std::int64_t get(std::size_t index) const;
  void set(std::size_t index, std::int64_t value);

  bool operator==(const Plane&) const = default;
};

}  // namespace pixparity
