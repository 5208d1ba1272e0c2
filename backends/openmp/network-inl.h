// What the generated median networks are written against.
#if defined(PIXPARITY_OPENMP_NETWORK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXPARITY_OPENMP_NETWORK_INL_H
#undef PIXPARITY_OPENMP_NETWORK_INL_H
#else
#define PIXPARITY_OPENMP_NETWORK_INL_H
#endif

#include "backends/openmp/median_networks.h"
#include "backends/openmp/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {

template <int radius>
MedianNetworks networks_of_radius(SampleType type);

/// g++ would fold the load into both the min and the max, and so cross a cache line twice.
template <class D>
HWY_INLINE hn::Vec<D> load_once(D d, const std::uint8_t* from) {
  hn::Vec<D> lanes = load(d, from);
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_COMPILER_GCC_ACTUAL
  asm("" : "+v"(lanes.raw));
#endif
  return lanes;
}

/// The larger of two, given the smaller.
template <bool by_logic, class V>
HWY_INLINE V other_of(V a, V b, V least) {
  if constexpr (by_logic) return hn::Xor3(a, b, least);
  return hn::Max(a, b);
}

/// Applies `Tile::apply`, which gives `Tile::height` medians one above the other, all over a block.
template <class Tile>
void apply_tiles(const Block& shared) {
  static_assert(tile_height_px % Tile::height == 0);
  const Block block = shared;  // Stores cannot alias a copy, so its fields stay in registers.
  const std::size_t pixel_bytes = block.shape.channels * sample_bytes(block.shape.type);
  const std::size_t row_bytes = block.shape.row_bytes();
  // Streaming part of a line to each of a tile's rows is several times slower than not streaming.
  const bool streams = block.streamed_outputs != 0 && bytes_of(typename Tile::Tag()) == max_vector_bytes;
  for (int y = 0; y < block.shape.height; y += Tile::height) {
    for (std::size_t x = 0; x < row_bytes; x += bytes_of(typename Tile::Tag())) {
      prefetch_rows<Tile::height>(block.input.from(x, y + Tile::height + 2 * Tile::radius));
      prefetch_output<Tile::height>(block.outputs[0].from(x, y), streams);
      Tile::apply(block.input.from(x, y), pixel_bytes, block.outputs[0].from(x, y), streams);
    }
  }
}

/// f32 samples are compared as int32_t keys.
template <template <class, bool> class Networks, bool by_logic>
MedianNetworks networks_of_type(SampleType type) {
  if (type == SampleType::u8) return Networks<std::uint8_t, by_logic>::table();
  if (type == SampleType::u16) return Networks<std::uint16_t, by_logic>::table();
  return Networks<std::int32_t, by_logic>::table();
}

/// At 512 bits Intel's cores have one port for a maximum, and two for logic. On AMD's, logic is slower.
template <template <class, bool> class Networks>
MedianNetworks networks_for_this_cpu(SampleType type) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if (__builtin_cpu_is("intel")) return networks_of_type<Networks, true>(type);
#endif
  return networks_of_type<Networks, false>(type);
}

}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
