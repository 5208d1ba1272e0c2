#include "verify/hunt/flaws.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <bitset>
#include <cmath>
#include <map>

#include "common/image.h"
#include "verify/hunt/ptx_spellings.h"

namespace pixparity::hunt {
namespace {

/// PTX runs as one block.
constexpr std::size_t max_ptx_items = 256;

std::string flaw_of_operand(const Node& node, std::size_t index) {
  const Operator& entry = operator_of(node.op);
  const Node& operand = node.operands[index];
  const char letter = entry.operands == "*" ? '*' : entry.operands[index];
  if ((letter == 'B') != (operand.op == Op::block) ||
      (letter == 'B' || letter == '*') != operand.is_statement())
    return fmt::format("{} cannot be operand {} of {}", operator_of(operand.op).name, index + 1, entry.name);
  if (operand.family() == Family::collective && node.op != Op::set)
    return fmt::format("{} must be the whole value of a variable", operator_of(operand.op).name);
  if (operand.op != Op::constant)
    return letter == 'k' || letter == 'K'
               ? fmt::format("the last operands of {} must be constants", entry.name)
               : "";
  if (node.operand_type(index) != Type::f32) return "";
  const auto number = float_of(operand.value);
  return number == 0 || std::isnormal(number) ? "" : "a float constant must be zero or normal";
}

std::string flaw_of_chain(const Node& chain) {
  const auto is_limb = [&](const Node& limb) {
    if (limb.op != Op::set || limb.operands.empty()) return false;
    const Node& sum = limb.operands[0];
    return (sum.op == Op::add || sum.op == Op::sub) && sum.op == chain.operands[0].operands[0].op &&
           (sum.type == Type::u32 || sum.type == Type::u64);
  };
  return std::ranges::all_of(chain.operands, is_limb) ? ""
                                                      : "a chain sets sums, or differences, of u32 or u64";
}

std::string flaw_of_node(const Node& node, bool is_ptx) {
  const Operator& entry = operator_of(node.op);
  if (!entry.takes(node.type) || (is_ptx && !has_ptx(node.op, node.type)))
    return fmt::format("{} does not take {}", entry.name, name_of(node.type));
  if (entry.operands != "*" && std::ssize(node.operands) != entry.arity())
    return fmt::format("{} takes {} operands", entry.name, entry.arity());
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    if (std::string flaw = flaw_of_operand(node, i); !flaw.empty()) return flaw;
  }
  const auto fixed = [&](int index) { return value_as(node.type, node.operands[index].value); };
  if ((node.op == Op::div || node.op == Op::rem) && (fixed(1) == 0 || fixed(1) == -1))
    return "a divisor must be other than 0 and -1";
  if (node.op == Op::clamp && fixed(1) > fixed(2)) return "clamp's limits must be in order";
  return node.op == Op::chain ? flaw_of_chain(node) : "";
}

bool can_leave(const Node& node) {
  return node.op == Op::leave || (!is_loop(node.op) && std::ranges::any_of(node.operands, can_leave));
}

/// Every item must reach each collective together.
bool diverges_round_collective(const Node& node) {
  const bool diverges = is_loop(node.op) ? node.operands[0].op != Op::constant || can_leave(node.operands[1])
                                         : node.op == Op::branch || node.op == Op::guard;
  return diverges && has_collective(node);
}

Word most_iterations(const Node& node) {
  Word inside = 0;
  for (const Node& operand : node.operands) inside += most_iterations(operand);
  if (!is_loop(node.op)) return inside;
  const Node& trips = node.operands[0];
  const Word count = trips.op == Op::constant ? std::max<Word>(trips.value & low_mask(32), 1) : trip_mask;
  return count * (1 + std::min<Word>(inside, max_iterations));
}

std::string flaw_of_flow(const Node& body) {
  std::map<Word, Type> variables;
  for (const Node* node : nodes_of(body)) {
    if ((node->op == Op::variable || node->op == Op::set) &&
        (node->value >= max_variables ||
         variables.try_emplace(node->value, node->type).first->second != node->type))
      return fmt::format("v{} must have one type, and a number below {}", node->value, max_variables);
    if (diverges_round_collective(*node)) return "some items could miss a collective";
    const auto is_plain = [](const Node& one) { return one.op == Op::set || one.op == Op::store; };
    if (node->op == Op::guard && !std::ranges::all_of(node->operands[1].operands, is_plain))
      return "a guard can only set and store";
  }
  if (can_leave(body)) return "leave is outside any loop";
  return most_iterations(body) > max_iterations
             ? fmt::format("its loops could run over {} times", max_iterations)
             : "";
}

std::string flaw_of_layout(const Routine& routine) {
  if (routine.group_bytes > max_group_bytes || routine.group_bytes % align_bytes(routine.load) != 0) {
    return fmt::format("a group must be a multiple of {} bytes, up to {}", align_bytes(routine.load),
                       max_group_bytes);
  }
  std::bitset<std::size_t{8} * max_group_bytes> used;
  for (const Field& sample : routine.samples) {
    const bool must_be_whole = routine.is_ptx || sample.is_uniform || sample.bits() > 32;
    if (must_be_whole && (!sample.is_whole() || 8 * routine.group_bytes % sample.bits() != 0))
      return "a sample that is uniform, over 32 bits or in PTX must be whole and aligned";
    for (const BitRun& run : sample.runs) {
      for (int bit = run.offset_bits; bit < run.offset_bits + run.bits; ++bit) {
        if (bit >= 8 * routine.group_bytes || used[bit])
          return fmt::format("bit {} is used twice or lies outside the group", bit);
        used.set(bit);
      }
    }
  }
  return "";
}

std::string flaw_of_input(const Specimen& specimen) {
  if (has_collective(specimen.routine.body) && specimen.items != block_items)
    return fmt::format("collectives need {} items", block_items);
  if (specimen.routine.is_ptx && specimen.items > max_ptx_items)
    return fmt::format("PTX takes at most {} items", max_ptx_items);
  for (std::size_t i = 0; i < specimen.columns.size(); ++i) {
    const Column& column = specimen.columns[i];
    if (specimen.routine.samples[i].is_uniform && std::ranges::count(column, column[0]) != std::ssize(column))
      return "a uniform sample must be the same in every item";
  }
  return "";
}

}  // namespace

std::string flaw_within(const Node& root, bool is_ptx) {
  for (const Node* node : nodes_of(root)) {
    if (std::string flaw = flaw_of_node(*node, is_ptx); !flaw.empty()) return flaw;
  }
  return "";
}

std::string flaw_of(const Specimen& specimen) {
  const Routine& routine = specimen.routine;
  if (std::string flaw = flaw_within(routine.body, routine.is_ptx); !flaw.empty()) return flaw;
  if (Record(routine).places.empty()) return "there is no store";
  for (std::string flaw : {flaw_of_flow(routine.body), flaw_of_layout(routine), flaw_of_input(specimen)}) {
    if (!flaw.empty()) return flaw;
  }
  return "";
}

}  // namespace pixparity::hunt
