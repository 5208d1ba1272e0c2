#include "verify/hunt/causes.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/cancel.h"
#include "common/error.h"
#include "verify/hunt/grouping.h"
#include "verify/hunt/saved.h"
#include "verify/hunt/source.h"
#include "verify/matrix/attribution.h"
#include "verify/matrix/releases.h"

namespace pixparity::hunt {
namespace {

using Group = std::vector<const Evidence*>;

std::string instructions_text(const Evidence& one) {
  if (one.right_build.empty()) return "";
  if (one.only_wrong.empty() && one.only_right.empty())
    return fmt::format("{} and {} compute with the same instructions, on other operands", one.wrong_build,
                       one.right_build);
  const auto listed = [](const std::set<std::string>& names) {
    return names.empty() ? "nothing" : fmt::format("{}", fmt::join(names, ", "));
  };
  return fmt::format("{} has {} where {} has {}", one.wrong_build, listed(one.only_wrong), one.right_build,
                     listed(one.only_right));
}

std::vector<std::string> compilers_tried(std::span<const Probe> probes) {
  std::vector<std::string> names;
  for (const Probe& probe : probes) {
    if (probe.verdict != Verdict::skipped && std::ranges::count(names, compiler_name(probe)) == 0)
      names.push_back(compiler_name(probe));
  }
  return with_release_ranges(names, probes);
}

std::string attribution_of(const Evidence& one) {
  if (one.is_unstable) return "comes and goes under one compiler, so it is not blamed on that";
  if (one.probes[one.shaped->origin->setup].verdict == Verdict::skipped)
    return "not attributed: it was not run again";
  if (std::ranges::count(one.probes, Verdict::pass, &Probe::verdict) == 0) {
    return fmt::format("fails at every level of {}: {}", fmt::join(compilers_tried(one.probes), ", "),
                       one.shaped->smallest.specimen.routine.is_ptx
                           ? "either they or pixparity misread the PTX manual"
                           : "the program is defined, so likely the compiler; try it on another");
  }
  return attribute(one.probes);
}

Cause cause_of(const Group& group, const Hunt& hunt) {
  const Evidence& lead = *group[0];
  const Shaped& shaped = *lead.shaped;
  const std::size_t origin = shaped.origin->setup;
  const Routine& routine = shaped.smallest.specimen.routine;
  Cause cause{shaped.id, describe(routine, hunt.setups[origin].device.dialect.syntax)};
  if (hunt.following.shrink && !shaped.is_minimal) cause.subject += " (not fully reduced)";
  cause.probes = lead.probes;
  if (routine.is_ptx)
    std::erase_if(cause.probes, [](const Probe& probe) { return probe.verdict == Verdict::skipped; });
  cause.attribution = attribution_of(lead);
  cause.instructions = instructions_text(lead);
  for (const Evidence* other : std::span(group).subspan(1)) cause.other_shapes.push_back(other->shaped->id);
  return cause;
}

// A hit only looks like the shape if the shape itself is right where the hit was wrong.
void mark_rows(const Evidence& one, const std::string& id) {
  for (const Hit* hit : one.shaped->reduced_hits) hit->row->cause = id;
  for (const Hit* hit : one.shaped->similar_hits) {
    if (one.probes[hit->setup].verdict != Verdict::pass) hit->row->cause = id;
  }
}

void enter_cause(Run& run, const Group& group, const Hunt& hunt) {
  Cause& cause = run.causes.emplace_back(cause_of(group, hunt));
  for (const Evidence* one : group) mark_rows(*one, cause.id);
  const Shaped& shaped = *group[0]->shaped;
  Result& row = *shaped.origin->row;
  if (hunt.following.shrink) row.smallest = Size{static_cast<int>(shaped.smallest.specimen.items), 1};
  if (hunt.following.save_root.empty()) return;
  try {
    row.saved_folder = cause.saved_folder = save_program(
        hunt.following.save_root, {row.case_name, shaped.smallest, hunt.setups[shaped.origin->setup], cause},
        *group[0], run.environment);
  } catch (const InputError& error) {
    run.notes.push_back(fmt::format("{} was not saved: {}", row.case_name, error.what()));
  }
}

}  // namespace

void Hunt::run(const std::function<bool(int, Examiner&)>& turn) {
  crew.run(lane_count(lanes), [&](int lane, Worker& worker) {
    Examiner examiner(worker, lanes);
    return turn(lane, examiner);
  });
}

void find_causes(Run& run, Hunt& hunt) {
  const std::deque<Hit>& hits = hunt.sorter.hits();
  if (hits.empty() || interrupted()) return;
  const Clock::time_point deadline = time_after(hunt.following.seconds);
  hunt.run([&](int /*lane*/, Examiner& examiner) { return hunt.sorter.take_turn(examiner, deadline); });
  const std::vector<Evidence> evidence = gather_evidence(hunt.sorter.shapes(), hunt.setups, hunt.crew,
                                                         hunt.lanes, time_after(hunt.following.seconds));
  std::vector<Group> groups = group_by_cause(evidence);
  std::ranges::sort(groups, {}, [](const Group& group) {
    std::size_t meetings = 0;
    for (const Evidence* one : group) meetings += one->shaped->meetings();
    return std::pair(SIZE_MAX - meetings, group[0]->shaped->id);
  });
  for (const Group& group : groups) enter_cause(run, group, hunt);
  const auto left = std::ranges::count_if(hits, [](const Hit& hit) { return hit.row->cause.empty(); });
  if (left != 0)
    run.notes.push_back(
        fmt::format("{} of the {} failures were not traced to a finding.", left, hits.size()));
}

}  // namespace pixparity::hunt
