#include "verify/failure/save.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cctype>

#include "backends/gpu/source_device.h"
#include "common/cleanup.h"
#include "common/error.h"
#include "common/io/file.h"
#include "common/text.h"
#include "verify/failure/binaries.h"
#include "verify/failure/bug_report.h"
#include "verify/failure/case_writer.h"
#include "verify/failure/pictures.h"
#include "verify/kernel/reference.h"
#include "verify/launches.h"

namespace pixparity {
namespace {

namespace fs = std::filesystem;

std::string safe_name(std::string name) {
  constexpr std::size_t most_letters = 100;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter > 'z' || std::isalnum(letter) == 0; }, '-');
  name.erase(0, name.find_first_not_of('-'));
  return name.empty() ? "case" : name.substr(0, most_letters);
}

/// Creates the first of STEM, STEM-2, ... that does not exist, which no other process can then take.
fs::path claim_folder(const fs::path& root, const std::string& stem) {
  for (int number = 1;; ++number) {
    fs::path folder = root / (number == 1 ? stem : fmt::format("{}-{}", stem, number));
    if (!fs::exists(fs::symlink_status(folder)) && fs::create_directory(folder)) return folder;
  }
}

/// A hidden folder that is removed unless it is published.
class DraftFolder {
 public:
  explicit DraftFolder(const fs::path& root) : path_(claim_folder(root, ".pixparity-draft")) {}
  ~DraftFolder() { remove(); }
  DraftFolder(const DraftFolder&) = delete;
  DraftFolder& operator=(const DraftFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

  fs::path publish(const std::string& stem) {
    fs::path folder = claim_folder(path_.parent_path(), stem);
    fs::rename(path_, folder);
    is_published_ = true;
    return folder;
  }

 private:
  void remove() const {
    std::error_code ignored;
    if (!is_published_) fs::remove_all(path_, ignored);
  }

  fs::path path_;
  std::atomic<bool> is_published_ = false;
  AbruptCleanup cleanup_{[this] { remove(); }};
};

// A hang is not worth a second wait, and a failed build leaves nothing.
std::vector<BuildRecord> builds_of(const Judgement& failure, const Runner& run) {
  const Target& target = failure.subject.target;
  if (is_host(target.device) || !target.sanitizer.empty() || failure.verdict == Verdict::timeout ||
      failure.verdict == Verdict::build_error)
    return failure.outcome.builds;
  Case again = failure.subject;
  again.keeps_binaries = true;
  std::vector<BuildRecord> builds = run(again).builds;
  return builds.empty() ? failure.outcome.builds : builds;
}

// Otherwise the reproducer has the reference's answer, as for any operation. Options that brought out the
// fault must not reach the reference too.
bool can_hold_reference(const Case& subject) {
  if (!subject.reference) return false;
  const Target& target = subject.target;
  const Target& reference = subject.reference->target;
  const EdgeRule edge = subject.work.conventions.edge;
  if (edge == EdgeRule::copied || edge == EdgeRule::constant || target.kernel == reference.kernel ||
      !target.sanitizer.empty())
    return false;
  if (reference.device.kind != target.device.kind) return is_host(reference.device);
  return reference.device == target.device && build_of(reference).options == build_of(target).options;
}

void add_reproducer(BugReport& report) {
  const Target& target = report.failure.subject.target;
  if (target.kernel) {
    report.programs = {program_of(*target.kernel)};
  } else if (is_host(target.device)) {
    report.why_no_reproducer = "pixparity's own OpenMP kernels are compiled into it, and cannot stand alone.";
    return;
  }
  try {
    const FaultToShow fault = fault_to_show(report.failure, report.builds);
    report.programs = fault.list.programs;
    report.reproducer = make_reproducer(fault);
  } catch (const std::runtime_error& error) {
    // What stopped the real run before it reached the device stops this one too.
    report.why_no_reproducer = error.what();
  }
}

void write_folder(const fs::path& folder, const BugReport& report) {
  const Judgement& failure = report.failure;
  const Target& target = failure.subject.target;
  const Language& language = language_of(target.device);
  // Only the project's own kernels are compiled for each instruction set.
  const std::string selector =
      is_host(target.device) && !target.kernel ? target.device.id : selector_of(target.device);
  write_case(folder, {failure.subject, selector});
  write_pictures(folder, failure);
  for (std::size_t i = 0; i < report.programs.size(); ++i)
    write_text_file(folder / kernel_file_name(i, language.extensions[0]), report.programs[i].source);
  write_binaries(folder, report.builds, language);
  if (report.reproducer && !report.reproducer->source.empty())
    write_text_file(folder / report.reproducer->file_name, report.reproducer->source);
  write_text_file(folder / "environment.txt", printable(environment_text(report)));
  write_text_file(folder / "report.md", bug_report_text(report));
}

}  // namespace

FaultToShow fault_to_show(const Judgement& failure, std::span<const BuildRecord> builds) {
  const Case& subject = failure.subject;
  const Work& work = subject.work;
  const DeviceInfo& device = subject.target.device;
  FaultToShow fault{.target = subject.target,
                    .list = spelled_out(launches_of(subject), device.dialect),
                    .frames = {*subject.input},
                    .expected = failure.expected,
                    .verdict = failure.verdict,
                    .description = {fmt::format("{} of {} on {}, driver {}", name_of(failure.verdict),
                                                case_name(work), device.name, device.driver)},
                    .leeway = oracle_of(subject).leeway,
                    .takes_any_nan = takes_any_nan(work, failure.expected.at(0).shape.type),
                    .comes_and_goes = failure.intermittent ||
                                      (failure.diff && std::ranges::count(failure.diff->findings, "unstable",
                                                                          &Finding::kind) != 0),
                    .frame = work.size(),
                    .builds = builds};
  if (!fault.list.cannot_run.empty()) throw Unavailable(fault.list.cannot_run);
  if (subject.earlier_input) fault.frames.insert(fault.frames.begin(), *subject.earlier_input);
  if (fault.leeway == Leeway::sum_order) fault.bounds = sum_bounds(work, *subject.input);
  fault.conventions = work.conventions;
  fault.reach_px = reach_px(work);
  if (can_hold_reference(subject)) {
    const Case alone = case_for_reference(subject.reference->target, subject);
    fault.reference = {alone.target, launches_of(alone), alone.input};
  }
  return fault;
}

fs::path save_folder(const fs::path& root, const std::string& case_name, const std::string& device_id,
                     const std::function<void(const fs::path&)>& write) {
  try {
    fs::create_directories(root);
    DraftFolder draft(root);
    write(draft.path());
    return draft.publish(safe_name(case_name) + "_" + safe_name(device_id));
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        printable(fmt::format("cannot save a case in {}: {}", root.string(), error.code().message())));
  }
}

fs::path save_failure(const fs::path& root, const Judgement& failure, const Result& original, const Run& run,
                      const Runner& runner) {
  const DeviceInfo& device = failure.subject.target.device;
  BugReport report{failure, original, run.environment, device, builds_of(failure, runner)};
  if (const auto cause = std::ranges::find(run.causes, original.cause, &Cause::id); cause != run.causes.end())
    report.attribution = cause->attribution;
  add_reproducer(report);
  return save_folder(root, failure.subject.name, device.id,
                     [&](const fs::path& folder) { write_folder(folder, report); });
}

}  // namespace pixparity
