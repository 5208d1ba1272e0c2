#include "verify/spelling/depack_readings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace pixparity {
namespace {

/// Like a Gather, from a word of any size.
struct Field {
  int word = 0;
  int shift = 0;
  int bits = 0;
  int place = 0;
};

// Gathers that lie side by side in a little-endian word become one field.
std::vector<Field> fields_of(const std::vector<Gather>& gathers, int word_bytes) {
  std::vector<Field> fields;
  for (const Gather& gather : gathers) {
    const Field next{gather.byte / word_bytes, gather.byte % word_bytes * 8 + gather.shift, gather.bits,
                     gather.place};
    if (!fields.empty() && fields.back().word == next.word &&
        fields.back().shift + fields.back().bits == next.shift) {
      fields.back().bits += next.bits;
    } else {
      fields.push_back(next);
    }
  }
  return fields;
}

// `extract` gives a field, right-justified.
template <class Extract>
std::string sample_value(const std::vector<Gather>& gathers, int word_bytes, const Extract& extract) {
  std::vector<std::string> terms;
  for (const Field& field : fields_of(gathers, word_bytes))
    terms.push_back(field.place == 0 ? extract(field) : fmt::format("{} << {}", extract(field), field.place));
  return fmt::format("{}", fmt::join(terms, " | "));
}

template <class Extract>
std::vector<std::string> unit_values(const PackedUnit& unit, int word_bytes, const Extract& extract) {
  std::vector<std::string> values;
  for (const auto& gathers : unit.samples) values.push_back(sample_value(gathers, word_bytes, extract));
  return values;
}

// Bits of `word` above `word_bits` must be clear.
std::string masked(std::string word, const Field& field, int word_bits) {
  if (field.shift != 0) word = fmt::format("({} >> {})", word, field.shift);
  if (field.shift + field.bits == word_bits) return word;
  return fmt::format("({} & {:#x})", word, (1 << field.bits) - 1);
}

// Names the words that samples use w0, w1 and so on.
std::vector<std::string> word_loads(const PackedUnit& unit, std::string_view type, int word_bytes) {
  std::set<int> words;
  for (const auto& gathers : unit.samples) {
    for (const Gather& gather : gathers) words.insert(gather.byte / word_bytes);
  }
  std::vector<std::string> loads;
  loads.reserve(words.size());
  for (const int word : words)
    loads.push_back(fmt::format("const {0} w{1} = ((GLOBAL const {0}*)b)[{1}];", type, word));
  return loads;
}

template <int Bits>
std::string word_field(const Field& field) {
  return masked(fmt::format("w{}", field.word), field, Bits);
}

template <int Bits>
UnitReading read_words(const PackedUnit& unit) {
  return {"", word_loads(unit, fmt::format("u{}", Bits), Bits / 8),
          unit_values(unit, Bits / 8, word_field<Bits>)};
}

// Whether char is signed is the compiler's choice, so every field is masked.
UnitReading read_chars(const PackedUnit& unit) {
  return {"", {"GLOBAL const char* c = (GLOBAL const char*)b;"}, unit_values(unit, 1, [](const Field& field) {
            return masked(fmt::format("c[{}]", field.word), field, 32);
          })};
}

// High bits fall off in a cast, in place of a mask.
UnitReading read_narrow(const PackedUnit& unit) {
  return {.values = unit_values(unit, 1, [](const Field& field) {
            std::string byte = fmt::format("b[{}]", field.word);
            const int above = 8 - field.shift - field.bits;
            if (above != 0) byte = fmt::format("(u8)({} << {})", byte, above);
            return field.bits == 8 ? "(u16)" + byte : fmt::format("(u16)({} >> {})", byte, 8 - field.bits);
          })};
}

std::string struct_load(const PackedUnit& unit) {
  return fmt::format("const {0} s = *(GLOBAL const {0}*)b;", unit.type_name);
}

UnitReading read_struct(const PackedUnit& unit) {
  std::vector<int> members(unit.bytes);
  std::iota(members.begin(), members.end(), 0);
  return {fmt::format("typedef struct ALIGNED({}) {{\n  u8 b{};\n}} {};\n\n", std::gcd(unit.bytes, 16),
                      fmt::join(members, ", b"), unit.type_name),
          {struct_load(unit)},
          unit_values(unit, 1,
                      [](const Field& field) { return masked(fmt::format("s.b{}", field.word), field, 8); })};
}

UnitReading read_vectors(const PackedUnit& unit) {
  return {"", word_loads(unit, "uchar4", 4), unit_values(unit, 1, [](const Field& field) {
            return masked(fmt::format("w{}.{}", field.word / 4, "xyzw"[field.word % 4]), field, 8);
          })};
}

// Little-endian ABIs fill a word from its lowest bit. A member is named after its first bit.
UnitReading read_bit_fields(const PackedUnit& unit) {
  std::map<int, int> widths;
  std::vector<std::string> values = unit_values(unit, 4, [&](const Field& field) {
    const int first = field.word * 32 + field.shift;
    widths[first] = field.bits;
    return fmt::format("s.bit{}", first);
  });
  std::string members;
  int position = 0;
  for (const auto& [first, bits] : widths) {
    while (position < first) {
      const int gap = std::min(first - position, 32 - position % 32);
      members += fmt::format("  u32 : {};\n", gap);
      position += gap;
    }
    members += fmt::format("  u32 bit{} : {};\n", first, bits);
    position += bits;
  }
  return {fmt::format("struct {} {{\n{}}};\n\n", unit.type_name, members), {struct_load(unit)}, values};
}

// One permutation brings a sample's bytes together, if it can reach them all.
std::string permuted_value(const std::vector<Gather>& gathers) {
  std::set<int> words;
  for (const Gather& gather : gathers) words.insert(gather.byte / 4);
  if (words.size() > 2 || gathers.size() > 4) return sample_value(gathers, 4, word_field<32>);
  std::vector<Gather> moved;
  int order = 0;
  for (Gather gather : gathers) {
    const auto lane = static_cast<int>(moved.size());
    order |= (gather.byte % 4 + (gather.byte / 4 == *words.begin() ? 0 : 4)) << 4 * lane;
    gather.byte = lane;
    moved.push_back(gather);
  }
  const std::string word = fmt::format("PERMUTE(w{}, w{}, {:#06x})", *words.begin(), *words.rbegin(), order);
  return sample_value(moved, 4, [&](const Field& field) { return masked(word, field, 32); });
}

UnitReading read_permuted(const PackedUnit& unit) {
  UnitReading reading{"", word_loads(unit, "u32", 4)};
  for (const auto& gathers : unit.samples) reading.values.push_back(permuted_value(gathers));
  return reading;
}

UnitReading read_texels(const PackedUnit& unit) {
  return {.values = unit_values(unit, 1, [](const Field& field) {
            return masked(fmt::format("TEXEL(column + {}, row)", field.word), field, 8);
          })};
}

}  // namespace

UnitReading read_bytes(const PackedUnit& unit) {
  return {.values = unit_values(unit, 1, [](const Field& field) {
            return masked(fmt::format("b[{}]", field.word), field, 8);
          })};
}

std::span<const DepackSpelling> depack_spellings() {
  using enum DepackSpelling::Kind;
  static constexpr DepackSpelling spellings[] = {
      {"bytes", read_bytes},
      {"plain-char", read_chars},
      {"narrow", read_narrow},
      {"private-array", read_bytes, per_pixel},
      {"struct", read_struct, whole},
      {"words", read_words<32>, whole, 4},
      {"wide", read_words<64>, whole, 8},
      {"vector", read_vectors, whole, 4},
      {"bit-fields", read_bit_fields, whole, 4, Speakers::cuda_and_cpp},
      {"byte-permute", read_permuted, whole, 4, Speakers::gpus},
      {"texture", read_texels, sampled, 1, Speakers::gpus},
  };
  return spellings;
}

}  // namespace pixparity
