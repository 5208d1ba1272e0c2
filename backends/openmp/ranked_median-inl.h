// Finds the rank of each window's median in a sorted region.
//
// A strip of adjacent windows moves down the region, and each window keeps its histogram in one lane. So a
// sample enters or leaves them all in one addition, and they are all searched at once.
#if defined(PIXPARITY_OPENMP_RANKED_MEDIAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXPARITY_OPENMP_RANKED_MEDIAN_INL_H
#undef PIXPARITY_OPENMP_RANKED_MEDIAN_INL_H
#else
#define PIXPARITY_OPENMP_RANKED_MEDIAN_INL_H
#endif

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/openmp/large_median.h"
#include "backends/openmp/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {

/// The position of the set bit that has `rank` others below it.
HWY_INLINE int find_set_bit(std::uint64_t bits, int rank) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2 && !defined(HWY_DISABLE_BMI2_FMA)
  // Before Zen 3, AMD's cores deposit bits one at a time.
  if (!__builtin_cpu_is("amdfam17h")) return std::countr_zero(_pdep_u64(std::uint64_t{1} << rank, bits));
#endif
  int position = 0;
  for (int half = 32; half > 0; half /= 2) {
    const int count = std::popcount(bits >> position & ((std::uint64_t{1} << half) - 1));
    const int passes = -static_cast<int>(rank >= count);
    position += half & passes;
    rank -= count & passes;
  }
  return position;
}

/// Bit i says whether the bin's sample i lies in the window at (x, y). Places before it wrap round to far
/// ones.
HWY_INLINE std::uint64_t ranks_in_window(const RankedRegion& region, int bin, int x, int y, int side) {
  const hn::CappedTag<std::int8_t, RankedRegion::bin_ranks> d;
  // Every instruction set compares signed lanes.
  const auto biased = [&](int value) { return hn::Set(d, static_cast<std::int8_t>(value + INT8_MIN)); };
  const std::size_t first = bin * RankedRegion::bin_ranks;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < RankedRegion::bin_ranks; i += hn::Lanes(d)) {
    const auto distance = hn::Max(hn::Sub(load(d, &region.x[first + i]), biased(x)),
                                  hn::Sub(load(d, &region.y[first + i]), biased(y)));
    std::uint64_t part = 0;
    hn::StoreMaskBits(d, hn::Lt(distance, biased(side)), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

class WindowStrip {
 public:
  using Bytes = hn::CappedTag<std::uint8_t, RankedRegion::strip_px>;
  static constexpr int lanes = hn::MaxLanes(Bytes());

  explicit WindowStrip(const RankedRegion& region) : region_(region), side_(2 * region.radius + 1) {
    std::fill_n(&covering_[lanes - 1], side_, 1);
  }

  /// Takes the windows from column `left` on, and writes each median's rank at its place in tight rows.
  void walk(int left, std::uint16_t* medians) {
    const Size size = region_.size;
    const int width = std::min(lanes, size.width - left);
    const int bins = divide_up((size.width + side_ - 1) * (size.height + side_ - 1), RankedRegion::bin_ranks);
    std::memset(counts_, 0, round_up(bins, group_bins) * sizeof(counts_[0]));
    const std::uint16_t* top = &region_.bins[left];
    for (int y = 0; y < side_; ++y) move_down<false>(top + y * RankedRegion::pitch, width);
    for (int y = 0; y < size.height; ++y) {
      if (y > 0) move_down<true>(top + (y + side_ - 1) * RankedRegion::pitch, width);
      for (int x = 0; x < width; x += word_lanes) find_bins(x, std::min(word_lanes, width - x));
      settle(left, y, width, medians + y * size.width + left);
    }
  }

 private:
  using Words = hn::CappedTag<std::int16_t, RankedRegion::strip_px / 2>;
  static constexpr int word_lanes = hn::MaxLanes(Words());
  /// A byte holds the sum of so many counts.
  static constexpr int byte_bins = UINT8_MAX / RankedRegion::bin_ranks;
  /// So many bins are passed at once, unless a median lies among them.
  static constexpr int group_bins = 4 * byte_bins;
  static constexpr int most_bins = RankedRegion::pitch * RankedRegion::pitch / RankedRegion::bin_ranks;

  /// Adds a row to the windows. If they are full, their top row leaves.
  template <bool is_full>
  HWY_INLINE void move_down(const std::uint16_t* entering, int width) {
    const Bytes d;
    const int side = side_;
    const std::uint8_t* covering = &covering_[lanes + side - 2];
#pragma GCC unroll 4
    for (int x = 0; x < width + side - 1; ++x) {
      const auto ones = hn::LoadU(d, covering - x);
      std::uint8_t* gaining = counts_[entering[x]];
      hn::Store(hn::Add(hn::Load(d, gaining), ones), d, gaining);
      if constexpr (is_full) {
        std::uint8_t* losing = counts_[entering[x - side * RankedRegion::pitch]];
        hn::Store(hn::Sub(hn::Load(d, losing), ones), d, losing);
      }
    }
  }

  /// The sum of `count` bins, in the windows from `x` on.
  template <int count>
  [[nodiscard]] HWY_INLINE hn::Vec<Words> sum_bins(int bin, int x) const {
    if constexpr (count > byte_bins) {
      return hn::Add(sum_bins<byte_bins>(bin, x), sum_bins<count - byte_bins>(bin + byte_bins, x));
    } else {
      const hn::Rebind<std::uint8_t, Words> d;
      auto sum = hn::Load(d, &counts_[bin][x]);
      for (int i = 1; i < count; ++i) sum = hn::Add(sum, hn::Load(d, &counts_[bin + i][x]));
      return hn::PromoteTo(Words(), sum);
    }
  }

  /// Sets `median_bins_` and `ranks_in_bins_` for `count` windows from `x` on.
  HWY_INLINE void find_bins(int x, int count) {
    const Words d;
    const hn::RebindToUnsigned<Words> wrapping;
    const auto zero = hn::Zero(d);
    // The samples still to pass before the median: negative once it is passed, and in lanes without a window.
    auto ahead = hn::IfThenElse(hn::FirstN(d, count), hn::Set(d, side_ * side_ / 2), hn::Set(d, -1));
    auto bins = zero;
    // Its last value before that. As unsigned numbers, the negative ones are larger.
    auto least = hn::BitCast(wrapping, ahead);
    for (int first = 0;; first += group_bins) {
      const auto after = hn::Sub(ahead, sum_bins<group_bins>(first, x));
      const auto is_here = hn::Lt(hn::AndNot(ahead, after), zero);
      if (!hn::AllFalse(d, is_here)) {
        auto bin = hn::Set(d, first + group_bins - 1);
        least = hn::Min(least, hn::BitCast(wrapping, ahead));
        for (int i = 0; i < group_bins - 1; ++i) {
          ahead = hn::Sub(ahead, sum_bins<1>(first + i, x));
          least = hn::Min(least, hn::BitCast(wrapping, ahead));
          bin = hn::Add(bin, hn::BroadcastSignBit(ahead));
        }
        bins = hn::IfThenElse(is_here, bin, bins);
        if (hn::AllTrue(d, hn::Lt(after, zero))) break;
      }
      ahead = after;
    }
    hn::StoreU(bins, d, &median_bins_[x]);
    hn::StoreU(least, wrapping, &ranks_in_bins_[x]);
  }

  HWY_INLINE void settle(int left, int y, int width, std::uint16_t* medians) const {
    const int side = side_;
#pragma GCC unroll 2
    for (int x = 0; x < width; ++x) {
      const int bin = median_bins_[x];
      const std::uint64_t inside = ranks_in_window(region_, bin, left + x, y, side);
      medians[x] = bin * RankedRegion::bin_ranks + find_set_bit(inside, ranks_in_bins_[x]);
    }
  }

  const RankedRegion& region_;
  int side_;
  /// A run of `side_` ones. The lanes of the windows that cover a column are a slice of it.
  std::array<std::uint8_t, 2 * lanes + 2 * max_radius> covering_{};
  /// Each window's samples in each bin.
  alignas(max_vector_bytes) std::uint8_t counts_[most_bins + group_bins][lanes];
  std::array<std::int16_t, lanes> median_bins_{};
  /// Among the samples of the bin that lie in the window.
  std::array<std::uint16_t, lanes> ranks_in_bins_{};
};

inline void median_ranks(const RankedRegion& region, std::uint16_t* medians) {
  WindowStrip strip(region);
  for (int left = 0; left < region.size.width; left += WindowStrip::lanes) strip.walk(left, medians);
}

}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
