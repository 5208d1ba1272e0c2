#include "verify/hunt/sorter.h"

#include <fmt/format.h>

#include <algorithm>

#include "verify/hunt/shape.h"
#include "verify/hunt/simplify.h"

namespace pixparity::hunt {
namespace {

/// Each is built in every way afterwards.
constexpr std::size_t max_shapes = 500;
constexpr std::size_t max_unreduced_shapes = 10;

}  // namespace

void Sorter::add(Hit hit) {
  const Routine& routine = hit.caught.specimen.routine;
  Waiting waiting{nullptr, Traits(routine), cost_of(routine)[0]};
  const std::lock_guard lock(mutex_);
  waiting.hit = &hits_.emplace_back(std::move(hit));
  for (Shaped* shaped :
       held_by(waiting.traits, waiting.hit->caught.specimen.routine, setups_[waiting.hit->setup]))
    ++shaped->failed_holders;
  for (Shaped& shaped : shapes_) {
    if (compare(waiting, shaped, shaped.reduced_hits.size())) return;
  }
  waiting_.push_back(std::move(waiting));
}

bool Sorter::take_turn(Examiner& examiner, Clock::time_point deadline, int lanes) {
  const Hit* hit = Clock::now() > deadline ? nullptr : next_hit(lanes);
  if (!hit) return false;
  // One that has begun gets a little longer.
  deadline += std::chrono::seconds(20);
  const Examine examine = [&](std::span<const Specimen> some) {
    return examiner.examine(some, setups_[hit->setup], deadline);
  };
  auto [smallest, is_minimal] =
      shrinks_ ? reduce_routine(hit->caught, examine, deadline) : std::pair(hit->caught, false);
  const Verdict verdict = hit->caught.observation.verdict;
  const std::string id = fmt::format("hunt:{}{}", verdict == Verdict::mismatch ? "" : name_of(verdict) + ":",
                                     shape_of(smallest.specimen.routine));
  if (shrinks_ && !is_known(id)) smallest = reduce_input(smallest, examine);
  enter({id, hit, smallest, Traits(smallest.specimen.routine), is_minimal});
  return true;
}

// Any program holds some shapes by chance, and a few in a hundred fail whatever they hold.
bool Sorter::admits(const Routine& routine, const Target& setup, std::uint64_t number) {
  constexpr std::uint64_t holders_per_failure = 50;
  const Traits traits(routine);
  const std::lock_guard lock(mutex_);
  const std::vector<Shaped*> held = held_by(traits, routine, setup);
  std::uint64_t one_in = 1;
  for (const Shaped* shaped : held)
    one_in = std::max(
        one_in, holders_per_failure * shaped->failed_holders / (shaped->holders + holders_per_failure / 2));
  if (number % one_in != 0) return false;
  for (Shaped* shaped : held) ++shaped->holders;
  return true;
}

std::vector<Shaped*> Sorter::held_by(const Traits& traits, const Routine& routine, const Target& setup) {
  std::vector<Shaped*> held;
  for (Shaped& shaped : shapes_) {
    if (applies(shaped, routine, setup) && traits.includes(shaped.traits)) held.push_back(&shaped);
  }
  return held;
}

const Hit* Sorter::next_hit(int lanes) {
  const std::lock_guard lock(mutex_);
  if (waiting_.empty() || shapes_.size() >= (shrinks_ ? max_shapes : max_unreduced_shapes)) return nullptr;
  const auto best = std::ranges::min_element(
      waiting_, {}, [](const Waiting& one) { return std::tuple(one.echoes, one.nodes, one.hit->setup); });
  if (lanes != 0 && busy_ * (best->echoes == 0 ? 3 : 8) >= lanes) return nullptr;
  ++busy_;
  const Hit* hit = best->hit;
  waiting_.erase(best);
  return hit;
}

bool Sorter::is_known(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::count(shapes_, id, &Shaped::id) != 0;
}

void Sorter::enter(Shaped shaped) {
  const std::lock_guard lock(mutex_);
  --busy_;
  const Hit* origin = shaped.origin;
  const auto found = std::ranges::find(shapes_, shaped.id, &Shaped::id);
  Shaped& known = found == shapes_.end() ? shapes_.emplace_back(std::move(shaped)) : *found;
  known.reduced_hits.push_back(origin);
  std::vector<Waiting> left;
  for (Waiting& one : waiting_) {
    if (!compare(one, known, 1)) left.push_back(std::move(one));
  }
  waiting_ = std::move(left);
}

bool Sorter::applies(const Shaped& shaped, const Routine& routine, const Target& setup) const {
  return shaped.smallest.specimen.routine.is_ptx == routine.is_ptx &&
         setups_[shaped.origin->setup].device.id == setup.device.id;
}

// A long program holds many shapes by chance, so only a reduction tells which of them it fails by.
bool Sorter::compare(Waiting& waiting, Shaped& shaped, std::size_t echoes) const {
  const Hit& hit = *waiting.hit;
  const Routine& routine = hit.caught.specimen.routine;
  if (!applies(shaped, routine, setups_[hit.setup]) ||
      hit.caught.observation.verdict != shaped.origin->caught.observation.verdict)
    return false;
  const bool holds = waiting.traits.includes(shaped.traits);
  const auto is_same = [&](const Hit* other) {
    return other->row->case_name == hit.row->case_name && other->caught.specimen.routine.body == routine.body;
  };
  const bool is_similar =
      (holds && routine.is_expression()) || std::ranges::any_of(shaped.reduced_hits, is_same);
  if (is_similar) shaped.similar_hits.push_back(&hit);
  if (holds) waiting.echoes += echoes;
  return is_similar;
}

}  // namespace pixparity::hunt
