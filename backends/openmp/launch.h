// What a kernel is on the host: a function of addresses, which spreads its tasks over threads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>

#include "common/plan.h"

namespace pixparity::openmp {

inline constexpr int max_vector_bytes = 64;

/// Neither the address nor the stride need be a multiple of the sample size.
template <class Byte>
struct Rows {
  Byte* first = nullptr;
  std::size_t stride_bytes = 0;

  [[nodiscard]] Byte* row(int y) const { return first + y * stride_bytes; }
  [[nodiscard]] Rows from(std::size_t x_bytes, int y) const { return {row(y) + x_bytes, stride_bytes}; }
};

using InputRows = Rows<const std::uint8_t>;
using OutputRows = Rows<std::uint8_t>;
using Outputs = std::array<OutputRows, max_step_outputs>;
using HostCall = std::function<void(const InputRows& input, const Outputs& outputs)>;

/// `prepare` takes a step of one stored plane. On a CPU, nothing is gained by sharing a launch.
template <class Prepare>
HostCall plane_by_plane(const DepackStep& step, const Prepare& prepare) {
  if (step.later_planes.empty()) return prepare(step);
  std::vector<HostCall> launches{prepare(step)};
  for (const auto& [plane, layout] : step.later_planes)
    launches.push_back(prepare(DepackStep{step.format_name, plane, layout, step.size, step.frame_bytes}));
  return [launches](const InputRows& input, const Outputs& outputs) {
    for (std::size_t i = 0; i < launches.size(); ++i) launches[i](input, {outputs.at(i)});
  };
}

template <class T>
T read_sample(const std::uint8_t* row, std::size_t index) {
  T value;
  std::memcpy(&value, row + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void write_sample(std::uint8_t* row, std::size_t index, T value) {
  std::memcpy(row + index * sizeof(T), &value, sizeof(T));
}

/// Below the time that it takes to copy this much, waking threads costs more than it saves.
inline constexpr std::size_t least_parallel_bytes = std::size_t{256} << 10;

/// Even shares keep each thread on one stretch of memory, which suits work that memory bounds. Tasks on
/// demand suit arithmetic, whose time differs from task to task and from core to core.
enum class Sharing { even, on_demand };

/// `effort_bytes` is the size of a copy that would take about as long as all the tasks together.
template <class Task>
void for_each_task(int count, std::size_t effort_bytes, const Task& task, Sharing sharing = Sharing::even) {
  const bool is_parallel = count > 1 && effort_bytes >= least_parallel_bytes;
  if (sharing == Sharing::on_demand) {
#pragma omp parallel for schedule(dynamic) if (is_parallel)
    for (int index = 0; index < count; ++index) task(index);
    return;
  }
#pragma omp parallel for schedule(static) if (is_parallel)
  for (int index = 0; index < count; ++index) task(index);
}

}  // namespace pixparity::openmp
