#pragma once

#include <cstring>
#include <set>

#include "verify/hunt/generator.h"
#include "verify/hunt/interpreter.h"
#include "verify/hunt/notation.h"

namespace pixparity::hunt {

/// A block, or an expression to store, over items that each have these whole words.
inline Specimen specimen_of(std::string_view notation, const Column& words, std::size_t items = 1) {
  Specimen specimen{.items = items};
  Routine& routine = specimen.routine;
  routine.group_bytes = words.empty() ? 4 : 0;
  for (const Word word : words) {
    routine.samples.push_back(routine.extend_group(32));
    specimen.columns.emplace_back(items, word);
  }
  Node root = parse_notation(notation, routine.samples);
  const Type store = lane_bits(root.type) == 64 || operator_of(root.op).result == 'W' ? Type::u64 : Type::u32;
  routine.body = root.op == Op::block ? root : block_of({{Op::store, store, 0, {root}}});
  return specimen;
}

/// What each item leaves in the place of one store.
inline Column stored(const Specimen& specimen, std::size_t store = 0) {
  const Record record(specimen.routine);
  const Bytes bytes = answer_of(specimen).records;
  Column values(specimen.items);
  for (std::size_t i = 0; i < values.size(); ++i)
    std::memcpy(&values[i], &bytes[i * record.size_bytes + record.places[store].offset_bytes],
                record.places[store].size_bytes);
  return values;
}

/// The first few programs, and after them each one that brings a new operator on a type.
inline std::vector<Specimen> covering_specimens(Kind kind) {
  std::vector<Specimen> specimens;
  std::set<std::pair<Op, Type>> met;
  for (int number = 0; number < 6000; ++number) {
    Specimen specimen = generate(kind, 1, number);
    const std::size_t before = met.size();
    for (const Node* node : nodes_of(specimen.routine.body)) met.emplace(node->op, node->type);
    if (number < 40 || met.size() > before) specimens.push_back(std::move(specimen));
  }
  return specimens;
}

}  // namespace pixparity::hunt
