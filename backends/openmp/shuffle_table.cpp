#include "backends/openmp/shuffle_table.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "common/format/lowering.h"

namespace pixparity::openmp {
namespace {

/// A gather as a term performs it: `byte` is shuffled to `slot`, and that lane is rotated and masked.
struct Move {
  int byte = 0;
  int slot = 0;
  std::uint16_t multiplier = 0;
  std::uint16_t mask = 0;
};

/// A lane's high byte is already rotated by 8, so two gathers whose distances differ by 8 share a term.
Move make_move(const Gather& gather, int output_byte) {
  const int place = gather.place + output_byte % 2 * 8;
  const int distance = (place - gather.shift + 16) % 16;
  return {gather.byte, output_byte / 2 * 2 + distance / 8, static_cast<std::uint16_t>(1 << distance % 8),
          static_cast<std::uint16_t>(((1 << gather.bits) - 1) << place)};
}

/// Which bytes of the output a vector's blocks make.
struct BlockPlan {
  int blocks = 1;
  Loading loading = Loading::blocks;
  /// Blocks take turns to make this many bytes.
  int turn_bytes = shuffle_block_bytes;
  int block_bytes = shuffle_block_bytes;

  [[nodiscard]] int load_align_bytes() const {
    if (loading == Loading::whole) return shuffle_block_bytes;
    return loading == Loading::spread ? 4 : 1;
  }

  [[nodiscard]] int output_byte(int vector_byte) const {
    const int inside = vector_byte % block_bytes;
    return (inside / turn_bytes * blocks + vector_byte / block_bytes) * turn_bytes + inside % turn_bytes;
  }
};

/// In order of source byte, so that the first move of a term gives the start of its load.
std::vector<Move> block_moves(const StoredPlane& plane, const Channel& channel, const BlockPlan& plan,
                              int vector_start, int block) {
  const int size = sample_bytes(channel.type());
  std::vector<Move> moves;
  for (int at = block * plan.block_bytes; at < (block + 1) * plan.block_bytes; at += size) {
    for (const Gather& gather : lower_sample(plane, channel, (vector_start + plan.output_byte(at)) / size)) {
      moves.push_back(make_move(gather, at));
    }
  }
  std::ranges::stable_sort(moves, {}, &Move::byte);
  return moves;
}

ShuffleTerm empty_term() {
  ShuffleTerm term;
  term.shuffle.fill(ShuffleTerm::unused);
  return term;
}

bool try_add(ShuffleTerm& term, int block, const Move& move, const BlockPlan& plan) {
  const int index = move.byte - static_cast<int>(term.offsets[block]);
  const int lane = move.slot / 2;
  if (index >= plan.block_bytes || term.shuffle[move.slot] != ShuffleTerm::unused) return false;
  if (term.masks[lane] != 0 && term.multipliers[lane] != move.multiplier) return false;
  term.shuffle[move.slot] = index;
  term.multipliers[lane] = move.multiplier;
  term.masks[lane] |= move.mask;
  return true;
}

/// Puts each move in the first term that can take it.
void add_block(std::vector<ShuffleTerm>& terms, int block, const std::vector<Move>& moves,
               const BlockPlan& plan) {
  const int align_bytes = plan.load_align_bytes();
  std::size_t used = 0;
  for (const Move& move : moves) {
    for (std::size_t i = 0;; ++i) {
      if (i == terms.size()) terms.push_back(empty_term());
      if (i == used) terms[used++].offsets[block] = move.byte / align_bytes * align_bytes;
      if (try_add(terms[i], block, move, plan)) break;
    }
  }
}

bool is_whole_bytes(const Channel& channel) {
  return std::ranges::all_of(channel.samples, [](const Sample& sample) {
    return std::ranges::all_of(sample, [](const Slice& slice) { return slice.bits() == 8; });
  });
}

/// Gives a vector's first term the rotations of them all, unless two want one byte or disagree on a lane.
bool join_rotations(std::span<ShuffleTerm> terms) {
  ShuffleTerm& first = terms[0];
  std::array<bool, max_vector_bytes> is_taken{};
  for (const ShuffleTerm& term : terms) {
    for (int slot = 0; slot < max_vector_bytes; ++slot) {
      if (term.shuffle[slot] == ShuffleTerm::unused) continue;
      const int lane = slot / 2;
      if (std::exchange(is_taken[slot], true) ||
          (first.masks[lane] != 0 && first.multipliers[lane] != term.multipliers[lane]))
        return false;
      first.multipliers[lane] = term.multipliers[lane];
      first.masks[lane] |= term.masks[lane];
    }
  }
  return true;
}

void choose_rotation(ShuffleTable& table) {
  table.rotation = Rotation::each_term;
  std::vector<ShuffleTerm> joined = table.terms;
  for (std::size_t at = 0; at < joined.size(); at += table.terms_per_vector) {
    if (!join_rotations(std::span(joined).subspan(at, table.terms_per_vector))) return;
  }
  table.rotation = Rotation::once;
  table.terms = std::move(joined);
}

/// Moves the term's one load to its first block, unless it could not reach them all from there.
bool spread_words(ShuffleTerm& term, int blocks) {
  const auto is_used = [&](int block) {
    const auto* first = term.shuffle.data() + block * shuffle_block_bytes;
    return std::count(first, first + shuffle_block_bytes, ShuffleTerm::unused) != shuffle_block_bytes;
  };
  std::uint32_t start = UINT32_MAX;
  for (int block = 0; block < blocks; ++block)
    start = is_used(block) ? std::min(start, term.offsets[block]) : start;
  for (int word = 0; word < 4 * blocks; ++word) {
    if (is_used(word / 4)) term.words[word] = static_cast<int>(term.offsets[word / 4] - start) / 4 + word % 4;
  }
  // As if the blocks lay side by side, which gives the load's reach.
  for (int block = 0; block < blocks; ++block) term.offsets[block] = start + block * shuffle_block_bytes;
  return std::ranges::max(term.words) < 4 * blocks;
}

/// Empty only where Loading::spread does not suit the channel.
std::optional<ShuffleTable> table_for(const StoredPlane& plane, const Channel& channel,
                                      const BlockPlan& plan) {
  const int vector_bytes = plan.blocks * plan.block_bytes;
  const int vector_samples = vector_bytes / sample_bytes(channel.type());
  const int period_samples = std::lcm(vector_samples, channel.count());
  ShuffleTable table{.period_vectors = period_samples / vector_samples,
                     .period_bytes = static_cast<std::size_t>(period_samples / channel.count() * plane.bytes),
                     .loading = plan.loading};
  for (int word = 0; word < vector_bytes / 4; ++word) table.word_order[plan.output_byte(4 * word) / 4] = word;

  std::vector<std::vector<ShuffleTerm>> vectors(table.period_vectors);
  std::size_t reach = 0;
  for (int i = 0; i < table.period_vectors; ++i) {
    for (int block = 0; block < plan.blocks; ++block) {
      add_block(vectors[i], block, block_moves(plane, channel, plan, i * vector_bytes, block), plan);
    }
    for (ShuffleTerm& term : vectors[i]) {
      if (plan.loading == Loading::spread && !spread_words(term, plan.blocks)) return std::nullopt;
      reach = std::max<std::size_t>(reach, std::ranges::max(term.offsets) + plan.block_bytes);
    }
    table.reach_bytes.push_back(reach);
    table.terms_per_vector = std::max(table.terms_per_vector, static_cast<int>(vectors[i].size()));
  }
  for (std::vector<ShuffleTerm>& terms : vectors) {
    terms.resize(table.terms_per_vector, empty_term());
    table.terms.insert(table.terms.end(), terms.begin(), terms.end());
  }
  if (!is_whole_bytes(channel)) choose_rotation(table);
  return table;
}

}  // namespace

int ShuffleTable::vectors_within(int vectors, std::size_t size_bytes) const {
  if (vectors * period_bytes + reach_bytes.back() <= size_bytes)
    return vectors;  // Spares most rows a division.
  const auto fits = [&](int count) {
    const int periods = (count - 1) / period_vectors;
    const bool last_fits = periods * period_bytes + reach_bytes[(count - 1) % period_vectors] <= size_bytes;
    return last_fits && (periods == 0 || (periods - 1) * period_bytes + reach_bytes.back() <= size_bytes);
  };
  while (vectors > 0 && !fits(vectors)) --vectors;
  return vectors;
}

ShuffleTable make_shuffle_table(const StoredPlane& plane, const Channel& channel, int vector_bytes,
                                bool shuffles_across) {
  const int blocks = vector_bytes / shuffle_block_bytes;
  const int turn_bytes = shuffle_block_bytes / plane.bytes * channel.count() * sample_bytes(channel.type());
  if (blocks > 1 && shuffle_block_bytes % plane.bytes == 0 && turn_bytes % 4 == 0 &&
      shuffle_block_bytes % turn_bytes == 0)
    return *table_for(plane, channel, {blocks, Loading::whole, turn_bytes});
  ShuffleTable table = *table_for(plane, channel, {blocks});
  const std::optional<ShuffleTable> spread =
      blocks > 1 ? table_for(plane, channel, {blocks, Loading::spread}) : std::nullopt;
  if (spread && spread->terms_per_vector <= table.terms_per_vector) return *spread;
  if (!shuffles_across) return table;
  // A term of one load costs less than half as much as one that joins several.
  ShuffleTable across = *table_for(plane, channel, {1, Loading::across, vector_bytes, vector_bytes});
  return across.terms_per_vector <= 2 * table.terms_per_vector ? across : table;
}

}  // namespace pixparity::openmp
