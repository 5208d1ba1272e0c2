#include "verify/hunt/expression_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "common/image.h"
#include "common/source_text.h"
#include "verify/hunt/c_spellings.h"

namespace pixparity::hunt {
namespace {

struct Range {
  std::int64_t low, high;
  [[nodiscard]] bool fits(Type type) const { return low >= least(type) && high <= most(type); }
};

bool has_range(Type type) { return type < Type::s64; }

Range range_as(Type type, const Node& node, std::span<const Field> samples);

/// Of the result before it is cut to the node's type; absent where we keep no account of it.
std::optional<Range> true_range(const Node& node, std::span<const Field> samples) {
  if (!has_range(node.type)) return std::nullopt;
  if (node.op == Op::sample) {
    const Field& field = samples[node.value];
    const std::int64_t low = field.has_sign ? -(std::int64_t{1} << (field.bits() - 1)) : 0;
    return Range{low, low + static_cast<std::int64_t>(low_mask(field.bits()))};
  }
  constexpr std::array tracked{Op::neg, Op::abs, Op::add, Op::sub, Op::min, Op::max, Op::mul};
  if (carrier(node.type) == Type::u32 || std::ranges::count(tracked, node.op) == 0) return std::nullopt;
  const Range a = range_as(node.type, node.operands.front(), samples);
  if (node.op == Op::neg) return Range{-a.high, -a.low};
  if (node.op == Op::abs) return Range{0, std::max(-a.low, a.high)};
  const Range b = range_as(node.type, node.operands.back(), samples);
  if (node.op == Op::add) return Range{a.low + b.low, a.high + b.high};
  if (node.op == Op::sub) return Range{a.low - b.high, a.high - b.low};
  if (node.op == Op::min || node.op == Op::max)
    return Range{std::min(a.low, b.low), std::max(a.high, b.high)};
  const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return Range{low, high};
}

Range range_as(Type type, const Node& node, std::span<const Field> samples) {
  if (node.op == Op::constant) return {value_as(type, node.value), value_as(type, node.value)};
  const Type own = has_range(node.result_type()) ? node.result_type() : type;
  std::optional<Range> range = true_range(node, samples);
  if (!range || !range->fits(own)) range = Range{least(own), most(own)};
  return range->fits(type) ? *range : Range{least(type), most(type)};
}

/// Whether the operator, written for int as people write it, could overflow.
bool may_overflow(const Node& node, std::span<const Field> samples) {
  if (node.op == Op::shl) return node.type != Type::u32 && node.type != Type::u64;
  if (node.type == Type::s64) return (node.op >= Op::add && node.op <= Op::mul) || node.op == Op::abs;
  const std::optional<Range> range = true_range(node, samples);
  return range && !range->fits(Type::s32);
}

std::string literal(Type type, Word bits) {
  const std::int64_t value = value_as(type, bits);
  if (type == Type::f32) return fmt::format("({:a}f)", float_of(bits));
  if (lane_bits(type) == 64) return fmt::format("({}){:#x}ul", name_of(type), bits);
  if (type == Type::u32) return fmt::format("{:#x}u", value);
  if (type != Type::s32) return fmt::format("({}){}", name_of(type), value);
  if (value == INT32_MIN) return "(-2147483647 - 1)";
  return value < 0 ? fmt::format("({})", value) : std::to_string(value);
}

std::string cast_to(Type type, const std::string& text) { return fmt::format("({}){}", name_of(type), text); }

std::string filled(std::string_view pattern, std::vector<std::string> operands) {
  operands.resize(3);
  return fmt::format(fmt::runtime(pattern), operands[0], operands[1], operands[2]);
}

std::string call_text(std::string_view function, const std::vector<std::string>& operands) {
  return fmt::format("{}({})", function, fmt::join(operands, ", "));
}

/// "ushort" or "char4".
std::string opencl_type(Type type) {
  const int bits = lane_bits(type);
  return fmt::format("{}{}{}", is_signed(type) ? "" : "u",
                     bits == 8    ? "char"
                     : bits == 16 ? "short"
                     : bits == 64 ? "long"
                                  : "int",
                     is_packed(type) ? std::to_string(32 / bits) : "");
}

std::optional<std::string> cuda_call(const Node& node, std::vector<std::string> operands) {
  const Spellings& spellings = spellings_of(node.op);
  if (is_packed(node.type)) {
    if (spellings.cuda_lanes.empty()) return std::nullopt;
    const std::string lanes = std::to_string(32 / lane_bits(node.type));
    return call_text(filled(spellings.cuda_lanes, {is_signed(node.type) ? "s" : "u", lanes}), operands);
  }
  if (lane_bits(node.type) == 64) {
    if (spellings.cuda_long.empty()) return std::nullopt;
    return cast_to(node.result_type(),
                   call_text(filled(spellings.cuda_long, {is_signed(node.type) ? "" : "u"}), operands));
  }
  const std::string_view function = node.type == Type::u32 ? spellings.cuda_u32 : spellings.cuda_s32;
  if (function.empty()) return std::nullopt;
  if (node.op == Op::abs_diff) operands.emplace_back("0u");
  // cuda_fp16.h overloads __hadd, so narrow operands are promoted by hand.
  if (node.op == Op::hadd && lane_bits(node.type) < 32) {
    for (std::string& operand : operands) operand = cast_to(Type::s32, operand);
  }
  const bool changes_sign = node.op == Op::abs_diff || node.op == Op::popcount || node.op == Op::clz;
  const std::string call = call_text(function, operands);
  return changes_sign || lane_bits(node.type) < 32 ? cast_to(node.type, call) : call;
}

std::optional<std::string> opencl_call(const Node& node, std::vector<std::string> operands) {
  const Spellings& spellings = spellings_of(node.op);
  if (node.op == Op::saturate) return call_text("convert_" + opencl_type(node.type) + "_sat", operands);
  if (!is_packed(node.type)) {
    if (spellings.opencl.empty()) return std::nullopt;
    const std::string call = call_text(spellings.opencl, operands);
    const bool changes_type =
        node.op == Op::abs || node.op == Op::abs_diff || node.result_type() != node.type;
    return changes_type ? cast_to(node.result_type(), call) : call;
  }
  // Oclgrind cannot read the vector that Clang folds from constants.
  if (std::ranges::all_of(nodes_of(node),
                          [](const Node* one) { return one->op == Op::constant || !one->operands.empty(); }))
    return std::nullopt;
  for (std::string& operand : operands) operand = call_text("as_" + opencl_type(node.type), {operand});
  if (!spellings.infix.empty()) return call_text("as_uint", {filled(spellings.infix, operands)});
  if (spellings.opencl.empty()) return std::nullopt;
  return call_text("as_uint", {call_text(spellings.opencl, operands)});
}

std::string permute_body(Syntax syntax) {
  if (syntax == Syntax::opencl) {
    return "  const uchar4 from = convert_uchar4((uint4)(C, C >> 4, C >> 8, C >> 12) & 7u);\n"
           "  return as_uint(shuffle2(as_uchar4(A), as_uchar4(B), from));\n";
  }
  return "  u32 word = 0;\n"
         "  for (int i = 0; i < 4; ++i) word |= (u32)(u8)(((u64)B << 32 | A) >> 8 * (C >> 4 * i & 7)) << 8 * "
         "i;\n"
         "  return word;\n";
}

std::string scalar_body(const Node& node, const std::string& formula) {
  const bool only_compares = node.op == Op::min || node.op == Op::max || node.op == Op::clamp;
  const int bits = lane_bits(node.type);
  const std::string wide = bits < 32 ? "s32" : only_compares || bits == 64 ? name_of(node.type) : "s64";
  std::string body;
  for (std::size_t i = 0; i < 3; ++i) {
    if (mentions(formula, std::string(1, "abc"[i])))
      body += fmt::format("  const {} {} = {};\n", wide, "abc"[i], "ABC"[i]);
  }
  return body + (mentions(formula, "return")
                     ? fmt::format("  {}\n", formula)
                     : fmt::format("  return ({})({});\n", name_of(node.result_type()), formula));
}

/// Of a function of A, B, C and D.
std::string portable_body(const Node& node, Syntax syntax) {
  if (node.op == Op::byte_perm) return permute_body(syntax);
  const int bits = lane_bits(node.type);
  const Type lane = scalar_type(bits, is_signed(node.type));
  const Spellings& spellings = spellings_of(node.op);
  const Type limited = bits == 64 ? Type::s32 : lane;
  const std::string formula =
      fmt::format(fmt::runtime(bits == 64 && !spellings.portable_long.empty() ? spellings.portable_long
                                                                              : spellings.portable),
                  least(limited), most(limited), bits, name_of(lane), name_of(scalar_type(bits, false)));
  if (!is_packed(node.type) || node.op == Op::pack_sat) return scalar_body(node, formula);
  std::vector<std::string> values;
  for (std::size_t i = 0; i < std::min<std::size_t>(2, node.operands.size()); ++i)
    values.push_back(fmt::format("{} = ({})({} >> at)", "abc"[i], name_of(lane), "ABC"[i]));
  const bool sums = node.op == Op::sad || node.op == Op::dot;
  std::string loop = fmt::format(
      "  u32 word = {};\n  for (int at = 0; at < 32; at += {}) {{\n    const s32 {};\n    word {};\n  }}\n"
      "  return word;\n",
      node.op == Op::dot ? "C" : "0", lane_bits(lane), fmt::join(values, ", "),
      sums ? fmt::format("+= (u32)({})", formula)
           : fmt::format("|= (u32)(u{})({}) << at", lane_bits(lane), formula));
  if (node.op != Op::dot || syntax != Syntax::cuda) return loop;
  return fmt::format("#if __CUDA_ARCH__ >= 610\n  return __dp4a(({0})A, ({0})B, ({0})C);\n#else\n{1}#endif\n",
                     is_signed(lane) ? "s32" : "u32", loop);
}

std::string infix_text(const Node& node, std::vector<std::string> operands, bool overflows) {
  const int bits = std::max(32, lane_bits(node.type));
  const bool is_shift = node.op == Op::shl || node.op == Op::shr;
  if (is_shift) {
    const Node& count = node.operands[1];
    operands[1] = count.op == Op::constant ? std::to_string(count.value & (bits - 1))
                                           : fmt::format("({} & {})", operands[1], bits - 1);
  }
  for (std::size_t i = 0; overflows && i < (is_shift ? 1 : operands.size()); ++i)
    operands[i] = cast_to(scalar_type(bits, false), operands[i]);
  const std::string plain = "(" + filled(spellings_of(node.op).infix, operands) + ")";
  const bool keeps_type =
      !overflows && lane_bits(node.type) >= 32 && (node.family() != Family::choice || node.op == Op::select);
  return keeps_type ? plain : cast_to(node.result_type(), plain);
}

}  // namespace

std::string ExpressionWriter::definitions() const {
  std::string all;
  for (const auto& [name, definition] : functions_) all += definition + "\n";
  return all;
}

std::string ExpressionWriter::operand(const Node& node, std::size_t index) {
  const Node& from = node.operands[index];
  const Type wanted = node.operand_type(index);
  return from.op == Op::constant ? literal(wanted, from.value)
                                 : converted(wanted, from.result_type(), text(from));
}

std::string ExpressionWriter::converted(Type to, Type from, const std::string& text) {
  if (to == from) return text;
  if (from != Type::f32) return cast_to(to, text);
  return to == Type::pred ? fmt::format("({} != 0.0f)", text)
                          : converted(to, Type::s32, float_call("to_s32({0})", {text}));
}

std::string ExpressionWriter::variable(Word number) const {
  return fmt::format("v{}{}", number, scope.has_arrays ? "[i]" : "");
}

// Every text has exactly its node's type, and binds as tightly as a cast.
std::string ExpressionWriter::text(const Node& node) {
  if (node.op == Op::sample) return fmt::format("x{}", node.value);
  if (node.op == Op::variable) return variable(node.value);
  if (node.op == Op::thread) return "(u32)i";
  if (node.op == Op::counter) return scope.counter;
  Texts operands;
  for (std::size_t i = 0; i < node.operands.size(); ++i) operands.push_back(operand(node, i));
  if (node.op == Op::convert) return operands[0];
  if (node.type == Type::pred && node.op == Op::bit_not) return "!" + operands[0];
  if (node.type == Type::f32) {
    if (const std::string_view pattern = float_spelling(node.op, syntax_); !pattern.empty())
      return float_call(pattern, operands);
    if (node.op == Op::select) operands[0] = converted(Type::pred, Type::f32, operands[0]);
  }
  const bool overflows = may_overflow(node, scope.samples);
  if (!spellings_of(node.op).infix.empty() && !is_packed(node.type))
    return infix_text(node, std::move(operands), overflows);
  std::optional<std::string> native;
  if (syntax_ == Syntax::cuda && !overflows) native = cuda_call(node, operands);
  if (syntax_ == Syntax::opencl && !overflows) native = opencl_call(node, operands);
  return native ? *native : call_of_portable(node, operands);
}

// A compiler may specialise a private helper for its callers, which would make a program's code depend on its
// batch. Oclgrind cannot run `used`.
void ExpressionWriter::define(const std::string& name, std::string_view definition) {
  constexpr std::array<std::string_view, 3> kept_whole{"__attribute__((used))\nstatic __device__ ", "",
                                                       "__attribute__((used))\nstatic "};
  functions_[name] = fmt::format("{}{}", kept_whole.at(static_cast<std::size_t>(syntax_) - 1), definition);
}

std::string ExpressionWriter::float_call(std::string_view pattern, const Texts& operands) {
  const std::string name(pattern.substr(0, pattern.find('(')));
  if (const std::string_view definition = float_helper(name); !definition.empty()) define(name, definition);
  return filled(pattern, operands);
}

std::string ExpressionWriter::call_of_portable(const Node& node, const Texts& operands) {
  const std::string name = fmt::format("{}_{}", operator_of(node.op).name, name_of(node.type));
  if (!functions_.contains(name)) {
    Texts parameters;
    for (std::size_t i = 0; i < operands.size(); ++i)
      parameters.push_back(fmt::format("{} {}", name_of(node.operand_type(i)), "ABCD"[i]));
    define(name, fmt::format("{} {} {{\n{}}}\n", name_of(node.result_type()), call_text(name, parameters),
                             portable_body(node, syntax_)));
  }
  return call_text(name, operands);
}

}  // namespace pixparity::hunt
