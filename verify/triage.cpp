// Hundreds of cases fail for one fault. This picks the few that show each fault best.
#include <algorithm>
#include <set>

#include "verify/batches.h"

namespace pixparity {
namespace {

using Positions = std::vector<std::size_t>;

std::string fault_kind(const Result& result) {
  if (!result.diff) return name_of(result.verdict);
  return result.diff->findings.empty() ? "" : result.diff->findings[0].kind;
}

bool is_telling(const Result& result) { return !result.diff || !result.diff->plain_frame; }

// Larger frames give better evidence, up to a size that is still quick to shrink. A frame that a convention
// accounts for whole would hide what is wrong in the others.
std::tuple<bool, bool, std::int64_t> merit(const Result& result) {
  constexpr std::int64_t ample_samples = 400'000;
  const auto samples = static_cast<std::int64_t>(result.diff ? result.diff->total_samples : 0);
  const bool goes_beyond_convention =
      fault_kind(result) == convention_kind && result.diff && result.diff->unexplained != 0;
  return {is_telling(result), goes_beyond_convention, samples <= ample_samples ? samples : -samples};
}

// A small frame counts for less than a whole case.
std::size_t evidence_in(std::span<const Result> results, const Positions& members) {
  constexpr std::size_t whole = 4096;
  std::size_t sum = 0;
  for (const std::size_t index : members) {
    const std::optional<Diff>& diff = results[index].diff;
    sum += diff && diff->total_samples != 0 ? std::min(diff->total_samples, whole) : whole;
  }
  return sum;
}

// A kernel that fails in its usual build is not shown again for a second look, unless a sanitizer says why.
bool names_a_cause(const Result& result) {
  constexpr std::array kinds{"race", "uninitialised", "undefined", "out-of-bounds"};
  return !result.sanitizer.empty() && std::ranges::count(kinds, fault_kind(result)) != 0;
}

void choose_for_target(std::span<const Result> results, const Positions& failures, Positions& chosen) {
  std::map<std::string, Positions> by_kind;
  for (const std::size_t index : failures) by_kind[fault_kind(results[index])].push_back(index);
  // Narrow or flat frames give too little evidence, and then most likely show the same fault as the others.
  const auto is_explained = [&](std::size_t index) {
    return results[index].diff && !results[index].diff->findings.empty();
  };
  const auto has_telling = [&](const Positions& members) {
    return std::ranges::any_of(members, [&](std::size_t index) { return is_telling(results[index]); });
  };
  if (std::ranges::any_of(
          failures, [&](std::size_t index) { return is_explained(index) && is_telling(results[index]); })) {
    std::erase_if(by_kind, [&](const auto& kind) {
      return kind.first.empty() || (!has_telling(kind.second) && kind.first != "out-of-bounds");
    });
  } else if (std::ranges::any_of(failures, is_explained) && !has_telling(by_kind[""])) {
    by_kind.erase("");
  }

  std::vector<std::pair<std::string, Positions>> kinds(by_kind.begin(), by_kind.end());
  std::ranges::stable_sort(kinds, std::greater{}, [&](const auto& kind) {
    return std::pair(has_telling(kind.second), evidence_in(results, kind.second));
  });
  std::set<std::string> shown;
  for (const auto& [kind, members] : kinds) {
    if (shown.contains(kind)) continue;
    chosen.push_back(
        *std::ranges::max_element(members, {}, [&](std::size_t index) { return merit(results[index]); }));
    if (const auto& diff = results[chosen.back()].diff) {
      for (const Finding& finding : diff->findings) shown.insert(finding.kind);
    }
  }
}

}  // namespace

std::vector<std::size_t> telling_failures(std::span<const Result> results) {
  std::map<std::pair<bool, std::string>, Positions> by_target;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const Result& result = results[index];
    if (is_divergence(result.verdict))
      by_target[{is_second_look(result), operation_and_target(result)}].push_back(index);
  }
  Positions chosen;
  for (const auto& [target, failures] : by_target) {
    Positions candidates;
    choose_for_target(results, failures, candidates);
    for (const std::size_t index : candidates) {
      const Result& result = results[index];
      const auto same_kernel = std::ranges::find_if(chosen, [&](std::size_t other) {
        return results[other].variant == result.variant && results[other].device == result.device;
      });
      if (!target.first || same_kernel == chosen.end()) {
        chosen.push_back(index);
      } else if (names_a_cause(result)) {
        // Stores to a wrong address also race, which says less.
        chosen.insert(fault_kind(results[*same_kernel]) == "address" ? same_kernel + 1 : same_kernel, index);
      }
    }
  }
  return chosen;
}

}  // namespace pixparity
