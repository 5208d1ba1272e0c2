#include "verify/hunt/dataflow.h"

#include <algorithm>

namespace pixparity::hunt {
namespace {

/// A bit for each variable.
using Live = std::uint64_t;

Live reads_of(const Node& node) {
  Live live = node.op == Op::variable ? Live{1} << node.value : 0;
  for (const Node& operand : node.operands) live |= reads_of(operand);
  return live;
}

bool has_effect(const Node& node) {
  return node.op == Op::set || node.op == Op::store || std::ranges::any_of(node.operands, has_effect);
}

/// Goes backwards through the statements, with the variables whose values are yet to be read.
class Sweeper {
 public:
  bool has_removed = false;

  void sweep_block(Node& block, Live& live) {
    for (std::size_t i = block.operands.size(); i-- > 0;) {
      // A carry goes from each limb to the next.
      const bool carries = block.op == Op::chain && i + 1 < block.operands.size();
      Live before = live;
      if (sweep(block.operands[i], before) || carries) {
        live = before;
      } else {
        block.operands.erase(block.operands.begin() + static_cast<std::ptrdiff_t>(i));
        has_removed = true;
      }
    }
  }

 private:
  /// Gives whether the statement is needed.
  bool sweep(Node& node, Live& live) {
    bool is_needed = true;
    if (node.op == Op::chain) {
      sweep_block(node, live);
      return !node.operands.empty();
    }
    if (node.op == Op::set) {
      is_needed = (live >> node.value & 1) != 0;
      live &= ~(Live{1} << node.value);
    } else if (node.op == Op::leave) {
      live |= after_loop_;
    } else if (is_loop(node.op)) {
      sweep_loop(node.operands[1], live);
      is_needed = has_effect(node);
    } else if (node.op != Op::store) {
      Live other = live;
      sweep_block(node.operands[1], live);
      if (node.op == Op::branch) sweep_block(node.operands[2], other);
      live |= other;
      is_needed = std::ranges::any_of(std::span(node.operands).subspan(1),
                                      [](const Node& block) { return !block.operands.empty(); });
    }
    live |= reads_of(node.operands[0]);
    return is_needed;
  }

  void sweep_loop(Node& body, Live& live) {
    const Live outer = after_loop_;
    after_loop_ = live;
    for (Live before = ~live; before != live;) {
      before = live;
      Node trial = body;
      Sweeper(*this).sweep_block(trial, live);
      live |= before;
    }
    Live at_end = live;
    sweep_block(body, at_end);
    after_loop_ = outer;
  }

  Live after_loop_ = 0;
};

}  // namespace

std::vector<const Node*> variables_to_clear(const Node& statement, bool spares_target,
                                            std::set<Word>& known) {
  std::vector<const Node*> unset;
  for (const Node* node : nodes_of(statement)) {
    const bool counts =
        node->op == Op::variable || (node->op == Op::set && !(spares_target && node == &statement));
    if (counts && known.insert(node->value).second) unset.push_back(node);
  }
  return unset;
}

bool remove_dead_code(Node& body) {
  Sweeper sweeper;
  Live live = 0;
  sweeper.sweep_block(body, live);
  return sweeper.has_removed;
}

}  // namespace pixparity::hunt
