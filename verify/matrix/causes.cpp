#include "verify/matrix/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/cancel.h"
#include "verify/matrix/attribution.h"
#include "verify/matrix/probing.h"
#include "verify/matrix/spelling_batches.h"
#include "verify/matrix/spread.h"

namespace pixparity {
namespace {

// One kernel can have several faults. Each round explains one, and takes the failures that go with it.
constexpr int most_rounds = 3;
constexpr std::size_t most_alternatives = 4;
constexpr int probe_runs = 4;

/// A failing result, and what was run for it.
struct Row {
  std::size_t position;
  const Case* subject;
  const Target* target;
};

using Rows = std::vector<Row>;

std::string kernel_name(const Target& target) {
  return target.kernel ? label_of(*target.kernel) : target.build.variant;
}

// What is computed, less the radius, channels and size that one kernel's cases vary.
std::string work_name(const Work& work) {
  std::string name =
      spell(work.chain) + "/" + (work.packed ? work.packed->format.name : name_of(work.image.type));
  return contains(work.chain, Operation::sobel) ? name + "/" + name_of(work.settings.mode) : name;
}

// Nothing for a plain mismatch.
std::string remark_on(const Result& result, const std::string& separator) {
  const std::string symptom = symptom_of(result);
  return symptom == name_of(Verdict::mismatch) ? "" : separator + symptom;
}

bool is_built_so(const Target& target, const Probe& probe) {
  return target.device.id == probe.device && target.build.toolchain == probe.toolchain &&
         target.build.options == probe.options;
}

class Investigator {
 public:
  Investigator(Run& run, const Inquiry& inquiry)
      : run_(run), inquiry_(inquiry), crew_(inquiry.options), options_(inquiry.options) {
    options_.crew = &crew_;
  }

  std::map<std::size_t, Judgement> investigate() {
    for (auto& [name, rows] : failing_rows()) {
      for (int round = 1; round <= most_rounds && !rows.empty() && !interrupted(); ++round)
        rows = explain_some(round == 1 ? name : fmt::format("{}#{}", name, round), rows);
    }
    return std::move(failures_);
  }

 private:
  [[nodiscard]] std::map<std::string, Rows> failing_rows() const {
    std::map<std::string, Rows> groups;
    std::size_t position = 0;
    for (const Batch& batch : inquiry_.batches) {
      for (const Case& subject : batch.cases) {
        for (const Target& target : batch.targets) {
          const Row row{position++, &subject, &target};
          const Result& result = run_.results[row.position];
          if (is_divergence(result.verdict) && target.sanitizer.empty())
            groups[work_name(subject.work) + ":" + kernel_name(target) + remark_on(result, ":")].push_back(
                row);
        }
      }
    }
    return groups;
  }

  // Many wrong samples in a frame that is quick to run show a fault under every build that has it.
  [[nodiscard]] Row clearest(const Rows& rows) const {
    constexpr std::size_t ample_samples = 400'000;
    return *std::ranges::max_element(rows, {}, [&](const Row& row) {
      const auto& diff = run_.results[row.position].diff;
      const bool is_usual = std::ranges::any_of(inquiry_.setups, [&](const Target& setup) {
        return is_default_level(setup) && is_built_so(*row.target, probe_of(setup, {}));
      });
      return std::tuple(diff && diff->total_samples <= ample_samples, is_usual, diff ? diff->samples : 0);
    });
  }

  /// Gives the rows that the new cause does not account for.
  Rows explain_some(const std::string& id, const Rows& rows) {
    const Row lead = clearest(rows);
    const Work& work = lead.subject->work;
    std::vector<Spelling> others = spellings_for(selection_like(work), inquiry_.catalog);
    const std::string name = kernel_name(*lead.target);
    std::vector<UserKernel> forms;
    if (lead.target->kernel) forms = {*lead.target->kernel};
    for (const Spelling& spelling : others) {
      if (spelling.name == name) forms.insert(forms.end(), spelling.kernels.begin(), spelling.kernels.end());
    }
    std::erase_if(others, [&](const Spelling& spelling) { return spelling.name == name; });

    Cause cause{id, fmt::format("{}, {} {}", work_name(work),
                                name.find(':') == std::string::npos ? "spelled" : "by", name)};
    cause.subject += remark_on(run_.results[lead.position], ": ");
    const Probing probing = probe_forms(lead, forms);
    cause.probes = probing.probes;
    if (interrupted()) return rows;
    cause.right_spellings = right_spellings(lead, others, cause.probes);
    const Author author = is_users(*lead.target) ? Author::user : Author::project;
    cause.attribution =
        probing.is_unstable
            ? "comes and goes under one build: likely a race, or memory that was not initialised"
            : attribute(cause.probes, cause.right_spellings, author);

    Rows left;
    std::map<std::string, Rows> by_kind;
    for (const Row& row : rows) {
      const auto clears = [&](const Probe& probe) {
        return probe.verdict == Verdict::pass && is_built_so(*row.target, probe);
      };
      if (!probing.is_unstable && *row.target != *lead.target && std::ranges::any_of(cause.probes, clears)) {
        left.push_back(row);
        continue;
      }
      run_.results[row.position].cause = id;
      by_kind[row.target->device.kind].push_back(row);
    }
    for (const auto& [kind, members] : by_kind) hold(clearest(members));
    run_.causes.push_back(std::move(cause));
    return left;
  }

  // `forms` holds the kernel in each language that has it, and nothing for the project's own.
  Probing probe_forms(const Row& lead, std::span<const UserKernel> forms) {
    std::vector<Target> targets;
    for (const Target& setup : inquiry_.setups) {
      Target target = rebuilt(*lead.target, setup);
      const auto form = std::ranges::find(forms, setup.device.kind, device_kind_of);
      if (form != forms.end()) target.kernel = *form;
      if (forms.empty() ? is_host(setup.device) : form == forms.end()) continue;
      if (std::ranges::count(setup.device.memories, target.memory) == 0) {
        const bool stays_sampled = target.kernel && is_sampled(target.memory);
        target.memory =
            stays_sampled ? language_of(setup.device).texture.value_or(Memory::device) : Memory::device;
      }
      targets.push_back(std::move(target));
    }
    // The project's own CPU kernels have the one build.
    const auto is_lead = [&](const Target& one) { return is_built_so(*lead.target, probe_of(one, {})); };
    if (forms.empty() && std::ranges::none_of(targets, is_lead)) targets.push_back(*lead.target);

    const bool is_cheap = run_.results[lead.position].verdict == Verdict::mismatch && !lead.subject->is_large;
    const Answer answer = answer_of(*lead.subject);
    const auto attempt = [&](const Target& target, Worker& worker) {
      return std::vector{
          judge(placed_on(answer.subject, target), answer.expected, runner_on(worker, options_), {}).verdict};
    };
    return probe(crew_, lead.subject->is_large ? 1 : lane_count(options_), targets, 1,
                 is_cheap ? probe_runs : 1, attempt)[0];
  }

  // Each is tried in every compiler that went wrong, with the first options that did.
  [[nodiscard]] std::vector<std::string> right_spellings(const Row& lead, std::vector<Spelling> others,
                                                         std::span<const Probe> probes) const {
    std::vector<Target> wrong;
    for (const Target& setup : inquiry_.setups) {
      const auto fails = [&](const Probe& one) {
        return is_divergence(one.verdict) && is_built_so(setup, one);
      };
      const bool is_new = wrong.empty() || wrong.back().device.id != setup.device.id ||
                          wrong.back().build.toolchain != setup.build.toolchain;
      if (is_new && std::ranges::any_of(probes, fails)) wrong.push_back(setup);
    }
    std::vector<std::string> names;
    for (Spelling& spelling : others) {
      spelling.selection.size = lead.subject->work.size();
      if (names.size() < most_alternatives && is_right_in(spelling, wrong)) names.push_back(spelling.name);
    }
    return names;
  }

  [[nodiscard]] bool is_right_in(const Spelling& spelling, std::span<const Target> setups) const {
    const auto make_cases = [&](const Selection& selection) {
      return generate_suite(selection, inquiry_.catalog);
    };
    std::vector<Batch> batches = spelling_batches({&spelling, 1}, inquiry_.devices, {}, make_cases);
    std::set<const Target*> used;
    for (Batch& batch : batches) {
      for (const Target& usual : std::exchange(batch.targets, {})) {
        for (const Target& setup : setups) {
          if (setup.device.id != usual.device.id) continue;
          batch.targets.push_back(rebuilt(usual, setup));
          used.insert(&setup);
        }
      }
    }
    if (setups.empty() || used.size() != setups.size()) return false;
    const std::vector<Result> results = run_batches(batches, options_).results;
    return std::ranges::all_of(results, [](const Result& result) { return result.verdict == Verdict::pass; });
  }

  void hold(const Row& row) {
    const Batch batch{{*row.subject}, {*row.target}};
    Checked checked = run_batches({&batch, 1}, options_);
    if (!checked.failures.empty()) failures_[row.position] = std::move(checked.failures.begin()->second);
  }

  Run& run_;
  const Inquiry& inquiry_;
  Crew crew_;
  BatchOptions options_;
  std::map<std::size_t, Judgement> failures_;
};

}  // namespace

std::map<std::size_t, Judgement> find_causes(Run& run, const Inquiry& inquiry) {
  try {
    return Investigator(run, inquiry).investigate();
  } catch (const Interrupted&) {
    return {};
  }
}

}  // namespace pixparity
