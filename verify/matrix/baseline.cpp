#include "verify/matrix/baseline.h"

#include <algorithm>
#include <cmath>

#include "common/text.h"
#include "verify/matrix/attribution.h"

namespace pixparity {
namespace {

using Key = std::vector<std::string>;

Key row_key(const Result& result) {
  return {result.case_name, result.device, result.variant, result.toolchain, result.options, result.memory};
}

template <class Built>
Key cause_key(const std::string& cause, const Built& built) {
  return {cause, built.device, built.toolchain, built.options, name_of(built.verdict)};
}

Key kernel_key(const Result& result) { return {operation_of(result), result.variant, result.device}; }

// "median/u8x1/r2/33x9/zero" gives "median/u8x1/r2/", and then the variant.
std::string family_of(const Result& result) {
  std::string family;
  for (const std::string& part : split(result.case_name, '/')) {
    if (part.find('x') != std::string::npos && part.find_first_not_of("0123456789x") == std::string::npos)
      break;
    family += part + "/";
  }
  return family + result.variant;
}

std::set<std::string> kinds_of(const Result& result) {
  std::set<std::string> kinds;
  for (const Finding& finding : result.diff ? result.diff->findings : std::vector<Finding>{})
    kinds.insert(finding.kind);
  return kinds;
}

double wrong_share(const Diff& diff) {
  return static_cast<double>(diff.samples) /
         static_cast<double>(std::max<std::size_t>(diff.total_samples, 1));
}

bool is_same_place(const WrongSample& one, const WrongSample& other) {
  return std::tie(one.plane, one.x, one.y, one.channel) ==
         std::tie(other.plane, other.x, other.y, other.channel);
}

/// One program, with the same wrong answer.
bool fails_identically(const Result& now, const Result& before) {
  if (before.cause.empty() || now.verdict != before.verdict || now.reason != before.reason) return false;
  if (!now.diff || !before.diff || !now.diff->first || !before.diff->first) return !now.diff && !before.diff;
  return now.diff->samples == before.diff->samples && is_same_place(*now.diff->first, *before.diff->first) &&
         now.diff->first->actual == before.diff->first->actual;
}

/// The faults of `baseline` with the builds that have them, under the ids that they have in `run`. A hunt may
/// meet a fault in other shapes each time, and another release may reduce one program to another shape.
std::set<Key> cause_keys(const Run& baseline, const Run& run, const std::map<Key, const Result*>& rows) {
  std::map<std::string, std::set<std::string>> ids_now;
  for (const Cause& before : baseline.causes) {
    const std::vector<std::string> names = before.names();
    for (const Cause& cause : run.causes) {
      const std::vector<std::string> others = cause.names();
      if (std::ranges::find_first_of(names, others) != names.end()) ids_now[before.id].insert(cause.id);
    }
  }
  for (const Result& result : run.results) {
    const auto before = rows.find(row_key(result));
    if (operation_of(result) == "hunt" && before != rows.end() && fails_identically(result, *before->second))
      ids_now[before->second->cause].insert(result.cause);
  }
  std::set<Key> causes;
  const auto enter = [&](const std::string& id, const auto& built) {
    causes.insert(cause_key(id, built));
    for (const std::string& now : ids_now[id]) causes.insert(cause_key(now, built));
  };
  for (const Result& result : baseline.results) {
    if (!result.cause.empty()) enter(result.cause, result);
  }
  for (const Cause& cause : baseline.causes) {
    for (const Probe& probe : cause.probes) enter(cause.id, probe);
  }
  return causes;
}

std::set<Key> built_kernels(const Run& run) {
  std::set<Key> built;
  for (const Result& result : run.results) {
    if (result.verdict != Verdict::skipped && result.verdict != Verdict::build_error)
      built.insert(kernel_key(result));
  }
  return built;
}

}  // namespace

KnownFaults::KnownFaults(const Run& earlier, const Environment& now)
    : has_same_inputs_(earlier.environment.seed == now.seed),
      is_same_release_(earlier.environment.release == now.release) {
  for (const Result& result : earlier.results) {
    if (!is_divergence(result.verdict)) continue;
    failures_[family_of(result)].push_back(&result);
    learn_from(result);
  }
}

void KnownFaults::learn_from(const Result& result) { kinds_[family_of(result)].merge(kinds_of(result)); }

bool KnownFaults::is_no_larger(const Result& result, const Result& before) const {
  if (symptom_of(result) != symptom_of(before)) return false;
  if (!result.diff || !before.diff) return true;
  const Diff& now = *result.diff;
  const Diff& old = *before.diff;
  if (now.samples > old.samples) return false;
  if (now.first && old.first && is_same_place(*now.first, *old.first)) {
    if (!is_same_release_ && now.samples == old.samples && now.first->actual == old.first->actual)
      return true;
    const auto error = [](const WrongSample& sample) { return std::abs(sample.actual - sample.expected); };
    if (error(*now.first) > error(*old.first)) return false;
  }
  return std::ranges::includes(kinds_of(before), kinds_of(result));
}

std::vector<const Result*> KnownFaults::peers_of(const Result& result, const std::string& device) const {
  const auto found = failures_.find(family_of(result));
  if (found == failures_.end()) return {};
  std::vector<const Result*> peers = found->second;
  std::erase_if(peers, [&](const Result* peer) {
    const bool is_built_alike = peer->toolchain == result.toolchain && peer->options == result.options;
    return peer->device != device || peer->memory != result.memory ||
           !(is_built_alike || is_second_look(result));
  });
  return peers;
}

bool KnownFaults::covers(const Result& result, const Result* before, const std::string& device) const {
  const auto known = kinds_.find(family_of(result));
  if (known == kinds_.end()) return false;
  // A race spoils other samples in every run, and sometimes none.
  const bool is_known_race = known->second.contains("unstable") && kinds_of(result).contains("unstable");
  if (before && has_same_inputs_ && before->verdict != Verdict::skipped && !is_known_race)
    return is_no_larger(result, *before);
  if (!is_known_race && !std::ranges::includes(known->second, kinds_of(result))) return false;
  // Other data gives other counts, so the measure is the share of wrong samples. A tiny frame's says nothing.
  constexpr double chance = 1.25;
  constexpr std::size_t like_sizes = 1000;
  const std::vector<const Result*> peers = peers_of(result, device.empty() ? result.device : device);
  return std::ranges::any_of(peers, [&](const Result* peer) {
    if (symptom_of(*peer) != symptom_of(result)) return false;
    if (is_known_race || !result.diff || !peer->diff || result.diff->samples <= peer->diff->samples)
      return true;
    return peer->diff->total_samples * like_sizes >= result.diff->total_samples &&
           wrong_share(*result.diff) <= chance * wrong_share(*peer->diff);
  });
}

void accept_known(Run& run, const Run& baseline) {
  std::map<Key, const Result*> rows;
  for (const Result& result : baseline.results) rows[row_key(result)] = &result;
  const std::set<Key> causes = cause_keys(baseline, run, rows);
  const std::set<Key> built = built_kernels(run);

  KnownFaults known(baseline, run.environment);
  const auto is_accepted = [&](const Result& result, const Result* before) {
    if (result.verdict == Verdict::build_error && !built.contains(kernel_key(result))) return false;
    if (result.cause.empty()) return known.covers(result, before);
    // A hunt's case names recur with other programs behind them, so only the cause tells its faults apart.
    if (!causes.contains(cause_key(result.cause, result))) return false;
    if (before && before->verdict != Verdict::skipped && run.environment.seed == baseline.environment.seed)
      return known.covers(result, before);
    return operation_of(result) == "hunt" || !known.has_peers(result) || known.covers(result, before);
  };
  // The rows that the baseline has come first, and teach what this release calls their faults.
  for (const bool is_in_baseline : {true, false}) {
    for (Result& result : run.results) {
      const auto row = rows.find(row_key(result));
      if (!is_divergence(result.verdict) || (row != rows.end()) != is_in_baseline) continue;
      result.accepted = is_accepted(result, is_in_baseline ? row->second : nullptr);
      if (result.accepted && is_in_baseline) known.learn_from(result);
    }
  }
}

}  // namespace pixparity
