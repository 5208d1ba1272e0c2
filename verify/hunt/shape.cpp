#include "verify/hunt/shape.h"

#include <fmt/format.h>

#include <algorithm>

#include "verify/hunt/notation.h"

namespace pixparity::hunt {
namespace {

std::string node_shape(const Node& node, std::span<const Field> samples) {
  if (node.op == Op::constant) return "K";
  if (node.op == Op::sample) {
    const Field& field = samples[node.value];
    return (field.is_uniform ? "uniform-" : "") +
           (field.is_word() ? "x" : fmt::format("{}{}", field.has_sign ? 's' : 'u', field.bits()));
  }
  if (node.family() == Family::leaf) return notation_of(node);
  std::vector<std::string> operands;
  for (const Node& operand : node.operands) operands.push_back(node_shape(operand, samples));
  if (node.op == Op::store) return fmt::format("{}={}", name_of(node.type), operands[0]);
  if (node.op == Op::set) return fmt::format("v{}={}", node.value, operands[0]);
  if (node.op == Op::block) return fmt::format("{}", fmt::join(operands, ";"));
  if (operator_of(node.op).commutes) std::ranges::sort(operands);
  return fmt::format("{}{}({})", operator_of(node.op).name,
                     node.is_statement() ? "" : "." + name_of(node.type), fmt::join(operands, ","));
}

}  // namespace

std::string shape_of(const Routine& routine) {
  return fmt::format("{}{}{}", routine.is_ptx ? "ptx:" : "", node_shape(routine.body, routine.samples),
                     routine.load == Load::words ? "" : "@" + name_of(routine.load));
}

}  // namespace pixparity::hunt
