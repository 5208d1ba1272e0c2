#include "verify/trial.h"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <string_view>

#include "backends/device_plane.h"
#include "verify/schedule.h"

namespace pixparity {
namespace {

std::size_t digest(const Bytes& bytes) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

/// Carries out a schedule. Each buffer is made when it is first written, and checked and freed after its last
/// use.
class Performance {
 public:
  Performance(Device& device, const Trial& trial, const Schedule& schedule)
      : device_(device), trial_(trial), schedule_(schedule), planes_(schedule.slots.size()) {}

  void run_frame(Bytes input, bool is_last) {
    upload(std::move(input));
    const std::vector<Action>& actions = schedule_.actions;
    for (auto action = actions.begin(); action != actions.end(); ++action) {
      std::vector<View> outputs;
      for (const int slot : action->outputs) outputs.push_back(plane(slot).view());
      action->enqueue(texture_.get(), plane(action->input).view(), outputs);
      device_.finish();
      if (is_last && std::ranges::count(action + 1, actions.end(), action->input, &Action::input) == 0)
        retire(action->input, false);
    }
  }

  Outcome deliver(const TrialHooks& hooks) {
    Bytes slot_bytes;
    View slot_view;
    for (const Delivery& delivery : schedule_.deliveries) {
      if (delivery.offset_bytes == 0) slot_view = plane(delivery.slot).view();
      const Slot& slot = schedule_.slots[delivery.slot];
      const bool own_rows = slot.row_bytes == delivery.shape.row_bytes();
      const std::size_t skipped =
          own_rows ? delivery.offset_bytes / slot.row_bytes * slot.stride_bytes : delivery.offset_bytes;
      const View view{slot_view.buffer, slot_view.offset_bytes + skipped,
                      own_rows ? slot.stride_bytes : delivery.shape.row_bytes()};
      if (hooks.on_output) hooks.on_output(outcome_.planes.size(), view);
      outcome_.output_strides_bytes.push_back(view.stride_bytes);
      outcome_.planes.push_back({delivery.name, delivery.shape});
    }
    for (std::size_t i = 0; i < outcome_.planes.size(); ++i) {
      const Delivery& delivery = schedule_.deliveries[i];
      if (delivery.offset_bytes == 0) slot_bytes = retire(delivery.slot, true);
      if (slot_bytes.size() == delivery.shape.size_bytes()) {
        outcome_.planes[i].bytes.swap(slot_bytes);
      } else {
        const auto samples =
            std::span(slot_bytes).subspan(delivery.offset_bytes, delivery.shape.size_bytes());
        outcome_.planes[i].bytes.assign(samples.begin(), samples.end());
      }
    }
    return std::move(outcome_);
  }

 private:
  DevicePlane& plane(int index) {
    if (planes_[index]) return *planes_[index];
    const Slot& slot = schedule_.slots[index];
    const Margins margins = margins_of(slot, index == 0, trial_.placement, trial_.fill);
    const Memory memory = is_sampled(trial_.target.memory) ? Memory::device : trial_.target.memory;
    planes_[index].emplace(device_, slot.row_bytes, slot.rows, margins, memory);
    if (index != 0 || schedule_.fetches_input) planes_[index]->poison();
    return *planes_[index];
  }

  void upload(Bytes input) {
    input.resize(plane(0).sample_bytes());
    input_digest_ = digest(input);
    if (!schedule_.fetches_input) plane(0).upload(input);
    if (!schedule_.texture) return;
    if (!texture_) texture_ = device_.allocate_texture(*schedule_.texture, schedule_.texture_border);
    input.resize(schedule_.texture->size_bytes());
    texture_->write(0, input);
  }

  Bytes retire(int index, bool keep_samples) {
    const bool is_uploaded = index == 0 && !schedule_.fetches_input;
    Bytes samples(keep_samples || is_uploaded ? plane(index).sample_bytes() : 0);
    const Damage damage = plane(index).download(samples);
    const Slot& slot = schedule_.slots[index];
    if (damage.bytes != 0)
      outcome_.stray_writes.push_back({slot.name, damage.bytes, damage.first_offset, slot.stride_bytes});
    if (is_uploaded) outcome_.input_changed = digest(samples) != input_digest_;
    planes_[index].reset();
    return samples;
  }

  Device& device_;
  const Trial& trial_;
  const Schedule& schedule_;
  std::vector<std::optional<DevicePlane>> planes_;
  std::unique_ptr<Buffer> texture_;
  std::size_t input_digest_ = 0;
  Outcome outcome_;
};

}  // namespace

Result blank_result(const std::string& case_name, const Target& target) {
  std::string variant = target.kernel ? label_of(*target.kernel) : target.build.variant;
  if (const Size block = target.build.block; block != Size{})
    variant += fmt::format("@{}x{}", block.width, block.height);
  return {case_name,
          target.device,
          variant,
          target.build.toolchain,
          target.build.options,
          name_of(target.memory)};
}

Outcome run_trial(Device& device, const Trial& trial, Bytes input, Bytes earlier_input,
                  const TrialHooks& hooks) {
  static const int default_threads = omp_get_max_threads();
  omp_set_num_threads(trial.placement.threads != 0 ? trial.placement.threads : default_threads);

  const Schedule schedule =
      trial.target.kernel ? schedule_user_kernel(device, trial) : schedule_own_kernels(device, trial);
  if (hooks.on_built) hooks.on_built();
  Performance performance(device, trial, schedule);
  if (!earlier_input.empty()) performance.run_frame(std::move(earlier_input), false);
  performance.run_frame(std::move(input), true);

  Outcome outcome = performance.deliver(hooks);
  outcome.input_stride_bytes = schedule.input_stride_bytes;
  outcome.launch = schedule.launch;
  for (const BuildRecord* build : schedule.builds) {
    outcome.builds.push_back(
        trial.keep_binaries ? *build
                            : BuildRecord{build->compiler, build->warnings, "", "", build->architecture});
  }
  return outcome;
}

}  // namespace pixparity
