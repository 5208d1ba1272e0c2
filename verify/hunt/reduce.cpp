#include "verify/hunt/reduce.h"

#include <algorithm>
#include <bit>
#include <set>

#include "common/text.h"
#include "verify/hunt/interpreter.h"
#include "verify/hunt/notation.h"
#include "verify/hunt/simplify.h"

namespace pixparity::hunt {
namespace {

/// A build costs about as much as this many nodes do, and a kernel as much as that many.
constexpr std::int64_t nodes_per_build = 1500;
constexpr std::int64_t nodes_per_kernel = 25;

std::uint64_t digest_of(const Specimen& specimen) {
  const Routine& routine = specimen.routine;
  std::string text = notation_of(routine.body) + name_of(routine.load);
  for (const Field& field : routine.samples)
    text += std::to_string(field.bits()) + (field.is_uniform ? "u" : ",");
  for (const Column& column : specimen.columns)
    text.append(reinterpret_cast<const char*>(column.data()), column.size() * sizeof(Word));
  return stable_hash(text);
}

/// Takes one build's worth from the whole range of sizes, since the smallest seldom keep the fault.
std::vector<Specimen> take_spread(std::vector<Specimen>& candidates) {
  std::int64_t nodes = 0;
  for (const Specimen& one : candidates) nodes += nodes_per_kernel + cost_of(one.routine)[0];
  const std::size_t step = 1 + nodes / nodes_per_build;
  std::vector<Specimen> taken;
  std::vector<Specimen> left;
  for (std::size_t i = 0; i < candidates.size(); ++i)
    (i % step == 0 ? taken : left).push_back(std::move(candidates[i]));
  candidates = std::move(left);
  return taken;
}

/// The same routine on items of small values and on the given items of its own, simplest first.
Specimen with_simple_items(const Specimen& specimen, std::span<const std::size_t> own_items) {
  constexpr std::array<Word, 4> small{0, 1, 2, ~Word{0}};
  constexpr std::size_t max_items = 256;
  const std::vector<Field>& samples = specimen.routine.samples;
  std::set<std::pair<int, Column>> items;
  const auto add = [&](const auto& word_of) {
    std::pair<int, Column> item;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const Word word = samples[i].is_uniform ? specimen.columns[i][0] : word_of(i);
      const std::int64_t value = low_value(word, samples[i].bits(), samples[i].has_sign);
      item.first +=
          std::bit_width(value < 0 ? 0 - 2 * static_cast<Word>(value) - 1 : static_cast<Word>(value)) +
          (value < 0 ? 1 : 0);
      item.second.push_back(value);
    }
    items.insert(std::move(item));
  };
  for (unsigned digits = 0; digits < 256; ++digits)
    add([&](std::size_t i) { return small[(digits >> 2 * (i % 4)) & 3]; });
  for (const std::size_t own : own_items) {
    for (std::size_t zeroed = 0; zeroed <= samples.size(); ++zeroed)
      add([&](std::size_t i) { return i == zeroed ? 0 : specimen.columns[i][own]; });
  }
  Specimen simple{specimen.routine, std::vector<Column>(samples.size()), std::min(items.size(), max_items)};
  for (const auto& [bits, values] : items) {
    for (std::size_t i = 0; i < values.size(); ++i) simple.columns[i].push_back(values[i]);
  }
  for (Column& column : simple.columns) column.resize(simple.items);
  return simple;
}

/// `count` items, each a copy of one.
Specimen with_copies(const Specimen& specimen, std::size_t item, std::size_t count) {
  Specimen copies{specimen.routine, {}, count};
  for (const Column& column : specimen.columns) copies.columns.emplace_back(count, column[item]);
  return copies;
}

}  // namespace

std::pair<Catch, bool> reduce_routine(Catch caught, const Examine& examine, Clock::time_point deadline) {
  std::set<std::uint64_t> tried;
  const auto untried_steps = [&] {
    const std::vector<std::size_t>& wrong = caught.observation.wrong_items;
    std::vector<Specimen> steps = simpler_specimens(caught.specimen, wrong.empty() ? 0 : wrong[0]);
    std::erase_if(steps, [&](const Specimen& one) { return tried.contains(digest_of(one)); });
    return steps;
  };
  for (std::vector<Specimen> candidates = untried_steps(); !candidates.empty();) {
    if (Clock::now() > deadline) return {std::move(caught), false};
    std::vector<Specimen> some = take_spread(candidates);
    const std::vector<Observation> observations = examine(some);
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (observations[i].verdict != caught.observation.verdict) tried.insert(digest_of(some[i]));
    }
    const auto failed = std::ranges::find(observations, caught.observation.verdict, &Observation::verdict);
    if (failed == observations.end()) continue;
    caught = {std::move(some[failed - observations.begin()]), *failed};
    candidates = untried_steps();
  }
  return {std::move(caught), true};
}

Catch reduce_input(Catch caught, const Examine& examine) {
  if (caught.observation.wrong_items.empty() || has_collective(caught.specimen.routine.body)) return caught;
  const auto attempt = [&](Specimen specimen) {
    Observation observation = examine({&specimen, 1})[0];
    return Catch{std::move(specimen), std::move(observation)};
  };
  const Catch simple = attempt(with_simple_items(caught.specimen, caught.observation.wrong_items));
  const Catch& source = simple.observation.wrong_items.empty() ? caught : simple;
  // The fault may need the item's place too.
  const std::size_t item = source.observation.wrong_items[0];
  for (const std::size_t count : {std::size_t{1}, item + 1}) {
    Catch fewer = attempt(with_copies(source.specimen, item, count));
    if (!fewer.observation.wrong_items.empty()) return fewer;
  }
  return caught;
}

}  // namespace pixparity::hunt
