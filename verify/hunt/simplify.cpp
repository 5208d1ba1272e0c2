#include "verify/hunt/simplify.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "verify/hunt/arithmetic.h"
#include "verify/hunt/dataflow.h"
#include "verify/hunt/flaws.h"
#include "verify/hunt/interpreter.h"
#include "verify/hunt/notation.h"

namespace pixparity::hunt {
namespace {

/// Larger routines get only the steps that cut much away.
constexpr std::size_t small_nodes = 48;

/// The operator that differs least from `op` and comes before it, or `op` itself.
Op twin_of(Op op) {
  // clang-format off
  static const std::map<Op, Op> twins{
      {Op::sub, Op::add}, {Op::min, Op::max}, {Op::less_equal, Op::less}, {Op::sub_sat, Op::add_sat},
      {Op::rem, Op::div}, {Op::rhadd, Op::hadd}, {Op::bit_or, Op::bit_and}, {Op::greater_equal, Op::greater},
      {Op::not_equal, Op::equal}, {Op::min_relu, Op::max_relu}, {Op::shl_clamp, Op::shl}, {Op::shr_clamp, Op::shr},
      {Op::funnel_clamp, Op::funnel}, {Op::funnel_left, Op::funnel}, {Op::funnel_left_clamp, Op::funnel_left},
      {Op::permute, Op::byte_perm}, {Op::find_shift, Op::find_top}, {Op::bit_mask_clamp, Op::bit_mask},
      {Op::extend_clamp, Op::extend}, {Op::dot_hi, Op::dot_lo}, {Op::mad_hi_sat, Op::mad_hi},
      {Op::mad_hi, Op::mul_hi}, {Op::mad, Op::mul}, {Op::mad_wide, Op::mul_wide}, {Op::mad24, Op::mul24},
      {Op::mad24_hi, Op::mul24_hi}, {Op::mul24, Op::mul}, {Op::abs_sat, Op::abs}, {Op::neg_sat, Op::neg},
      {Op::loop_down, Op::loop_up}, {Op::loop_do, Op::loop_up}};
  // clang-format on
  return twins.contains(op) ? twins.at(op) : op;
}

bool has_statements(const Node& node) { return node.op == Op::block || node.op == Op::chain; }

// A whole word is declared with the sign of its first use, which spares a cast.
void tidy_leaves(Specimen& specimen) {
  Routine& routine = specimen.routine;
  std::set<Word> seen;
  for (Node* node : nodes_of(routine.body)) {
    for (std::size_t i = 0; !has_statements(*node) && i < node->operands.size(); ++i) {
      Node& operand = node->operands[i];
      const Type wanted = node->operand_type(i);
      if (operand.op == Op::constant) operand.value &= low_mask(lane_bits(wanted));
      if (operand.op == Op::sample && routine.samples[operand.value].is_word() && lane_bits(wanted) <= 32 &&
          is_integer(wanted) && seen.insert(operand.value).second)
        routine.samples[operand.value].has_sign = is_signed(wanted);
    }
  }
}

void close_gaps(Routine& routine) {
  routine.group_bytes = 0;
  for (Field& field : routine.samples) field.runs = routine.extend_group(field.bits()).runs;
}

void tidy(Specimen& specimen) {
  tidy_leaves(specimen);
  renumber(specimen);
  Routine& routine = specimen.routine;
  for (std::size_t i = 0; i < routine.samples.size(); ++i) {
    for (Word& value : specimen.columns[i]) value = value_as(routine.samples[i].type(), value);
  }
  if (routine.load == Load::words && std::ranges::all_of(routine.samples, &Field::is_whole))
    close_gaps(routine);
  const bool has_long =
      std::ranges::any_of(routine.samples, [](const Field& one) { return one.bits() > 32; });
  routine.group_bytes =
      static_cast<int>(round_up(std::max(routine.group_bytes, 1), has_long ? 8 : align_bytes(routine.load)));
}

void widen(Routine& routine, Field& field) {
  if (field.bits() <= 32) field.runs = routine.extend_group(32).runs;
}

void remove_stores(Node& node) {
  std::erase_if(node.operands, [](const Node& one) { return one.op == Op::store; });
  for (Node& operand : node.operands) remove_stores(operand);
}

void replace_reads(Node& node, const Node& set) {
  if (node.op == Op::variable && node.value == set.value) {
    node = set.operands[0];
    return;
  }
  for (Node& operand : node.operands) replace_reads(operand, set);
}

int layout_cost(const Routine& routine) {
  int cost = static_cast<int>(routine.load);
  const Record record(routine);
  for (const Record::Place& place : record.places)
    cost += place.store->type == Type::u32 ? 0 : static_cast<int>(place.store->type);
  for (const Field& field : routine.samples)
    cost += (field.is_word() ? 0 : field.is_whole() ? 1 : 2) + (field.is_uniform ? 1 : 0);
  return cost;
}

class Simplifier {
 public:
  Simplifier(const Specimen& original, std::size_t item)
      : original_(original), item_(item), cost_(cost_of(original.routine)), values_(first_values(original)) {
    Node body = original.routine.body;
    has_dead_code_ = remove_dead_code(body);
  }

  std::vector<Specimen> all() {
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
      const Node& node = *nodes_[at];
      if (has_statements(node)) {
        for (std::size_t index = 0; index < node.operands.size(); ++index) try_statement(at, index);
      } else {
        try_operands(at, node);
        if (is_small_) try_substitutes(at, node);
      }
    }
    if (is_small_) try_layouts();
    std::vector<Specimen> sorted;
    for (auto& [key, specimen] : found_) sorted.push_back(std::move(specimen));
    return sorted;
  }

 private:
  void offer(Specimen changed) {
    tidy(changed);
    const Cost cost = cost_of(changed.routine);
    if (cost < cost_ && flaw_of(changed).empty())
      found_.try_emplace({cost, notation_of(changed.routine.body)}, std::move(changed));
  }

  /// `change` gets a copy, and the node at `at` in it. A fault may need the dead code that it still has.
  template <class Change>
  void attempt(std::size_t at, const Change& change) {
    Specimen changed = original_;
    change(changed, *nodes_of(changed.routine.body)[at]);
    if (has_dead_code_) offer(changed);
    remove_dead_code(changed.routine.body);
    offer(std::move(changed));
  }

  /// Puts `statements` in place of `count` of the block's own.
  void try_splice(std::size_t at, std::size_t index, std::size_t count,
                  const std::vector<Node>& statements = {}) {
    attempt(at, [&](Specimen&, Node& block) {
      const auto first = block.operands.begin() + static_cast<std::ptrdiff_t>(index);
      block.operands.insert(block.operands.erase(first, first + static_cast<std::ptrdiff_t>(count)),
                            statements.begin(), statements.end());
    });
  }

  void try_statement(std::size_t at, std::size_t index) {
    const std::vector<Node>& block = nodes_[at]->operands;
    const Node& statement = block[index];
    for (std::size_t count = 1; index % count == 0 && index + count <= block.size(); count *= 2)
      try_splice(at, index, count);
    for (const Node& part : statement.operands) {
      if (part.op == Op::block) try_splice(at, index, 1, part.operands);
    }
    if (statement.op == Op::chain) try_splice(at, index, 1, statement.operands);
    if (statement.op == Op::guard)
      try_splice(at, index, 1,
                 {{Op::branch, Type::u32, 0, {statement.operands[0], statement.operands[1], block_of({})}}});
    // With one store alone: this one, or one of a value that is set here.
    for (const Node* inner : nodes_of(statement)) {
      if (inner->op == Op::set)
        try_only_store(at, index, store_of({Op::variable, inner->type, inner->value}));
    }
    if (statement.op == Op::store) try_only_store(at, index, statement);
    if (statement.op != Op::set || !is_small_) return;
    attempt(at, [&](Specimen&, Node& changed) {
      for (Node& later : std::span(changed.operands).subspan(index + 1)) {
        replace_reads(later, statement);
        if (later.op == Op::set && later.value == statement.value) break;
      }
    });
  }

  void try_only_store(std::size_t at, std::size_t index, const Node& store) {
    attempt(at, [&](Specimen& changed, Node& block) {
      block.operands.insert(block.operands.begin() + static_cast<std::ptrdiff_t>(index) + 1, store)->op =
          Op::sample;
      remove_stores(changed.routine.body);
      for (Node* node : nodes_of(changed.routine.body)) {
        if (node->op == Op::sample && !node->operands.empty()) node->op = Op::store;
      }
    });
  }

  void try_operand(std::size_t at, std::size_t index, const Node& replacement) {
    attempt(at, [&](Specimen&, Node& parent) { parent.operands[index] = replacement; });
  }

  /// Puts a new sample there, or `op` of one.
  void try_sample(std::size_t at, std::size_t index, Type type, const Column& values, Op op = Op::sample) {
    attempt(at, [&](Specimen& changed, Node& parent) {
      Routine& routine = changed.routine;
      const Node sample{Op::sample, Type::u32, routine.samples.size()};
      parent.operands[index] = op == Op::sample ? sample : Node{op, type, 0, {sample}};
      Field& field = routine.samples.emplace_back(routine.extend_group(std::max(32, lane_bits(type))));
      field.has_sign = is_signed(type);
      changed.columns.push_back(values);
    });
  }

  void try_operands(std::size_t at, const Node& parent) {
    for (std::size_t index = 0; index < parent.operands.size(); ++index) {
      const Node& node = parent.operands[index];
      if (node.op == Op::constant && is_small_) {
        for (const Word value :
             {Word{0}, Word{1}, Word{2}, node.value / 2, node.value & 0xff, node.value & 0xffff})
          try_operand(at, index, {.value = value});
        try_sample(at, index, parent.operand_type(index), Column(original_.items, node.value));
      }
      if (values_.contains(&node)) try_values(at, index, node, values_.at(&node));
      if (node.is_statement()) continue;
      for (const Node& operand : node.operands) try_operand(at, index, operand);
    }
  }

  void try_values(std::size_t at, std::size_t index, const Node& node, Column values) {
    const Type own = node.result_type();
    const Type wanted = nodes_[at]->operand_type(index);
    if (!node.operands.empty() || is_small_)
      try_operand(at, index, {.value = converted(wanted, own, values[item_])});
    const Type type = own == Type::f32 ? Type::s32 : own;
    for (Word& value : values) value = converted(type, own, value);
    if (node.op != Op::sample || is_small_) try_sample(at, index, type, values);
    if (is_small_ && lane_bits(type) != lane_bits(wanted) && is_integer(wanted))
      try_sample(at, index, wanted, values);
    if (!is_small_ || !is_integer(own)) return;
    // Whatever gives these values might as well be a negation, which has many spellings.
    for (Word& value : values) value = 0 - value;
    for (const Type negated : {Type::s32, type}) try_sample(at, index, negated, values, Op::neg);
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      // A narrow store can take the place of the conversion that is cut away.
      const Type store = scalar_type(lane_bits(node.operand_type(i)), false);
      for (const Type one : {store, Record(original_.routine).places[0].store->type})
        attempt(0, [&](Specimen&, Node& body) {
          body = block_of({{Op::store, one, 0, {node.operands[i]}}});
        });
    }
  }

  /// Of this node alone, and of all like it.
  template <class Change>
  void try_each_and_all(std::size_t at, const Change& change) {
    attempt(at, [&](Specimen&, Node& node) { change(node); });
    attempt(0, [&](Specimen&, Node& body) {
      std::ranges::for_each(nodes_of(body), [&](Node* node) { change(*node); });
    });
  }

  void try_substitutes(std::size_t at, const Node& node) {
    if (node.operands.empty()) return;
    const bool is_test = is_comparison(node.op);
    for (const Op op : {twin_of(node.op), is_test ? Op::less : Op::add, is_test ? Op::equal : Op::bit_xor}) {
      const std::size_t arity = operator_of(op).arity();
      if (arity > node.operands.size() ||
          node.is_statement() != (operator_of(op).family == Family::statement))
        continue;
      attempt(at, [&](Specimen&, Node& changed) {
        changed = {op,
                   node.type,
                   0,
                   {node.operands.begin(), node.operands.begin() + static_cast<std::ptrdiff_t>(arity)}};
      });
    }
    if (twin_of(node.op) != node.op && operator_of(twin_of(node.op)).arity() == operator_of(node.op).arity())
      try_each_and_all(at,
                       [&](Node& other) { other.op = other.op == node.op ? twin_of(node.op) : other.op; });
    for (const Type type : {Type::s32, Type::u32, with_other_sign(node.type)}) {
      if (type >= node.type) continue;
      try_each_and_all(at, [&](Node& other) {
        if (other.type == node.type && other.op != Op::sample && operator_of(other.op).takes(type))
          other.type = type;
      });
    }
    if (node.op == Op::store) attempt(at, [](Specimen&, Node& store) { store.type = Type::u16; });
  }

  void try_layouts() {
    attempt(0, [](Specimen& changed, Node&) {
      changed.routine.load = Load::words;
      for (Field& field : changed.routine.samples) widen(changed.routine, field);
    });
    for (const Load load : {Load::words, Load::bytes})
      attempt(0, [&](Specimen& changed, Node&) { changed.routine.load = load; });
    for (std::size_t i = 0; i < original_.routine.samples.size(); ++i) {
      attempt(0, [&](Specimen& changed, Node&) { widen(changed.routine, changed.routine.samples[i]); });
      attempt(0, [&](Specimen& changed, Node&) { changed.routine.samples[i].is_uniform = false; });
    }
  }

  const Specimen& original_;
  std::size_t item_;
  Cost cost_;
  std::map<const Node*, Column> values_;
  std::vector<const Node*> nodes_ = nodes_of(original_.routine.body);
  bool is_small_ = nodes_.size() <= small_nodes;
  bool has_dead_code_ = false;
  std::map<std::pair<Cost, std::string>, Specimen> found_;
};

}  // namespace

Cost cost_of(const Routine& routine) {
  std::int64_t size = 0;
  std::int64_t leaves = -std::ssize(routine.samples);
  std::int64_t ranks = 0;
  std::int64_t constant_bits = 0;
  for (const Node* node : nodes_of(routine.body)) {
    // A signed bit is the negation of an unsigned one.
    const bool is_bit = node->op == Op::sample && routine.samples[node->value].bits() == 1;
    size += node->op == Op::block ? 0 : is_bit ? 2 : 1;
    if (!node->operands.empty()) ranks += static_cast<int>(node->op) + static_cast<int>(node->type);
    if (node->op == Op::constant) constant_bits += std::bit_width(node->value);
    if (node->family() == Family::leaf)
      leaves += node->op == Op::sample ? 1 : node->op == Op::constant ? 2 : 3;
  }
  return {size, leaves, layout_cost(routine), ranks, routine.group_bytes, constant_bits};
}

std::vector<Specimen> simpler_specimens(const Specimen& specimen, std::size_t item) {
  return Simplifier(specimen, item).all();
}

}  // namespace pixparity::hunt
