// Chooses the families: which chains, formats, types, radii and modes. family.cpp fills each with cases.
#include "verify/suite.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/error.h"
#include "verify/family.h"
#include "verify/kernel/call.h"
#include "verify/kernel/fair.h"

namespace pixparity {
namespace {

using enum Operation;

std::vector<Work> inputs_of(const Chain& chain, const Selection& selection, const Catalog& catalog) {
  std::vector<Work> inputs;
  if (chain.front() != depack && (chain.front() != custom || selection.formats.empty())) {
    for (const SampleType type : selection.type
                                     ? std::vector{*selection.type}
                                     : std::vector{SampleType::u8, SampleType::u16, SampleType::f32}) {
      inputs.push_back({.chain = chain, .image = {1, 1, 1, type}});
    }
    return inputs;
  }
  std::vector<Format> formats = selection.formats.empty() ? catalog.formats() : selection.formats;
  if (selection.chain.empty() && chain.size() > 1) {
    formats = {catalog.find("mono12p"), catalog.find("nv12"), catalog.find("bgra")};
  }
  for (Format& format : formats)
    inputs.push_back({.chain = chain, .packed = PackedFrame{std::move(format), {1, 1}, {}}});
  return inputs;
}

bool writes_residual(const Call& call, const Chain& chain) {
  return chain == Chain{median} && call.binds_output(1);
}

std::vector<int> radii_of(const Work& work, const Selection& selection) {
  if (!contains(work.chain, median) && !work.is_custom()) return {1};
  if (!selection.radii.empty()) return selection.radii;
  // At radius 1, a GPU depacks within the median.
  if (work.chain.size() > 1) return {work.packed ? 1 : 2};
  if (selection.level == Level::full) return {1, 2, 3, 4, 5, 6, 7, 8, 12, 25, max_radius};
  // Past the networks, u8 has one algorithm, and u16 and f32 share another.
  if (work.image.type == SampleType::u8) return {1, 2, 3, max_network_radius, max_network_radius + 1};
  if (work.image.type == SampleType::u16) return {1, 2, 3, max_network_radius + 1};
  return {1, 2, 3};
}

std::vector<SobelMode> modes_of(const Work& work, const Selection& selection) {
  using enum SobelMode;
  if (selection.mode) return {*selection.mode};
  if (!contains(work.chain, sobel)) return {l1};
  if (work.chain.size() > 1) return {l1, gradients};
  return {l1, gradients, l2, max, rgb_mean, rgb_polar};
}

std::vector<Work> patterns_of(const Chain& chain, const Selection& selection, const Catalog& catalog) {
  std::vector<Work> patterns;
  for (Work work : inputs_of(chain, selection, catalog)) {
    for (const int radius : radii_of(work, selection)) {
      for (const SobelMode mode : modes_of(work, selection)) {
        work.settings = {.radius = radius, .mode = mode};
        work.conventions = selection.conventions;
        work.outputs = selection.outputs;
        patterns.push_back(work);
      }
    }
  }
  // The first pattern gets the large cases.
  std::stable_partition(patterns.begin(), patterns.end(), [](const Work& work) {
    return work.packed && work.packed->format.name == "mono12p";
  });
  return patterns;
}

// A kernel does one thing, unless an argument tells it the radius or the channels.
Selection fixed_for_kernel(Selection selection) {
  if (!selection.kernel) return selection;
  if (selection.chain.empty())
    throw InputError("--kernel needs the operation that it computes: check depack, median, sobel or custom");
  if (selection.chain.front() == depack && selection.formats.empty())
    throw InputError("a depack kernel needs --format");
  const Call call = parse_call(*selection.kernel);
  selection.type = selection.type.value_or(SampleType::u8);
  selection.mode = selection.mode.value_or(SobelMode::l1);
  if (selection.type == SampleType::f32 && selection.chain == Chain{sobel} &&
      selection.mode != SobelMode::gradients)
    selection.conventions.gives_floats = true;
  selection.border = selection.border.value_or(Border::replicate);
  selection.opaque = selection.opaque.value_or(false);
  selection.residual = selection.residual.value_or(writes_residual(call, selection.chain));
  if (!call.passes(Variable::channels))
    selection.channels = selection.channels.value_or(is_rgb(*selection.mode) ? 4 : 1);
  if (selection.radii.empty())
    selection.radii = call.passes(Variable::radius) ? std::vector{1, 2, 3} : std::vector{1};
  return selection;
}

}  // namespace

std::vector<Chain> chains_of(const Selection& selection) {
  if (!selection.chain.empty()) return {selection.chain};
  const bool packed = !selection.formats.empty() || selection.stride || selection.padding_rows;
  const bool any_filter = selection.type || selection.channels || selection.border;
  const bool medians = !selection.radii.empty() || selection.opaque || selection.residual;
  const bool sobels = selection.mode.has_value();
  if (!packed && !any_filter && !medians && !sobels) {
    return {{median}, {sobel}, {depack}, {depack, median, sobel}, {median, sobel}};
  }
  std::vector<Chain> chains;
  if (packed) chains.push_back({depack});
  if (medians || (any_filter && !sobels)) chains.push_back({median});
  if (sobels || (any_filter && !medians)) chains.push_back({sobel});
  return chains;
}

std::vector<Family> generate_suite(const Selection& given, const Catalog& catalog) {
  const Selection selection = fixed_for_kernel(given);
  std::vector<Family> families;
  std::string first_refusal = "the options leave no case to run";
  bool refused = false;
  for (const Chain& chain : chains_of(selection)) {
    bool wants_large = !selection.size && (chain.size() == 1 || !selection.chain.empty());
    for (const Work& pattern : patterns_of(chain, selection, catalog)) {
      try {
        families.push_back(make_family(pattern, selection));
        if (!std::exchange(wants_large, false)) continue;
        if (Family large = make_large_family(pattern, selection); !large.empty())
          families.push_back(std::move(large));
      } catch (const InputError& error) {
        if (!std::exchange(refused, true)) first_refusal = error.what();
      }
    }
  }
  if (families.empty()) throw InputError(first_refusal);
  for (const Family& family : families) {
    if (selection.kernel)
      require_judged_samples(std::ranges::max(family, {}, [](const Case& one) {
                               return std::min(one.work.size().width, one.work.size().height);
                             }).work);
  }
  return families;
}

std::vector<Family> suite_for_input(const Selection& selection, Work work,
                                    const std::shared_ptr<const Bytes>& input) {
  work.conventions = selection.conventions;
  work.outputs = selection.outputs;
  // As `run` places them.
  Placement placement{.input = {.align_bytes = 16}, .output = {.align_bytes = 16}};
  if (const auto& kernel = selection.kernel) {
    const Call call = parse_call(*kernel);
    placement = fair_placement(*kernel, Memory::device);
    work.settings.residual = work.settings.residual || writes_residual(call, work.chain);
    require_outputs_bound(call, make_plan(work));
  }
  const bool by_radius = (contains(work.chain, median) || work.is_custom()) && !selection.radii.empty();
  std::vector<Family> families;
  for (const int radius : by_radius ? selection.radii : std::vector{1}) {
    work.settings.radius = radius;
    if (!selection.kernel && !selection.reference && work.conventions == Conventions())
      own_launches(work, {});
    require_judged_samples(work);
    families.push_back({{.name = case_name(work), .work = work, .placement = placement, .input = input}});
  }
  return families;
}

void require_judged_samples(const Work& work) {
  const Shape shape = output_shapes(make_plan(work)).at(0).shape;
  if (work.conventions.edge == EdgeRule::ignored && std::min(shape.width, shape.height) <= 2 * reach_px(work))
    throw InputError(fmt::format("--edge ignore leaves no sample of {}x{} to judge at this radius",
                                 shape.width, shape.height));
}

}  // namespace pixparity
