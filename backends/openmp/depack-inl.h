// Depack by byte shuffles, as a ShuffleTable directs.
#if defined(PIXPARITY_OPENMP_DEPACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXPARITY_OPENMP_DEPACK_INL_H
#undef PIXPARITY_OPENMP_DEPACK_INL_H
#else
#define PIXPARITY_OPENMP_DEPACK_INL_H
#endif

#include "backends/openmp/shuffle_table.h"
#include "backends/openmp/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR

using Words = hn::ScalableTag<std::uint16_t>;

/// Each 128-bit block from its own offset.
template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const std::uint8_t* period, const std::uint32_t* offsets) {
  constexpr std::size_t blocks = bytes_of(D()) / shuffle_block_bytes;
  if constexpr (blocks == 1) {
    return load(d, period + *offsets);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, period, offsets + blocks / 2),
                       load_blocks(half, period, offsets));
  }
}

using Order = decltype(hn::SetTableIndices(hn::ScalableTag<std::uint32_t>(),
                                           static_cast<const std::int32_t*>(nullptr)));

HWY_INLINE Order load_order(const std::int32_t* words) {
  return hn::SetTableIndices(hn::ScalableTag<std::uint32_t>(), words);
}

HWY_INLINE hn::Vec<Words> reorder(hn::Vec<Words> lanes, Order order) {
  return hn::BitCast(Words(),
                     hn::TableLookupLanes(hn::BitCast(hn::ScalableTag<std::uint32_t>(), lanes), order));
}

/// A copy that stores cannot alias, so that a loop can keep it in registers.
struct LoadedTerm {
  hn::Vec<Words> shuffle;
  hn::Vec<Words> multipliers;
  hn::Vec<Words> masks;
  Order words;
  std::array<std::uint32_t, max_vector_bytes / shuffle_block_bytes> offsets;
};

HWY_INLINE LoadedTerm load_term(const ShuffleTerm& term) {
  const Words d;
  return {load(d, term.shuffle.data()),
          hn::Load(d, term.multipliers.data()),
          hn::Load(d, term.masks.data()),
          load_order(term.words.data()),
          {term.offsets[0], term.offsets[1], term.offsets[2], term.offsets[3]}};
}

HWY_INLINE hn::Vec<Words> rotate(hn::Vec<Words> lanes, const LoadedTerm& term) {
  return hn::And(hn::Or(hn::Mul(lanes, term.multipliers), hn::MulHigh(lanes, term.multipliers)), term.masks);
}

template <Loading loading>
HWY_INLINE hn::Vec<Words> shuffle_bytes(hn::Vec<Words> lanes, hn::Vec<Words> shuffle) {
#if HWY_TARGET == HWY_AVX3
  // In assembly, because a target with VBMI would build every kernel once more for this one instruction.
  if constexpr (loading == Loading::across) {
    const hn::Repartition<std::uint8_t, Words> bytes;
    const auto is_used = hn::Lt(hn::BitCast(bytes, shuffle), hn::Set(bytes, ShuffleTerm::unused));
    asm("vpermb %1, %2, %0%{%3%}%{z%}"
        : "=v"(lanes.raw)
        : "v"(lanes.raw), "v"(shuffle.raw), "Yk"(is_used.raw));
    return lanes;
  }
#endif
  return hn::TableLookupBytesOr0(lanes, shuffle);
}

template <Rotation rotation, Loading loading>
HWY_INLINE hn::Vec<Words> apply_term(const LoadedTerm& term, const std::uint8_t* period) {
  auto lanes = loading == Loading::blocks ? load_blocks(Words(), period, term.offsets.data())
                                          : load(Words(), period + term.offsets[0]);
  if (loading == Loading::spread) lanes = reorder(lanes, term.words);
  lanes = shuffle_bytes<loading>(lanes, term.shuffle);
  return rotation == Rotation::each_term ? rotate(lanes, term) : lanes;
}

HWY_INLINE void store_vector(hn::Vec<Words> lanes, const ShuffleRun& run, int index) {
  hwy::Prefetch(run.groups + run.prefetch_offset_bytes + index * run.prefetch_step_bytes);
  constexpr std::size_t output_ahead_bytes = 2 << 10;
  std::uint8_t* to = run.output + index * bytes_of(Words());
  if (!run.streams) hwy::Prefetch(to + output_ahead_bytes);
  store(lanes, to, run.streams);
}

/// `known_terms` is the table's terms for each vector, or 0 for any number.
template <Rotation rotation, Loading loading, int known_terms>
void shuffle_any(const ShuffleTable& table, const ShuffleRun& shared) {
  const ShuffleRun run = shared;
  const int term_count = known_terms != 0 ? known_terms : table.terms_per_vector;
  const std::size_t period_bytes = table.period_bytes;
  const ShuffleTerm* begin = table.terms.data();
  const ShuffleTerm* end = begin + table.terms.size();
  const ShuffleTerm* term = begin + run.first % table.period_vectors * term_count;
  std::size_t offset = run.first / table.period_vectors * period_bytes;
  const Order order = load_order(table.word_order.data());
  for (int i = 0; i < run.count; ++i) {
    auto lanes = hn::Zero(Words());
    for (int t = 0; t < term_count; ++t)
      lanes = hn::Or(lanes, apply_term<rotation, loading>(load_term(term[t]), run.groups + offset));
    if (rotation == Rotation::once) lanes = rotate(lanes, load_term(*term));
    store_vector(loading == Loading::whole ? reorder(lanes, order) : lanes, run, i);
    term += term_count;
    if (term == end) {
      term = begin;
      offset += period_bytes;
    }
  }
}

/// One pass for each vector of the period, so that its few terms stay in registers.
template <Rotation rotation, Loading loading, int period_vectors, int... t>
void shuffle_few(const ShuffleTable& table, const ShuffleRun& shared) {
  const ShuffleRun run = shared;
  const std::size_t period_bytes = table.period_bytes;
  const Order order = load_order(table.word_order.data());
  for (int pass = 0; pass < period_vectors; ++pass) {
    const int first = run.first + pass;
    const LoadedTerm terms[] = {load_term(table.terms[first % period_vectors * sizeof...(t) + t])...};
    std::size_t offset = first / period_vectors * period_bytes;
    for (int i = pass; i < run.count; i += period_vectors, offset += period_bytes) {
      auto lanes = (apply_term<rotation, loading>(terms[t], run.groups + offset) | ...);
      if (rotation == Rotation::once) lanes = rotate(lanes, terms[0]);
      store_vector(loading == Loading::whole ? reorder(lanes, order) : lanes, run, i);
    }
  }
}

template <Rotation rotation, Loading loading, int period_vectors>
constexpr std::array few_shuffles{shuffle_few<rotation, loading, period_vectors, 0>,
                                  shuffle_few<rotation, loading, period_vectors, 0, 1>,
                                  shuffle_few<rotation, loading, period_vectors, 0, 1, 2>,
                                  shuffle_few<rotation, loading, period_vectors, 0, 1, 2, 3>};

template <Rotation rotation, Loading loading>
ShuffleFunction shuffle_function_for(const ShuffleTable& table) {
  const auto terms = static_cast<std::size_t>(table.terms_per_vector);
  if (terms <= few_shuffles<rotation, loading, 1>.size()) {
    if (table.period_vectors == 1) return few_shuffles<rotation, loading, 1>.at(terms - 1);
    // Several passes can stream only where a vector is a whole cache line.
    if constexpr (loading == Loading::across) {
      if (table.period_vectors == 3) return few_shuffles<rotation, loading, 3>.at(terms - 1);
    }
  }
  if constexpr (loading != Loading::whole) {
    constexpr std::array periodic{shuffle_any<rotation, loading, 1>, shuffle_any<rotation, loading, 2>,
                                  shuffle_any<rotation, loading, 3>};
    if (terms <= periodic.size()) return periodic.at(terms - 1);
  }
  return shuffle_any<rotation, loading, 0>;
}

template <Rotation rotation>
ShuffleFunction shuffle_function_for(const ShuffleTable& table) {
  if constexpr (bytes_of(Words()) > shuffle_block_bytes) {
    if (table.loading == Loading::whole) return shuffle_function_for<rotation, Loading::whole>(table);
    if (table.loading == Loading::spread) return shuffle_function_for<rotation, Loading::spread>(table);
  }
  if constexpr (HWY_TARGET == HWY_AVX3) {
    if (table.loading == Loading::across) return shuffle_function_for<rotation, Loading::across>(table);
  }
  return shuffle_function_for<rotation, Loading::blocks>(table);
}

inline ShuffleFunction shuffle_function(const ShuffleTable& table) {
  if (table.rotation == Rotation::none) return shuffle_function_for<Rotation::none>(table);
  return table.rotation == Rotation::once ? shuffle_function_for<Rotation::once>(table)
                                          : shuffle_function_for<Rotation::each_term>(table);
}

#endif

}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
