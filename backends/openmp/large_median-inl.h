// Sliding histograms of two levels (Perreault and Hébert, 2007). Their counts are cumulative, so that one
// comparison of vectors finds a bin.
#if defined(PIXPARITY_OPENMP_LARGE_MEDIAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXPARITY_OPENMP_LARGE_MEDIAN_INL_H
#undef PIXPARITY_OPENMP_LARGE_MEDIAN_INL_H
#else
#define PIXPARITY_OPENMP_LARGE_MEDIAN_INL_H
#endif

#include "backends/openmp/large_median.h"
#include "backends/openmp/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {

/// The sum of a window's columns.
class WindowCounts {
 public:
  HWY_INLINE void sum(const ColumnCounts* columns, int count) {
    for (auto& part : parts_) part = hn::Zero(Tag());
    for (int x = 0; x < count; ++x) {
      for (int i = 0; i < part_count; ++i) parts_[i] = hn::Add(parts_[i], widen(columns[x], i));
    }
  }

  HWY_INLINE void slide(const ColumnCounts& leaving, const ColumnCounts& entering) {
    for (int i = 0; i < part_count; ++i)
      parts_[i] = hn::Add(parts_[i], hn::Sub(widen(entering, i), widen(leaving, i)));
  }

  /// The bin of the sample at `rank`, which then becomes that sample's rank within the bin.
  HWY_INLINE int find_bin(int& rank) const {
    const auto limit = hn::Set(Tag(), static_cast<std::int16_t>(rank));
    std::array<std::int16_t, 2 * histogram_bins> counts;
    std::int16_t* up_to = &counts[histogram_bins];
    up_to[-1] = 0;
    int bin = histogram_bins;
    for (int i = 0; i < part_count; ++i) {
      bin -= static_cast<int>(hn::CountTrue(Tag(), hn::Gt(parts_[i], limit)));
      hn::StoreU(parts_[i], Tag(), up_to + i * part_bins);
    }
    rank -= up_to[bin - 1];
    return bin;
  }

 private:
  using Tag = hn::CappedTag<std::int16_t, histogram_bins>;
  static constexpr int part_bins = hn::MaxLanes(Tag());
  static constexpr int part_count = histogram_bins / part_bins;

  static HWY_INLINE hn::Vec<Tag> widen(const ColumnCounts& column, int part) {
    return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<std::uint8_t, Tag>(), &column[part * part_bins]));
  }

  hn::Vec<Tag> parts_[part_count];
};

template <bool enters>
HWY_INLINE void count_sample(ColumnCounts& column, int bin) {
  static constexpr std::array<std::uint8_t, 2 * histogram_bins> step{
      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  const hn::CappedTag<std::uint8_t, histogram_bins> d;
  for (std::size_t i = 0; i < histogram_bins; i += hn::Lanes(d)) {
    const auto counts = hn::LoadU(d, &column[i]);
    const auto one = hn::LoadU(d, &step[histogram_bins - bin + i]);
    hn::StoreU(enters ? hn::Add(counts, one) : hn::Sub(counts, one), d, &column[i]);
  }
}

template <bool enters>
void count_row(const ByteWindows windows, int y) {
  const std::size_t columns = windows.size.width + 2 * windows.radius;
  const std::uint8_t* row = windows.bytes.row(y);
  for (std::size_t x = 0; x < columns; ++x) {
    const unsigned value = row[x * windows.pixel_bytes];
    count_sample<enters>(windows.counts[x], value / histogram_bins);
    count_sample<enters>(windows.counts[(1 + value / histogram_bins) * columns + x], value % histogram_bins);
  }
}

/// A set of fine counts is brought up to date only where the median needs it.
inline void slide_along_row(const ByteWindows windows, std::uint8_t* output) {
  const int side = 2 * windows.radius + 1;
  const std::ptrdiff_t columns = windows.size.width + 2 * windows.radius;
  WindowCounts coarse;
  std::array<WindowCounts, histogram_bins> fines;
  std::array<int, histogram_bins> fine_x;
  fine_x.fill(-side);
  coarse.sum(windows.counts, side);
  for (int x = 0; x < windows.size.width; ++x) {
    if (x > 0) coarse.slide(windows.counts[x - 1], windows.counts[x - 1 + side]);
    int rank = side * side / 2;
    const int high = coarse.find_bin(rank);

    const ColumnCounts* counts = windows.counts + (1 + high) * columns;
    WindowCounts fine;
    if (x - fine_x[high] > windows.radius) {
      fine.sum(counts + x, side);
    } else {
      fine = fines[high];
      for (int left = fine_x[high]; left < x; ++left) fine.slide(counts[left], counts[left + side]);
    }
    fines[high] = fine;
    fine_x[high] = x;
    output[x * windows.pixel_bytes] = high * histogram_bins + fine.find_bin(rank);
  }
}

inline void median_bytes(const ByteWindows& windows, const OutputRows& output) {
  for (int y = 0; y < 2 * windows.radius; ++y) count_row<true>(windows, y);
  for (int y = 0; y < windows.size.height; ++y) {
    count_row<true>(windows, y + 2 * windows.radius);
    slide_along_row(windows, output.row(y));
    count_row<false>(windows, y);
  }
}

}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
