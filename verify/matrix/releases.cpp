#include "verify/matrix/releases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "backends/registry.h"
#include "common/text.h"

namespace pixparity {
namespace {

struct ByVersion {
  bool operator()(const std::string& one, const std::string& other) const {
    return strverscmp(one.c_str(), other.c_str()) < 0;
  }
};

/// The positions of the probes that ran, by their options.
using Levels = std::map<std::string, std::size_t>;

std::map<std::string, Levels, ByVersion> by_release(std::span<const Probe> probes) {
  std::map<std::string, Levels, ByVersion> releases;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if (probes[i].verdict != Verdict::skipped && is_release(probes[i]))
      releases[release_number(probes[i])][probes[i].options] = i;
  }
  return releases;
}

std::string release_name(const Probe& probe) {
  return backend_of(probe.device).language.assembler + " " + release_number(probe);
}

}  // namespace

bool is_release(const Probe& probe) {
  const Backend* backend = find_backend(probe.device);
  return backend != nullptr && !backend->language.assembler.empty() &&
         probe.version.starts_with(backend->language.assembler + " ");
}

std::string release_number(const Probe& probe) { return split(probe.version, ' ').at(1); }

ReleaseHistory::ReleaseHistory(std::span<const Probe> probes) : probes_(probes) {
  const auto at_level = [&](const Levels& levels, std::size_t like) {
    const auto same = levels.find(probes[like].options);
    return (same == levels.end() ? levels.begin() : same)->second;
  };
  const auto releases = by_release(probes);
  const Levels* previous = nullptr;
  for (const auto& [number, levels] : releases) {
    const auto wrong = std::ranges::find_if(
        levels, [&](const auto& level) { return is_divergence(probes[level.second].verdict); });
    if (wrong != levels.end()) {
      if (!first_wrong && previous != nullptr) right_before = at_level(*previous, wrong->second);
      first_wrong = first_wrong.value_or(wrong->second);
      last_wrong = wrong->second;
      mended.reset();
    } else if (last_wrong && !mended) {
      mended = at_level(levels, *last_wrong);
    }
    previous = &levels;
  }
}

std::string ReleaseHistory::advice() const {
  if (!first_wrong || !last_wrong || by_release(probes_).size() < 2) return "";
  if (std::ranges::none_of(probes_,
                           [](const Probe& one) { return one.verdict == Verdict::pass && is_release(one); }))
    return fmt::format(
        "No release of {} is right at any level, so the fault is likely in the code that it is given",
        backend_of(probes_[*first_wrong].device).language.assembler);
  const std::string first = release_name(probes_[*first_wrong]);
  return fmt::format(
      "{}, and {}",
      right_before ? fmt::format("It came with {}", first)
                   : fmt::format("It is in {}, the oldest tried", first),
      mended ? release_number(probes_[*mended]) + " mends it"
             : fmt::format("is not mended in {}, the newest", release_number(probes_[*last_wrong])));
}

std::optional<std::pair<std::size_t, std::size_t>> nearest_builds(std::span<const Probe> probes,
                                                                  std::size_t failing) {
  const ReleaseHistory history(probes);
  if (history.last_wrong && history.mended) return {{*history.last_wrong, *history.mended}};
  if (history.first_wrong && history.right_before) return {{*history.first_wrong, *history.right_before}};
  const Probe& compiler = probes[history.last_wrong.value_or(failing)];
  Levels levels;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if (probes[i].device == compiler.device && probes[i].toolchain == compiler.toolchain)
      levels[probes[i].options] = i;
  }
  std::optional<std::size_t> right;
  for (const auto& [options, index] : levels) {
    if (is_divergence(probes[index].verdict) && right) return {{index, *right}};
    if (probes[index].verdict == Verdict::pass) right = index;
  }
  return std::nullopt;
}

std::vector<std::string> with_release_ranges(std::vector<std::string> names, std::span<const Probe> probes) {
  std::vector<const Probe*> run;
  const auto close_run = [&] {
    if (run.size() >= 3) {
      for (const Probe* later : std::span(run).subspan(1)) std::erase(names, compiler_name(*later));
      std::ranges::replace(names, compiler_name(*run[0]),
                           fmt::format("{} to {}", release_name(*run[0]), release_number(*run.back())));
    }
    run.clear();
  };
  for (const auto& [number, levels] : by_release(probes)) {
    const Probe& probe = probes[levels.begin()->second];
    if (std::ranges::count(names, compiler_name(probe)) != 0) {
      run.push_back(&probe);
    } else {
      close_run();
    }
  }
  close_run();
  return names;
}

}  // namespace pixparity
