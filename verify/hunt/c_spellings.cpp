#include "verify/hunt/c_spellings.h"

#include <map>

namespace pixparity::hunt {
namespace {

const std::map<Op, Spellings> spelling_table{
    {Op::add, {"{0} + {1}", "a + b", "", "", "__vadd{1}"}},
    {Op::sub, {"{0} - {1}", "a - b", "", "", "__vsub{1}"}},
    {Op::neg, {"-{0}", "-a", "", "", "__vneg{1}"}},
    {Op::mul, {"{0} * {1}"}},
    {Op::div, {"{0} / {1}"}},
    {Op::rem, {"{0} % {1}"}},
    {Op::mul_hi,
     {"", "(u64)a * (u64)b >> 32", "__mulhi", "__umulhi", "", "mul_hi",
      "(unsigned __int128)A * (unsigned __int128)B >> 64", "__{0}mul64hi"}},
    {Op::max, {"", "a > b ? a : b", "max", "max", "__vmax{0}{1}", "max"}},
    {Op::min, {"", "a < b ? a : b", "min", "min", "__vmin{0}{1}", "min"}},
    {Op::abs, {"", "a < 0 ? -a : a", "abs", "", "__vabs{1}", "abs", "A < 0 ? 0 - (u64)A : (u64)A"}},
    {Op::clamp, {"", "a < b ? b : a > c ? c : a", "", "", "", "clamp"}},
    {Op::abs_diff, {"", "a < b ? b - a : a - b", "__sad", "__usad", "__vabsdiff{0}{1}", "abs_diff"}},
    {Op::less, {"{0} < {1}", "-(a < b)", "", "", "__vcmplt{0}{1}"}},
    {Op::less_equal, {"{0} <= {1}", "-(a <= b)", "", "", "__vcmple{0}{1}"}},
    {Op::equal, {"{0} == {1}", "-(a == b)", "", "", "__vcmpeq{1}"}},
    {Op::select, {"{0} ? {1} : {2}"}},
    {Op::bit_and, {"{0} & {1}"}},
    {Op::bit_or, {"{0} | {1}"}},
    {Op::bit_xor, {"{0} ^ {1}"}},
    {Op::bit_not, {"~{0}"}},
    {Op::shl, {"{0} << {1}"}},
    {Op::shr, {"{0} >> {1}"}},
    {Op::funnel, {"", "((u64)b << 32 | (u64)a) >> (c & 31)", "", "__funnelshift_r"}},
    {Op::byte_perm, {"", "", "", "__byte_perm"}},
    {Op::popcount,
     {"", "__builtin_popcount((u32)a)", "", "__popc", "", "popcount", "__builtin_popcountll(A)", "__popcll"}},
    {Op::clz,
     {"", "a ? __builtin_clz((u32)a) : 32", "", "__clz", "", "clz", "A ? __builtin_clzll(A) : 64",
      "__clzll"}},
    {Op::convert, {"{0}"}},
    {Op::saturate, {"", "a < {0} ? {0} : a > {1} ? {1} : a"}},
    {Op::add_sat, {"", "a + b < {0} ? {0} : a + b > {1} ? {1} : a + b", "", "", "__vadd{0}s{1}", "add_sat"}},
    {Op::sub_sat, {"", "a - b < {0} ? {0} : a - b > {1} ? {1} : a - b", "", "", "__vsub{0}s{1}", "sub_sat"}},
    {Op::abs_sat, {"", "a == {0} ? {1} : a < 0 ? -a : a", "", "", "__vabsss{1}"}},
    {Op::neg_sat, {"", "a == {0} ? {1} : -a", "", "", "__vnegss{1}"}},
    {Op::hadd, {"", "(a + b) >> 1", "__hadd", "__uhadd", "__vhaddu{1}", "hadd"}},
    {Op::rhadd, {"", "(a + b + 1) >> 1", "__rhadd", "__urhadd", "__vavgu{1}", "rhadd"}},
    {Op::sad, {"", "a < b ? b - a : a - b", "", "", "__vsad{0}{1}"}},
    {Op::dot, {"", "a * b"}},

    {Op::greater, {"{0} > {1}"}},
    {Op::greater_equal, {"{0} >= {1}"}},
    {Op::not_equal, {"{0} != {1}"}},
    {Op::is_zero, {"!{0}"}},
    {Op::mask, {"-(s32){0}"}},
    {Op::select_sign, {"{2} >= 0 ? {0} : {1}"}},
    {Op::max_relu, {"", "a < 0 && b < 0 ? 0 : a > b ? a : b"}},
    {Op::min_relu, {"", "a < 0 || b < 0 ? 0 : a < b ? a : b"}},
    {Op::mad, {"", "(u64)A * (u64)B + (u64)C"}},
    {Op::mad_hi, {"", "((u64)A * (u64)B >> {2}) + (u64)C"}},
    {Op::mad_hi_sat,
     {"", "const s64 sum = (a * b >> 32) + c;\n  return (s32)(sum < {0} ? {0} : sum > {1} ? {1} : sum);"}},
    {Op::mul_wide, {"", "(u64)A * (u64)B"}},
    {Op::mad_wide, {"", "(u64)A * (u64)B + (u64)C"}},
    {Op::mul24, {"", "(s64)(({3})((u32)A << 8) >> 8) * (({3})((u32)B << 8) >> 8)"}},
    {Op::mul24_hi, {"", "(s64)(({3})((u32)A << 8) >> 8) * (({3})((u32)B << 8) >> 8) >> 16"}},
    {Op::mad24, {"", "(s64)(({3})((u32)A << 8) >> 8) * (({3})((u32)B << 8) >> 8) + c"}},
    {Op::mad24_hi, {"", "((s64)(({3})((u32)A << 8) >> 8) * (({3})((u32)B << 8) >> 8) >> 16) + c"}},
    {Op::sad_add, {"", "(A < B ? (u64)B - (u64)A : (u64)A - (u64)B) + (u64)C"}},
    {Op::dot_lo,
     {"",
      "(s64)(({3})((u32)A << 16) >> 16) * (({3})((u32)B << 24) >> 24) + (a >> 16) * (({3})((u32)B << 16) >> "
      "24) + c"}},
    {Op::dot_hi,
     {"", "(s64)(({3})((u32)A << 16) >> 16) * (({3})((u32)B << 8) >> 24) + (a >> 16) * (b >> 24) + c"}},
    {Op::shl_clamp, {"", "B < {2} ? (u64)A << B : 0"}},
    {Op::shr_clamp, {"", "B < {2} ? A >> B : A >> ({2} - 1) >> 1"}},
    {Op::funnel_left, {"", "((u64)B << 32 | A) << (C & 31) >> 32", "", "__funnelshift_l"}},
    {Op::funnel_clamp, {"", "((u64)B << 32 | A) >> (C < 32 ? C : 32)", "", "__funnelshift_rc"}},
    {Op::funnel_left_clamp, {"", "((u64)B << 32 | A) << (C < 32 ? C : 32) >> 32", "", "__funnelshift_lc"}},
    {Op::permute,
     {"",
      "u32 word = 0;\n  for (int i = 0; i < 4; ++i) {{\n"
      "    const s8 one = (s8)(((u64)B << 32 | A) >> 8 * (C >> 4 * i & 7));\n"
      "    word |= (u32)(u8)(C >> 4 * i & 8 ? one >> 7 : one) << 8 * i;\n  }}\n  return word;"}},
    {Op::permute_mode,
     {"",
      "const u32 s = C & 3, mode = D % 6;\n  u32 word = 0;\n  for (u32 i = 0; i < 4; ++i) {{\n"
      "    const u32 from = mode == 0 ? s + i : mode == 1 ? (s - i) & 7 : mode == 2 ? s\n"
      "        : mode == 3 ? (s > i ? s : i) : mode == 4 ? (s < i ? s : i) : s % 2 * 2 + i % 2;\n"
      "    word |= (u32)(u8)(((u64)B << 32 | A) >> 8 * from) << 8 * i;\n  }}\n  return word;"}},
    {Op::lop3,
     {"",
      "u32 word = 0;\n  for (int i = 0; i < 8; ++i) {{\n"
      "    if (D >> i & 1) word |= (i & 4 ? A : ~A) & (i & 2 ? B : ~B) & (i & 1 ? C : ~C);\n  }}\n  return "
      "word;"}},
    {Op::extract,
     {"",
      "const u32 at = B & 255, n = C & 255, top = at + n > {2} ? 0 : {2} - at - n;\n"
      "  return n == 0 ? 0 : at >= {2} ? A >> ({2} - 1) >> 1 : ({3})(({4})A << top) >> (top + at);"}},
    {Op::insert,
     {"",
      "const u32 at = C & 255, n = D & 255;\n  if (at >= {2}) return B;\n"
      "  const {3} field = (n >= {2} ? ~({3})0 : (({3})1 << n) - 1) << at;\n"
      "  return (B & ~field) | (A << at & field);"}},
    {Op::find_top,
     {"", "u32 top = ~0u;\n  for ({4} left = A < 0 ? ~A : A; left != 0; left >>= 1) ++top;\n  return top;"}},
    {Op::find_shift,
     {"",
      "u32 shift = {2};\n  for ({4} left = A < 0 ? ~A : A; left != 0; left >>= 1) --shift;\n"
      "  return shift == {2} ? ~0u : shift;"}},
    {Op::reverse,
     {"", "{3} word = 0;\n  for (int i = 0; i < {2}; ++i) word = word << 1 | (A >> i & 1);\n  return word;",
      "", "__brev", "", "", "", "__brevll"}},
    {Op::bit_mask, {"", "((1u << (B & 31)) - 1) << (A & 31)"}},
    {Op::bit_mask_clamp, {"", "A >= 32 ? 0 : (B >= 32 ? ~0u : (1u << B) - 1) << A"}},
    {Op::extend, {"", "B % 32 == 0 ? 0 : ({3})((u32)A << (32 - B % 32)) >> (32 - B % 32)"}},
    {Op::extend_clamp, {"", "B >= 32 ? A : B == 0 ? 0 : ({3})((u32)A << (32 - B)) >> (32 - B)"}},
    {Op::join, {"", "({3})B << {2} / 2 | A"}},
    {Op::high, {"", "A >> {2} / 2"}},
    {Op::saturate_unsigned, {"", "A > {1}u ? {1}u : A"}},
    {Op::saturate_long, {"", "A < {0} ? {0} : A > {1} ? {1} : A"}},
    {Op::pack_sat,
     {"",
      "return (u32)(A < {0} ? {0} : A > {1} ? {1} : A) << 16 | (u16)(B < {0} ? {0} : B > {1} ? {1} : B);"}},
};

/// For CUDA, OpenCL and C++. OpenCL's source forbids fusing as a whole.
const std::map<Op, std::array<std::string_view, 3>> float_table{
    {Op::add, {"__fadd_rn({0}, {1})", "", ""}},
    {Op::sub, {"__fsub_rn({0}, {1})", "", ""}},
    {Op::mul, {"__fmul_rn({0}, {1})", "", "unfused({0} * {1})"}},
    {Op::mad, {"__fmaf_rn({0}, {1}, {2})", "fma({0}, {1}, {2})", "__builtin_fmaf({0}, {1}, {2})"}},
    {Op::max, {"fmaxf({0}, {1})", "fmax({0}, {1})", "__builtin_fmaxf({0}, {1})"}},
    {Op::min, {"fminf({0}, {1})", "fmin({0}, {1})", "__builtin_fminf({0}, {1})"}},
    {Op::abs, {"fabsf({0})", "fabs({0})", "__builtin_fabsf({0})"}},
    {Op::round, {"rintf({0})", "rint({0})", "__builtin_rintf({0})"}},
    {Op::floor, {"floorf({0})", "floor({0})", "__builtin_floorf({0})"}},
    {Op::unit, {"__saturatef({0})", "unit({0})", "unit({0})"}},
    {Op::float_bits, {"float_bits({0})", "float_bits({0})", "float_bits({0})"}},
};

const std::map<std::string_view, std::string_view> float_helpers{
    {"unfused", "f32 unfused(f32 A) {\n  volatile f32 kept = A;\n  return kept;\n}\n"},
    {"unit", "f32 unit(f32 A) { return A > 1.0f ? 1.0f : A > 0.0f ? A : 0.0f; }\n"},
    {"float_bits",
     "u32 float_bits(f32 A) {\n  union { f32 number; u32 bits; } both = {A};\n"
     "  return A != A ? 0x7fc00000u : A == 0.0f ? 0u : both.bits;\n}\n"},
    {"to_s32",
     "s32 to_s32(f32 A) {\n"
     "  return A != A ? 0 : A >= 0x1p31f ? 2147483647 : A <= -0x1p31f ? -2147483647 - 1 : (s32)A;\n}\n"},
};

}  // namespace

const Spellings& spellings_of(Op op) { return spelling_table.at(op); }

std::string_view float_spelling(Op op, Syntax syntax) {
  const auto found = float_table.find(op);
  return found == float_table.end() ? "" : found->second.at(static_cast<std::size_t>(syntax) - 1);
}

std::string_view float_helper(std::string_view name) {
  const auto found = float_helpers.find(name);
  return found == float_helpers.end() ? "" : found->second;
}

}  // namespace pixparity::hunt
