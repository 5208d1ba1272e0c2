#include "verify/hunt/ptx_values.h"

#include <fmt/format.h>

#include <utility>

#include "common/text.h"
#include "verify/hunt/arithmetic.h"
#include "verify/hunt/ptx_spellings.h"

namespace pixparity::hunt {
namespace {

char register_letter(Type type) {
  const int bits = lane_bits(register_type(type));
  return type == Type::f32 ? 'f' : bits == 1 ? 'p' : bits == 16 ? 'h' : bits == 64 ? 'd' : 'r';
}

std::string immediate(Type type, Word bits) {
  const Word word = constant_as(type, bits);
  if (type == Type::f32) return fmt::format("0f{:08x}", word);
  const auto number = static_cast<std::int64_t>(word);
  const bool is_short = number < 256 && number > (is_signed(type) ? -256 : -1);
  return is_short ? std::to_string(number)
                  : fmt::format("{:#x}", word & low_mask(lane_bits(register_type(type))));
}

std::string opcode_of(const Node& node) {
  return fmt::format(fmt::runtime(ptx_spelling(node.op, node.type)->opcode),
                     fmt::arg("t", name_of(node.type)), fmt::arg("w", lane_bits(node.type)),
                     fmt::arg("s", is_signed(node.type) ? 's' : 'u'),
                     fmt::arg("n", 32 / lane_bits(node.type)));
}

/// The bits of an operand that count, where the instruction would take notice of others; else 0.
Word mask_of(const Node& node, std::size_t index) {
  if (node.op == Op::shl || node.op == Op::shr)
    return index == 1 ? std::max(32, lane_bits(node.type)) - 1 : 0;
  if (node.op == Op::byte_perm) return index == 2 ? 0x7777 : 0;
  if (node.op == Op::lop3) return index == 3 ? 255 : 0;
  if (operator_of(node.op).operands[index] != 'u') return 0;
  if (node.op == Op::extract || node.op == Op::insert) return 255;
  if (node.op == Op::exchange) return block_items - 1;
  return node.family() == Family::collective ? warp_items - 1 : 0;
}

}  // namespace

Type register_type(Type type) {
  return lane_bits(carrier(type)) == 8 ? scalar_type(32, is_signed(type)) : carrier(type);
}

std::string move_opcode(Type type) {
  return type == Type::pred ? "mov.pred" : fmt::format("mov.b{}", lane_bits(register_type(type)));
}

std::string PtxValues::fresh(Type type) {
  const char letter = register_letter(type);
  return fmt::format("%{}{}", letter, counts_[letter]++);
}

std::string PtxValues::variable(const Node& node) {
  std::string& name = variables_[node.value];
  if (name.empty()) name = fresh(node.type);
  return name;
}

std::string PtxValues::declarations() const {
  const std::map<char, std::string_view> types{
      {'p', "pred"}, {'h', "b16"}, {'r', "b32"}, {'d', "b64"}, {'f', "f32"}};
  std::string text;
  for (const auto& [letter, count] : counts_)
    text += fmt::format("  .reg .{} %{}<{}>;\n", types.at(letter), letter, count);
  return text;
}

PtxValues::Value PtxValues::emit(std::string opcode, Type result, std::vector<std::string> operands) {
  Value made{fresh(result), result};
  operands.insert(operands.begin(), made.text);
  code.push_back({std::move(opcode), std::move(operands)});
  return made;
}

std::string PtxValues::in_register(Type type, const std::string& text) {
  return text.starts_with('%') ? text : emit(move_opcode(type), type, {text}).text;
}

std::string PtxValues::operand(const Node& node, std::size_t index) {
  const Node& from = node.operands[index];
  const Type wanted = node.op == Op::select && index == 0 ? Type::pred : node.operand_type(index);
  if (from.op != Op::constant) {
    Value given = value(from);
    if (wanted == Type::pred && given.type != Type::pred)
      given = {converted(node.operand_type(index), given), node.operand_type(index)};
    return converted(wanted, given);
  }
  if (wanted != Type::pred) return immediate(wanted, from.value);
  const Type first = node.operand_type(index);
  return in_register(wanted,
                     immediate(wanted, hunt::converted(wanted, first, constant_as(first, from.value))));
}

std::string PtxValues::converted(Type to, const Value& value) {
  if (value.type == to) return value.text;
  const Type from = register_type(value.type);
  const auto convert = [&](const char* mode, Type target, Type source, const std::string& text) {
    return emit(fmt::format("cvt.{}{}.{}", mode, name_of(target), name_of(source)), target, {text}).text;
  };
  if (from == Type::pred) {
    const Word one = hunt::converted(to, from, 1);
    return emit("selp." + name_of(register_type(to)), to, {immediate(to, one), immediate(to, 0), value.text})
        .text;
  }
  if (to == Type::pred)
    return emit(opcode_of({Op::not_equal, from}), to, {value.text, immediate(from, 0)}).text;
  if (to == Type::f32) return convert("rn.", to, from, value.text);
  if (from == Type::f32) return converted(to, {convert("rzi.", Type::s32, from, value.text), Type::s32});
  if (lane_bits(to) == 8) return convert("", register_type(to), to, converted(Type::u32, value));
  return lane_bits(to) == lane_bits(from) ? value.text : convert("", to, from, value.text);
}

PtxValues::Value PtxValues::value(const Node& node) {
  if (node.op == Op::sample) return samples[node.value];
  if (node.op == Op::variable) return {variable(node), node.type};
  if (node.op == Op::thread) return {thread};
  if (node.op == Op::counter) return {counter.empty() ? in_register(Type::u32, "0") : counter};
  if (node.op == Op::convert) return {in_register(node.type, operand(node, 0)), node.type};
  if (node.op == Op::exchange) return exchange(node);
  if (node.op == Op::join || node.op == Op::high) return halves(node);
  const bool combines = node.type == Type::pred && node.operands.size() == 2;
  if ((combines || node.op == Op::mask) && is_comparison(node.operands[0].op)) return fused_comparison(node);
  if (node.op == Op::mask)
    return emit("selp." + name_of(node.type), node.type, {"-1", "0", operand(node, 0)});
  if (node.op != Op::float_bits) return spelled(node);
  const std::string number = in_register(Type::f32, operand(node, 0));
  const std::string no_zero_sign = emit("add.rn.f32", Type::f32, {number, "0f00000000"}).text;
  const std::string is_number = emit("setp.num.f32", Type::pred, {number, number}).text;
  return emit("selp.b32", Type::u32, {no_zero_sign, "0x7fc00000", is_number});
}

std::string PtxValues::spelled_operand(const Node& node, std::size_t index) {
  const Word mask = mask_of(node, index);
  if (mask == 0) return operand(node, index);
  if (node.operands[index].op == Op::constant) return immediate(Type::u32, node.operands[index].value & mask);
  const std::string word = converted(Type::u32, {operand(node, index), node.operand_type(index)});
  return emit("and.b32", Type::u32, {word, immediate(Type::u32, mask)}).text;
}

PtxValues::Value PtxValues::spelled(const Node& node) {
  std::vector<std::string> operands;
  for (std::size_t i = 0; i < node.operands.size(); ++i) operands.push_back(spelled_operand(node, i));
  if (const std::string_view order = ptx_spelling(node.op, node.type)->operands; !order.empty()) {
    std::vector<std::string> given = std::exchange(operands, {});
    given.resize(4, "0");
    for (const std::string& word : split(order, ' ')) {
      const std::size_t index = word[0] - '0';
      if (word.ends_with('!'))
        given[index] =
            in_register(node.operand_type(std::min(index, node.operands.size() - 1)), given[index]);
      operands.push_back(word[0] == '=' ? word.substr(1) : given[index]);
    }
  }
  std::string opcode = opcode_of(node);
  constexpr std::array modes{".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16"};
  if (node.op == Op::permute_mode)
    opcode += modes.at(constant_as(Type::u32, node.operands[3].value) % modes.size());
  return emit(std::move(opcode), is_comparison(node.op) ? Type::pred : node.result_type(),
              std::move(operands));
}

// "setp.lt.s32" becomes "set.lt.u32.s32", or "setp.lt.and.s32".
PtxValues::Value PtxValues::fused_comparison(const Node& node) {
  const Node& test = node.operands[0];
  std::vector<std::string> parts = split(opcode_of(test), '.');
  std::vector<std::string> operands{operand(test, 0), operand(test, 1)};
  if (node.op == Op::mask) {
    parts[0] = "set";
  } else {
    operands.push_back(operand(node, 1));
  }
  parts.insert(parts.begin() + 2,
               node.op == Op::mask ? name_of(node.type) : std::string(operator_of(node.op).name));
  return emit(fmt::format("{}", fmt::join(parts, ".")), node.type, std::move(operands));
}

PtxValues::Value PtxValues::halves(const Node& node) {
  std::vector<std::string> given;
  for (std::size_t i = 0; i < node.operands.size(); ++i)
    given.push_back(in_register(node.operand_type(i), operand(node, i)));
  if (node.op == Op::join)
    return emit(move_opcode(node.type), node.type, {fmt::format("{{{}}}", fmt::join(given, ", "))});
  Value high{fresh(node.result_type()), node.result_type()};
  code.push_back({move_opcode(node.type), {fmt::format("{{_, {}}}", high.text), given[0]}});
  return high;
}

PtxValues::Value PtxValues::exchange(const Node& node) {
  const std::string offered = operand(node, 0);
  const std::string partner = spelled_operand(node, 1);
  const std::string base = emit("mov.u32", Type::u32, {"lanes"}).text;
  const auto place = [&](const std::string& item) {
    return "[" + emit("mad.lo.u32", Type::u32, {item, std::to_string(lane_bits(node.type) / 8), base}).text +
           "]";
  };
  code.push_back({"st.shared." + name_of(node.type), {place(thread), offered}});
  code.push_back({"bar.sync", {"0"}});
  Value taken = emit("ld.shared." + name_of(node.type), node.type, {place(partner)});
  code.push_back({"bar.sync", {"0"}});
  return taken;
}

}  // namespace pixparity::hunt
