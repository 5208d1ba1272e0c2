#include "verify/hunt/shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "verify/hunt/notation.h"

namespace pixparity::hunt {
namespace {

std::string node_shape(const Node& node, std::span<const Field> samples) {
  if (node.op == Op::constant) return "K";
  if (node.op == Op::sample) {
    const Field& field = samples[node.value];
    return (field.is_uniform ? "uniform-" : "") + (field.is_word() ? "x" : fmt::format("{}{}", field.has_sign ? 's' : 'u', field.bits()));
  }
  if (node.family() == Family::leaf) return notation_of(node);
  std::vector<std::string> operands;
  for (const Node& operand : node.operands) operands.push_back(node_shape(operand, samples));
  if (node.op == Op::store) return fmt::format("{}={}", name_of(node.type), operands[0]);
  if (node.op == Op::set) return fmt::format("v{}={}", node.value, operands[0]);
  if (node.op == Op::block) return fmt::format("{}", fmt::join(operands, ";"));
  if (operator_of(node.op).commutes) std::ranges::sort(operands);
  return fmt::format("{}{}({})", operator_of(node.op).name, node.is_statement() ? "" : "." + name_of(node.type), fmt::join(operands, ","));
}

using Code = std::uint64_t;

/// Those of an operator, or of an odd load or store, are below this. The rest join two.
constexpr Code code_count = 1 << 16;

Code code_of(const Node& node) {
  constexpr std::array signless{Op::add, Op::sub, Op::neg, Op::mul, Op::mad, Op::bit_and, Op::bit_or, Op::bit_xor, Op::bit_not, Op::shl, Op::shl_clamp, Op::select, Op::equal, Op::not_equal};
  const bool has_no_sign = lane_bits(node.type) >= 32 && std::ranges::count(signless, node.op) != 0;
  const Op op = is_loop(node.op) ? Op::loop_up : node.op;
  return 1 + 16 * static_cast<Code>(op) + (static_cast<Code>(node.type) | (has_no_sign ? 1 : 0));
}

class TraitFinder {
 public:
  explicit TraitFinder(const Routine& routine) : routine_(routine) {
    if (routine.load != Load::words) codes.insert(code_count - 1 - static_cast<Code>(routine.load));
    visit(routine.body);
  }

  std::set<Code> codes;

 private:
  /// The codes of what may have made a value.
  using Makers = std::set<Code>;

  Makers visit(const Node& node) {
    if (node.op == Op::variable) return variables_[node.value];
    if (node.op == Op::sample) return routine_.samples[node.value].is_uniform ? Makers{0} : Makers{};
    if (node.op == Op::set) {
      Makers makers = visit(node.operands[0]);
      if (depth_ != 0) makers.merge(variables_[node.value]);
      variables_[node.value] = makers;
      return {};
    }
    const Code code = code_of(node);
    const bool is_telling = node.op != Op::block && node.op != Op::constant && !(node.op == Op::store && lane_bits(node.type) >= 32);
    if (is_telling) codes.insert(code);
    const int nests = node.is_statement() && node.op != Op::block && node.op != Op::chain ? 1 : 0;
    depth_ += nests;
    // The second time round, a loop reads what it set.
    for (int turn = is_loop(node.op) ? 2 : 1; turn > 0; --turn) {
      for (const Node& operand : node.operands) {
        for (const Code maker : visit(operand)) {
          if (is_telling && node.op != Op::store) codes.insert(code * code_count + maker);
        }
      }
    }
    depth_ -= nests;
    return node.is_statement() ? Makers{} : Makers{code};
  }

  const Routine& routine_;
  std::map<Word, Makers> variables_;
  int depth_ = 0;
};

}  // namespace

std::string shape_of(const Routine& routine) {
  return fmt::format("{}{}{}", routine.is_ptx ? "ptx:" : "", node_shape(routine.body, routine.samples),
                     routine.load == Load::words ? "" : "@" + name_of(routine.load));
}

Traits::Traits(const Routine& routine) {
  const std::set<Code> codes = TraitFinder(routine).codes;
  codes_.assign(codes.begin(), codes.end());
}

bool Traits::includes(const Traits& pattern) const { return std::ranges::includes(codes_, pattern.codes_); }

}  // namespace pixparity::hunt
