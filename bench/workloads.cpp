#include "bench/workloads.h"

#include <algorithm>

#include "common/error.h"
#include "common/format/format_file.h"
#include "verify/kernel/fair.h"

namespace pixparity::bench {
namespace {

constexpr std::array<Size, 4> real_sizes{{{720, 576}, {1920, 1080}, {2056, 1504}, {3840, 2160}}};

/// A choice of no more works than this gets every size and picture for each.
constexpr std::size_t few_works = 4;

// No kernel was written or tuned with this format in mind.
constexpr std::string_view stranger_format = R"(version: 1
formats:
  - name: user-11bit
    planes:
      - bytes: 11
        pixels: 8
        channels:
          Y: ["b1[2:0] b0", "b2[5:0] b1[7:3]", "b4[0] b3 b2[7:6]", "b5[3:0] b4[7:1]",
              "b6[6:0] b5[7:4]", "b8[1:0] b7 b6[7]", "b9[4:0] b8[7:2]", "b10 b9[7:5]"]
)";

std::vector<Work> packed_inputs(const Chain& chain, const Selection& selection, const Catalog& catalog,
                                Size size) {
  std::vector<Format> formats = selection.formats;
  if (formats.empty() && chain.size() > 1) formats = {catalog.find("mono12p")};
  const bool is_every_format = formats.empty();
  if (is_every_format) {
    formats = catalog.formats();
    formats.push_back(parse_format_file(stranger_format, "the benchmark's format").at(0));
  }
  std::vector<Work> works;
  works.reserve(formats.size());
  for (const Format& format : formats)
    works.push_back({.chain = chain,
                     .packed = PackedFrame{format, size, selection.stride.value_or(Stride{}),
                                           selection.padding_rows.value_or(0)}});
  if (!is_every_format || selection.stride || selection.padding_rows) return works;
  for (const char* name : {"mipi-raw10", "mono12p", "yuyv"}) {
    PackedFrame frame{catalog.find(name), size};
    frame.stride = {Stride::Kind::bytes, (lay_out(frame).planes[0].stride_bytes + 1) | 1};
    works.push_back({.chain = chain, .packed = frame});
  }
  return works;
}

std::vector<Work> image_inputs(const Chain& chain, const Selection& selection, Size size) {
  std::vector<Work> works;
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32}) {
    if (selection.type.value_or(type) != type) continue;
    works.push_back(
        {.chain = chain, .image = {size.width, size.height, selection.channels.value_or(1), type}});
    if (type == SampleType::u8 && !selection.channels)
      works.push_back({.chain = chain, .image = {size.width, size.height, 4, type}});
  }
  return works;
}

std::vector<int> timed_radii(const Work& work, const Selection& selection) {
  if (!contains(work.chain, Operation::median)) return {1};
  if (!selection.radii.empty()) return selection.radii;
  if (work.chain.size() > 1) return {2};
  if (selection.level == Level::full) return {1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 25, 35, max_radius};
  if (work.image.channels > 1) return {1, 2, 3, 4, 5, 6, 7, 12};
  return {1, 2, 3, 4, 5, 6, 7, 8, 12, 25, max_radius};
}

std::vector<SobelMode> timed_modes(const Work& work, const Selection& selection) {
  using enum SobelMode;
  if (!contains(work.chain, Operation::sobel)) return {l1};
  if (selection.mode) return {*selection.mode};
  if (work.chain.size() > 1) return {l1};
  if (work.image.channels > 1 && !selection.channels && selection.level == Level::quick)
    return {rgb_mean, rgb_polar};
  return {gradients, l1, l2, max, rgb_mean, rgb_polar};
}

std::vector<Work> candidate_works(const Selection& selection, const Catalog& catalog, Size size) {
  std::vector<Work> works;
  for (const Chain& chain : chains_of(selection)) {
    if (chain.size() > 1 && selection.chain.empty()) continue;
    const bool has_median = contains(chain, Operation::median);
    for (Work work : chain[0] == Operation::depack ? packed_inputs(chain, selection, catalog, size)
                                                   : image_inputs(chain, selection, size)) {
      for (const int radius : timed_radii(work, selection)) {
        for (const SobelMode mode : timed_modes(work, selection)) {
          work.settings = {radius, selection.border.value_or(Border::replicate), mode,
                           has_median && selection.opaque.value_or(false),
                           has_median && selection.residual.value_or(false)};
          works.push_back(work);
        }
      }
    }
  }
  return works;
}

// Gives why the operations do not apply to the input, or "".
std::string refusal_of(const Work& work) {
  try {
    make_plan(work);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

bool is_grey_bytes(const Work& work) {
  return !work.packed && work.image.type == SampleType::u8 && work.image.channels == 1;
}

bool is_everyday(const Work& work) {
  if (work.packed) return work.packed->format.name == "mono12p" || work.packed->format.name == "yuyv";
  return is_grey_bytes(work) &&
         (work.chain[0] == Operation::median ? work.settings.radius == 2
                                             : work.settings.mode == SobelMode::gradients);
}

// Networks do the same work on any picture, so a few stand for all. The reference takes most of a minute over
// the largest window.
bool wants_photo(const Work& work) {
  const int radius = work.settings.radius;
  return work.chain == Chain{Operation::median} && work.image.channels == 1 &&
         (radius <= 2 || (radius >= max_network_radius && radius <= 25));
}

Workload workload_of(const Work& work, Picture picture, std::uint64_t seed) {
  if (work.packed) picture = Picture::noise;
  return {{.name = case_name(work) + (picture == Picture::photo ? "/photo" : ""), .work = work, .seed = seed},
          picture};
}

std::vector<Workload> input_workloads(const Choices& choices, const Selection& selection) {
  std::vector<Workload> workloads;
  for (const Family& family : choices.check_cases(selection)) workloads.push_back({family.at(0)});
  return workloads;
}

}  // namespace

std::vector<Workload> own_workloads(const Choices& choices, const Catalog& catalog, Size headline) {
  const Selection& selection = choices.selection;
  if (choices.has_input) return input_workloads(choices, selection);
  const std::vector<Work> candidates = candidate_works(selection, catalog, selection.size.value_or(headline));
  std::vector<Work> works;
  std::ranges::copy_if(candidates, std::back_inserter(works),
                       [](const Work& work) { return refusal_of(work).empty(); });
  if (works.empty())
    throw InputError(candidates.empty() ? "the options leave no case to time" : refusal_of(candidates[0]));

  const Picture picture = choices.picture.value_or(Picture::noise);
  const bool is_all_wanted = works.size() <= few_works || selection.level == Level::full;
  std::vector<Workload> workloads;
  for (const Work& work : works) {
    workloads.push_back(workload_of(work, picture, selection.seed));
    if (selection.size) continue;
    workloads.back().timings = {Timing::warm};
    if (!choices.picture && !work.packed &&
        (wants_photo(work) || (is_all_wanted && work.settings.radius <= 12))) {
      workloads.push_back(workload_of(work, Picture::photo, selection.seed));
      workloads.back().timings = {Timing::warm};
    }
  }
  for (const Work& work : works) {
    const bool has_own_stride = work.packed && work.packed->stride.kind == Stride::Kind::bytes;
    if (selection.size || has_own_stride || !(is_all_wanted || is_everyday(work))) continue;
    for (const Size size : real_sizes)
      workloads.push_back(workload_of(resized(work, size), picture, selection.seed));
  }
  return workloads;
}

std::vector<Workload> kernel_workloads(const Choices& choices, const Selection& selection, Size headline) {
  if (choices.has_input) return input_workloads(choices, selection);
  std::vector<Workload> workloads;
  for (const Family& family : choices.check_cases(selection)) {
    Work work = family.at(0).work;
    const Size chosen = selection.size.value_or(Size{});
    work =
        resized(work, selection.size ? Size{chosen.width + margins_px(work), chosen.height + margins_px(work)}
                                     : fair_size(*selection.kernel, work, headline));
    if (work.packed) {
      work.packed->stride = selection.stride.value_or(fair_stride(*selection.kernel, *work.packed));
    }
    workloads.push_back(workload_of(work, choices.picture.value_or(Picture::noise), selection.seed));
    workloads.back().example.reference = selection.reference;
  }
  return workloads;
}

}  // namespace pixparity::bench
