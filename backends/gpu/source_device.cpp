#include "backends/gpu/source_device.h"

#include "backends/gpu/fusion.h"
#include "backends/gpu/recipe.h"

namespace pixparity {
namespace {

// These lists follow the PARAMETERS macros of common/kernels/.
class ArgumentList {
 public:
  ArgumentList(std::vector<Argument>& arguments, std::span<const View> buffers, int input,
               std::span<const int> outputs)
      : arguments_(arguments), buffers_(buffers), input_(input), outputs_(outputs) {
    arguments.clear();
  }

  void operator()(const DepackStep& step) {
    add_stored_plane(step.layout);
    add(std::uint64_t{step.layout.size_bytes}, step.layout.run_px, step.size.width, step.layout.rows);
    add_outputs(max_step_outputs);
    for (std::size_t i = 0; i + 1 < max_step_planes && !step.later_planes.empty(); ++i) {
      const auto& [plane, layout] = step.later_planes[std::min(i, step.later_planes.size() - 1)];
      add(std::uint64_t{layout.offset_bytes - step.layout.offset_bytes}, std::uint64_t{layout.stride_bytes},
          std::uint64_t{layout.size_bytes}, divide_up(step.size.width, plane.pixels), layout.rows,
          plane.rows);
    }
  }

  void operator()(const MedianStep& step) {
    add_picture(step.shape, step.border, step.packed);
    add_outputs(2);
    add(step.residual ? 1 : 0, step.opaque_channel, static_cast<std::int32_t>(step.opaque_value));
  }

  void operator()(const SobelStep& step) {
    add_picture(step.shape, step.border, step.packed);
    add_outputs(2);
  }

 private:
  template <class... Values>
  void add(Values... values) {
    (arguments_.push_back(Argument::of(values)), ...);
  }

  void add_rows(int buffer, std::uint64_t offset_bytes, std::uint64_t stride_bytes) {
    arguments_.push_back({.address = {buffer}});
    add(offset_bytes, stride_bytes);
  }

  void add_plane(int buffer) {
    add_rows(buffer, buffers_[buffer].offset_bytes, buffers_[buffer].stride_bytes);
  }

  void add_stored_plane(const PlaneLayout& layout) {
    add_rows(input_, buffers_[input_].offset_bytes + layout.offset_bytes, layout.stride_bytes);
  }

  void add_picture(const Shape& shape, Border border, const std::optional<PackedChannel>& packed) {
    if (packed) {
      add_stored_plane(packed->layout);
    } else {
      add_plane(input_);
    }
    add(shape.width, shape.height, shape.channels, static_cast<std::int32_t>(border));
  }

  void add_outputs(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) add_plane(outputs_[i < outputs_.size() ? i : 0]);
  }

  std::vector<Argument>& arguments_;
  std::span<const View> buffers_;
  int input_;
  std::span<const int> outputs_;
};

class SourceKernel final : public Kernel {
 public:
  SourceKernel(Module& module, Step step, const Recipe& recipe)
      : module_(module), step_(std::move(step)), launch_{recipe.entry, recipe.grid} {
    launch_.arguments.reserve(32);
  }

  void enqueue(const View& input, std::span<const View> outputs) override {
    constexpr std::array<int, max_step_outputs> positions{1, 2, 3, 4};
    std::array<View, 1 + max_step_outputs> buffers{input};
    std::ranges::copy(outputs, &buffers[1]);
    std::visit(ArgumentList(launch_.arguments, buffers, 0, std::span(positions).first(outputs.size())),
               step_);
    module_.launch(launch_, buffers);
  }

  [[nodiscard]] const BuildRecord* record() const override { return &module_.record(); }

 private:
  Module& module_;
  Step step_;
  Launch launch_;
};

Recipe recipe_of(const Step& step, Build build, Dialect dialect) {
  if (build.variant == portable_variant) {
    build.variant = "tuned";
    dialect.ptx_packed_min_max = false;
  }
  return make_recipe(step, build, dialect);
}

}  // namespace

std::string program_key(const Step& step, const Build& build, const Dialect& dialect) {
  return recipe_of(step, build, dialect).key;
}

LaunchList spelled_out(LaunchList list, const Dialect& dialect) {
  list = fused(std::move(list), dialect);
  const std::vector<View> buffers = planned_views(list);
  for (Pass& pass : list.passes) {
    if (!pass.stage) continue;
    const Stage stage = *std::exchange(pass.stage, {});
    const Recipe recipe = recipe_of(stage.step, list.build, dialect);
    Program program = assemble(recipe, dialect);
    pass.program = static_cast<int>(std::ranges::find(list.programs, program.source, &Program::source) -
                                    list.programs.begin());
    if (pass.program == std::ssize(list.programs)) list.programs.push_back(std::move(program));
    pass.launch = {recipe.entry, recipe.grid};
    std::visit(ArgumentList(pass.launch.arguments, buffers, stage.input, stage.outputs), stage.step);
  }
  return list;
}

std::unique_ptr<Kernel> SourceDevice::prepare(const Step& step, const Build& build) {
  const Recipe recipe = recipe_of(step, build, info().dialect);
  std::unique_ptr<Module>& module = modules_[{recipe.key, build}];
  if (!module) module = load(assemble(recipe, info().dialect), build);
  return std::make_unique<SourceKernel>(*module, step, recipe);
}

Module& SourceDevice::build_program(const Program& program, const Build& build) {
  std::unique_ptr<Module>& module = modules_[{identity_of(program), build}];
  if (!module) module = load(program, build);
  return *module;
}

}  // namespace pixparity
