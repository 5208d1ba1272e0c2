#include "verify/hunt/grouping.h"

#include <algorithm>
#include <map>

#include "verify/hunt/simplify.h"
#include "verify/matrix/releases.h"

namespace pixparity::hunt {
namespace {

const Routine& routine_of(const Evidence& one) { return one.shaped->smallest.specimen.routine; }

/// A shape, as it is compared with others.
struct Suspect {
  explicit Suspect(const Evidence& one) : evidence(&one), traits(routine_of(one), true) {
    const ReleaseHistory history(one.probes);
    for (const auto& edge : {history.first_wrong, history.mended})
      releases.push_back(edge ? release_number(one.probes[*edge]) : "");
    std::map<std::string, std::string> lowest;
    for (const Probe& probe : one.probes) {
      if (!is_divergence(probe.verdict)) continue;
      std::string& level =
          lowest.try_emplace(probe.device + " " + probe.toolchain, probe.options).first->second;
      level = std::min(level, probe.options);
    }
    for (const auto& [compiler, level] : lowest) onsets.insert(compiler + level);
  }

  const Evidence* evidence;
  Traits traits;
  /// The first that is wrong, and the one that mends it.
  std::vector<std::string> releases;
  /// Each compiler that is wrong, with the lowest level at which it is.
  std::set<std::string> onsets;
};

std::size_t shared(const std::set<std::string>& some, const std::set<std::string>& others) {
  return std::ranges::count_if(some, [&](const std::string& one) { return others.contains(one); });
}

bool fail_alike(const Suspect& one, const Suspect& other) {
  const auto symptom = [](const Suspect& suspect) {
    return std::pair(suspect.evidence->shaped->smallest.observation.verdict, suspect.evidence->is_unstable);
  };
  if (symptom(one) != symptom(other)) return false;
  return one.evidence->is_unstable ||
         (one.releases == other.releases && shared(one.onsets, other.onsets) != 0);
}

/// Whether most of the instructions that go wrong in either do in both. With none in either, they do.
bool differ_alike(const Evidence& one, const Evidence& other) {
  const std::size_t both =
      shared(one.only_wrong, other.only_wrong) + shared(one.only_right, other.only_right);
  const std::size_t either = one.only_wrong.size() + one.only_right.size() + other.only_wrong.size() +
                             other.only_right.size() - both;
  return either == 0 || 2 * both > either;
}

/// `other` is the smaller.
bool have_one_cause(const Suspect& one, const Suspect& other) {
  return fail_alike(one, other) &&
         (one.traits.includes(other.traits) || one.traits.has_same_operators(other.traits) ||
          one.traits.shares_link(other.traits) ||
          (one.traits.shares_operator(other.traits) && differ_alike(*one.evidence, *other.evidence)));
}

}  // namespace

// Small shapes found the groups, so that a large one that is like two of them does not join those.
std::vector<std::vector<const Evidence*>> group_by_cause(std::span<const Evidence> all) {
  std::vector<Suspect> suspects(all.begin(), all.end());
  const auto size = [](const Evidence* one) {
    return std::tuple(!one->shaped->is_minimal, cost_of(routine_of(*one)), one->shaped->id);
  };
  std::ranges::sort(suspects, {}, [&](const Suspect& one) { return size(one.evidence); });
  std::vector<std::vector<const Evidence*>> groups;
  std::vector<std::size_t> places;
  for (const Suspect& suspect : suspects) {
    const auto earlier = std::span(suspects).first(places.size());
    const auto like =
        std::ranges::find_if(earlier, [&](const Suspect& other) { return have_one_cause(suspect, other); });
    places.push_back(like == earlier.end() ? groups.size() : places[like - earlier.begin()]);
    (like == earlier.end() ? groups.emplace_back() : groups[places.back()]).push_back(suspect.evidence);
  }
  // More people can act on C than on PTX.
  for (std::vector<const Evidence*>& group : groups) {
    std::ranges::stable_sort(group, {}, [](const Evidence* one) {
      return std::tuple(!one->shaped->is_minimal, routine_of(*one).is_ptx, cost_of(routine_of(*one))[0],
                        SIZE_MAX - one->shaped->meetings());
    });
  }
  return groups;
}

}  // namespace pixparity::hunt
