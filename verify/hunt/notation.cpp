#include "verify/hunt/notation.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/error.h"
#include "common/text.h"

namespace pixparity::hunt {
namespace {

std::vector<std::string_view> operator_names() {
  std::vector<std::string_view> names;
  for (const Operator& entry : operators()) {
    if (entry.arity() != 0) names.push_back(entry.name);
  }
  return names;
}

class NotationReader {
 public:
  NotationReader(std::string_view text, std::span<const Field> samples) : rest_(text), samples_(samples) {}

  Node whole() {
    Node root = node(0);
    if (!trim(rest_).empty()) throw InputError(fmt::format("'{}' follows the expression", rest_));
    return root;
  }

 private:
  static constexpr int max_depth = 128;

  Node node(int depth) {
    if (depth > max_depth) throw InputError(fmt::format("the expression is over {} deep", max_depth));
    const std::string_view first = word();
    if (take(':')) return variable(first, depth);
    const Type type = take('.') ? parse_name<Type>(word()) : Type::u32;
    if (!take('(')) return leaf(first);
    const auto entry = std::ranges::find(operators(), first, &Operator::name);
    if (entry == operators().end() || entry->arity() == 0)
      throw InputError(
          fmt::format("'{}' is not an operator; these are: {}", first, fmt::join(operator_names(), ", ")));
    Node made{entry->op, type};
    if (take(')')) return made;
    do {
      made.operands.push_back(node(depth + 1));
    } while (take(','));
    if (!take(')'))
      throw InputError(rest_.empty() ? "a ')' is missing at the end"
                                     : fmt::format("')' should come before '{}'", rest_));
    return made;
  }

  Node variable(std::string_view name, int depth) {
    if (!name.starts_with('v')) throw InputError(fmt::format("'{}' is not a variable", name));
    const Word number = parse_integer("a variable's number", name.substr(1), 0, max_variables - 1);
    const Type type = parse_name<Type>(word());
    return take('=') ? Node{Op::set, type, number, {node(depth + 1)}} : Node{Op::variable, type, number};
  }

  [[nodiscard]] Node leaf(std::string_view text) const {
    for (const Op op : {Op::thread, Op::counter}) {
      if (text == operator_of(op).name) return {op};
    }
    if (text.starts_with('x')) {
      const Word index = parse_integer("a sample's number", text.substr(1), 0, std::ssize(samples_) - 1);
      return {Op::sample, samples_[index].type(), index};
    }
    Node constant;
    const bool is_hex = text.starts_with("0x");
    const auto [end, error] =
        std::from_chars(text.begin() + (is_hex ? 2 : 0), text.end(), constant.value, is_hex ? 16 : 10);
    if (error != std::errc() || end != text.end())
      throw InputError(
          fmt::format("'{}' is not a constant; write its bits, such as 0xfffffffb for -5", text));
    return constant;
  }

  std::string_view word() {
    const std::string_view text = rest_.substr(0, rest_.find_first_of(".(),:="));
    rest_.remove_prefix(text.size());
    return trim(text);
  }

  bool take(char mark) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view rest_;
  std::span<const Field> samples_;
};

}  // namespace

std::string notation_of(const Node& node) {
  const std::string_view name = operator_of(node.op).name;
  if (node.op == Op::sample) return fmt::format("x{}", node.value);
  if (node.op == Op::constant) return fmt::format("{:#x}", node.value);
  if (node.op == Op::variable) return fmt::format("v{}:{}", node.value, name_of(node.type));
  if (node.family() == Family::leaf) return std::string(name);
  std::vector<std::string> operands(node.operands.size());
  std::ranges::transform(node.operands, operands.begin(), notation_of);
  if (node.op == Op::set) return fmt::format("v{}:{} = {}", node.value, name_of(node.type), operands[0]);
  const bool has_type = !node.is_statement() || node.op == Op::store;
  return fmt::format("{}{}({})", name, has_type ? "." + name_of(node.type) : "", fmt::join(operands, ", "));
}

Node parse_notation(std::string_view text, std::span<const Field> samples) {
  return NotationReader(text, samples).whole();
}

}  // namespace pixparity::hunt
