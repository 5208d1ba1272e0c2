#include "verify/explain/length.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "common/conventions.h"
#include "common/random.h"
#include "verify/explain/wording.h"

namespace pixparity {
namespace explanation {
namespace {

/// How planes that follow each other might lie in a file. What is 0 is as in the right output.
struct FileLayout {
  std::string text;
  std::int64_t header_bytes = 0;
  std::int64_t stride_bytes = 0;
  int channels = 0;
  std::optional<SampleType> type;
  /// That each side lacks.
  int margin_px = 0;

  [[nodiscard]] Shape stored(const Shape& shape) const {
    return {shape.width - 2 * margin_px, shape.height - 2 * margin_px, std::max(channels, shape.channels),
            type.value_or(shape.type)};
  }
  [[nodiscard]] std::int64_t stride_of(const Shape& shape) const {
    return stride_bytes != 0 ? stride_bytes : static_cast<std::int64_t>(stored(shape).row_bytes());
  }
  [[nodiscard]] std::int64_t size_bytes(std::span<const Plane> planes) const {
    std::int64_t size = header_bytes;
    for (const Plane& plane : planes) size += stride_of(plane.shape) * stored(plane.shape).height;
    return size;
  }
};

// Only samples that differ from their neighbour count, since a flat part fits any layout. Floats need only
// be near, as this gives no verdict.
double share_right(std::span<const std::uint8_t> file, std::span<const Plane> expected,
                   const FileLayout& layout) {
  Random random(1);
  int tried = 0;
  int right = 0;
  for (int draw = 0; draw < 4096; ++draw) {
    const std::size_t number = random.bits() % expected.size();
    const Plane& plane = expected[number];
    const Shape stored = layout.stored(plane.shape);
    if (stored.width < 2 || stored.height < 1) continue;
    const int x = random.between(1, stored.width - 1);
    const int y = random.between(0, stored.height - 1);
    const int channel = random.between(0, plane.shape.channels - 1);
    const std::size_t index = plane.index(x + layout.margin_px, y + layout.margin_px, channel);
    const int size = sample_bytes(stored.type);
    const std::int64_t at = layout.size_bytes(expected.first(number)) + y * layout.stride_of(plane.shape) +
                            (std::int64_t{x} * stored.channels + channel) * size;
    if (at + size > std::ssize(file) || plane.get(index) == plane.get(index - plane.shape.channels)) continue;
    const double wanted = number_of(plane.shape.type, plane.get(index));
    const double allowed = plane.shape.type == SampleType::f32 ? 1e-4 * std::abs(wanted) : 0;
    ++tried;
    right += std::abs(number_of(stored.type, load(&file[at], stored.type)) - wanted) <= allowed ? 1 : 0;
  }
  return tried < 16 ? 0 : static_cast<double>(right) / tried;
}

std::vector<FileLayout> layouts_of_length(std::int64_t length, std::span<const Plane> expected) {
  const Shape& shape = expected[0].shape;
  const std::int64_t extra = length - FileLayout{}.size_bytes(expected);
  std::vector<FileLayout> whole;
  for (std::size_t type = 0; type < Names<SampleType>::names.size(); ++type) {
    whole.push_back({.text = fmt::format("its samples are {}, not {}", Names<SampleType>::names.at(type),
                                         name_of(shape.type)),
                     .type = static_cast<SampleType>(type)});
  }
  for (int channels = shape.channels + 1; channels <= max_channels; ++channels)
    whole.push_back(
        {.text = fmt::format("it has {} channels, not {}", channels, shape.channels), .channels = channels});
  for (int margin = 1; margin <= max_radius; ++margin)
    whole.push_back(
        {.text = fmt::format("it lacks a border {} wide", counted(margin, "pixel")), .margin_px = margin});
  std::erase_if(whole, [&](const FileLayout& layout) { return layout.size_bytes(expected) != length; });

  whole.push_back({extra > 0 ? fmt::format("it has {} after the output", counted(extra, "byte"))
                             : fmt::format("it ends {} early", counted(-extra, "byte"))});
  if (extra > 0)
    whole.push_back({fmt::format("it begins with a header of {}", counted(extra, "byte")), extra});
  std::int64_t rows = 0;
  for (const Plane& plane : expected) rows += plane.shape.height;
  // The last row may lack its padding, and the buffer may have more rows than the picture.
  const auto row_bytes = static_cast<std::int64_t>(shape.row_bytes());
  std::vector<std::int64_t> strides{length / rows,
                                    (length - row_bytes) / std::max<std::int64_t>(rows - 1, 1)};
  for (std::int64_t align = 4; align <= 512; align *= 2) strides.push_back(round_up(row_bytes, align));
  for (const std::int64_t stride : strides) {
    if (stride <= 0) continue;
    whole.push_back(
        {.text = fmt::format("its rows are {} bytes apart{}", stride,
                             stride > row_bytes ? fmt::format(" (--actual-stride {})", stride) : ""),
         .stride_bytes = stride});
  }
  return whole;
}

}  // namespace
}  // namespace explanation

std::string explain_length(std::span<const std::uint8_t> file, std::span<const Plane> expected) {
  std::string text;
  double best = 0.6;
  for (const explanation::FileLayout& layout : explanation::layouts_of_length(std::ssize(file), expected)) {
    const double share = explanation::share_right(file, expected, layout);
    if (share <= best) continue;
    best = share;
    text = fmt::format("{}, and read so, {} of the samples tried are right", layout.text,
                       explanation::percent_text(share));
  }
  return text;
}

}  // namespace pixparity
