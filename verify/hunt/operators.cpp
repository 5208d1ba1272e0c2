#include "verify/hunt/operators.h"

namespace pixparity::hunt {
namespace {

constexpr unsigned only_u32 = type_set(Type::u32);
constexpr unsigned words = type_set(Type::s32, Type::u32);
constexpr unsigned halves = type_set(Type::s16, Type::u16);
constexpr unsigned longs = type_set(Type::s64, Type::u64);
constexpr unsigned bit_strings = type_set(Type::u32, Type::u64);
constexpr unsigned floats = type_set(Type::f32);
constexpr unsigned narrow_types = halves | type_set(Type::s8, Type::u8);
constexpr unsigned registers = halves | words | longs;
constexpr unsigned integers = narrow_types | words | longs;
constexpr unsigned numbers = integers | floats;
constexpr unsigned logical = integers | type_set(Type::pred);
constexpr unsigned scalars = numbers | logical;
constexpr unsigned signed_lanes = type_set(Type::s16x2, Type::s8x4);
constexpr unsigned unsigned_lanes = type_set(Type::u16x2, Type::u8x4);
constexpr unsigned all_lanes = signed_lanes | unsigned_lanes;
constexpr unsigned up_to_words = narrow_types | words;
constexpr unsigned signed_types = type_set(Type::s32, Type::s16, Type::s8, Type::s64) | signed_lanes;

// Where the sign makes no difference, lanes are unsigned. Signed lanes have no averages, because CUDA's
// manual does not say which way they round.
constexpr Operator operator_table[] = {
    {Op::sample, "sample", "", Family::leaf, 0, integers},
    {Op::constant, "constant", "", Family::leaf, 0, only_u32},
    {Op::add, "add", "TT", Family::arithmetic, 6, numbers | unsigned_lanes, true},
    {Op::sub, "sub", "TT", Family::arithmetic, 6, numbers | unsigned_lanes},
    {Op::neg, "neg", "T", Family::arithmetic, 6, numbers | unsigned_lanes},
    {Op::mul, "mul", "TT", Family::arithmetic, 3, numbers, true},
    {Op::div, "div", "Tk", Family::arithmetic, 2, integers},
    {Op::rem, "rem", "Tk", Family::arithmetic, 1, integers},
    {Op::mul_hi, "mul_hi", "TT", Family::arithmetic, 1, words | longs, true},
    {Op::max, "max", "TT", Family::order, 6, numbers | all_lanes, true},
    {Op::min, "min", "TT", Family::order, 6, numbers | all_lanes, true},
    {Op::abs, "abs", "T", Family::order, 4, signed_types | floats},
    {Op::clamp, "clamp", "Tkk", Family::order, 2, up_to_words},
    {Op::abs_diff, "abs_diff", "TT", Family::order, 2, up_to_words | all_lanes, true},
    {Op::less, "less", "TT", Family::choice, 1, numbers | all_lanes},
    {Op::less_equal, "less_equal", "TT", Family::choice, 1, numbers | all_lanes},
    {Op::equal, "equal", "TT", Family::choice, 1, numbers | unsigned_lanes, true},
    {Op::select, "select", "TTT", Family::choice, 3, numbers},
    {Op::bit_and, "and", "TT", Family::bits, 3, logical, true},
    {Op::bit_or, "or", "TT", Family::bits, 2, logical, true},
    {Op::bit_xor, "xor", "TT", Family::bits, 1, logical, true},
    {Op::bit_not, "not", "T", Family::bits, 1, logical},
    {Op::shl, "shl", "TT", Family::bits, 3, integers},
    {Op::shr, "shr", "TT", Family::bits, 3, integers},
    {Op::funnel, "funnel", "TTT", Family::bits, 1, only_u32},
    {Op::byte_perm, "byte_perm", "TTT", Family::bits, 3, only_u32},
    {Op::popcount, "popcount", "T", Family::bits, 1, bit_strings, false, 'u'},
    {Op::clz, "clz", "T", Family::bits, 1, bit_strings, false, 'u'},
    {Op::convert, "convert", "T", Family::narrowing, 3, narrow_types},
    {Op::saturate, "saturate", "s", Family::narrowing, 3, narrow_types},
    {Op::add_sat, "add_sat", "TT", Family::narrowing, 2, up_to_words | all_lanes, true},
    {Op::sub_sat, "sub_sat", "TT", Family::narrowing, 2, up_to_words | all_lanes},
    {Op::abs_sat, "abs_sat", "T", Family::narrowing, 1, signed_lanes},
    {Op::neg_sat, "neg_sat", "T", Family::narrowing, 1, signed_lanes},
    {Op::hadd, "hadd", "TT", Family::sums, 1, up_to_words | unsigned_lanes, true},
    {Op::rhadd, "rhadd", "TT", Family::sums, 1, up_to_words | unsigned_lanes, true},
    {Op::sad, "sad", "TT", Family::sums, 1, all_lanes, true},
    {Op::dot, "dot", "TTT", Family::sums, 1, type_set(Type::s8x4, Type::u8x4)},

    {Op::greater, "greater", "TT", Family::choice, 0, numbers},
    {Op::greater_equal, "greater_equal", "TT", Family::choice, 0, numbers},
    {Op::not_equal, "not_equal", "TT", Family::choice, 0, numbers, true},
    {Op::is_zero, "is_zero", "T", Family::choice, 0, registers},
    {Op::mask, "mask", "p", Family::choice, 0, words},
    {Op::select_sign, "select_sign", "TTs", Family::choice, 0, registers},
    {Op::max_relu, "max_relu", "TT", Family::order, 0, type_set(Type::s32, Type::s16x2), true},
    {Op::min_relu, "min_relu", "TT", Family::order, 0, type_set(Type::s32, Type::s16x2), true},
    {Op::mad, "mad", "TTT", Family::arithmetic, 0, registers | floats},
    {Op::mad_hi, "mad_hi", "TTT", Family::arithmetic, 0, halves | words},
    {Op::mad_hi_sat, "mad_hi_sat", "TTT", Family::arithmetic, 0, type_set(Type::s32)},
    {Op::mul_wide, "mul_wide", "TT", Family::arithmetic, 0, halves | words, true, 'W'},
    {Op::mad_wide, "mad_wide", "TTW", Family::arithmetic, 0, halves | words, false, 'W'},
    {Op::mul24, "mul24", "TT", Family::arithmetic, 0, words, true},
    {Op::mul24_hi, "mul24_hi", "TT", Family::arithmetic, 0, words, true},
    {Op::mad24, "mad24", "TTT", Family::arithmetic, 0, words},
    {Op::mad24_hi, "mad24_hi", "TTT", Family::arithmetic, 0, words},
    {Op::sad_add, "sad_add", "TTT", Family::sums, 0, registers},
    {Op::dot_lo, "dot_lo", "TTT", Family::sums, 0, words},
    {Op::dot_hi, "dot_hi", "TTT", Family::sums, 0, words},
    {Op::shl_clamp, "shl_clamp", "Tu", Family::bits, 0, registers},
    {Op::shr_clamp, "shr_clamp", "Tu", Family::bits, 0, registers},
    {Op::funnel_left, "funnel_left", "TTu", Family::bits, 0, only_u32},
    {Op::funnel_clamp, "funnel_clamp", "TTu", Family::bits, 0, only_u32},
    {Op::funnel_left_clamp, "funnel_left_clamp", "TTu", Family::bits, 0, only_u32},
    {Op::permute, "permute", "TTT", Family::bits, 0, only_u32},
    {Op::permute_mode, "permute_mode", "TTuK", Family::bits, 0, only_u32},
    {Op::lop3, "lop3", "TTTK", Family::bits, 0, only_u32},
    {Op::extract, "extract", "Tuu", Family::bits, 0, words | longs},
    {Op::insert, "insert", "TTuu", Family::bits, 0, bit_strings},
    {Op::find_top, "find_top", "T", Family::bits, 0, words | longs, false, 'u'},
    {Op::find_shift, "find_shift", "T", Family::bits, 0, words | longs, false, 'u'},
    {Op::reverse, "reverse", "T", Family::bits, 0, bit_strings},
    {Op::bit_mask, "bit_mask", "uu", Family::bits, 0, only_u32},
    {Op::bit_mask_clamp, "bit_mask_clamp", "uu", Family::bits, 0, only_u32},
    {Op::extend, "extend", "Tu", Family::narrowing, 0, words},
    {Op::extend_clamp, "extend_clamp", "Tu", Family::narrowing, 0, words},
    {Op::join, "join", "HH", Family::narrowing, 0, bit_strings},
    {Op::high, "high", "T", Family::narrowing, 0, bit_strings, false, 'H'},
    {Op::saturate_unsigned, "saturate_unsigned", "u", Family::narrowing, 0,
     narrow_types | type_set(Type::s32)},
    {Op::saturate_long, "saturate_long", "L", Family::narrowing, 0, halves | words},
    {Op::pack_sat, "pack_sat", "ss", Family::narrowing, 0, type_set(Type::s16x2, Type::u16x2)},
    {Op::round, "round", "T", Family::narrowing, 0, floats},
    {Op::floor, "floor", "T", Family::narrowing, 0, floats},
    {Op::unit, "unit", "T", Family::narrowing, 0, floats},
    {Op::float_bits, "float_bits", "T", Family::narrowing, 0, floats, false, 'u'},

    {Op::exchange, "exchange", "Tu", Family::collective, 0, registers},
    {Op::shuffle, "shuffle", "Tu", Family::collective, 0, only_u32},
    {Op::shuffle_xor, "shuffle_xor", "Tu", Family::collective, 0, only_u32},
    {Op::shuffle_up, "shuffle_up", "Tu", Family::collective, 0, only_u32},
    {Op::shuffle_down, "shuffle_down", "Tu", Family::collective, 0, only_u32},
    {Op::ballot, "ballot", "p", Family::collective, 0, only_u32},
    {Op::warp_sum, "warp_sum", "T", Family::collective, 0, only_u32},
    {Op::warp_max, "warp_max", "T", Family::collective, 0, words},

    {Op::variable, "variable", "", Family::leaf, 0, scalars},
    {Op::thread, "thread", "", Family::leaf, 0, only_u32},
    {Op::counter, "counter", "", Family::leaf, 0, only_u32},

    {Op::block, "block", "*", Family::statement, 0, only_u32},
    {Op::set, "set", "T", Family::statement, 0, scalars},
    {Op::store, "store", "T", Family::statement, 0, type_set(Type::u8, Type::u16) | bit_strings},
    {Op::branch, "if", "pBB", Family::statement, 0, only_u32},
    {Op::guard, "guard", "pB", Family::statement, 0, only_u32},
    {Op::loop_up, "up", "uB", Family::statement, 0, only_u32},
    {Op::loop_down, "down", "uB", Family::statement, 0, only_u32},
    {Op::loop_do, "do", "uB", Family::statement, 0, only_u32},
    {Op::leave, "leave", "p", Family::statement, 0, only_u32},
    {Op::chain, "chain", "*", Family::statement, 0, only_u32},
};

}  // namespace

std::span<const Operator> operators() { return operator_table; }

Type type_of_letter(char letter, Type type) {
  // clang-format off
  switch (letter) {
    case 'T': case 'k': return carrier(type);
    case 'W': return scalar_type(2 * lane_bits(type), is_signed(type));
    case 'H': return scalar_type(lane_bits(type) / 2, false);
    case 's': return Type::s32;
    case 'L': return Type::s64;
    case 'p': return Type::pred;
    default: return Type::u32;
  }
  // clang-format on
}

}  // namespace pixparity::hunt
