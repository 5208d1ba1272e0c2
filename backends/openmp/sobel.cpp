#include "backends/openmp/targets.h"
#include "backends/openmp/variants.h"

namespace pixparity::openmp {
namespace {

int output_pixel_bytes(const SobelStep& step) {
  if (is_rgb(step.mode)) return 4;
  const bool widens = step.mode == SobelMode::gradients && step.shape.type != SampleType::f32;
  return step.shape.channels * sample_bytes(step.shape.type) * (widens ? 2 : 1);
}

/// The vector code takes two rows at a time, and as many samples as fill a cache line with gradients.
Size tile_px(const SobelStep& step) {
  if (is_rgb(step.mode)) return {tile_width_px, 2};
  return {max_vector_bytes / (step.shape.type == SampleType::u8 ? 2 : 4), 2};
}

}  // namespace

HostCall prepare_tuned(const SobelStep& step, const InstructionSet& target) {
  return launch_in_blocks({.shape = step.shape,
                           .border = step.border,
                           .output_count = step.mode == SobelMode::gradients ? 2 : 1,
                           .output_pixel_bytes = output_pixel_bytes(step),
                           .streamed_outputs = step.mode == SobelMode::gradients ? 2 : 0,
                           .tile_px = tile_px(step),
                           .compute = target.sobel_function(step.mode, step.shape)},
                          target.least_streamed_bytes);
}

}  // namespace pixparity::openmp
