#include "verify/hunt/routine.h"

#include <algorithm>
#include <utility>

#include "common/image.h"

namespace pixparity::hunt {
namespace {

void number_in_order(Node& node, std::vector<Word>& samples, std::vector<Word>& variables) {
  for (Node& operand : node.operands) number_in_order(operand, samples, variables);
  if (node.op != Op::sample && node.op != Op::variable && node.op != Op::set) return;
  std::vector<Word>& old_numbers = node.op == Op::sample ? samples : variables;
  if (std::ranges::count(old_numbers, node.value) == 0) old_numbers.push_back(node.value);
  node.value = std::ranges::find(old_numbers, node.value) - old_numbers.begin();
}

void place_stores(const Node& node, Record& record) {
  if (node.op == Op::store) {
    const std::size_t size = lane_bits(node.type) / 8;
    record.places.push_back({&node, round_up(record.size_bytes, size), size});
    record.size_bytes = record.places.back().offset_bytes + size;
  } else if (node.is_statement()) {
    for (const Node& operand : node.operands) place_stores(operand, record);
  }
}

}  // namespace

Node store_of(Node value) {
  if (value.result_type() == Type::f32) value = {Op::float_bits, Type::f32, 0, {std::move(value)}};
  const int bits = lane_bits(value.result_type());
  return {Op::store, scalar_type(bits == 1 ? 32 : bits, false), 0, {std::move(value)}};
}

bool has_collective(const Node& node) {
  return node.family() == Family::collective || std::ranges::any_of(node.operands, has_collective);
}

bool has_float(const Node& node) {
  return node.type == Type::f32 || std::ranges::any_of(node.operands, has_float);
}

bool has_loop(const Node& node) { return is_loop(node.op) || std::ranges::any_of(node.operands, has_loop); }

int Field::bits() const {
  int total = 0;
  for (const BitRun& run : runs) total += run.bits;
  return total;
}

Field Routine::extend_group(int bits) {
  const int offset_bytes = static_cast<int>(round_up(group_bytes, bits / 8));
  group_bytes = offset_bytes + bits / 8;
  return {{{8 * offset_bytes, bits}}};
}

Record::Record(const Routine& routine) {
  place_stores(routine.body, *this);
  for (const Place& place : places) size_bytes = round_up(size_bytes, place.size_bytes);
}

const Record::Place& Record::place_of(const Node& store) const {
  return *std::ranges::find(places, &store, &Place::store);
}

void renumber(Specimen& specimen) {
  Routine& routine = specimen.routine;
  std::vector<Word> old_samples;
  std::vector<Word> old_variables;
  number_in_order(routine.body, old_samples, old_variables);
  const std::vector<Field> samples = std::exchange(routine.samples, {});
  std::vector<Column> columns = std::exchange(specimen.columns, {});
  for (const Word old : old_samples) {
    routine.samples.push_back(samples[old]);
    if (!columns.empty()) specimen.columns.push_back(std::move(columns[old]));
  }
  for (Node* node : nodes_of(routine.body)) {
    if (node->op == Op::sample) node->type = routine.samples[node->value].type();
  }
}

}  // namespace pixparity::hunt
