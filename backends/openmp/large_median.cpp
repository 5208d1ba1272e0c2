#include "backends/openmp/large_median.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "backends/openmp/targets.h"

namespace pixparity::openmp {
namespace {

ColumnCounts* cleared_counts(int columns) {
  thread_local std::vector<ColumnCounts> counts;
  counts.assign(static_cast<std::size_t>(columns) * (1 + histogram_bins), {});
  return counts.data();
}

/// One channel of a block, which is sorted by counting: 16 bits at a time, from the lowest.
class RankedChannel {
 public:
  template <class Sample>
  void select(const InstructionSet& target, const Block& block, int radius, int channel) {
    const Shape& shape = block.shape;
    const InputRows input = block.input.from(channel * sizeof(Sample), 0);
    region_.size = {shape.width, shape.height};
    region_.radius = radius;
    size_ = {shape.width + 2 * radius, shape.height + 2 * radius};
    count_digits<Sample, 0>(input, shape.channels);
    if constexpr (sizeof(Sample) == sizeof(Digit)) {
      in_reading_order([&](int place) { give_rank(place); });
    } else {
      in_reading_order([&](int place) { by_low_digit_[counts_[digit_at(place)]++] = place; });
      count_digits<Sample, 1>(input, shape.channels);
      for (const Place place : std::span(by_low_digit_.data(), count())) give_rank(place);
    }
    split_places();
    target.median_ranks(region_, medians_.data());
    write<Sample>(input, block.outputs[0].from(channel * sizeof(Sample), 0), shape);
  }

 private:
  using Place = std::uint16_t;
  using Digit = std::uint16_t;
  static constexpr int pitch = RankedRegion::pitch;

  [[nodiscard]] int count() const { return size_.width * size_.height; }

  template <class Visit>
  void in_reading_order(const Visit& visit) const {
    const Size size = size_;
    for (int y = 0; y < size.height; ++y) {
#pragma GCC unroll 4
      for (int place = y * pitch; place < y * pitch + size.width; ++place) visit(place);
    }
  }

  /// A place holds its digit until it is given its bin.
  Digit& digit_at(int place) { return region_.bins[place]; }

  /// Notes each place's digit, and the first rank that goes to each value of it.
  template <class Sample, int digit>
  void count_digits(InputRows input, int channels) {
    const Size size = size_;
    Digit least = std::numeric_limits<Digit>::max();
    Digit most = 0;
    for (int y = 0; y < size.height; ++y) {
      const std::uint8_t* row = input.row(y);
      Digit* digits = &digit_at(y * pitch);
      for (int x = 0; x < size.width; ++x) {
        const std::make_unsigned_t<Sample> key =
            read_sample<Sample>(row, x * channels) ^ std::numeric_limits<Sample>::min();
        digits[x] = static_cast<Digit>(key >> (16 * digit));
        least = std::min(least, digits[x]);
        most = std::max(most, digits[x]);
      }
    }
    // A block of a photograph has only some of the values.
    const std::span used(&counts_[least / 4 * 4], (most / 4 - least / 4 + 1) * std::size_t{4});
    std::ranges::fill(used, 0);
    in_reading_order([&](int place) { ++counts_[digit_at(place)]; });
    sum_counts(used);
  }

  /// Each count becomes the sum of those before it. One multiplication sums four.
  static void sum_counts(std::span<std::uint16_t> counts) {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t ones = 0x0001'0001'0001'0001;
    auto* bytes = reinterpret_cast<std::uint8_t*>(counts.data());
    const std::size_t words = counts.size() / 4;
    std::uint64_t before = 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < words; ++i) {
      const auto four = read_sample<std::uint64_t>(bytes, i);
      const std::uint64_t sums = four * ones;
      write_sample(bytes, i, before * ones + sums - four);
      before += sums >> 48;
    }
  }

  void give_rank(int place) {
    const std::uint16_t rank = counts_[digit_at(place)]++;
    by_rank_[rank] = place;
    region_.bins[place] = rank / RankedRegion::bin_ranks;
  }

  void split_places() {
    const int ranks = count();
    for (int rank = 0; rank < ranks; ++rank) {
      region_.x[rank] = by_rank_[rank] % pitch;
      region_.y[rank] = by_rank_[rank] / pitch;
    }
  }

  template <class Sample>
  void write(InputRows input, OutputRows output, Shape shape) const {
    const std::uint16_t* rank = medians_.data();
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x) {
        const Place place = by_rank_[*rank++];
        write_sample(output.row(y), x * shape.channels,
                     read_sample<Sample>(input.row(place / pitch), place % pitch * shape.channels));
      }
    }
  }

  Size size_;
  std::array<std::uint16_t, 1 << 16> counts_{};
  std::array<Place, pitch * pitch> by_low_digit_{}, by_rank_{};
  RankedRegion region_{};
  std::array<std::uint16_t, pitch * pitch> medians_{};
};

RankedChannel& thread_ranked_channel() {
  thread_local const auto scratch = std::make_unique<RankedChannel>();
  return *scratch;
}

template <class Sample>
void select_by_ranks(const InstructionSet& target, const Block& block, int radius, int channel) {
  thread_ranked_channel().select<Sample>(target, block, radius, channel);
}

void select_bytes(const InstructionSet& target, const Block& block, int radius, int channel) {
  target.median_bytes({.bytes = block.input.from(channel, 0),
                       .pixel_bytes = static_cast<std::size_t>(block.shape.channels),
                       .size = {block.shape.width, block.shape.height},
                       .radius = radius,
                       .counts = cleared_counts(block.shape.width + 2 * radius)},
                      block.outputs[0].from(channel, 0));
}

}  // namespace

// Larger blocks repeat less of their neighbours' work; smaller ones stay in cache and have fewer bins.
Size large_median_block_px(const MedianStep& step) {
  if (step.shape.type == SampleType::u8) return {512, 128};
  constexpr Size ranked_px{3 * RankedRegion::strip_px, 128};  // Tuned on AMD Zen 3.
  static_assert(std::max(ranked_px.width, ranked_px.height) + 2 * max_radius <= RankedRegion::max_side_px);
  return ranked_px;
}

void select_large_medians(const MedianStep& step, const InstructionSet& target, const Block& block) {
  const auto select = step.shape.type == SampleType::u8    ? select_bytes
                      : step.shape.type == SampleType::u16 ? select_by_ranks<std::uint16_t>
                                                           : select_by_ranks<std::int32_t>;
  for (int channel = 0; channel < step.shape.channels; ++channel) {
    if (channel != step.opaque_channel) select(target, block, step.radius, channel);
  }
}

}  // namespace pixparity::openmp
