#include <algorithm>

#include "bench/contender.h"
#include "verify/content.h"

namespace pixparity::bench {

Margins Entrant::margins(int slot, std::uint8_t fill) const {
  return margins_of(schedule.slots[slot], slot == 0, placement, fill);
}

std::size_t Entrant::slot_bytes(int slot) const {
  const Slot& held = schedule.slots[slot];
  const Margins around = margins(slot, 0);
  return around.before + (held.rows - 1) * held.stride_bytes + held.row_bytes + around.after;
}

Contents Entrant::input_contents(const Frame& frame) const {
  Contents contents(schedule.slots[0].row_bytes, margins(0, frame.fill));
  contents.add(input.empty() ? frame.input : input);
  contents.close();
  return contents;
}

Contents Entrant::poison(const Frame& frame, int slot) const {
  return {1, {.before = slot_bytes(slot), .fill = frame.fill}};
}

Contents Entrant::output_contents(const Frame& frame, int slot) const {
  if (std::ranges::count(schedule.deliveries, slot, &Delivery::slot) == 0) return tight_contents({});
  Contents contents(schedule.slots[slot].row_bytes, margins(slot, frame.fill));
  const std::vector<ExpectedPlane>& planes = expected.empty() ? frame.expected : expected;
  for (std::size_t i = 0; i < planes.size(); ++i) {
    if (schedule.deliveries.at(i).slot == slot) contents.add(planes[i].bytes, &planes[i]);
  }
  contents.close();
  return contents;
}

std::vector<View> Entrant::views(std::span<const int> slots, std::span<Buffer* const> buffers) const {
  std::vector<View> found;
  for (const int slot : slots)
    found.push_back({buffers[slot], margins(slot, 0).before, schedule.slots[slot].stride_bytes});
  return found;
}

void Entrant::enqueue(std::span<Buffer* const> buffers, Buffer* texture) const {
  for (const Action& action : schedule.actions)
    action.enqueue(texture, views({&action.input, 1}, buffers)[0], views(action.outputs, buffers));
}

Entrant kernel_entrant(Device& device, const Trial& trial) {
  return {trial.target.kernel ? schedule_user_kernel(device, trial) : schedule_own_kernels(device, trial),
          trial.placement, is_sampled(trial.target.memory) ? Memory::device : trial.target.memory};
}

ExpectedPlane noise_plane(std::size_t size_bytes) {
  constexpr int row_bytes = 65521;
  static const Bytes row =
      generate_input({.chain = {Operation::median}, .image = {row_bytes, 1}}, Content::noise, 1);
  ExpectedPlane plane{"the copy", {row_bytes, static_cast<int>(divide_up(size_bytes, row.size()))}};
  for (std::size_t at = 0; at < size_bytes; at += row.size())
    plane.bytes.push_back(std::span(row).first(std::min(row.size(), size_bytes - at)));
  return plane;
}

Entrant copy_entrant(Device& device, const Frame& frame) {
  const std::size_t size_bytes = frame.traffic_bytes() / 2;
  const ExpectedPlane plane = noise_plane(size_bytes);
  const Slot slot{plane.name, size_bytes, 1, size_bytes};
  const auto copy = [&device, size_bytes](Buffer*, const View& from, std::span<const View> to) {
    device.copy(*from.buffer, *to[0].buffer, size_bytes);
  };
  return {.schedule = {{slot, slot}, {{0, {1}, copy}}, {{plane.name, plane.shape, 1}}},
          .placement = {.guard_bytes = 0},
          .input = plane.bytes,
          .expected = {plane}};
}

}  // namespace pixparity::bench
