// Where a mismatch lies: a mark for every pixel, and a sample of values small enough to test hypotheses on.
#pragma once

#include <algorithm>
#include <chrono>
#include <climits>
#include <cstring>
#include <string>
#include <vector>

#include "verify/explain/explain.h"

namespace pixparity::explanation {

/// Plane::get, on bytes that need not be a plane's, and quick enough for whole frames.
inline std::int64_t load(const std::uint8_t* bytes, SampleType type) {
  const auto as = [bytes](auto value) {
    std::memcpy(&value, bytes, sizeof value);
    return std::int64_t{value};
  };
  if (type == SampleType::u8) return *bytes;
  if (type == SampleType::u16) return as(std::uint16_t{});
  if (type == SampleType::s16) return as(std::int16_t{});
  return type == SampleType::s32 ? as(std::int32_t{}) : as(std::uint32_t{});
}

/// What a store of `value` leaves in a sample.
inline std::int64_t narrowed(std::int64_t value, SampleType type) {
  return load(reinterpret_cast<const std::uint8_t*>(&value), type);
}

constexpr std::uint32_t sample_mask(SampleType type) { return UINT32_MAX >> (32 - 8 * sample_bytes(type)); }

/// All sides included.
struct Box {
  int left = INT_MAX;
  int top = INT_MAX;
  int right = -1;
  int bottom = -1;

  void add(int x, int y) {
    *this = {std::min(left, x), std::min(top, y), std::max(right, x), std::max(bottom, y)};
  }
  [[nodiscard]] bool empty() const { return right < 0; }
  [[nodiscard]] bool contains(int x, int y) const {
    return x >= left && x <= right && y >= top && y <= bottom;
  }
};

/// Of one pixel: bit c if channel c is wrong, and bit 4 + c if it was never written, right or not.
using Mark = std::uint8_t;

constexpr Mark wrong_mark(int channel) { return 1 << channel; }
constexpr Mark unwritten_mark(int channel) { return 16 << channel; }
constexpr int wrong_channels(Mark mark) { return mark & 15; }
constexpr int unwritten_channels(Mark mark) { return mark >> 4; }
constexpr int miswritten_channels(Mark mark) { return wrong_channels(mark) & ~unwritten_channels(mark); }

/// The pixels of one plane that were never written, or else those that were written wrongly.
struct Region {
  int plane = 0;
  bool unwritten = false;
  Size size;
  std::span<const Mark> marks;
  std::vector<int> by_row, by_column;
  Box box;
  std::size_t pixels = 0;
  std::size_t first_pixel = 0;
  std::array<std::size_t, max_channels> wrong_by_channel{};

  [[nodiscard]] bool has(std::size_t pixel) const {
    return (unwritten ? unwritten_channels(marks[pixel]) : miswritten_channels(marks[pixel])) != 0;
  }
  [[nodiscard]] bool has(int x, int y) const { return has(static_cast<std::size_t>(y) * size.width + x); }
  [[nodiscard]] std::size_t wrong_samples() const;
};

/// One channel of one plane.
struct Lane {
  int plane = 0;
  int channel = 0;
  bool operator==(const Lane&) const = default;
};

struct Mismatch;

/// What a sample would hold if a hypothesis were true. Empty where the hypothesis says nothing.
using Prediction = std::optional<std::int64_t>;

/// A sample that was written.
struct Site {
  Lane lane;
  int x = 0;
  int y = 0;
  std::int64_t expected = 0;
  std::int64_t actual = 0;
  /// How many samples of the frame it stands for.
  double weight = 1;
  /// A hypothesis is tried on more than one frame, so it takes the input and the right planes from here.
  const Mismatch* frame = nullptr;
  /// How far apart two orders of adding floats could leave it.
  double slack = 0;

  [[nodiscard]] std::span<const std::uint8_t> input() const;
  /// Whether storing `predicted` would give `value`, within the tolerance.
  [[nodiscard]] bool agrees(std::int64_t predicted, std::int64_t value) const;
  /// Whether the prediction gives the actual value, and not merely one that is close to the right one.
  [[nodiscard]] bool holds(Prediction predicted) const;
};

using Sites = std::function<bool(const Site&)>;

inline bool every_site(const Site& /*site*/) { return true; }

double weight_of(std::span<const Site> sites);

/// Over every wrong sample.
struct Errors {
  std::int64_t least = INT64_MAX;
  std::int64_t most = INT64_MIN;
  double total_size = 0;
  std::uint32_t bits = 0;
};

/// A finding, before it is ranked and given its share.
struct Claim {
  std::string_view kind;
  std::string text;
  /// The wrong samples that it accounts for.
  double samples = 0;
  /// Whether `samples` rests on a sample of the frame.
  bool estimated = false;
  /// It says where samples are wrong, and not what they hold.
  bool place_only = false;
  /// Those that it accounts for, of the sites that no hypothesis about values has taken. Empty for none.
  Sites covers;
};

using Claims = std::vector<Claim>;

struct Mismatch {
  /// Marks the wrong samples.
  explicit Mismatch(const Evidence& given);
  /// Fills in the regions and sites, once unwritten samples are marked.
  void survey();

  [[nodiscard]] const Shape& shape(int plane) const { return evidence.expected[plane].shape; }
  [[nodiscard]] std::int64_t expected_at(Lane lane, int x, int y) const;
  [[nodiscard]] std::int64_t output_stride_bytes(int plane) const;
  [[nodiscard]] bool is_same(SampleType type, std::int64_t expected, std::int64_t actual) const;
  /// Whether the reference computes it, and not a user's function.
  [[nodiscard]] bool is_built_in() const { return !work.is_custom(); }
  /// And in a form that the models know.
  [[nodiscard]] bool is_only(Operation operation) const {
    const Conventions& declared = work.conventions;
    return work.chain == Chain{operation} && !declared.is_padded && declared.only_plane.empty() &&
           (operation == Operation::depack ||
            (!declared.scales() && !declared.gives_bytes && !declared.gives_floats));
  }
  [[nodiscard]] bool is_one_filter() const { return is_only(Operation::median) || is_only(Operation::sobel); }
  [[nodiscard]] int reach_px() const { return pixparity::reach_px(work); }
  /// `count` for a small window, and less for a large one, whose every sample costs more to predict.
  [[nodiscard]] std::size_t affordable(std::size_t count) const;
  /// Whether a site is within reach of an edge.
  [[nodiscard]] bool is_on_border(const Site& site) const;
  /// Whether there is time to ask the oracle, and the kernel if there is one, this many more times.
  [[nodiscard]] bool can_afford(int runs) const;

  const Evidence& evidence;
  const Work& work;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::vector<Lane> lanes;
  /// Whether the input holds enough values that a constant in the output means something.
  bool input_varies = false;
  std::size_t wrong_samples = 0;
  Errors errors;
  /// These three have an entry for each plane.
  std::vector<std::vector<Mark>> marks;
  std::vector<Region> unwritten, miswritten;
  /// All of a small frame's, and some of a large one's. The wrong ones are shuffled.
  std::vector<Site> wrong, right;
};

}  // namespace pixparity::explanation
