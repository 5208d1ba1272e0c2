#include "verify/matrix/attribution.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "backends/registry.h"
#include "common/text.h"
#include "verify/matrix/releases.h"

namespace pixparity {
namespace {

using Words = std::vector<std::string>;

/// One compiler on one device, across its options.
struct Compiler {
  std::string device;
  std::string toolchain;
  std::string name;
  std::set<std::string> wrong, right;

  [[nodiscard]] const Language& language() const { return backend_of(device).language; }
  [[nodiscard]] bool is_right_unoptimised() const {
    return language().levels.size() > 1 && right.contains(language().levels[1]);
  }
};

std::vector<Compiler> by_compiler(std::span<const Probe> probes) {
  std::vector<Compiler> compilers;
  for (const Probe& probe : probes) {
    if (probe.verdict == Verdict::skipped) continue;
    auto found = std::ranges::find_if(compilers, [&](const Compiler& compiler) {
      return compiler.device == probe.device && compiler.toolchain == probe.toolchain;
    });
    if (found == compilers.end())
      found = compilers.insert(found, {probe.device, probe.toolchain, compiler_name(probe)});
    (probe.verdict == Verdict::pass ? found->right : found->wrong).insert(probe.options);
  }
  return compilers;
}

void add_once(Words& words, const std::string& word) {
  if (std::ranges::count(words, word) == 0) words.push_back(word);
}

std::string listed(Words words) {
  if (words.size() < 2) return words.empty() ? "" : words[0];
  const std::string last = words.back();
  words.pop_back();
  return fmt::format("{} and {}", fmt::join(words, ", "), last);
}

bool is_level(const std::string& options) { return options.size() == 3 && options.starts_with("-O"); }

bool all_hold(const std::set<std::string>& options, std::string_view word) {
  return std::ranges::all_of(options,
                             [&](const std::string& one) { return one.find(word) != std::string::npos; });
}

std::string with_options(const std::set<std::string>& options) {
  Words words;
  for (const std::string& one : options) words.push_back(one.empty() ? "the default options" : one);
  return (std::ranges::all_of(options, is_level) ? "at " : "with ") + listed(words);
}

std::string when_wrong(const Compiler& compiler) {
  if (compiler.right.empty())
    return compiler.wrong.size() == 1 ? with_options(compiler.wrong) : "at every level";
  if (compiler.right.size() == 1 && compiler.is_right_unoptimised() && !is_level(*compiler.right.begin()))
    return "when optimised";
  const std::string& lowest = *compiler.wrong.begin();
  if (is_level(lowest) && compiler.wrong.size() > 1 && *compiler.right.rbegin() < lowest)
    return fmt::format("from {} up", trim(compiler.language().assembler + " " + lowest));
  return with_options(compiler.wrong);
}

// Compilers that fail alike share a clause.
std::string wrong_clauses(std::span<const Compiler> failing, std::string_view trouble,
                          std::span<const Probe> probes) {
  std::vector<std::pair<std::string, Words>> groups;
  for (const Compiler& compiler : failing) {
    const std::string when = when_wrong(compiler);
    auto group = std::ranges::find(groups, when, [](const auto& one) { return one.first; });
    if (group == groups.end()) group = groups.insert(group, {when, {}});
    add_once(group->second, compiler.name);
  }
  Words clauses;
  for (const auto& [when, names] : groups)
    clauses.push_back(fmt::format("{} {} in {}", trouble, when, listed(with_release_ranges(names, probes))));
  return fmt::format("{}", fmt::join(clauses, "; "));
}

Words right_clauses(std::span<const Compiler> failing, std::span<const Compiler> clean,
                    std::span<const Probe> probes) {
  std::set<std::string> options;
  for (const Compiler& compiler : failing) options.insert(compiler.right.begin(), compiler.right.end());
  for (const Compiler& compiler : failing) {
    for (const std::string& wrong : compiler.wrong) options.erase(wrong);
  }
  // Variations on a level that is right say nothing more.
  std::erase_if(options,
                [&](const std::string& one) { return one.size() > 3 && options.contains(one.substr(0, 3)); });
  Words clauses;
  if (!options.empty()) clauses.push_back(with_options(options));
  Words names;
  for (const Compiler& compiler : clean) add_once(names, compiler.name);
  if (!names.empty()) clauses.push_back("in " + listed(with_release_ranges(names, probes)));
  return clauses;
}

std::string_view trouble_in(std::span<const Probe> probes) {
  const auto has = [&](Verdict verdict) { return std::ranges::count(probes, verdict, &Probe::verdict) != 0; };
  if (has(Verdict::mismatch)) return "wrong";
  if (has(Verdict::fault)) return "crashes";
  return has(Verdict::timeout) ? "hangs" : "fails to build";
}

std::string culprit(std::span<const Compiler> failing, std::span<const Compiler> clean) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(failing, holds); };
  if (all([](const Compiler& one) { return all_hold(one.wrong, "fast") && !one.right.empty(); }))
    return "the source if it has floating point, which fast math changes, and otherwise the compiler";
  if (all([](const Compiler& one) {
        return one.wrong.contains("-O2 -fsigned-char") != one.wrong.contains("-O2 -funsigned-char");
      }))
    return "the source, which depends on the sign of char";
  const bool is_optimiser = std::ranges::any_of(failing, &Compiler::is_right_unoptimised);
  const auto is_assembler = [](const Compiler& one) {
    return !one.language().assembler.empty() && one.is_right_unoptimised();
  };
  if (std::ranges::any_of(failing, is_assembler)) return "the assembler";
  if (is_optimiser) return "the optimiser";
  const bool has_clean_peer = std::ranges::count(clean, failing[0].device, &Compiler::device) != 0;
  if (has_clean_peer || all([](const Compiler& one) { return !one.right.empty(); })) return "the compiler";
  return "the compiler or driver of " + failing[0].device;
}

}  // namespace

std::string attribute(std::span<const Probe> probes, std::span<const std::string> right_spellings,
                      Author author) {
  std::vector<Compiler> failing;
  std::vector<Compiler> clean;
  for (Compiler& compiler : by_compiler(probes))
    (compiler.wrong.empty() ? clean : failing).push_back(std::move(compiler));
  if (failing.empty()) return "not wrong again in any build: likely a race or stale memory";

  Words right = right_clauses(failing, clean, probes);
  const bool is_everywhere =
      clean.empty() && std::ranges::all_of(failing, [](const Compiler& one) { return one.right.empty(); });
  if (!right_spellings.empty()) right.push_back("when spelled " + right_spellings[0]);
  const std::string contrast = right.empty() ? "" : fmt::format("; right {}", fmt::join(right, ", and "));
  if (is_everywhere) return fmt::format("{} everywhere{}: likely the source", trouble_in(probes), contrast);
  std::string blamed = culprit(failing, clean);
  if (author == Author::user && !blamed.starts_with("the source"))
    blamed += ", unless the source has undefined or unspecified behaviour";
  const std::string advice = ReleaseHistory(probes).advice();
  return fmt::format("{}{}: likely {}{}{}", wrong_clauses(failing, trouble_in(probes), probes), contrast,
                     blamed, advice.empty() ? "" : ". ", advice);
}

std::string symptom_of(const Result& result) {
  const bool strays = result.verdict == Verdict::mismatch && result.diff &&
                      std::ranges::count(result.diff->findings, "out-of-bounds", &Finding::kind) != 0;
  return strays ? "out-of-bounds" : name_of(result.verdict);
}

}  // namespace pixparity
