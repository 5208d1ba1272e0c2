#include "verify/failure/pictures.h"

#include <algorithm>
#include <cmath>

#include "common/io/image_file.h"
#include "verify/oracle.h"

namespace pixparity {
namespace {

constexpr int enlarged_px = 256;

double level_of(const Plane& plane, std::size_t index) {
  const std::int64_t value = plane.get(index);
  if (plane.shape.type != SampleType::f32) return static_cast<double>(value);
  const auto number = float_of(value);
  return std::isfinite(number) ? number : 0;
}

/// The levels that become black and white. Expected and actual share them, so that they compare by eye.
struct Levels {
  double black = 0;
  double white = 255;

  explicit Levels(const Plane& plane) {
    if (plane.shape.type == SampleType::u8) return;
    for (std::size_t i = 0; i < plane.shape.samples(); ++i) {
      black = std::min(black, level_of(plane, i));
      white = std::max(white, level_of(plane, i));
    }
  }
};

// Alpha is left out, since a zeroed one would hide the rest.
Plane stretched(const Plane& plane, const Levels& levels) {
  const Shape& shape = plane.shape;
  const int channels = shape.channels >= 3 ? 3 : 1;
  Plane picture = Plane::blank("", {shape.width, shape.height, channels});
  for (std::size_t i = 0; i < picture.bytes.size(); ++i) {
    const double level = level_of(plane, i / channels * shape.channels + i % channels);
    picture.bytes[i] = static_cast<std::uint8_t>(
        std::clamp((level - levels.black) * 255 / (levels.white - levels.black), 0.0, 255.0));
  }
  return picture;
}

Plane enlarged(Plane picture) {
  const Shape shape = picture.shape;
  const int scale = enlarged_px / std::max(shape.width, shape.height);
  if (scale < 2) return picture;
  Plane large = Plane::blank("", {shape.width * scale, shape.height * scale, shape.channels});
  for (int y = 0; y < large.shape.height; ++y) {
    for (int x = 0; x < large.shape.width; ++x) {
      std::copy_n(&picture.bytes[picture.index(x / scale, y / scale, 0)], shape.channels,
                  &large.bytes[large.index(x, y, 0)]);
    }
  }
  return large;
}

Plane difference(const Plane& expected, const Plane& actual) {
  Shape shape = expected.shape;
  shape.type = SampleType::s32;
  Plane plane = Plane::blank("", shape);
  for (std::size_t i = 0; i < shape.samples(); ++i) {
    plane.set(i, expected.shape.type == SampleType::f32 ? actual.get(i) ^ expected.get(i)
                                                        : actual.get(i) - expected.get(i));
  }
  return plane;
}

Plane wrong_pixels(const Case& subject, const Plane& expected, const Plane& actual) {
  constexpr std::array<std::uint8_t, 3> red{255, 48, 48};
  constexpr std::array<std::uint8_t, 3> blue{64, 128, 255};
  const Shape& shape = expected.shape;
  const std::int64_t filled = filled_sample(shape.type, subject.fill);
  Plane picture = Plane::blank("", {shape.width, shape.height, 3});
  for (std::size_t i = 0; i < shape.samples(); ++i) {
    if (!same_sample(subject.work, shape.type, expected.get(i), actual.get(i)))
      std::ranges::copy(actual.get(i) == filled ? blue : red, &picture.bytes[i / shape.channels * 3]);
  }
  return picture;
}

void write_plane(const std::filesystem::path& path, const Plane& plane) {
  write_images(std::array{ImageOutput{path, {&plane, 1}}});
}

}  // namespace

void write_pictures(const std::filesystem::path& folder, const Judgement& failure) {
  const Case& subject = failure.subject;
  if (!subject.work.packed) {
    const Plane input{"", subject.work.image, *failure.subject.input};
    write_plane(folder / "input.png", enlarged(stretched(input, Levels(input))));
  }
  const std::vector<Plane>& actuals = failure.outcome.planes;
  const Outcome judged = settled(failure.subject, failure.expected, failure.outcome);
  for (std::size_t i = 0; i < failure.expected.size(); ++i) {
    const Plane& expected = failure.expected[i];
    const auto write_both = [&](const std::string& role, const Plane& exact, Plane picture) {
      const std::string stem = role + "." + expected.name;
      write_plane(folder / (stem + ".npy"), exact);
      write_plane(folder / (stem + ".png"), enlarged(std::move(picture)));
    };
    const Levels levels(expected);
    write_both("expected", expected, stretched(expected, levels));
    if (i >= actuals.size()) continue;
    write_both("actual", actuals[i], stretched(actuals[i], levels));
    write_both("difference", difference(expected, actuals[i]),
               wrong_pixels(subject, expected, judged.planes[i]));
  }
}

}  // namespace pixparity
