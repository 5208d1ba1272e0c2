#include "common/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "common/error.h"
#include "common/expression.h"
#include "common/text.h"

namespace pixparity {
namespace {

int add_plane(Plan& plan, std::string name, const Shape& shape, int bits = 0) {
  checked_shape(shape.width, shape.height, shape.channels, shape.type);
  plan.planes.push_back({std::move(name), shape, bits != 0 ? bits : 8 * sample_bytes(shape.type)});
  return static_cast<int>(plan.planes.size()) - 1;
}

bool can_join(const DepackStep& step, const StoredPlane& later) {
  const StoredPlane& first = step.plane;
  return first.pixels == 1 && first.rows == 1 && first.channels.size() == 1 && later.channels.size() == 1 &&
         first.bytes == later.bytes && first.channels[0].samples == later.channels[0].samples &&
         step.later_planes.size() + 1 < max_step_planes;
}

std::vector<int> plan_depack(Plan& plan, const PackedFrame& frame) {
  const FrameLayout layout = lay_out(frame);
  const std::vector<std::string> order = output_order(frame.format);
  std::vector<int> outputs(order.size());
  const auto last_step = [&]() -> DepackStep& { return std::get<DepackStep>(plan.stages.back().step); };
  for (std::size_t p = 0; p < frame.format.planes.size(); ++p) {
    const StoredPlane& stored = frame.format.planes[p];
    const bool joins = p > 0 && can_join(last_step(), stored);
    if (joins) last_step().later_planes.push_back({stored, layout.planes[p]});
    for (std::size_t c = 0; c < stored.channels.size(); ++c) {
      if (!joins && c % max_step_outputs == 0) {
        DepackStep step{frame.format.name, stored, layout.planes[p], frame.size, layout.size_bytes};
        step.plane.channels.clear();
        plan.stages.emplace_back().step = std::move(step);
      }
      const Channel& channel = stored.channels[c];
      const int plane =
          add_plane(plan, channel.name, channel_shape(stored, channel, frame.size), channel.bits);
      if (!joins) last_step().plane.channels.push_back(channel);
      plan.stages.back().outputs.push_back(plane);
      outputs[std::ranges::find(order, channel.name) - order.begin()] = plane;
    }
  }
  return outputs;
}

// A user's median may take signed samples as its input.
void require_filterable(Operation operation, const Shape& shape, bool is_input = false) {
  if (!is_input && (shape.type == SampleType::s16 || shape.type == SampleType::s32)) {
    throw InputError(fmt::format("{} needs u8, u16 or f32 samples, and its input is {}", name_of(operation),
                                 name_of(shape.type)));
  }
}

Stage plan_median(Plan& plan, int input, const Settings& settings, bool residual) {
  const PlannedPlane from = plan.planes[input];
  require_filterable(Operation::median, from.shape, input == 0);
  if (settings.radius < 1 || settings.radius > max_radius) {
    throw InputError(fmt::format("radius is {}; it must be from 1 to {}", settings.radius, max_radius));
  }
  if (residual && from.shape.type != SampleType::u8) {
    throw InputError(
        fmt::format("--residual needs u8 samples, and the median's input is {}", name_of(from.shape.type)));
  }
  MedianStep step{
      .shape = from.shape, .radius = settings.radius, .border = settings.border, .residual = residual};
  if (settings.opaque && (from.shape.channels % 2 == 0 || lower_case(from.name) == "a")) {
    step.opaque_channel = from.shape.channels - 1;
    step.opaque_value =
        from.shape.type == SampleType::f32 ? std::bit_cast<std::uint32_t>(1.0F) : (1U << from.bits) - 1;
  }
  Stage stage{step, input, {add_plane(plan, from.name, from.shape, from.bits)}};
  if (residual)
    stage.outputs.push_back(add_plane(plan, derived_plane_name(from.name, "residual"), from.shape));
  return stage;
}

Stage plan_sobel(Plan& plan, int input, const Settings& settings, bool gives_floats) {
  const PlannedPlane from = plan.planes[input];
  require_filterable(Operation::sobel, from.shape);
  Stage stage{SobelStep{from.shape, settings.mode, settings.border}, input, {}};
  Shape shape = from.shape;
  if (settings.mode == SobelMode::gradients) {
    if (shape.type != SampleType::f32)
      shape.type = shape.type == SampleType::u8 ? SampleType::s16 : SampleType::s32;
    for (const char* suffix : {"gx", "gy"}) {
      stage.outputs.push_back(add_plane(plan, derived_plane_name(from.name, suffix), shape));
    }
    return stage;
  }
  if (is_rgb(settings.mode)) {
    if (shape.type != SampleType::u8 || shape.channels < 3) {
      throw InputError(fmt::format("sobel --mode {} needs interleaved RGB or RGBA u8, and its input is {}",
                                   name_of(settings.mode), describe(shape)));
    }
    shape.channels = 4;
  } else if (shape.type == SampleType::f32 && !gives_floats) {
    throw InputError(fmt::format("sobel --mode {} needs u8 or u16 samples; f32 takes --mode gradients",
                                 name_of(settings.mode)));
  }
  stage.outputs.push_back(add_plane(plan, from.name, shape));
  return stage;
}

// TYPE[xCHANNELS][@WIDTH,HEIGHT]
Shape parse_output(const std::string& text, const Work& work) {
  const std::vector<std::string> parts = split(text, '@');
  const std::vector<std::string> kind = split(lower_case(parts[0]), 'x');
  const std::vector<std::string> sides = split(parts.size() == 2 ? parts[1] : "width,height", ',');
  if (parts.size() > 2 || kind.size() > 2 || sides.size() != 2)
    throw InputError(fmt::format(
        "--output is '{}'; write TYPE[xCHANNELS][@WIDTH,HEIGHT], such as u8x3 or u16@width/2,height/2",
        text));
  const Size size = picture_size(work);
  const Variables variables{size.width, size.height, work.settings.radius,
                            0,          0,           work.packed ? 1 : work.image.channels};
  try {
    return checked_shape(
        Expression(sides[0]).evaluate(variables), Expression(sides[1]).evaluate(variables),
        kind.size() == 2 ? parse_integer("the channels of --output", kind[1], 1, max_channels) : 1,
        parse_sample_type(kind[0]));
  } catch (const Unavailable& error) {
    throw InputError(error.what());
  }
}

// The plan has no stages, since only the user's code knows the operation.
void plan_custom(Plan& plan, const Work& work) {
  const Shape input = plan.planes[plan.outputs[0]].shape;
  plan.stages.clear();
  plan.outputs.clear();
  for (const std::string& text : work.outputs.empty()
                                     ? std::vector{fmt::format("{}x{}", name_of(input.type), input.channels)}
                                     : work.outputs)
    plan.outputs.push_back(
        add_plane(plan, work.outputs.size() > 1 ? fmt::format("out{}", plan.outputs.size()) : "out",
                  parse_output(text, work)));
  const auto is_like_input = [&](int index) {
    return plan.planes[index].shape.width == input.width && plan.planes[index].shape.height == input.height;
  };
  if (work.conventions.edge == EdgeRule::copied &&
      (work.packed || !std::ranges::all_of(plan.outputs, is_like_input)))
    throw InputError("--edge copy needs an image as input, and outputs of its size");
}

void require_conventions_apply(const Work& work) {
  const Conventions& conventions = work.conventions;
  const auto refuse_if = [](bool is_idle, const char* why) {
    if (is_idle) throw InputError(why);
  };
  const bool is_depack = work.chain == Chain{Operation::depack};
  const bool is_sobel = std::ranges::count(work.chain, Operation::sobel) == 1 &&
                        work.chain.back() == Operation::sobel && !is_rgb(work.settings.mode);
  refuse_if(
      (conventions.scales() || conventions.rounding != Rounding::down) && !is_sobel,
      "--scale, --offset-by and --round need a Sobel as the last step, in --mode l1, l2, max or gradients");
  refuse_if(conventions.is_left_justified && !is_depack, "--justify belongs to depack alone");
  refuse_if(conventions.gives_bytes && !is_depack && !is_sobel,
            "--out-type belongs to depack and sobel; custom takes --output");
  refuse_if(conventions.gives_bytes && !work.packed && work.image.type == SampleType::f32,
            "--out-type needs integer samples");
  refuse_if(conventions.gives_floats && (!is_sobel || work.chain.size() > 1),
            "--out-type f32 belongs to sobel alone, in --mode l1, l2, max or gradients");
  refuse_if(conventions.edge != EdgeRule::computed && is_depack,
            "--edge belongs to filters, and the operation is depack");
  refuse_if(conventions.is_padded && work.packed, "--border padded needs an image as input");
  refuse_if(conventions.is_padded && conventions.edge != EdgeRule::computed,
            "--border padded leaves no edge for --edge");
  refuse_if(conventions.is_padded && std::min(picture_size(work).width, picture_size(work).height) < 1,
            "--border padded leaves nothing of so small an input");
  refuse_if(!conventions.only_plane.empty() && work.is_custom(),
            "--plane chooses among the outputs of a built-in operation");
  refuse_if(!work.outputs.empty() && !work.is_custom(), "--output belongs to custom");
}

void reshape_outputs(Plan& plan, const Work& work) {
  for (int& index : plan.outputs) {
    Shape shape = plan.planes[index].shape;
    shape.width -= margins_px(work);
    shape.height -= margins_px(work);
    if (work.conventions.gives_bytes) shape.type = SampleType::u8;
    if (work.conventions.gives_floats) shape.type = SampleType::f32;
    if (shape != plan.planes[index].shape) index = add_plane(plan, plan.planes[index].name, shape);
  }
}

void keep_only_plane(Plan& plan, const std::string& wanted) {
  std::vector<std::string> names;
  for (const int index : plan.outputs) names.push_back(lower_case(plan.planes[index].name));
  plan.outputs = {plan.outputs[index_of_name(
      "plane", std::vector<std::string_view>(names.begin(), names.end()), wanted)]};
  plan.residual_count = 0;
}

void require_outputs_suit(const Plan& plan, const Conventions& conventions) {
  for (const int index : plan.outputs) {
    const SampleType type = plan.planes[index].shape.type;
    if (type != SampleType::f32 &&
        static_cast<double>(sample_for(type, conventions.edge_value)) != conventions.edge_value)
      throw InputError(
          fmt::format("--edge is {}, which {} cannot hold", conventions.edge_value, name_of(type)));
  }
  const int ignored_channels = conventions.ignored_channels;
  int channels = 1;
  for (const int index : plan.outputs) channels = std::max(channels, plan.planes[index].shape.channels);
  if (ignored_channels >> channels != 0 || ignored_channels == (1 << channels) - 1)
    throw InputError(fmt::format(
        "--ignore-channel must name a channel of the output, which has {}, and leave another", channels));
}

}  // namespace

Plan make_plan(const Work& work) {
  if (work.chain.empty()) throw InputError("no operation was given");
  if (!work.is_custom() && work.packed.has_value() != (work.chain.front() == Operation::depack)) {
    throw InputError(work.packed
                         ? fmt::format("packed input needs depack first: use depack,{}", spell(work.chain))
                         : "depack needs packed bytes: give --format and --size");
  }
  if ((work.settings.residual || work.settings.opaque) && !contains(work.chain, Operation::median)) {
    throw InputError(
        fmt::format("--residual and --opaque need a median, and the operation is {}", spell(work.chain)));
  }

  require_conventions_apply(work);

  Plan plan;
  if (work.packed) {
    plan.planes.push_back({"packed", {}, 8});
    plan.outputs = plan_depack(plan, *work.packed);
  } else {
    plan.outputs = {add_plane(plan, std::string(image_plane_name), work.image)};
  }

  std::vector<int> residuals;
  auto medians_left = std::ranges::count(work.chain, Operation::median);
  for (const Operation operation : work.chain) {
    if (operation == Operation::depack || operation == Operation::custom) continue;
    const bool is_median = operation == Operation::median;
    const bool residual = is_median && --medians_left == 0 && work.settings.residual;
    std::vector<int> next;
    for (const int input : plan.outputs) {
      Stage stage = is_median ? plan_median(plan, input, work.settings, residual)
                              : plan_sobel(plan, input, work.settings, work.conventions.gives_floats);
      next.insert(next.end(), stage.outputs.begin(), stage.outputs.end() - (residual ? 1 : 0));
      if (residual) residuals.push_back(stage.outputs.back());
      plan.stages.push_back(std::move(stage));
    }
    plan.outputs = std::move(next);
  }
  plan.outputs.insert(plan.outputs.end(), residuals.begin(), residuals.end());
  plan.residual_count = static_cast<int>(residuals.size());
  (work.is_custom() ? plan_custom : reshape_outputs)(plan, work);
  if (!work.conventions.only_plane.empty()) keep_only_plane(plan, work.conventions.only_plane);
  require_outputs_suit(plan, work.conventions);
  return plan;
}

std::vector<Plane> output_shapes(const Plan& plan) {
  std::vector<Plane> planes;
  planes.reserve(plan.outputs.size());
  for (const int index : plan.outputs) planes.push_back({plan.planes[index].name, plan.planes[index].shape});
  return planes;
}

}  // namespace pixparity
