// Sobel in vectors. Lanes are adjacent samples, so a sample's neighbours are one pixel's bytes away.
#if defined(PIXPARITY_OPENMP_SOBEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXPARITY_OPENMP_SOBEL_INL_H
#undef PIXPARITY_OPENMP_SOBEL_INL_H
#else
#define PIXPARITY_OPENMP_SOBEL_INL_H
#endif

#include "backends/openmp/blocks.h"
#include "backends/openmp/vector-inl.h"
#include "common/polar.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {

/// Three neighbours in a row, widened to the lanes of D.
template <class D>
struct Triple {
  hn::Vec<D> left;
  hn::Vec<D> middle;
  hn::Vec<D> right;
};

template <class T, class D>
HWY_INLINE hn::Vec<D> load_widened(D d, const std::uint8_t* from) {
  if constexpr (std::is_same_v<T, hn::TFromD<D>>) {
    return load(d, from);
  } else {
    return hn::PromoteTo(d, load(hn::Rebind<T, D>(), from));
  }
}

template <class T, class D>
HWY_INLINE Triple<D> load_triple(D d, const std::uint8_t* left, std::size_t pixel_bytes) {
  return {load_widened<T>(d, left), load_widened<T>(d, left + pixel_bytes),
          load_widened<T>(d, left + 2 * pixel_bytes)};
}

/// Summed in reading order, which matters for f32.
template <class V>
HWY_INLINE V weigh(V first, V second, V third) {
  return hn::Add(hn::Add(first, hn::Add(second, second)), third);
}

template <class D>
HWY_INLINE hn::Vec<D> gradient_x(const Triple<D>& above, const Triple<D>& row, const Triple<D>& below) {
  return weigh(hn::Sub(above.right, above.left), hn::Sub(row.right, row.left),
               hn::Sub(below.right, below.left));
}

template <class D>
HWY_INLINE hn::Vec<D> gradient_y(const Triple<D>& above, const Triple<D>& below) {
  return weigh(hn::Sub(below.left, above.left), hn::Sub(below.middle, above.middle),
               hn::Sub(below.right, above.right));
}

/// `floor(sqrt(gx² + gy²))` in int32_t lanes, for the gradients of samples of type T.
template <class T, class V>
HWY_INLINE V length(V gx, V gy) {
  const hn::DFromV<V> d;
  const hn::RebindToFloat<decltype(d)> floats;
  const auto x = hn::ConvertTo(floats, gx);
  const auto y = hn::ConvertTo(floats, gy);
  const V root = hn::ConvertTo(d, hn::Sqrt(hn::MulAdd(x, x, hn::Mul(y, y))));
  // Below 2^22 a float holds the sum, and its root cannot round up to the next integer.
  if constexpr (sizeof(T) == 1) return root;

  // The root is within 1, so the remainder is small and survives the squares' overflow.
  const hn::RebindToUnsigned<decltype(d)> wrapping;
  const auto a = hn::BitCast(wrapping, gx);
  const auto b = hn::BitCast(wrapping, gy);
  const auto c = hn::BitCast(wrapping, root);
  const V rest = hn::BitCast(d, hn::Sub(hn::Add(hn::Mul(a, a), hn::Mul(b, b)), hn::Mul(c, c)));
  const V is_low = hn::VecFromMask(d, hn::Gt(rest, hn::Add(root, root)));
  return hn::Sub(hn::Add(root, hn::BroadcastSignBit(rest)), is_low);
}

template <class T, SobelMode mode, class V>
HWY_INLINE V magnitude(V gx, V gy) {
  if constexpr (mode == SobelMode::l1) {
    return hn::Add(hn::Abs(gx), hn::Abs(gy));
  } else if constexpr (mode == SobelMode::max) {
    return hn::Max(hn::Abs(gx), hn::Abs(gy));
  } else {
    return length<T>(gx, gy);
  }
}

/// Writes the gradients to `first` and `second`, or their magnitude to `first`.
template <class T, SobelMode mode, class V>
HWY_INLINE void store_result(V gx, V gy, std::uint8_t* first, std::uint8_t* second) {
  if constexpr (mode == SobelMode::gradients) {
    store(gx, first);
    store(gy, second);
  } else {
    store(hn::DemoteTo(hn::Rebind<T, hn::DFromV<V>>(), magnitude<T, mode>(gx, gy)), first);
  }
}

/// Two rows at a time, which share half of their loads.
template <class T, class Wide, SobelMode mode>
void sobel_rows(const Block& shared) {
  const Block block = shared;  // Stores cannot alias a copy, so its fields stay in registers.
  const hn::ScalableTag<Wide> d;
  constexpr bool has_two = mode == SobelMode::gradients;
  constexpr std::size_t output_bytes = has_two ? sizeof(Wide) : sizeof(T);
  const std::size_t pixel_bytes = block.shape.channels * sizeof(T);
  const std::size_t samples = block.shape.row_samples();
  for (int y = 0; y < block.shape.height; y += 2) {
    InputRows window = block.input.from(0, y);
    OutputRows first = block.outputs[0].from(0, y);
    OutputRows second = block.outputs[has_two ? 1 : 0].from(0, y);
    for (std::size_t x = 0; x < samples; x += max_vector_bytes / sizeof(Wide)) {
      // A prefetch takes the place of a load, so there is only one for each cache line of gradients.
      prefetch_rows<2>(window.from(0, 4));
      prefetch_output<2>(first, false);
      if constexpr (has_two) prefetch_output<2>(second, false);
#pragma GCC unroll 2
      for (std::size_t part = 0; part < max_vector_bytes; part += bytes_of(d)) {
        const auto above = load_triple<T>(d, window.row(0), pixel_bytes);
        const auto upper = load_triple<T>(d, window.row(1), pixel_bytes);
        const auto lower = load_triple<T>(d, window.row(2), pixel_bytes);
        store_result<T, mode>(gradient_x(above, upper, lower), gradient_y(above, lower), first.row(0),
                              second.row(0));
        const auto below = load_triple<T>(d, window.row(3), pixel_bytes);
        store_result<T, mode>(gradient_x(upper, lower, below), gradient_y(upper, below), first.row(1),
                              second.row(1));
        window.first += hn::Lanes(d) * sizeof(T);
        first.first += hn::Lanes(d) * output_bytes;
        second.first += hn::Lanes(d) * output_bytes;
      }
      // Otherwise g++ keeps a pointer for each load and store, and has too few registers for them.
      asm("" : "+r"(window.first), "+r"(first.first), "+r"(second.first));
    }
  }
}

/// One cache line of each plane at a time: streaming parts of several lines in turn is far slower.
template <class T, class Wide, bool streams_both>
void stream_gradients(const Block& shared) {
  const Block block = shared;
  using Tag = hn::ScalableTag<Wide>;
  const Tag d;
  constexpr std::size_t count = max_vector_bytes / bytes_of(Tag());
  const std::size_t pixel_bytes = block.shape.channels * sizeof(T);
  const std::size_t samples = block.shape.row_samples();
  for (int y = 0; y < block.shape.height; ++y) {
    for (std::size_t x = 0; x < samples; x += count * hn::Lanes(d)) {
      const OutputRows first = block.outputs[0].from(x * sizeof(Wide), y);
      const OutputRows second = block.outputs[1].from(x * sizeof(Wide), y);
      prefetch_rows<1>(block.input.from(x * sizeof(T), y + 3));
      prefetch_output<1>(second, streams_both);
      hn::Vec<Tag> gy[count];
      for (std::size_t i = 0; i < count; ++i) {
        const InputRows window = block.input.from((x + i * hn::Lanes(d)) * sizeof(T), y);
        const auto above = load_triple<T>(d, window.row(0), pixel_bytes);
        const auto row = load_triple<T>(d, window.row(1), pixel_bytes);
        const auto below = load_triple<T>(d, window.row(2), pixel_bytes);
        gy[i] = gradient_y(above, below);
        store(gradient_x(above, row, below), first.first + i * bytes_of(d), true);
      }
      for (std::size_t i = 0; i < count; ++i) store(gy[i], second.first + i * bytes_of(d), streams_both);
    }
  }
}

template <class T, class Wide, SobelMode mode>
void sobel_block(const Block& block) {
  if constexpr (mode == SobelMode::gradients && HWY_TARGET != HWY_SCALAR) {
    if (block.streamed_outputs == 2) return stream_gradients<T, Wide, true>(block);
    if (block.streamed_outputs == 1) return stream_gradients<T, Wide, false>(block);
  }
  sobel_rows<T, Wide, mode>(block);
}

/// `round(atan2(sx, sy) * 256 / pi)` in int32_t lanes.
template <class V>
HWY_INLINE V polar_angle(V sx, V sy, const std::uint32_t* tangents) {
  const hn::DFromV<V> d;
  const hn::RebindToFloat<decltype(d)> floats;
  const hn::RebindToUnsigned<decltype(d)> words;
  const V low = hn::Min(sx, sy);
  const V high = hn::Max(sx, sy);

  // This parabola is within 0.31 steps of the arctangent, so the angle is its floor or one step more.
  const auto ratio = hn::Div(hn::ConvertTo(floats, low), hn::ConvertTo(floats, hn::Max(high, hn::Set(d, 1))));
  const auto estimate =
      hn::Mul(ratio, hn::NegMulAdd(ratio, hn::Set(floats, 22.25F), hn::Set(floats, 86.25F)));
  const V step = hn::Min(hn::ConvertTo(d, estimate), hn::Set(d, polar_steps / 2 - 1));

  // (high * tangent) >> 32, by halves of the tangent.
  static_assert(polar_fraction_bits == 32);
  const auto tangent = hn::GatherIndex(words, tangents, step);
  const V upper = hn::Mul(high, hn::BitCast(d, hn::ShiftRight<16>(tangent)));
  const V lower = hn::Mul(high, hn::BitCast(d, hn::And(tangent, hn::Set(words, 0xFFFF))));
  const V limit = hn::ShiftRight<16>(hn::Add(upper, hn::ShiftRight<16>(lower)));

  const V angle = hn::Sub(step, hn::VecFromMask(d, hn::Gt(low, limit)));
  return hn::IfThenElse(hn::Gt(sx, sy), hn::Sub(hn::Set(d, polar_steps), angle), angle);
}

/// One RGBA pixel in each int32_t lane.
template <SobelMode mode, class V>
HWY_INLINE V rgb_pixels(V sx, V sy, const std::uint32_t* tangents) {
  const hn::DFromV<V> d;
  const V full = hn::Set(d, 255);
  const V alpha = hn::Set(d, ~0xFFFFFF);
  if constexpr (mode == SobelMode::rgb_mean) {
    const V third = hn::Set(d, 65536 / 3 + 1);  // Exact for sums below 2^15.
    const V red = hn::Min(hn::ShiftRight<16>(hn::Mul(sx, third)), full);
    const V blue = hn::Min(hn::ShiftRight<16>(hn::Mul(sy, third)), full);
    return hn::Or3(red, hn::ShiftLeft<16>(blue), alpha);
  } else {
    const V green = hn::Add(polar_angle(sx, sy, tangents), hn::Set(d, 127));
    return hn::Or3(hn::Min(length<std::uint8_t>(sx, sy), full), hn::ShiftLeft<8>(green), alpha);
  }
}

/// Turns a tile's absolute gradients into one sum or maximum of R, G and B for each pixel, in place.
template <SobelMode mode, int channels>
HWY_INLINE void reduce_channels(std::uint16_t* gradients) {
  const hn::ScalableTag<std::uint16_t> d;
  for (std::size_t x = 0; x < tile_width_px; x += hn::Lanes(d)) {
    auto red = hn::Zero(d);
    auto green = red;
    auto blue = red;
    if constexpr (channels == 3) {
      hn::LoadInterleaved3(d, gradients + x * channels, red, green, blue);
    } else {
      auto alpha = red;
      hn::LoadInterleaved4(d, gradients + x * channels, red, green, blue, alpha);
    }
    const bool is_mean = mode == SobelMode::rgb_mean;
    hn::Store(is_mean ? hn::Add(hn::Add(red, green), blue) : hn::Max(hn::Max(red, green), blue), d,
              gradients + x);
  }
}

/// One row of one tile.
template <SobelMode mode, int channels>
HWY_INLINE void rgb_sobel_tile(InputRows window, const std::uint32_t* tangents, std::uint8_t* output) {
  HWY_ALIGN std::uint16_t sx[tile_width_px * channels];
  HWY_ALIGN std::uint16_t sy[tile_width_px * channels];
  const hn::ScalableTag<std::int16_t> d;
  const hn::RebindToUnsigned<decltype(d)> words;
  for (std::size_t x = 0; x < tile_width_px * channels; x += hn::Lanes(d)) {
    const auto above = load_triple<std::uint8_t>(d, window.row(0) + x, channels);
    const auto row = load_triple<std::uint8_t>(d, window.row(1) + x, channels);
    const auto below = load_triple<std::uint8_t>(d, window.row(2) + x, channels);
    hn::Store(hn::BitCast(words, hn::Abs(gradient_x(above, row, below))), words, sx + x);
    hn::Store(hn::BitCast(words, hn::Abs(gradient_y(above, below))), words, sy + x);
  }
  reduce_channels<mode, channels>(sx);
  reduce_channels<mode, channels>(sy);

  const hn::ScalableTag<std::int32_t> pixels;
  const hn::Rebind<std::uint16_t, decltype(pixels)> narrow;
  for (std::size_t x = 0; x < tile_width_px; x += hn::Lanes(pixels)) {
    store(rgb_pixels<mode>(hn::PromoteTo(pixels, hn::Load(narrow, sx + x)),
                           hn::PromoteTo(pixels, hn::Load(narrow, sy + x)), tangents),
          output + 4 * x);
  }
}

template <SobelMode mode, int channels>
void rgb_sobel_block(const Block& block) {
  const std::uint32_t* tangents = polar_tangents().data();
  for (int y = 0; y < block.shape.height; ++y) {
    for (int x = 0; x < block.shape.width; x += tile_width_px) {
      rgb_sobel_tile<mode, channels>(block.input.from(x * channels, y), tangents,
                                     block.outputs[0].row(y) + 4 * x);
    }
  }
}

template <class T, class Wide>
BlockFunction integer_sobel_function(SobelMode mode) {
  if (mode == SobelMode::gradients) return sobel_block<T, Wide, SobelMode::gradients>;
  if (mode == SobelMode::l1) return sobel_block<T, Wide, SobelMode::l1>;
  if (mode == SobelMode::max) return sobel_block<T, Wide, SobelMode::max>;
  return sobel_block<T, std::int32_t, SobelMode::l2>;
}

template <SobelMode mode>
BlockFunction rgb_sobel_function(int channels) {
  return channels == 3 ? rgb_sobel_block<mode, 3> : rgb_sobel_block<mode, 4>;
}

inline BlockFunction sobel_function(SobelMode mode, const Shape& shape) {
  if (mode == SobelMode::rgb_mean) return rgb_sobel_function<SobelMode::rgb_mean>(shape.channels);
  if (mode == SobelMode::rgb_polar) return rgb_sobel_function<SobelMode::rgb_polar>(shape.channels);
  if (shape.type == SampleType::u8) return integer_sobel_function<std::uint8_t, std::int16_t>(mode);
  if (shape.type == SampleType::u16) return integer_sobel_function<std::uint16_t, std::int32_t>(mode);
  return sobel_block<float, float, SobelMode::gradients>;
}

}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
