#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "backends/registry.h"
#include "backends/toolchains.h"
#include "cli/run_output.h"
#include "cli/selection.h"
#include "common/error.h"
#include "common/text.h"
#include "report/progress.h"
#include "verify/hunt/case_file.h"
#include "verify/hunt/search.h"

namespace pixparity::cli {
namespace {

hunt::SearchOptions parse_search(const Arguments& arguments) {
  hunt::SearchOptions options;
  if (!arguments.programs.empty()) {
    std::set<hunt::Kind> kinds;
    for (const std::string& name : arguments.programs) kinds.insert(parse_name<hunt::Kind>(name));
    options.kinds.assign(kinds.begin(), kinds.end());
  }
  if (arguments.seed) options.seed = parse_integer("seed", *arguments.seed, 0, INT64_MAX);
  if (arguments.for_seconds) options.seconds = parse_seconds("--for", *arguments.for_seconds);
  if (arguments.count || !arguments.for_seconds)
    options.count = parse_integer("--count", arguments.count.value_or("500"), 1, 1'000'000'000'000);
  const Shard shard = parse_shard(arguments);
  options.shard_index = shard.index;
  options.shard_count = shard.count;
  return options;
}

// One of the host's devices stands for all of them, since only the compilers differ.
std::vector<Target> open_setups(Judging& judging, const Inventory& inventory) {
  std::vector<Target> setups = hunt::huntable(judging.setups(inventory.devices));
  Environment& environment = judging.run().environment;
  environment.absent = inventory.absent;
  std::ranges::copy_if(
      inventory.devices, std::back_inserter(environment.devices),
      [&](const DeviceInfo& device) { return std::ranges::count(setups, device, &Target::device) != 0; });
  if (setups.empty()) throw Unavailable("no chosen device has a compiler");
  return setups;
}

hunt::Hunt open_hunt(std::span<const Target> setups, Judging& judging, const Arguments& arguments) {
  LaneOptions lanes = parse_lane_options(arguments);
  fit_workers(lanes, judging.run().environment.devices);
  return {setups, lanes, {.shrink = !arguments.no_shrink, .save_root = arguments.save.value_or("")}};
}

// The releases in a folder are only for telling when a fault came and went.
std::set<std::string> searched_toolchains(std::span<const Target> setups, const Arguments& arguments) {
  std::set<std::string> all;
  for (const Target& setup : setups) all.insert(setup.build.toolchain);
  std::set<std::string> searched;
  for (const std::string& name : arguments.searched) {
    if (!all.contains(toolchain_id(name)))
      throw InputError(fmt::format("--only '{}' is no compiler of the chosen devices, which have {}", name,
                                   fmt::join(all, ", ")));
    searched.insert(toolchain_id(name));
  }
  if (!searched.empty()) return searched;
  for (const std::string& path : with_folders_opened(arguments.toolchains)) {
    if (std::ranges::count(arguments.toolchains, path) == 0) all.erase(toolchain_id(path));
  }
  return all;
}

// The saved compiler, and any that --toolchain names. A device given by --device falls back on its first.
std::vector<std::size_t> replay_setups(std::span<const Target> setups, const hunt::SavedProgram& saved,
                                       const Arguments& arguments) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < setups.size(); ++i) {
    const Target& setup = setups[i];
    const auto is_able = [&](const Target& other) {
      return other.device.id == setup.device.id && (!saved.specimen.routine.is_ptx || hunt::takes_ptx(other));
    };
    const auto is_saved = [&](const Target& other) {
      return is_able(other) && other.build.toolchain == saved.toolchain;
    };
    const bool is_first =
        std::ranges::find_if(setups, is_able) == setups.begin() + static_cast<std::ptrdiff_t>(i);
    const bool stands_in = is_first && !arguments.devices.empty() && std::ranges::none_of(setups, is_saved);
    const bool is_hunted = is_default_level(setup) || (is_host(setup.device) && setup.build.options == "-O3");
    const bool is_named =
        is_able(setup) && std::ranges::any_of(arguments.toolchains, [&](const std::string& path) {
          return toolchain_id(path) == setup.build.toolchain;
        });
    if (is_hunted && (is_saved(setup) || is_named || stands_in)) chosen.push_back(i);
  }
  return chosen;
}

using Trials = std::vector<std::pair<const hunt::SavedProgram*, std::size_t>>;

Trials replay_trials(std::span<const hunt::SavedProgram> programs, std::span<const Target> setups,
                     const Arguments& arguments, Judging& judging) {
  Trials trials;
  std::string obstacle;
  for (const hunt::SavedProgram& saved : programs) {
    const std::vector<std::size_t> chosen = replay_setups(setups, saved, arguments);
    for (const std::size_t index : chosen) trials.emplace_back(&saved, index);
    const auto is_own = [&](std::size_t index) { return setups[index].build.toolchain == saved.toolchain; };
    if (std::ranges::any_of(chosen, is_own)) continue;
    if (!chosen.empty()) {
      judging.run().notes.push_back(fmt::format("{} was found with {}, which did not build it this time.",
                                                saved.name, saved.toolchain));
      continue;
    }
    obstacle =
        saved.specimen.routine.is_ptx && std::ranges::none_of(setups, hunt::takes_ptx)
            ? "the case is in PTX, which needs a CUDA device"
            : fmt::format("the case's compiler, {}, is not here; --device picks another", saved.toolchain);
    judging.note_idle(fmt::format("{} ({})", saved.name, obstacle));
  }
  if (trials.empty()) throw Unavailable(obstacle);
  return trials;
}

}  // namespace

Exit hunt_command(const Arguments& arguments) {
  hunt::SearchOptions options = parse_search(arguments);
  Arguments amended = arguments;
  std::ranges::copy_if(arguments.searched, std::back_inserter(amended.toolchains),
                       [](const std::string& name) { return name.find('/') != std::string::npos; });
  const Catalog catalog;
  RunOutput output(amended);
  Judging judging(output.options(), catalog, options.seed);
  const std::vector<Target> setups =
      open_setups(judging, choose_devices({arguments.devices, arguments.required}));
  const std::set<std::string> searched = searched_toolchains(setups, arguments);
  options.is_searched = [&](const Target& setup) { return searched.contains(setup.build.toolchain); };
  const bool wants_ptx = !arguments.programs.empty() && options.kinds.back() == hunt::Kind::ptx;
  if (wants_ptx && std::ranges::none_of(setups, [&](const Target& one) {
        return options.is_searched(one) && hunt::takes_ptx(one);
      }))
    throw Unavailable("no chosen compiler takes PTX, which needs a CUDA device");
  hunt::Hunt hunt = open_hunt(setups, judging, arguments);
  if (options.seconds) hunt.following.seconds = std::max(30.0, *options.seconds / 10);
  {
    ProgressBar bar;
    options.on_progress = [&](std::size_t done, std::size_t total, std::size_t failures) {
      bar.update(done, total, fmt::format("{} failed", failures));
    };
    hunt::search(judging.run(), hunt, options);
  }
  return output.publish(judging.conclude());
}

std::optional<Exit> replay_hunt(const Arguments& arguments) {
  const std::vector<hunt::SavedProgram> programs = hunt::load_programs(*arguments.input);
  if (programs.empty()) return std::nullopt;
  if (!arguments.kernel_flags.empty())
    throw InputError(fmt::format("{} does not apply to a case from hunt", arguments.kernel_flags[0].first));
  Arguments amended = arguments;
  for (const hunt::SavedProgram& saved : programs) {
    if (arguments.devices.empty() && std::ranges::count(amended.devices, saved.device_selector) == 0)
      amended.devices.push_back(saved.device_selector);
    std::error_code ignored;
    if (saved.toolchain.starts_with('/') && std::filesystem::exists(saved.toolchain, ignored))
      amended.toolchains.push_back(saved.toolchain);
  }
  const Catalog catalog;
  RunOutput output(amended);
  Judging judging(output.options(), catalog, 1);
  const std::vector<Target> setups =
      open_setups(judging, choose_devices({amended.devices, amended.required}));
  const Trials trials = replay_trials(programs, setups, arguments, judging);

  Run& run = judging.run();
  for (const auto& [saved, index] : trials)
    run.results.push_back(
        hunt::result_of(saved->name, setups[index], saved->specimen, {.reason = "interrupted"}));
  hunt::Hunt hunt = open_hunt(setups, judging, arguments);
  std::atomic<std::size_t> next{0};
  hunt.run([&](int /*lane*/, hunt::Examiner& examiner) {
    const std::size_t row = next++;
    if (row >= trials.size()) return false;
    const auto& [saved, index] = trials[row];
    const hunt::Observation observation = examiner.examine({&saved->specimen, 1}, setups[index])[0];
    run.results[row] = hunt::result_of(saved->name, setups[index], saved->specimen, observation);
    if (is_divergence(observation.verdict))
      hunt.sorter.add({&run.results[row], index, {saved->specimen, observation}});
    return true;
  });
  hunt::find_causes(run, hunt);
  return output.publish(judging.conclude());
}

}  // namespace pixparity::cli
