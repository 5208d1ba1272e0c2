#include "verify/hunt/ptx_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "verify/hunt/dataflow.h"
#include "verify/hunt/ptx_spellings.h"
#include "verify/hunt/ptx_values.h"

namespace pixparity::hunt {
namespace {

bool has_op(const Routine& routine, Op op) {
  return std::ranges::count(nodes_of(routine.body), op, &Node::op) != 0;
}

class KernelWriter {
 public:
  KernelWriter(const Routine& routine, bool has_fuel) : record_(routine), has_fuel_(has_fuel) {
    if (has_op(routine, Op::thread) || has_op(routine, Op::exchange))
      values_.thread = values_.emit("mov.u32", Type::u32, {"%tid.x"}).text;
    for (const Field& field : routine.samples) {
      const std::string from = field.is_uniform ? fmt::format("[x{}]", values_.samples.size())
                                                : address("%in", field.runs[0].offset_bits / 8);
      values_.samples.push_back(
          values_.emit(fmt::format("ld.{}.{}", field.is_uniform ? "param" : "global", name_of(field.type())),
                       field.type(), {from}));
    }
    std::set<Word> known;
    for (const Node& node : routine.body.operands) {
      for (const Node& part : node.op == Op::chain ? std::span(node.operands) : std::span(&node, 1)) {
        for (const Node* unset : variables_to_clear(part, true, known))
          add(move_opcode(unset->type),
              {values_.variable(*unset), unset->type == Type::f32 ? "0f00000000" : "0"});
        if (part.op == Op::set) known.insert(part.value);
      }
      statement(node);
    }
  }

  [[nodiscard]] std::vector<std::string> lines() const {
    std::vector<std::string> all;
    for (const auto& [opcode, operands, guard] : values_.code) {
      all.push_back(opcode.ends_with(':')
                        ? opcode
                        : fmt::format("{}{}{}{};", guard, opcode, operands.empty() ? "" : " ",
                                      fmt::join(operands, ", ")));
    }
    return all;
  }

  [[nodiscard]] std::string declarations() const { return values_.declarations(); }

 private:
  static std::string address(std::string_view base, std::size_t offset_bytes) {
    return offset_bytes == 0 ? fmt::format("[{}]", base) : fmt::format("[{}+{}]", base, offset_bytes);
  }

  void add(std::string opcode, std::vector<std::string> operands = {}, std::string guard = "") {
    values_.code.push_back({std::move(opcode), std::move(operands), std::move(guard)});
  }

  std::string label() { return fmt::format("L{}", labels_++); }
  void jump(const std::string& to, const std::string& guard = "") { add("bra", {to}, guard); }
  static std::string when(const std::string& predicate, bool holds = true) {
    return fmt::format("@{}{} ", holds ? "" : "!", predicate);
  }

  void statement(const Node& node, const std::string& guard = "") {
    if (node.op == Op::block) {
      for (const Node& inner : node.operands) statement(inner, guard);
    } else if (node.op == Op::set) {
      const std::size_t start = values_.code.size();
      assign(node, values_.operand(node, 0), start, guard);
    } else if (node.op == Op::store) {
      const std::string value = values_.operand(node, 0);
      add("st.global." + name_of(node.type), {address("%out", record_.place_of(node).offset_bytes), value},
          guard);
    } else if (node.op == Op::chain) {
      chain(node);
    } else if (is_loop(node.op)) {
      loop(node);
    } else {
      choice(node, values_.operand(node, 0));
    }
  }

  // The instruction that made the value, if there is one since `start`, writes the variable itself.
  void assign(const Node& set, const std::string& value, std::size_t start, const std::string& guard = "") {
    std::vector<Instruction>& code = values_.code;
    if (code.size() == start || code.back().operands[0] != value) add(move_opcode(set.type), {"", value});
    code.back().operands[0] = values_.variable(set);
    code.back().guard = guard;
  }

  void choice(const Node& node, std::string holds) {
    if (node.op == Op::leave) return jump(loop_end_, when(holds));
    if (node.op == Op::guard) {
      // The guarded statements may set the variable that it came from.
      if (node.operands[0].op == Op::variable) holds = values_.emit("mov.pred", Type::pred, {holds}).text;
      return statement(node.operands[1], when(holds));
    }
    std::string end = label();
    jump(end, when(holds, false));
    statement(node.operands[1]);
    if (!node.operands[2].operands.empty()) {
      const std::string otherwise = std::exchange(end, label());
      jump(end);
      add(otherwise + ":");
      statement(node.operands[2]);
    }
    add(end + ":");
  }

  // See statement_source.cpp for the fuel.
  void burn_fuel() {
    add("sub.rn.f32", {"%fuel", "%fuel", "0f3f800000"});
    add("setp.lt.f32", {"%empty", "%fuel", "0f00000000"});
    add("exit", {}, when("%empty"));
  }

  void loop(const Node& node) {
    std::string trips = values_.operand(node, 0);
    if (node.operands[0].op != Op::constant)
      trips = values_.emit("and.b32", Type::u32, {trips, std::to_string(trip_mask)}).text;
    const bool is_down = node.op == Op::loop_down;
    const std::string counter = values_.emit("mov.u32", Type::u32, {is_down ? trips : "0"}).text;
    const auto test = [&](const char* opcode) {
      return when(values_.emit(opcode, Type::pred, {counter, is_down ? "0" : trips}).text);
    };
    const std::string top = label();
    const std::string outer_end = std::exchange(loop_end_, label());
    const std::string outer_counter = std::exchange(values_.counter, counter);
    add(top + ":");
    if (node.op != Op::loop_do) jump(loop_end_, test(is_down ? "setp.eq.u32" : "setp.ge.u32"));
    if (has_fuel_) burn_fuel();
    if (is_down) add("sub.u32", {counter, counter, "1"});
    statement(node.operands[1]);
    if (!is_down) add("add.u32", {counter, counter, "1"});
    jump(top, node.op == Op::loop_do ? test("setp.lt.u32") : "");
    add(std::exchange(loop_end_, outer_end) + ":");
    values_.counter = outer_counter;
  }

  // A limb that adds to a product is one multiply-add.
  void chain(const Node& node) {
    for (const Node& limb : node.operands) {
      const Node& sum = limb.operands[0];
      const Node& first = sum.operands[0];
      const bool is_mad =
          sum.op == Op::add && first.type == sum.type && (first.op == Op::mul || first.op == Op::mul_hi);
      const std::size_t start = values_.code.size();
      std::vector<std::string> operands{values_.operand(is_mad ? first : sum, 0)};
      if (is_mad) operands.push_back(values_.operand(first, 1));
      operands.push_back(values_.operand(sum, 1));
      const std::string_view half = first.op == Op::mul ? ".lo" : ".hi";
      const std::string opcode = fmt::format("{}{}{}{}.{}", is_mad ? "mad" : operator_of(sum.op).name,
                                             &limb == node.operands.data() ? "" : "c", is_mad ? half : "",
                                             &limb == &node.operands.back() ? "" : ".cc", name_of(sum.type));
      assign(limb, values_.converted(limb.type, values_.emit(opcode, sum.type, operands)), start);
    }
  }

  Record record_;
  bool has_fuel_;
  PtxValues values_;
  std::string loop_end_;
  int labels_ = 0;
};

std::string pointer_lines(std::string_view name, std::size_t item_bytes) {
  return fmt::format(
      "  ld.param.u64 %{0}, [{0}];\n  cvta.to.global.u64 %{0}, %{0};\n  mad.wide.u32 %{0}, %item, {1}, "
      "%{0};\n",
      name, item_bytes);
}

std::string kernel_text(std::size_t number, const Routine& routine) {
  std::string text =
      fmt::format(".visible .entry k{}(.param .u64 in, .param .u64 out, .param .u32 count", number);
  for (std::size_t i = 0; i < routine.samples.size(); ++i) {
    if (routine.samples[i].is_uniform) text += fmt::format(", .param .u{} x{}", routine.samples[i].bits(), i);
  }
  const KernelWriter writer(routine, true);
  text += ")\n{\n  .reg .b64 %in, %out;\n  .reg .b32 %item;\n" + writer.declarations();
  if (has_op(routine, Op::exchange)) text += fmt::format("  .shared .align 8 .b64 lanes[{}];\n", block_items);
  if (has_loop(routine.body)) {
    text += fmt::format("  .reg .f32 %fuel;\n  .reg .pred %empty;\n  mov.f32 %fuel, 0f{:08x};\n",
                        std::bit_cast<std::uint32_t>(static_cast<float>(max_iterations)));
  }
  text += "  mov.u32 %item, %tid.x;\n";
  if (!routine.samples.empty()) text += pointer_lines("in", routine.group_bytes);
  text += pointer_lines("out", Record(routine).size_bytes);
  return fmt::format("{}\n  {}\n  ret;\n}}\n\n", text, fmt::join(writer.lines(), "\n  "));
}

}  // namespace

std::string ptx_source(std::span<const Specimen> specimens, int architecture) {
  const int target = architecture >= 90 ? 90 : architecture >= 80 ? 80 : PtxSpelling::oldest_architecture;
  std::string text =
      fmt::format("\n.version {}\n.target sm_{}\n.address_size 64\n\n", target == 90 ? "8.0" : "7.6", target);
  for (std::size_t i = 0; i < specimens.size(); ++i) text += kernel_text(i, specimens[i].routine);
  return text;
}

std::vector<std::string> ptx_listing(const Routine& routine) { return KernelWriter(routine, false).lines(); }

int ptx_architecture_of(const Routine& routine) {
  int needed = PtxSpelling::oldest_architecture;
  for (const Node* node : nodes_of(routine.body)) {
    if (const PtxSpelling* spelling = ptx_spelling(node->op, node->type))
      needed = std::max(needed, spelling->architecture);
  }
  return needed;
}

}  // namespace pixparity::hunt
