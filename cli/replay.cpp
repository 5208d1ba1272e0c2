#include <fmt/format.h>

#include "backends/registry.h"
#include "cli/kernels.h"
#include "cli/options.h"
#include "cli/paths.h"
#include "cli/run_output.h"
#include "cli/selection.h"
#include "common/error.h"
#include "verify/failure/save.h"
#include "verify/kernel/reference.h"
#include "verify/target.h"

namespace pixparity::cli {
namespace {

// The saved toolchain, options and memory apply to the kind of device that they were saved for.
std::vector<Target> replay_targets(const SavedCase& saved, const DeviceInfo& device) {
  const Target& old = saved.subject.target;
  std::vector<Target> usual = old.kernel ? kernel_targets({&device, 1}, *old.kernel, {})
                                         : own_targets({&device, 1}, {{old.build.variant}});
  if (usual.empty()) return {};
  Target& target = usual[0];
  if (saved.device_selector.starts_with(device.kind)) {
    target.build.block = old.build.block;
    target.sanitizer = old.sanitizer;
    if (old.memory != Memory::device) target.memory = old.memory;
    if (!old.build.toolchain.empty()) target.build.toolchain = old.build.toolchain;
    if (!old.build.options.empty()) target.build.options = old.build.options;
  }
  return {target};
}

// A twin in another language runs on its own kind of device, as it is built there by default.
void amend_case(SavedCase& saved, const Arguments& arguments) {
  if (arguments.kernel_flags.empty()) return;
  Target& target = saved.subject.target;
  if (!target.kernel) {
    throw InputError(
        fmt::format("{} changes a kernel of yours, and this case has none", arguments.kernel_flags[0].first));
  }
  const std::string before = device_kind_of(*target.kernel);
  target.kernel = amend_kernel(*target.kernel, arguments);
  // Shrinking chose the block shape for the kernel as it was.
  target.build.block = {};
  if (device_kind_of(*target.kernel) == before) return;
  target = {.kernel = target.kernel};
  saved.device_selector = device_kind_of(*target.kernel);
}

}  // namespace

Exit replay_command(const Arguments& arguments) {
  if (const std::optional<Exit> status = replay_hunt(arguments)) return *status;
  if (!arguments.toolchains.empty()) throw InputError("--toolchain applies only to cases from hunt");
  if (const std::optional<Exit> status = replay_recording(arguments)) return *status;
  const Catalog catalog = load_catalog(arguments);
  SavedCase saved = load_case(*arguments.input);
  amend_case(saved, arguments);
  if (saved.reference)
    saved.subject.reference =
        open_reference(*saved.reference, arguments.devices, parse_lane_options(arguments));
  const Case& subject = saved.subject;
  if (subject.target.kernel) require_separate_files(arguments, {subject.target.kernel->path});
  RunOutput output(arguments);
  Judging judging(output.options(), catalog, 1);
  if (subject.target.kernel) judging.run().notes = source_warnings(*subject.target.kernel);

  const std::vector<std::string> selectors =
      arguments.devices.empty() ? std::vector{saved.device_selector} : arguments.devices;
  const Inventory inventory = discover_devices(selectors);
  Batch batch{{subject}};
  // Reports take the operation from the start of a name.
  if (!subject.name.starts_with(spell(subject.work.chain) + "/"))
    batch.cases[0].name = case_name(subject.work);
  for (const std::string& selector : selectors) {
    const DeviceInfo device = select_devices(inventory, selector).at(0);
    const std::vector<Target> targets = replay_targets(saved, device);
    if (targets.empty()) throw Unavailable(fmt::format("the case's kernel cannot run on {}", device.id));
    batch.targets.push_back(targets[0]);
    judging.run().environment.devices.push_back(device);
  }
  judging.judge({&batch, 1});
  return output.publish(judging.conclude());
}

}  // namespace pixparity::cli
