#include "verify/hunt/inputs.h"

#include <algorithm>

#include "common/image.h"

namespace pixparity::hunt {

std::uint32_t edge_value(Random& random, int bits) {
  const int kind = random.between(0, 5);
  if (kind == 0) return random.between(-4, 8);
  if (kind == 1) return random.between(0, 255);
  if (kind == 2) return random.bits();
  const int power = kind == 3 ? random.between(0, bits) : std::min(bits, 8 << random.between(0, 2));
  const std::uint32_t base = low_mask(std::max(0, power - random.between(0, 1)));
  const std::uint32_t near = base + random.between(-1, 2);
  return random.one_in(4) ? 0 - near : near;
}

std::uint32_t edge_word(Random& random, int bits) {
  const bool repeats = random.one_in(2);
  std::uint32_t word = edge_value(random, bits) & low_mask(bits);
  for (int shift = bits; shift < 32; shift += bits)
    word |= ((repeats ? word : edge_value(random, bits)) & low_mask(bits)) << shift;
  return word;
}

Word edge_long(Random& random) {
  const std::uint32_t low = edge_value(random, 32);
  const int kind = random.between(0, 3);
  if (kind == 0) return Word{low} << 32;
  return kind == 1 ? Word{edge_value(random, 32)} << 32 | low : low_value(low, 32, kind == 2);
}

void lay_out(Routine& made, Random& random, int sample_count, Type type) {
  const int style = random.between(0, 7);
  const int type_bits = lane_bits(type);
  const int odd_bits = random.between(9, 15);
  int end_bits = style == 7 ? 8 * sample_count : 0;
  for (int i = 0; i < sample_count; ++i) {
    Field field{.has_sign = random.one_in(4) != is_signed(type)};
    if (style == 7) {  // High bytes first, then the low bits together.
      field.runs = {{8 * i, 8}, {end_bits, odd_bits - 8}};
    } else if (style == 6) {  // A stream of bits.
      const int gap_bits = random.one_in(4) ? random.between(1, 7) : 0;
      field.runs = {{end_bits + gap_bits, random.one_in(2) ? odd_bits : random.between(1, 24)}};
    } else {
      const int bits = style < 4 ? type_bits : 8 << random.between(0, 2);
      field.runs = {{static_cast<int>(round_up(end_bits, bits)), bits}};
    }
    const BitRun last = field.runs.back();
    end_bits = last.offset_bits + last.bits;
    if (style == 5 && last.bits == 16)  // Big-endian.
      field.runs = {{last.offset_bits, 8}, {last.offset_bits + 8, 8}};
    made.samples.push_back(std::move(field));
  }
  const Load natural = type_bits == 32 ? Load::words : type_bits == 16 ? Load::halves : Load::bytes;
  made.load = style < 2 ? natural : static_cast<Load>(random.between(0, Names<Load>::names.size() - 1));
  made.group_bytes = static_cast<int>(round_up(divide_up(end_bits, 8), align_bytes(made.load)));
}

void fill_columns(Specimen& specimen, Random& random) {
  Column constants{0};
  std::vector<int> lane_widths{32};
  for (const Node* node : nodes_of(specimen.routine.body)) {
    if (node->op == Op::constant) constants.push_back(node->value);
    if (is_packed(node->type)) lane_widths.push_back(lane_bits(node->type));
  }
  for (const Field& field : specimen.routine.samples) {
    Column column(specimen.items);
    for (std::size_t item = 0; item < column.size(); ++item) {
      const int kind = random.between(0, 7);
      Word word = random.between(-1, 1);
      if (kind == 0) {
        word += random.pick(constants);
      } else if (kind == 1 && !specimen.columns.empty()) {
        word += specimen.columns[random.bits() % specimen.columns.size()][item];
      } else if (kind == 2) {
        word = random.bits();
      } else {
        word = field.bits() == 64 ? edge_long(random)
                                  : edge_word(random, std::min(field.bits(), random.pick(lane_widths)));
      }
      column[item] = low_value(word, field.bits(), field.has_sign);
    }
    if (field.is_uniform) std::ranges::fill(column, Word{column[0]});
    specimen.columns.push_back(std::move(column));
  }
}

}  // namespace pixparity::hunt
