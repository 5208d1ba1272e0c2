// The types and operators of random programs. arithmetic.cpp and interpreter.cpp give the meaning of each.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "common/names.h"

namespace pixparity::hunt {

/// An integer, extended to 64 bits as its type is, or the bits of a float.
using Word = std::uint64_t;

/// Simplest first. Those with an x are lanes packed in a 32-bit word, and a pred is 0 or 1.
enum class Type { s32, u32, s16, u16, s8, u8, s16x2, u16x2, s8x4, u8x4, s64, u64, f32, pred };

constexpr bool is_signed(Type type) { return static_cast<int>(type) % 2 == 0; }
constexpr bool is_packed(Type type) { return type >= Type::s16x2 && type <= Type::u8x4; }
constexpr bool is_integer(Type type) { return type < Type::f32; }
constexpr int lane_bits(Type type) {
  constexpr std::array bits{32, 32, 16, 16, 8, 8, 16, 16, 8, 8, 64, 64, 32, 1};
  return bits[static_cast<int>(type)];
}
constexpr Type with_other_sign(Type type) {
  return is_integer(type) ? static_cast<Type>(static_cast<int>(type) ^ 1) : type;
}
/// The scalar type that holds a value of this type.
constexpr Type carrier(Type type) { return is_packed(type) ? Type::u32 : type; }

/// The narrowest one that has `bits`.
constexpr Type scalar_type(int bits, bool has_sign) {
  const Type type = bits > 32 ? Type::s64 : bits > 16 ? Type::s32 : bits > 8 ? Type::s16 : Type::s8;
  return has_sign ? type : with_other_sign(type);
}

constexpr Word low_mask(int bits) { return bits >= 64 ? ~Word{0} : (Word{1} << bits) - 1; }

/// The number in the low `bits` of `word`. The largest u64s come out negative.
constexpr std::int64_t low_value(Word word, int bits, bool has_sign) {
  const Word sign = has_sign && bits > 0 ? Word{1} << (bits - 1) : 0;
  return static_cast<std::int64_t>(((word & low_mask(bits)) ^ sign) - sign);
}

/// Of the lowest lane.
constexpr std::int64_t value_as(Type type, Word word) {
  return low_value(word, lane_bits(type), is_signed(type));
}
/// For lanes of up to 32 bits.
constexpr std::int64_t least(Type type) { return is_signed(type) ? -(1LL << (lane_bits(type) - 1)) : 0; }
constexpr std::int64_t most(Type type) {
  return least(type) + static_cast<std::int64_t>(low_mask(lane_bits(type)));
}

template <class... Types>
constexpr unsigned type_set(Types... types) {
  return ((1U << static_cast<int>(types)) | ...);
}

// clang-format off
enum class Op {
  sample, constant,
  add, sub, neg, mul, div, rem, mul_hi,
  max, min, abs, clamp, abs_diff,
  less, less_equal, equal, select,
  bit_and, bit_or, bit_xor, bit_not, shl, shr, funnel, byte_perm, popcount, clz,
  convert, saturate, add_sat, sub_sat, abs_sat, neg_sat,
  hadd, rhadd, sad, dot,
  // The rest occur only in programs with statements.
  greater, greater_equal, not_equal, is_zero, mask, select_sign, max_relu, min_relu,
  mad, mad_hi, mad_hi_sat, mul_wide, mad_wide, mul24, mul24_hi, mad24, mad24_hi, sad_add, dot_lo, dot_hi,
  shl_clamp, shr_clamp, funnel_left, funnel_clamp, funnel_left_clamp, permute, permute_mode, lop3,
  extract, insert, find_top, find_shift, reverse, bit_mask, bit_mask_clamp, extend, extend_clamp,
  join, high, saturate_unsigned, saturate_long, pack_sat,
  round, floor, unit, float_bits,
  exchange, shuffle, shuffle_xor, shuffle_up, shuffle_down, ballot, warp_sum, warp_max,
  variable, thread, counter,
  block, set, store, branch, guard, loop_up, loop_down, loop_do, leave, chain,
};
// clang-format on

enum class Family { leaf, arithmetic, order, choice, bits, narrowing, sums, collective, statement };

struct Operator {
  Op op;
  std::string_view name;
  /// A letter for each operand's type. T is the operator's own, W is twice as wide and H half; s, u, L and p
  /// are s32, u32, s64 and pred; k is a constant T, and K a constant u32; B is a block, and * any number of
  /// statements.
  std::string_view operands;
  Family family;
  /// How common it is in pixel kernels.
  int weight;
  /// A bit for each Type that it takes.
  unsigned types;
  bool commutes = false;
  char result = 'T';

  [[nodiscard]] int arity() const { return static_cast<int>(operands.size()); }
  [[nodiscard]] bool takes(Type type) const { return (types & type_set(type)) != 0; }
};

/// In the order of Op.
std::span<const Operator> operators();
inline const Operator& operator_of(Op op) { return operators()[static_cast<std::size_t>(op)]; }

/// What a letter of Operator::operands stands for, in an operator of this type.
Type type_of_letter(char letter, Type type);

constexpr bool is_loop(Op op) { return op >= Op::loop_up && op <= Op::loop_do; }
constexpr bool is_comparison(Op op) {
  return (op >= Op::less && op <= Op::equal) || (op >= Op::greater && op <= Op::not_equal);
}

}  // namespace pixparity::hunt

template <>
struct pixparity::Names<pixparity::hunt::Type> {
  static constexpr std::string_view what = "type";
  static constexpr std::array<std::string_view, 14> names{
      "s32", "u32", "s16", "u16", "s8", "u8", "s16x2", "u16x2", "s8x4", "u8x4", "s64", "u64", "f32", "pred"};
};
