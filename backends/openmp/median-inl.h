// The median's vector code, apart from its generated networks.
#if defined(PIXPARITY_OPENMP_MEDIAN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXPARITY_OPENMP_MEDIAN_INL_H
#undef PIXPARITY_OPENMP_MEDIAN_INL_H
#else
#define PIXPARITY_OPENMP_MEDIAN_INL_H
#endif

#include "backends/openmp/targets.h"
#include "backends/openmp/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {

/// Each radius is defined in a generated file.
template <int radius>
MedianNetworks networks_of_radius(SampleType type);

inline MedianNetworks median_networks(int radius, SampleType type) {
  constexpr std::array by_radius{networks_of_radius<1>, networks_of_radius<2>, networks_of_radius<3>,
                                 networks_of_radius<4>, networks_of_radius<5>, networks_of_radius<6>,
                                 networks_of_radius<7>};
  static_assert(by_radius.size() == max_network_radius);
  return by_radius.at(radius - 1)(type);
}

inline void toggle_float_keys(std::uint8_t* samples, std::size_t size_bytes) {
  const hn::ScalableTag<std::int32_t> d;
  for (std::size_t x = 0; x < size_bytes; x += bytes_of(d))
    store(toggle_key(load(d, samples + x)), samples + x);
}

inline void write_residual(const Block& block, int radius) {
  const hn::ScalableTag<std::uint8_t> d;
  const InputRows centres = block.input.from(radius * block.shape.channels, radius);
  const auto [medians, residuals] = block.outputs;
  const Shape shape = block.shape;
  for (int y = 0; y < shape.height; ++y) {
    for (std::size_t x = 0; x < shape.row_bytes(); x += bytes_of(d)) {
      const auto centre = load(d, centres.row(y) + x);
      const auto median = load(d, medians.row(y) + x);
      // Halving each direction apart divides toward zero.
      const auto rise = hn::ShiftRight<1>(hn::SaturatedSub(median, centre));
      const auto fall = hn::ShiftRight<1>(hn::SaturatedSub(centre, median));
      store(hn::Sub(hn::Add(hn::Set(d, 127), rise), fall), residuals.row(y) + x);
    }
  }
}

inline void apply_overlay(const Overlay& overlay, const OutputRows& rows, const Shape& shape) {
  const hn::ScalableTag<std::uint8_t> d;
  const std::size_t row_bytes = shape.row_bytes();
  for (int y = 0; y < shape.height; ++y) {
    std::uint8_t* row = rows.row(y);
    for (std::size_t x = 0; x < row_bytes; x += bytes_of(d)) {
      const auto kept = hn::AndNot(load(d, &overlay.mask[x % max_vector_bytes]), load(d, row + x));
      store(hn::Or(kept, load(d, &overlay.value[x % max_vector_bytes])), row + x);
    }
  }
}

}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
