#include "verify/judging.h"

#include <fmt/format.h>

#include <algorithm>

#include "backends/registry.h"
#include "backends/toolchains.h"
#include "common/cancel.h"
#include "common/error.h"
#include "verify/coverage.h"
#include "verify/follow_up.h"
#include "verify/matrix/baseline.h"
#include "verify/matrix/causes.h"

namespace pixparity {
namespace {

// A sanitizer's cases count only where there are no others, as in a replay.
bool is_all_skipped(const Run& run, const std::string& device) {
  const bool has_plain_rows = std::ranges::any_of(
      run.results, [&](const Result& result) { return result.device == device && result.sanitizer.empty(); });
  return std::ranges::none_of(run.results, [&](const Result& result) {
    return result.device == device && result.verdict != Verdict::skipped &&
           (result.sanitizer.empty() || !has_plain_rows);
  });
}

// A device on which everything was skipped is as good as absent.
std::string what_went_unchecked(const DeviceChoice& choice, bool names_memories, const Run& run) {
  if (run.results.empty() && names_memories)
    return "nothing was checked: no chosen device has that kind of --memory";
  if (run.count(Verdict::skipped) == run.results.size()) return "nothing was checked";
  const auto all_skipped = [&](const DeviceInfo& device) { return is_all_skipped(run, device.id); };
  for (const auto& selectors : {choice.named, choice.required}) {
    for (const std::string& selector : selectors) {
      const auto named = matching_devices(run.environment.devices, selector);
      if (!named.empty() && named[0].id != reference_id && std::ranges::all_of(named, all_skipped))
        return fmt::format("nothing was checked on {}", selector);
    }
  }
  for (const DeviceInfo& device : run.environment.devices) {
    const bool has_rows = std::ranges::count(run.results, device.id, &Result::device) != 0;
    if (has_rows && device.id != reference_id && all_skipped(device))
      return fmt::format("nothing was checked on {}; leave it out with --device if that is meant", device.id);
  }
  return "";
}

void note_idle_toolchains(std::span<const std::string> toolchains, Run& run) {
  for (const std::string& path : toolchains) {
    const std::string id = toolchain_id(path);
    const auto used = [&](const Result& result) {
      return result.toolchain == id && result.verdict != Verdict::skipped;
    };
    const auto probed = [&](const Cause& cause) {
      return std::ranges::count(cause.probes, id, &Probe::toolchain) != 0;
    };
    if (std::ranges::none_of(run.results, used) && std::ranges::none_of(run.causes, probed))
      run.notes.push_back(fmt::format("--toolchain {} was not used: nothing that it builds ran here.", path));
  }
}

}  // namespace

Judging::Judging(const JudgingOptions& options, const Catalog& catalog, std::uint64_t seed)
    : options_(options), catalog_(catalog), run_{start_environment(options.command, seed)} {
  std::error_code error;
  if (!options.save_folder.empty()) std::filesystem::create_directories(options.save_folder, error);
  if (error)
    throw InputError(fmt::format("cannot make the folder '{}' for --save: {}", options.save_folder.string(),
                                 error.message()));
}

void Judging::judge(std::span<const Batch> batches, std::span<const Target> setups, Level level) {
  BatchOptions options{options_.lanes, catalog_.formats()};
  fit_workers(options, run_.environment.devices);
  std::size_t failures = 0;
  options.on_result = [&](std::size_t done, std::size_t total, const Result& result) {
    failures += is_divergence(result.verdict) ? 1 : 0;
    if (options_.on_progress)
      options_.on_progress(
          done, total,
          failures == 0 ? result.case_name : fmt::format("({} failed) {}", failures, result.case_name));
  };
  Checked checked = run_batches(batches, options);
  options.on_result = {};
  run_.results = std::move(checked.results);
  run_.kernels = std::move(checked.kernels);
  run_.coverage = coverage_of(batches, run_.results, level);
  if (!setups.empty()) {
    // A sanitizer's report needs no attribution.
    std::erase_if(checked.failures,
                  [&](const auto& failure) { return run_.results[failure.first].sanitizer.empty(); });
    checked.failures.merge(find_causes(run_, {batches, run_.environment.devices, setups, catalog_, options}));
  }
  follow_up(run_, std::move(checked.failures), {options_.shrinks, options_.save_folder}, options);
  for (const Result& result : run_.results) {
    const auto cause = std::ranges::find(run_.causes, result.cause, &Cause::id);
    if (cause != run_.causes.end() && cause->saved_folder.empty()) cause->saved_folder = result.saved_folder;
  }
}

std::vector<Target> Judging::setups(std::span<const DeviceInfo> devices) {
  std::vector<Target> found = all_setups(devices, options_.toolchains);
  for (const Target& setup : found) {
    if (is_default_level(setup)) run_.environment.compilers.push_back(compiler_of(setup));
  }
  return found;
}

void Judging::note_idle(const std::string& name) { run_.notes.push_back(idle_ = name + " ran nowhere."); }

Run Judging::conclude(bool names_memories) {
  if (!interrupted()) note_idle_toolchains(options_.toolchains, run_);
  if (options_.baseline) accept_known(run_, *options_.baseline);
  run_.environment.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const std::string unchecked = what_went_unchecked(options_.devices, names_memories, run_);
  run_.missing = interrupted() ? "the run was interrupted" : idle_.empty() ? unchecked : idle_;
  if (run_.diverged() || !run_.missing.empty()) run_.coverage.clear();
  return std::move(run_);
}

}  // namespace pixparity
