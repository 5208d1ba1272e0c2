// Loads and stores at any address. Like every -inl.h file, this is read once for each instruction set.
#if defined(PIXPARITY_OPENMP_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXPARITY_OPENMP_VECTOR_INL_H
#undef PIXPARITY_OPENMP_VECTOR_INL_H
#else
#define PIXPARITY_OPENMP_VECTOR_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "backends/openmp/launch.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
constexpr std::size_t bytes_of(D d) {
  return hn::MaxLanes(d) * sizeof(hn::TFromD<D>);
}

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const std::uint8_t* from) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(d, read_sample<hn::TFromD<D>>(from, 0));
#else
  return hn::BitCast(d, hn::LoadU(hn::Repartition<std::uint8_t, D>(), from));
#endif
}

template <class V>
HWY_INLINE void store(V lanes, std::uint8_t* to) {
#if HWY_TARGET == HWY_SCALAR
  write_sample(to, 0, hn::GetLane(lanes));
#else
  const hn::Repartition<std::uint8_t, hn::DFromV<V>> bytes;
  hn::StoreU(hn::BitCast(bytes, lanes), bytes, to);
#endif
}

/// A streaming store passes the caches by, and so does not first read its line. It needs an aligned address.
template <class V>
HWY_INLINE void store(V lanes, std::uint8_t* to, [[maybe_unused]] bool streams) {
#if HWY_TARGET != HWY_SCALAR
  const hn::Repartition<std::uint8_t, hn::DFromV<V>> bytes;
  if (streams) return hn::Stream(hn::BitCast(bytes, lanes), bytes, to);
#endif
  store(lanes, to);
}

/// Turns the bits of f32 samples into int32_t keys in IEEE total order, or back. Narrower lanes are their own
/// keys.
template <class V>
HWY_INLINE V toggle_key(V bits) {
  if constexpr (std::is_same_v<hn::TFromV<V>, std::int32_t>) {
    const V magnitude = hn::Set(hn::DFromV<V>(), hwy::LimitsMax<std::int32_t>());
    return hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), magnitude));
  } else {
    return bits;
  }
}

/// A hint, which reads nothing and cannot fault: the rows may lie past the end of the image.
template <int count, class Byte>
HWY_INLINE void prefetch_rows([[maybe_unused]] const Rows<Byte>& rows) {
#if HWY_TARGET != HWY_SCALAR
  for (int y = 0; y < count; ++y) hwy::Prefetch(rows.row(y));
#endif
}

/// An ordinary store waits for its line to be read, and Intel's cores read few of them ahead by themselves.
template <int count>
HWY_INLINE void prefetch_output(const OutputRows& rows, bool streams) {
  constexpr std::size_t ahead_bytes = 256;
  if (!streams) prefetch_rows<count>(rows.from(ahead_bytes, 0));
}

}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
