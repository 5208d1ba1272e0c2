#include "backends/gpu/fusion.h"

#include <algorithm>

#include "backends/gpu/depack_source.h"

namespace pixparity {
namespace {

// A thread holds several pieces in registers.
constexpr int max_piece_bytes = 64;

// Each channel's filter reads the whole plane. Apart, that is read once, and the samples move twice.
bool gains_by_fusing(const StoredPlane& plane, const PlaneLayout& layout) {
  int apart_bytes = plane.bytes;
  for (const Channel& channel : plane.channels) {
    if (piece_groups(channel) * plane.bytes > max_piece_bytes) return false;
    apart_bytes += 2 * channel.count() * sample_bytes(channel.type());
  }
  return layout.run_px == 0 && std::ssize(plane.channels) * plane.bytes < apart_bytes;
}

/// One for each of the step's outputs; none if it is better left a pass of its own.
std::vector<PackedChannel> channels_to_fuse(const DepackStep& step) {
  std::vector<PlacedPlane> planes{{step.plane, step.layout}};
  planes.insert(planes.end(), step.later_planes.begin(), step.later_planes.end());
  std::vector<PackedChannel> channels;
  for (const auto& [plane, layout] : planes) {
    if (!gains_by_fusing(plane, layout)) return {};
    for (const Channel& channel : plane.channels) {
      channels.push_back({step.format_name, plane, layout});
      channels.back().plane.channels = {channel};
    }
  }
  return channels;
}

/// Null for a step that cannot read packed samples.
std::optional<PackedChannel>* packed_input_of(Step& step) {
  if (auto* median = std::get_if<MedianStep>(&step)) return median->radius == 1 ? &median->packed : nullptr;
  auto* sobel = std::get_if<SobelStep>(&step);
  return sobel ? &sobel->packed : nullptr;
}

/// Gives whether the filters of all of `depack`'s outputs now read its input.
bool hand_to_filters(LaunchList& list, const Stage& depack) {
  const auto* step = std::get_if<DepackStep>(&depack.step);
  if (!step) return false;
  const std::vector<PackedChannel> channels = channels_to_fuse(*step);
  std::vector<Stage*> filters;
  // A plan gives each plane to one filter, or else to the user.
  for (const int plane : depack.outputs) {
    for (Pass& pass : list.passes) {
      if (pass.stage && pass.stage->input == plane && packed_input_of(pass.stage->step))
        filters.push_back(&*pass.stage);
    }
  }
  if (channels.empty() || filters.size() != channels.size()) return false;
  for (std::size_t i = 0; i < filters.size(); ++i) {
    BufferPlan& between = list.buffers[filters[i]->input];
    between = buffer_for(between.name, 1);
    filters[i]->input = depack.input;
    *packed_input_of(filters[i]->step) = channels[i];
  }
  return true;
}

}  // namespace

LaunchList fused(LaunchList list, const Dialect& dialect) {
  // A CPU would compile every filter again for each format.
  if (dialect.is_cpu || dialect.syntax == Syntax::none || list.build.variant == "plain") return list;
  for (auto pass = list.passes.begin(); pass != list.passes.end();) {
    const std::optional<Stage>& stage = pass->stage;
    pass = stage && hand_to_filters(list, *stage) ? list.passes.erase(pass) : pass + 1;
  }
  return list;
}

std::vector<Step> fused_steps(const Work& work, const Build& build, const Dialect& dialect) {
  std::vector<Step> steps;
  for (const Pass& pass : fused(planned_launches(work, build), dialect).passes) {
    if (pass.stage) steps.push_back(pass.stage->step);
  }
  return steps;
}

}  // namespace pixparity
