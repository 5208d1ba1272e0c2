#include "verify/watch/watch.h"

#include <fmt/format.h>
#include <regex.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <mutex>
#include <set>
#include <thread>

#include "backends/recorder/contract.h"
#include "backends/toolchains.h"
#include "common/process.h"
#include "common/text.h"

namespace pixparity::watch {
namespace {

void require_pattern(const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    throw InputError(fmt::format("--only is '{}', which is no regular expression", pattern));
  regfree(&compiled);
}

void require_devices(const DeviceChoice& choice) {
  if (choice.named.empty() && choice.required.empty()) return;
  const Inventory inventory = choose_devices(choice);
  for (const std::string& selector : choice.named) {
    const std::vector<DeviceInfo> named = matching_devices(inventory.devices, selector);
    if (std::ranges::none_of(named, [](const DeviceInfo& device) {
          const Backend* backend = find_backend(device.id);
          return backend != nullptr && backend->language.watching.has_value();
        }))
      throw InputError(fmt::format("--device {} can replay no launch", selector));
  }
}

/// A signal from outside is how a camera's loop is ended.
bool is_crash(int status) {
  constexpr std::array signals{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
  return std::ranges::count(signals, -status) != 0;
}

SpawnOptions recording_options(const WatchRequest& request, const std::filesystem::path& folder,
                               std::vector<std::string>& notes) {
  SpawnOptions options{
      .forced_variables = {fmt::format("{}={}", recorder::folder_variable,
                                       std::filesystem::absolute(folder).string()),
                           fmt::format("{}={}", recorder::launches_variable, request.launches),
                           fmt::format("{}={}", recorder::only_variable, request.only)},
      .shares_input = true};
  if (request.diverts_output) options.redirections = {{2, 1}};
  for (const Backend& backend : backends()) {
    const auto& watching = backend.language.watching;
    if (!watching) continue;
    if (watching->hook_variable.empty())
      notes.push_back(fmt::format(
          "This build cannot record {} program: rebuild it with the headers that docs/watching.md names.",
          backend.language.name));
    if (!watching->hook_variable.empty())
      options.forced_variables.push_back(watching->hook_variable + "=" + request.recorder.string());
    options.default_variables.insert(options.default_variables.end(), watching->variables.begin(),
                                     watching->variables.end());
  }
  return options;
}

// Ctrl-C ends the program alone, which is how a camera's loop is ended; what it launched is then judged.
int run_to_end(const std::vector<std::string>& command, const SpawnOptions& options) {
  struct sigaction ignoring {};
  struct sigaction usual {};
  ignoring.sa_handler = [](int) {};
  pid_t child = 0;
  try {
    child = spawn(command, options);
  } catch (const Unavailable& error) {
    throw InputError(error.what());
  }
  sigaction(SIGINT, &ignoring, &usual);
  bool was_told = false;
  for (siginfo_t ended{};
       waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;) {
    if (interrupted() && !std::exchange(was_told, true)) kill(child, SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  sigaction(SIGINT, &usual, nullptr);
  return wait_for(child);
}

bool has_judged_on(const Run& run, const std::string& selector) {
  const std::vector<DeviceInfo> devices = matching_devices(run.environment.devices, selector);
  return std::ranges::any_of(run.results, [&](const Result& row) {
    return row.verdict != Verdict::skipped && std::ranges::count(devices, row.device, &DeviceInfo::id) != 0;
  });
}

class Examination {
 public:
  explicit Examination(const JudgingOptions& options)
      : options_(options), judging_(options, catalog_, 1), run_(judging_.run()) {}

  Run judge(const Journals& journals) && {
    run_.notes = journals.notes;
    find_devices(journals);
    for (const HostFault& fault : journals.faults) add_fault(fault);
    std::vector<Replayed> all(journals.recordings.size());
    constexpr int most_lanes = 8;
    LaneOptions lanes = options_.lanes;
    fit_workers(lanes, devices_);
    lanes.jobs = std::min(lane_count(lanes), most_lanes);
    std::atomic<std::size_t> next{0};
    Crew(lanes, {"POCL_KERNEL_CACHE=0", "CUDA_CACHE_DISABLE=1"})
        .run(lanes.jobs, [&](int /*lane*/, Worker& worker) {
          const std::size_t index = next++;
          if (index >= all.size()) return false;
          all[index] = examine(journals.recordings[index], worker);
          const std::lock_guard lock(mutex_);
          if (options_.on_progress)
            options_.on_progress(++done_, all.size(), journals.recordings[index].name());
          return true;
        });
    return conclude(journals, all);
  }

 private:
  void find_devices(const Journals& journals) {
    std::set<std::string> kinds;
    for (const Recording& recording : journals.recordings) kinds.insert(recording.text("kind"));
    for (const HostFault& fault : journals.faults) kinds.insert(fault.kind);
    if (kinds.empty()) return;
    const Inventory inventory = discover_devices(std::vector(kinds.begin(), kinds.end()));
    devices_ = inventory.devices;
    run_.environment.absent = inventory.absent;
  }

  /// The program's own comes first. Where it is absent, as in a case from another machine, the first of its
  /// kind stands in.
  [[nodiscard]] std::vector<DeviceInfo> devices_for(const Recording& recording) const {
    std::vector<DeviceInfo> chosen = matching_devices(devices_, recording.text("kind"));
    const std::string hardware(trim(recording.text("hardware")));
    std::stable_partition(chosen.begin(), chosen.end(),
                          [&](const DeviceInfo& device) { return device.name.starts_with(hardware); });
    const auto is_unwanted = [&](const DeviceInfo& device) {
      const std::vector<std::string>& named = options_.devices.named;
      if (named.empty()) return !backend_of(device.id).has_platforms;
      return std::ranges::all_of(named, [&](const std::string& selector) {
        return matching_devices({&device, 1}, selector).empty();
      });
    };
    if (!chosen.empty())
      chosen.erase(std::remove_if(chosen.begin() + 1, chosen.end(), is_unwanted), chosen.end());
    return chosen;
  }

  void add_fault(const HostFault& fault) {
    const std::vector<DeviceInfo> devices = matching_devices(devices_, fault.kind);
    const std::string name = Recording{{{"name", fault.subject}}}.name();
    const auto number = 1 + std::ranges::count(run_.results, name, &Result::variant);
    run_.results.push_back({.case_name = fmt::format("watch/{}/host-{}", name, number),
                            .device = devices.empty() ? fault.kind : devices[0].id,
                            .variant = name,
                            .verdict = Verdict::fault,
                            .diff = Diff{.findings = {{fault.finding, fault.text}}}});
  }

  Replayed examine(const Recording& recording, Worker& worker) const {
    const std::vector<DeviceInfo> devices = devices_for(recording);
    Result skipped{.case_name = recording.case_name(),
                   .device = devices.empty() ? recording.text("kind") : devices[0].id,
                   .variant = recording.name(),
                   .reason = devices.empty() ? "no such device was found" : recording.text("skipped")};
    if (skipped.reason.empty() && recording.tree.at("buffers").empty())
      skipped.reason = "it takes no buffers";
    if (!skipped.reason.empty()) return {{skipped}};
    try {
      const Replayable launch = load(recording);
      Replayed replayed = replay(recording, launch, devices, worker, options_);
      if (launch.list.programs[0].source.empty())
        replayed.notes.push_back(
            fmt::format("Kernels that came without PTX or source could be built in no other way. {}.",
                        recording.language().watching->advice));
      if (!options_.save_folder.empty()) save(recording, launch, replayed);
      return replayed;
    } catch (const InputError& error) {
      skipped.reason = error.what();
    } catch (const std::bad_alloc&) {
      skipped.reason = out_of_memory_reason;
    }
    return {{skipped}};
  }

  void save(const Recording& recording, const Replayable& launch, Replayed& replayed) const {
    try {
      const std::filesystem::path folder = save_recording(options_.save_folder, recording, launch, replayed);
      bool has_failed = false;
      for (Result& row : replayed.results) {
        has_failed = has_failed || is_divergence(row.verdict);
        if (is_divergence(row.verdict) || &row == replayed.results.data()) row.saved_folder = folder;
      }
      if (replayed.cause) replayed.cause->saved_folder = folder;
      if (has_failed && recording.tree.value("number", 1) == 1)
        replayed.notes.push_back("To judge it on generated cases, start from: " +
                                 next_command(recording, launch, folder));
    } catch (const InputError& error) {
      replayed.notes.push_back(fmt::format("{} was not saved: {}", recording.case_name(), error.what()));
    }
  }

  Run conclude(const Journals& journals, std::vector<Replayed>& all) {
    std::size_t judged = 0;
    std::size_t rebuilt = 0;
    for (Replayed& replayed : all) {
      judged += !replayed.results.empty() && replayed.results[0].verdict != Verdict::skipped ? 1 : 0;
      rebuilt += replayed.was_rebuilt ? 1 : 0;
      std::ranges::move(replayed.results, std::back_inserter(run_.results));
      if (replayed.cause && std::ranges::count(run_.causes, replayed.cause->id, &Cause::id) == 0)
        run_.causes.push_back(*replayed.cause);
      for (const std::string& note : replayed.notes) {
        if (std::ranges::count(run_.notes, note) == 0) run_.notes.push_back(note);
      }
    }
    std::ranges::copy_if(devices_, std::back_inserter(run_.environment.devices),
                         [&](const DeviceInfo& device) {
                           return std::ranges::count(run_.results, device.id, &Result::device) != 0;
                         });
    Run run = judging_.conclude();
    if (interrupted()) return run;
    run.missing = judged != 0 ? ""
                  : journals.recordings.empty()
                      ? "no launch was seen. The program must use CUDA, or OpenCL through a loader that has "
                        "layers, such as ocl-icd 2.3 or later. The CUDA Toolkit's loader has none: set "
                        "LD_PRELOAD to the system's libOpenCL.so.1"
                      : "no launch could be judged";
    for (const std::string& selector : options_.devices.required) {
      if (run.missing.empty() && !has_judged_on(run, selector))
        run.missing = "no launch was judged on " + selector;
    }
    if (run.missing.empty() && !run.diverged())
      run.coverage = fmt::format(
          "covered: {} of the {} recorded launches, {} of them in other builds too; not covered: later "
          "launches, other inputs, and whether the pixels are the ones that you meant",
          judged, all.size(), rebuilt);
    return run;
  }

  const JudgingOptions& options_;
  Catalog catalog_;
  Judging judging_;
  Run& run_;
  std::vector<DeviceInfo> devices_;
  std::mutex mutex_;
  std::size_t done_ = 0;
};

}  // namespace

Run judge_recordings(const Journals& journals, const JudgingOptions& options) {
  return Examination(options).judge(journals);
}

Run watch(const WatchRequest& request, const JudgingOptions& options) {
  require_pattern(request.only);
  for (const std::string& path : options.toolchains) compiler_at(path);
  require_devices(options.devices);
  Examination examination(options);
  const TemporaryFolder folder;
  std::vector<std::string> notes;
  const auto start = std::chrono::steady_clock::now();
  const int status = run_to_end(request.command, recording_options(request, folder.path(), notes));
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  Journals journals = read_journals(folder.path());
  if (journals.recordings.empty()) journals.notes.insert(journals.notes.end(), notes.begin(), notes.end());
  journals.notes.insert(journals.notes.begin(), fmt::format("The program ended with {} after {:.2f} s.",
                                                            describe_status(status), seconds.count()));
  Run run = std::move(examination).judge(journals);
  if (is_crash(status) && run.missing.empty() && !run.diverged()) {
    run.missing = fmt::format("the program crashed with {}, so its later launches were not seen",
                              describe_status(status));
    run.coverage.clear();
  }
  return run;
}

}  // namespace pixparity::watch
