#include "backends/executor.h"

#include <array>

#include "backends/gpu/fusion.h"

namespace pixparity {

Executor::Executor(Device& device, LaunchList list) : list_(fused(std::move(list), device.info().dialect)) {
  for (const Program& program : list_.programs)
    modules_.push_back(&device.build_program(program, program.is_helper ? Build{} : list_.build));
  for (const Pass& pass : list_.passes)
    kernels_.push_back(pass.stage ? device.prepare(pass.stage->step, list_.build) : nullptr);
  if (!list_.cannot_run.empty()) throw Unavailable(list_.cannot_run);
}

std::vector<BuildRecord> Executor::builds() const {
  std::vector<BuildRecord> records;
  for (std::size_t i = 0; i < modules_.size(); ++i) {
    if (list_.programs[i].is_helper) continue;
    const BuildRecord& record = modules_[i]->record();
    records.push_back(list_.keeps_binaries ? record : BuildRecord{record.compiler, record.warnings});
  }
  for (const auto& kernel : kernels_) {
    if (list_.keeps_binaries && kernel && kernel->record()) records.push_back(*kernel->record());
  }
  return records;
}

void Executor::enqueue(std::size_t pass, std::span<const View> buffers) const {
  const auto& [stage, program, launch, has_fixed_block] = list_.passes[pass];
  if (stage) {
    std::array<View, max_step_outputs> outputs;
    for (std::size_t i = 0; i < stage->outputs.size(); ++i) outputs.at(i) = buffers[stage->outputs[i]];
    return kernels_[pass]->enqueue(buffers[stage->input], {outputs.data(), stage->outputs.size()});
  }
  try {
    modules_[program]->launch(launch, buffers);
  } catch (const BeyondLimits& error) {
    constexpr std::int64_t largest_gpu_block = 1024;
    if (has_fixed_block &&
        std::int64_t{launch.grid.block.width} * launch.grid.block.height > largest_gpu_block)
      throw DeviceFault(error.what());
    throw;
  }
}

void Executor::enqueue(std::span<const View> buffers) const {
  for (std::size_t pass = 0; pass < list_.passes.size(); ++pass) enqueue(pass, buffers);
}

}  // namespace pixparity
