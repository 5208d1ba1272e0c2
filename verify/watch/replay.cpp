#include "verify/watch/replay.h"

#include <fmt/format.h>

#include <algorithm>

#include "verify/launches.h"
#include "verify/matrix/attribution.h"
#include "verify/matrix/setup.h"

namespace pixparity::watch {
namespace {

constexpr std::uint8_t usual_fill = 0;
constexpr std::uint8_t other_fill = 0x5b;

class Replayer {
 public:
  Replayer(const Recording& recording, const Replayable& launch, std::span<const DeviceInfo> devices,
           Worker& worker, const JudgingOptions& options)
      : recording_(recording),
        launch_(launch),
        language_(recording.language()),
        worker_(worker),
        options_(options) {
    const Program& program = launch.list.programs[0];
    has_atomics_ = program.source.empty() ||
                   std::ranges::any_of(language_.watching->atomics, [&](const std::string& word) {
                     return program.source.find(word) != std::string::npos;
                   });
    for (DeviceInfo device : devices) {
      device.compilers = language_.watching->compilers(device, program, options.toolchains);
      add_setups(device);
    }
  }

  Replayed run() && {
    const bool is_steady = control();
    // Later launches of a kernel run the same code.
    if (recording_.tree.value("number", 1) == 1 && is_worth_sanitizing_) sanitize();
    if (is_steady && !found_.exhibit) rebuild();
    if (is_steady) note_untouched_ends();
    return std::move(found_);
  }

 private:
  /// One way of building, and what it gave.
  struct Trial {
    const Target* setup = nullptr;
    Outcome outcome;
  };

  // Fast math is another meaning of the source, not another build of it.
  void add_setups(const DeviceInfo& device) {
    for (const CompilerInfo& compiler : device.compilers) {
      if (compiler.id == recorded_toolchain) {
        setups_.push_back({device, {recording_.name(), compiler.id}});
        continue;
      }
      for (const std::string& level : language_.levels) {
        if (level.find("fast") == std::string::npos)
          setups_.push_back({device, {recording_.name(), compiler.id, level}});
      }
    }
  }

  [[nodiscard]] const Target& own() const { return setups_.at(0); }
  [[nodiscard]] bool is_unoptimised(const Target& setup) const {
    return setup.build.options == language_.levels.at(1);
  }

  Outcome run_list(const Target& setup, const LaunchList& list, std::span<const std::uint8_t> input) {
    const double seconds = options_.lanes.timeout_seconds.value_or(setup.sanitizer.empty() ? 60 : 15);
    return worker_.run(setup, list, input, {}, seconds, launch_.frame());
  }

  Outcome run_on(const Target& setup, std::uint8_t fill = usual_fill) {
    return run_list(setup, launch_.launches_on(setup, fill), launch_.input);
  }

  Result& add_row(const Target& setup, Verdict verdict, const std::string& reason = "") {
    Result& row = found_.results.emplace_back(blank_result(recording_.case_name(), setup));
    row.verdict = verdict;
    row.reason = reason;
    return row;
  }

  [[nodiscard]] Contrast contrast_of(const Outcome& outcome, std::span<const Plane> other) const {
    return contrast(outcome.planes, other, has_atomics_);
  }

  bool skip(const std::string& reason) {
    add_row(own(), Verdict::skipped, reason);
    return false;
  }

  bool fail_own(const Finding& finding, const Outcome& first, const Outcome& second) {
    const std::size_t buffer = contrast_of(first, second.planes).buffer;
    Result& row = add_row(own(), Verdict::mismatch);
    draw_difference(launch_, buffer, first.planes[buffer], second.planes[buffer], row);
    row.diff->findings = {finding};
    if (finding.kind == "race")
      found_.exhibit = {own(), Verdict::mismatch, finding.text, std::pair(buffer, first.planes[buffer]),
                        true};
    return false;
  }

  bool judge_instability(const Outcome& first, const Outcome& second) {
    const Likeness likeness = contrast_of(first, second.planes).likeness;
    if (likeness == Likeness::rounding)
      return skip("its floats differ by rounding from run to run, as when atomics add them in another order");
    if (launch_.list.programs[0].source.empty() && likeness == Likeness::different)
      return skip(
          "its result changes from run to run; without its source, a race cannot be told from the order of "
          "atomics");
    if (has_atomics_) return skip("its result depends on the order of its atomics");
    return fail_own({"race",
                     "the same launch gives other results from run to run: look for a race, or a variable "
                     "that is never set",
                     1},
                    first, second);
  }

  /// As it was built, several times, and then with other bytes round its buffers and in shared memory. Gives
  /// whether it always gave what was recorded.
  bool control() {
    const Outcome first = run_on(own());
    is_worth_sanitizing_ = first.verdict == Verdict::pass || launch_.after.empty() || !first.hazards.empty();
    if (launch_.after.empty() && first.verdict == Verdict::fault) {
      add_row(own(), Verdict::fault, "it did not end in the program either: " + first.reason);
      found_.exhibit = {own(), Verdict::fault, first.reason};
      return false;
    }
    if (first.verdict != Verdict::pass)
      return skip("it could not be replayed: " + first.reason.substr(0, first.reason.find('\n')));
    if (!first.stray_writes.empty()) {
      const StrayWrite& stray = first.stray_writes[0];
      const std::string text = fmt::format("it wrote {} bytes outside {}, the first at offset {}",
                                           stray.bytes, stray.plane, stray.first_offset);
      add_row(own(), Verdict::mismatch).diff = Diff{.findings = {{"out-of-bounds", text}}};
      found_.exhibit = {own(), Verdict::mismatch, text};
      return false;
    }
    if (launch_.after.empty())
      return skip("it did not end in the program, so there is no result to compare with");
    for (int run = 0; run < 3; ++run) {
      const Outcome again = run_on(own());
      if (again.verdict != Verdict::pass) return skip("it could not be replayed every time: " + again.reason);
      if (again.planes != first.planes) return judge_instability(first, again);
    }
    if (!is_indifferent_to_other_memory(first) || !is_indifferent_to_unset_buffers(first)) return false;
    if (first.planes != launch_.after)
      return skip(
          "its replay does not give the recorded bytes: it uses something that was not recorded, or depends "
          "on timing");
    add_row(own(), Verdict::pass);
    return true;
  }

  /// For a replay on other memory that gave no result.
  bool judge_unfinished(const Outcome& changed, const Finding& finding) {
    if (changed.verdict != Verdict::fault)
      return skip("it could not be replayed every time: " + changed.reason);
    add_row(own(), Verdict::fault, changed.reason).diff = Diff{.findings = {finding}};
    return false;
  }

  bool is_indifferent_to_other_memory(const Outcome& first) {
    LaunchList dirty = launch_.launches_on(own(), usual_fill);
    add_shared_memory_filler(dirty, other_fill);
    std::swap(dirty.passes.front(), dirty.passes.back());
    const std::array<std::pair<LaunchList, Finding>, 2> changes{
        {{launch_.launches_on(own(), other_fill),
          {"out-of-bounds", "its result depends on the bytes outside its buffers", 1}},
         {dirty,
          {"uninitialised", "its result depends on what shared or local memory held before it ran", 1}}}};
    for (const auto& [list, finding] : changes) {
      const Outcome changed = run_list(own(), list, launch_.input);
      if (changed.verdict != Verdict::pass) return judge_unfinished(changed, finding);
      if (changed.planes == first.planes) continue;
      // A race would not do the same twice.
      const Outcome again = run_list(own(), list, launch_.input);
      return again.planes == changed.planes &&
                     contrast_of(first, changed.planes).likeness == Likeness::different
                 ? fail_own(finding, first, changed)
                 : judge_instability(first, changed);
    }
    return true;
  }

  // A byte that keeps both of its fills was not written, and is no result.
  bool is_indifferent_to_unset_buffers(const Outcome& first) {
    for (std::size_t unset = 0; unset < first.planes.size(); ++unset) {
      if (!recording_.tree.at("buffers").at(unset).value("unset", false)) continue;
      const std::span before = launch_.before(unset);
      Bytes input = launch_.input;
      const std::span other =
          std::span(input).subspan(launch_.list.buffers[unset].input_offset_bytes.value(), before.size());
      for (std::uint8_t& byte : other) byte ^= other_fill;
      Outcome changed = run_list(own(), launch_.launches_on(own(), usual_fill), input);
      const Finding finding{
          "uninitialised",
          fmt::format("its result depends on what {} held, which the program allocated and never set",
                      first.planes[unset].name),
          1};
      if (changed.verdict != Verdict::pass) return judge_unfinished(changed, finding);
      Bytes& given = changed.planes[unset].bytes;
      for (std::size_t i = 0; i < given.size(); ++i) {
        if (given[i] == other[i] && first.planes[unset].bytes[i] == before[i]) given[i] = before[i];
      }
      if (contrast_of(first, changed.planes).likeness == Likeness::different)
        return fail_own(finding, first, changed);
    }
    return true;
  }

  void sanitize() {
    for (const Sanitizer& sanitizer : language_.sanitizers) {
      Target setup = own();
      setup.sanitizer = sanitizer.name;
      if (setup.build.toolchain != recorded_toolchain) setup.build.options = sanitizer.options;
      const Outcome outcome = run_list(setup, launch_.launches_on(setup), launch_.input);
      Result& row =
          add_row(setup, outcome.hazards.empty() ? outcome.verdict : Verdict::mismatch, outcome.reason);
      if (outcome.hazards.empty()) continue;
      row.diff.emplace();
      for (const Hazard& hazard : outcome.hazards) row.diff->findings.push_back({hazard.kind, hazard.text});
      found_.exhibit = {setup, Verdict::mismatch, outcome.hazards[0].text};
    }
  }

  // Only a crash counts against a build: one that a device cannot make or launch says nothing.
  Trial try_setup(const Target& setup) {
    if (&setup == &own()) return {&setup, {.planes = launch_.after}};
    Outcome outcome = run_on(setup);
    const bool has_crashed =
        outcome.verdict == Verdict::fault &&
        (!outcome.hazards.empty() || outcome.reason.find("while running") != std::string::npos);
    if (outcome.verdict != Verdict::pass && !has_crashed)
      outcome = {Verdict::skipped, outcome.reason.substr(0, 300)};
    return {&setup, std::move(outcome)};
  }

  /// The build that is likeliest to be right: unoptimised, and on a CPU if there is one.
  Trial find_judge() {
    std::vector<const Target*> order;
    for (const Target& setup : setups_) {
      if (is_unoptimised(setup)) order.push_back(&setup);
    }
    std::ranges::stable_sort(order, std::greater{},
                             [](const Target* setup) { return setup->device.dialect.is_cpu; });
    for (const Target* setup : order) {
      Trial trial = try_setup(*setup);
      if (trial.outcome.verdict == Verdict::pass) return trial;
      refused_.push_back(std::move(trial));
    }
    return try_setup(own());
  }

  Outcome run_unfused(const Target& setup) {
    LaunchList list = launch_.launches_on(setup, usual_fill);
    list.programs[0].source = language_.watching->unfused(list.programs[0].source);
    return run_list(setup, list, launch_.input);
  }

  /// Whether the two builds agree once neither may fuse a multiply with an add. The program's own binary
  /// cannot be changed, so a build that gives its bytes stands in for it.
  bool differs_by_fusing(const Trial& trial, const Trial& judge) {
    const Target* setup = trial.setup;
    if (setup->build.toolchain == recorded_toolchain) {
      setup = &setups_.at(1);
      if (run_on(*setup).planes != trial.outcome.planes) return false;
    }
    if (!unfused_judge_) unfused_judge_ = run_unfused(*judge.setup);
    const Outcome& one = *unfused_judge_;
    const Outcome other = run_unfused(*setup);
    return one.verdict == Verdict::pass && other.verdict == Verdict::pass &&
           contrast_of(one, other.planes).likeness <= Likeness::rounding;
  }

  Finding finding_for(const Plane& expected, const Plane& actual, const Trial& judge, bool is_fusing) const {
    const std::string text = fmt::format("{} differs from what {} gives{}", expected.name,
                                         compiler_name(probe_of(*judge.setup, Verdict::pass)),
                                         is_unoptimised(*judge.setup) ? " with optimisation off" : "");
    if (is_fusing)
      return {"contraction",
              fmt::format("{}, because compilers may fuse a multiply with an add, and floats then "
                          "round otherwise on their way to integers. Without fusing the builds agree: {}",
                          text, language_.watching->unfusing_advice),
              1};
    return {"compiler",
            text + (is_off_by_one(expected, actual) ? "; no byte is off by more than 1, as when a float is "
                                                      "rounded differently on its way to an integer"
                                                    : ""),
            1};
  }

  /// Adds the row, and gives what it says of the compiler.
  Verdict compare(const Trial& trial, const Trial& judge) {
    const Target& setup = *trial.setup;
    const bool has_run = trial.outcome.verdict == Verdict::pass;
    Contrast found = has_run ? contrast_of(judge.outcome, trial.outcome.planes) : Contrast{};
    const bool is_fusing = found.likeness == Likeness::different && differs_by_fusing(trial, judge);
    if (is_fusing && std::ranges::equal(judge.outcome.planes, trial.outcome.planes,
                                        [](const Plane& one, const Plane& other) {
                                          return one == other || holds_floats(one, other);
                                        }))
      found.likeness = Likeness::rounding;
    Result& row =
        &setup == &own() ? found_.results.at(0) : add_row(setup, trial.outcome.verdict, trial.outcome.reason);
    found_.was_rebuilt = found_.was_rebuilt || (has_run && &setup != &own());
    if (found.likeness == Likeness::rounding)
      row.reason = "its floats differ from another build's by rounding";
    if (found.likeness == Likeness::reordered) row.reason = "its result depends on the order of its atomics";
    if (const std::string note = fmt::format("{}: {}, which is no failure.", recording_.name(), row.reason);
        has_run && !row.reason.empty() && std::ranges::count(found_.notes, note) == 0)
      found_.notes.push_back(note);
    if (found.likeness != Likeness::different) return row.verdict;
    const Plane& expected = judge.outcome.planes[found.buffer];
    const Plane& actual = trial.outcome.planes[found.buffer];
    row.verdict = Verdict::mismatch;
    draw_difference(launch_, found.buffer, expected, actual, row);
    const Finding finding = finding_for(expected, actual, judge, is_fusing);
    row.diff->findings = {finding};
    // A reproducer cannot hold the program's own binary.
    if (!found_.exhibit && setup.build.toolchain != recorded_toolchain)
      found_.exhibit = {setup, Verdict::mismatch, finding.text, std::pair(found.buffer, expected)};
    return is_fusing ? Verdict::skipped : row.verdict;
  }

  // The levels between the usual one and none are tried only to say where a fault begins.
  void rebuild() {
    const Trial judge = find_judge();
    std::vector<Probe> probes(setups_.size());
    const auto has_failure = [&] { return std::ranges::any_of(probes, is_divergence, &Probe::verdict); };
    for (const bool is_between : {false, true}) {
      for (const Target& setup : setups_) {
        if (is_between != (&setup != &own() && !is_default_level(setup) && !is_unoptimised(setup)) ||
            (is_between && !has_failure()))
          continue;
        const auto refused = std::ranges::find(refused_, &setup, &Trial::setup);
        probes[&setup - setups_.data()] =
            probe_of(setup, compare(&setup == judge.setup       ? judge
                                    : refused != refused_.end() ? *refused
                                                                : try_setup(setup),
                                    judge));
      }
    }
    if (!has_failure()) return;
    found_.cause = {.id = "watch:" + recording_.name(),
                    .subject = recording_.name(),
                    .attribution = attribute(probes, {}, Author::user),
                    .probes = probes};
    for (Result& row : found_.results) {
      if (!is_divergence(row.verdict) || (row.diff && row.diff->findings.at(0).kind == "contraction"))
        continue;
      row.cause = found_.cause->id;
      const bool is_ever_right = std::ranges::any_of(probes, [&](const Probe& probe) {
        return probe.device == row.device && probe.verdict == Verdict::pass;
      });
      if (row.diff && !is_ever_right) row.diff->findings[0].kind = "device";
    }
  }

  // A buffer that is mostly unchanged is more likely a pool than an output. The end is untouched if it keeps
  // other contents too.
  void note_untouched_ends() {
    for (std::size_t buffer = 0; buffer < launch_.after.size() && recording_.tree.value("number", 1) == 1;
         ++buffer) {
      const std::span before = launch_.before(buffer);
      const Bytes& after = launch_.after[buffer].bytes;
      const auto kept = static_cast<std::size_t>(
          std::mismatch(before.rbegin(), before.rend(), after.rbegin()).first - before.rbegin());
      if (kept == 0 || 4 * kept > before.size() || may_be_padding(launch_, buffer, kept)) continue;
      Bytes input = launch_.input;
      const std::span end = std::span(input).subspan(
          launch_.list.buffers[buffer].input_offset_bytes.value() + before.size() - kept, kept);
      for (std::uint8_t& byte : end) byte ^= 1;
      const Outcome outcome = run_list(own(), launch_.launches_on(own(), usual_fill), input);
      if (outcome.verdict != Verdict::pass) continue;
      const Bytes& given = outcome.planes[buffer].bytes;
      const auto untouched = std::mismatch(end.rbegin(), end.rend(), given.rbegin()).first - end.rbegin();
      if (untouched != 0)
        found_.notes.push_back(
            fmt::format("{} leaves the last {} of the {} bytes of {} untouched. If they are pixels, its "
                        "launch is too small.",
                        recording_.name(), untouched, before.size(), launch_.after[buffer].name));
    }
  }

  const Recording& recording_;
  const Replayable& launch_;
  const Language& language_;
  Worker& worker_;
  const JudgingOptions& options_;
  /// Or might have, where there is no source.
  bool has_atomics_ = false;
  bool is_worth_sanitizing_ = false;
  /// The first is the program's own.
  std::vector<Target> setups_;
  std::vector<Trial> refused_;
  std::optional<Outcome> unfused_judge_;
  Replayed found_;
};

}  // namespace

Replayed replay(const Recording& recording, const Replayable& launch, std::span<const DeviceInfo> devices,
                Worker& worker, const JudgingOptions& options) {
  return Replayer(recording, launch, devices, worker, options).run();
}

}  // namespace pixparity::watch
