#include "verify/hunt/arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

#include "common/image.h"

namespace pixparity::hunt {
namespace {

/// Holds every u64 and every s64.
__extension__ using Exact = __int128;
__extension__ using ExactBits = unsigned __int128;

Exact exact(Type type, Word word) { return type == Type::u64 ? Exact{word} : Exact{value_as(type, word)}; }
Exact product(Exact a, Exact b) {
  return static_cast<Exact>(static_cast<ExactBits>(a) * static_cast<ExactBits>(b));
}
Exact low(Exact value, int bits, bool has_sign) {
  return low_value(static_cast<Word>(value), bits, has_sign);
}
Exact magnitude(Exact value) { return value < 0 ? -value : value; }
Exact saturated(Type type, Exact value) { return std::clamp<Exact>(value, least(type), most(type)); }
int at_most(Exact count, int limit) { return static_cast<int>(std::min<Exact>(count, limit)); }
Word bits_of(float number) { return std::bit_cast<std::uint32_t>(number); }

/// A selector's fourth bit spreads its byte's sign.
Exact permuted(Exact eight_bytes, Exact selectors) {
  Exact word = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const Exact byte = eight_bytes >> (8 * (selectors & 7)) & 0xff;
    word |= ((selectors & 8) == 0 ? byte : 0xff * (byte >> 7)) << (8 * i);
  }
  return word;
}

/// For f4e, b4e, rc8, ecl, ecr and rc16.
constexpr std::array<std::array<int, 4>, 6> mode_selectors{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                            {0x5670, 0x6701, 0x7012, 0x0123},
                                                            {0x0000, 0x1111, 0x2222, 0x3333},
                                                            {0x3210, 0x3211, 0x3222, 0x3333},
                                                            {0x0000, 0x1110, 0x2210, 0x3210},
                                                            {0x1010, 0x3232, 0x1010, 0x3232}}};

template <class BitAt>
Exact gathered(int bits, const BitAt& bit_at) {
  Exact word = 0;
  for (int i = 0; i < bits; ++i) word |= (bit_at(i) & 1) << i;
  return word;
}

Exact extracted(Type type, Exact a, int at, int length) {
  const int bits = lane_bits(type);
  const Exact sign = is_signed(type) && length != 0 ? a >> std::min(at + length - 1, bits - 1) : 0;
  return gathered(bits, [&](int i) { return i < length && at + i < bits ? a >> (at + i) : sign; });
}

Exact top_bit(Exact a) { return Exact{64} - std::countl_zero(static_cast<Word>(a < 0 ? ~a : a)) - 1; }

Exact bits_result(Op op, Type type, Exact a, Exact b, Exact c, Exact d) {
  const int bits = lane_bits(type);
  const int shift_mask = std::max(bits, 32) - 1;
  const auto pair = [&] { return b << 32 | a; };
  // clang-format off
  switch (op) {
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::bit_not: return ~a;
    case Op::shl: return a << (b & shift_mask);
    case Op::shr: return a >> (b & shift_mask);
    case Op::shl_clamp: return a << at_most(b, bits);
    case Op::shr_clamp: return a >> at_most(b, bits);
    case Op::funnel: return pair() >> (c & 31);
    case Op::funnel_clamp: return pair() >> at_most(c, 32);
    case Op::funnel_left: return pair() << (c & 31) >> 32;
    case Op::funnel_left_clamp: return pair() << at_most(c, 32) >> 32;
    case Op::byte_perm: return permuted(pair(), c & 0x7777);
    case Op::permute: return permuted(pair(), c);
    case Op::permute_mode: return permuted(pair(), mode_selectors.at(d % 6).at(c & 3));
    case Op::lop3:
      return gathered(32, [&](int i) { return d >> (4 * (a >> i & 1) + 2 * (b >> i & 1) + (c >> i & 1)); });
    case Op::popcount: return std::popcount(static_cast<Word>(a));
    case Op::clz: return bits - 1 - top_bit(a);
    case Op::find_top: return top_bit(a);
    case Op::find_shift: return top_bit(a) < 0 ? -1 : bits - 1 - top_bit(a);
    case Op::reverse: return gathered(bits, [&](int i) { return a >> (bits - 1 - i); });
    case Op::extract: return extracted(type, a, static_cast<int>(b & 255), static_cast<int>(c & 255));
    case Op::insert:
      c &= 255;
      return gathered(bits, [&](int i) { return i >= c && i < c + (d & 255) ? a >> (i - c) : b >> i; });
    case Op::bit_mask: return Exact{low_mask(static_cast<int>(b & 31))} << (a & 31);
    case Op::bit_mask_clamp: return Exact{low_mask(at_most(b, 32))} << at_most(a, 32);
    default: throw std::logic_error("not an operator on bits");
  }
  // clang-format on
}

// The true result for one lane, of which the caller keeps the low bits.
Exact lane_result(Op op, Type type, Exact a, Exact b, Exact c) {
  const int bits = lane_bits(type);
  const auto truth = [&](bool holds) { return holds ? (is_packed(type) ? -1 : 1) : 0; };
  const auto part = [&](Exact value, int size) { return low(value, size, is_signed(type)); };
  const auto dot_of = [&](Exact bytes) {
    return part(a, 16) * part(bytes, 8) + part(a >> 16, 16) * part(bytes >> 8, 8);
  };
  // clang-format off
  switch (op) {
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::neg: return -a;
    case Op::mul: case Op::dot: case Op::mul_wide: return product(a, b);
    case Op::mad: case Op::mad_wide: return low(product(a, b), 64, true) + c;
    case Op::mul_hi: return product(a, b) >> bits;
    case Op::mad_hi: return (a * b >> bits) + c;
    case Op::mad_hi_sat: return saturated(type, (a * b >> bits) + c);
    case Op::mul24: case Op::mad24: return part(a, 24) * part(b, 24) + c;
    case Op::mul24_hi: case Op::mad24_hi: return (part(a, 24) * part(b, 24) >> 16) + c;
    case Op::div: return a / b;
    case Op::rem: return a % b;
    case Op::max: return std::max(a, b);
    case Op::min: return std::min(a, b);
    case Op::max_relu: return std::max({a, b, Exact{0}});
    case Op::min_relu: return std::max(std::min(a, b), Exact{0});
    case Op::abs: return magnitude(a);
    case Op::clamp: return std::clamp(a, b, c);
    case Op::abs_diff: case Op::sad: case Op::sad_add: return magnitude(a - b) + c;
    case Op::less: return truth(a < b);
    case Op::less_equal: return truth(a <= b);
    case Op::equal: case Op::is_zero: return truth(a == b);
    case Op::greater: return truth(a > b);
    case Op::greater_equal: return truth(a >= b);
    case Op::not_equal: return truth(a != b);
    case Op::mask: return -a;
    case Op::select: return a != 0 ? b : c;
    case Op::select_sign: return c >= 0 ? a : b;
    case Op::convert: return a;
    case Op::extend: return part(a, static_cast<int>(b & 31));
    case Op::extend_clamp: return part(a, at_most(b, 32));
    case Op::join: return b << bits / 2 | a;
    case Op::high: return a >> bits / 2;
    case Op::saturate: case Op::saturate_unsigned: case Op::saturate_long: return saturated(type, a);
    case Op::pack_sat: return saturated(type, a) << 16 | (saturated(type, b) & 0xffff);
    case Op::add_sat: return saturated(type, a + b);
    case Op::sub_sat: return saturated(type, a - b);
    case Op::abs_sat: return saturated(type, magnitude(a));
    case Op::neg_sat: return saturated(type, -a);
    case Op::hadd: return (a + b) >> 1;
    case Op::rhadd: return (a + b + 1) >> 1;
    case Op::dot_lo: return dot_of(b) + c;
    case Op::dot_hi: return dot_of(b >> 16) + c;
    default: throw std::logic_error("not an operator on integers");
  }
  // clang-format on
}

// No operator shows the sign of a zero or the bits of a NaN, which devices are free to choose.
Word float_result(Op op, float a, float b, float c) {
  constexpr Word quiet_nan = 0x7fc00000;
  // clang-format off
  switch (op) {
    case Op::add: return bits_of(a + b);
    case Op::sub: return bits_of(a - b);
    case Op::neg: return bits_of(-a);
    case Op::mul: return bits_of(a * b);
    case Op::mad: return bits_of(std::fma(a, b, c));
    case Op::max: return bits_of(std::fmax(a, b));
    case Op::min: return bits_of(std::fmin(a, b));
    case Op::abs: return bits_of(std::fabs(a));
    case Op::less: return static_cast<Word>(a < b);
    case Op::less_equal: return static_cast<Word>(a <= b);
    case Op::equal: return static_cast<Word>(a == b);
    case Op::greater: return static_cast<Word>(a > b);
    case Op::greater_equal: return static_cast<Word>(a >= b);
    case Op::not_equal: return static_cast<Word>(a != b);
    case Op::select: return bits_of(a != 0 ? b : c);
    case Op::round: return bits_of(std::nearbyint(a));
    case Op::floor: return bits_of(std::floor(a));
    case Op::unit: return bits_of(std::isnan(a) ? 0 : std::clamp(a, 0.0F, 1.0F));
    case Op::float_bits: return std::isnan(a) ? quiet_nan : bits_of(a == 0 ? 0 : a);
    default: throw std::logic_error("not an operator on floats");
  }
  // clang-format on
}

Word packed_result(const Node& node, const Operands& words) {
  const int bits = lane_bits(node.type);
  const bool sums_lanes = node.op == Op::sad || node.op == Op::dot;
  Word word = node.op == Op::dot ? words[2] : 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const auto lane =
        static_cast<Word>(lane_result(node.op, node.type, value_as(node.type, words[0] >> shift),
                                      value_as(node.type, words[1] >> shift), 0));
    word += sums_lanes ? lane : (lane & low_mask(bits)) << shift;
  }
  return word & low_mask(32);
}

}  // namespace

Word result_of(const Node& node, const Operands& operands) {
  if (node.type == Type::f32)
    return float_result(node.op, float_of(operands[0]), float_of(operands[1]), float_of(operands[2]));
  if (is_packed(node.type) && node.op != Op::pack_sat) return packed_result(node, operands);
  std::array<Exact, 4> values{};
  for (std::size_t i = 0; i < node.operands.size(); ++i) values[i] = exact(node.operand_type(i), operands[i]);
  const auto [a, b, c, d] = values;
  const Exact result = node.family() == Family::bits ? bits_result(node.op, node.type, a, b, c, d)
                                                     : lane_result(node.op, node.type, a, b, c);
  return value_as(node.result_type(), static_cast<Word>(result));
}

Word converted(Type to, Type from, Word word) {
  if (to == from) return word;
  if (to == Type::pred) return static_cast<Word>(from == Type::f32 ? float_of(word) != 0 : word != 0);
  if (to == Type::f32)
    return bits_of(is_signed(from) ? static_cast<float>(static_cast<std::int64_t>(word))
                                   : static_cast<float>(word));
  if (from != Type::f32) return value_as(to, word);
  const double number = std::isnan(float_of(word)) ? 0 : float_of(word);
  return value_as(to, static_cast<std::int64_t>(std::clamp<double>(number, INT32_MIN, INT32_MAX)));
}

Word constant_as(Type type, Word bits) { return value_as(type == Type::f32 ? Type::u32 : type, bits); }

}  // namespace pixparity::hunt
