#include "backends/execute.h"

#include <fmt/format.h>
#include <malloc.h>
#include <omp.h>

#include <algorithm>
#include <chrono>

#include "backends/device_plane.h"
#include "backends/executor.h"

namespace pixparity {
namespace {

std::size_t digest(std::span<const std::uint8_t> bytes) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

Hazard hazard_of(const Trespass& trespass, const BufferPlan& buffer) {
  const std::int64_t place = trespass.offset_bytes - static_cast<std::int64_t>(buffer.before_bytes);
  const auto size = static_cast<std::int64_t>(buffer.extent_bytes() + buffer.tail_bytes);
  const std::int64_t distance = place < 0 ? -place : place - size + 1;
  return {"out-of-bounds",
          fmt::format("the kernel {} {} byte{} {} {}, in an unmapped page{}", trespass.verb, distance,
                      distance == 1 ? "" : "s", place < 0 ? "before the start of" : "past the end of",
                      buffer.name == image_plane_name ? "the output" : buffer.name,
                      place < -(1 << 30) ? ": look for an offset that overflows at 2^31" : "")};
}

/// A list's buffers. Each is made when it is first used, and examined and freed after its last use.
class FrameBuffers {
 public:
  FrameBuffers(Device& device, const Executor& executor)
      : device_(device),
        executor_(executor),
        list_(executor.list()),
        planes_(list_.buffers.size()),
        views_(planes_.size()),
        digests_(planes_.size()),
        last_passes_(planes_.size()) {
    for (std::size_t pass = 0; pass < list_.passes.size(); ++pass) {
      for (const int buffer : list_.passes[pass].buffers()) last_passes_[buffer] = pass;
    }
    for (const OutputPlane& output : list_.outputs) last_passes_[output.buffer] = SIZE_MAX;
  }

  void run_frame(Bytes input, bool is_last) {
    upload(std::move(input));
    for (std::size_t pass = 0; pass < list_.passes.size(); ++pass) {
      // One without buffers leaves a state for the next, which another process's turn on the device would
      // undo.
      const bool prepares = list_.passes[pass].buffers().empty() && pass + 1 < list_.passes.size();
      if (prepares) ++pass;
      for (const int buffer : list_.passes[pass].buffers()) plane(buffer);
      const auto start = std::chrono::steady_clock::now();
      if (prepares) executor_.enqueue(pass - 1, views_);
      executor_.enqueue(pass, views_);
      // Each wait lets another process take its turn on the device, which a hunt's many passes cannot afford.
      if (list_.is_throwaway && pass + 1 < list_.passes.size()) continue;
      device_.finish();
      if (!is_last) continue;
      outcome_.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      for (std::size_t buffer = 0; buffer < planes_.size(); ++buffer) {
        if (last_passes_[buffer] == pass && planes_[buffer]) retire(buffer, false);
      }
    }
  }

  Outcome deliver() {
    Bytes samples;
    for (const OutputPlane& output : list_.outputs) {
      if (output.offset_bytes == 0) samples = retire(output.buffer, true);
      outcome_.output_strides_bytes.push_back(planned_view(list_, output).stride_bytes);
      Bytes& bytes = outcome_.planes.emplace_back(Plane{output.name, output.shape}).bytes;
      if (samples.size() == output.shape.size_bytes()) {
        bytes.swap(samples);
      } else {
        bytes.assign(&samples[output.offset_bytes],
                     &samples[output.offset_bytes] + output.shape.size_bytes());
      }
    }
    return std::move(outcome_);
  }

 private:
  DevicePlane& plane(std::size_t index) {
    if (planes_[index]) return *planes_[index];
    const BufferPlan& buffer = list_.buffers[index];
    views_[index] = planes_[index].emplace(device_, buffer).view();
    if (list_.is_guarded && !buffer.is_given()) planes_[index]->poison();
    outcome_.was_fenced = outcome_.was_fenced || buffer.fence != Fence::none;
    return *planes_[index];
  }

  void upload(Bytes input) {
    for (std::size_t index = 0; index < planes_.size(); ++index) {
      const BufferPlan& buffer = list_.buffers[index];
      if (!buffer.is_given()) continue;
      std::span samples(reinterpret_cast<const std::uint8_t*>(buffer.contents.data()),
                        buffer.contents.size());
      const Bytes channel = buffer.input_channels > 1 ? channel_for(buffer, input) : Bytes();
      if (!channel.empty()) {
        samples = channel;
      } else if (const auto offset = buffer.input_offset_bytes) {
        input.resize(std::max(input.size(), *offset + buffer.sample_bytes()));
        samples = std::span(input).subspan(*offset, buffer.sample_bytes());
      }
      plane(index).upload(samples);
      if (list_.is_guarded) digests_[index] = digest(samples);
    }
  }

  Bytes retire(std::size_t index, bool is_output) {
    const BufferPlan& buffer = list_.buffers[index];
    const bool is_examined = list_.is_guarded && (is_output || !is_sampled(buffer.memory));
    const bool is_constant = is_examined && buffer.is_given() && !is_output;
    Bytes samples(is_output || is_constant ? buffer.sample_bytes() : 0);
    const Damage damage = is_output || is_examined ? plane(index).download(samples) : Damage{};
    if (is_examined && damage.bytes != 0)
      outcome_.stray_writes.push_back({buffer.name, damage.bytes, damage.first_offset, buffer.stride_bytes});
    if (const auto trespass = views_[index].buffer->trespass())
      outcome_.hazards.push_back(hazard_of(*trespass, buffer));
    if (is_constant && digest(samples) != digests_[index]) outcome_.input_changed = true;
    planes_[index].reset();
    return samples;
  }

  Device& device_;
  const Executor& executor_;
  const LaunchList& list_;
  std::vector<std::optional<DevicePlane>> planes_;
  std::vector<View> views_;
  std::vector<std::size_t> digests_;
  std::vector<std::size_t> last_passes_;
  Outcome outcome_;
};

Outcome run_frames(Device& device, const Executor& executor, Bytes input, Bytes earlier_input) {
  FrameBuffers buffers(device, executor);
  if (!earlier_input.empty()) buffers.run_frame(std::move(earlier_input), false);
  buffers.run_frame(std::move(input), true);
  Outcome outcome = buffers.deliver();
  const LaunchList& list = executor.list();
  outcome.input_stride_bytes = list.input_stride_bytes;
  if (const Grid& grid = list.passes.back().launch.grid; grid.items != Size{}) outcome.launch = grid;
  outcome.builds = executor.builds();
  return outcome;
}

}  // namespace

Outcome execute(Device& device, LaunchList list, Bytes input, Bytes earlier_input,
                const std::function<void()>& on_built) {
  static const int default_threads = omp_get_max_threads();
  omp_set_num_threads(list.threads != 0 ? list.threads : default_threads);
  // glibc fills what malloc gives with the complement of this byte.
  mallopt(M_PERTURB, list.heap_fill ? 0xff ^ *list.heap_fill : 0);
  const Executor executor(device, std::move(list));
  if (on_built) on_built();
  Outcome outcome = run_frames(device, executor, std::move(input), std::move(earlier_input));
  if (executor.list().is_throwaway) device.unload_modules();
  return outcome;
}

}  // namespace pixparity
