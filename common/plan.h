// Work broken into steps, each of which is one kernel launch on any backend.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/work.h"

namespace pixparity {

/// Kernels take this many outputs, so a stored plane with more channels takes several steps.
inline constexpr int max_step_outputs = 4;

/// A step takes this many stored planes.
inline constexpr int max_step_planes = 3;

struct PlacedPlane {
  StoredPlane plane;
  PlaneLayout layout;
};

/// Reads the packed frame; writes one output per channel of `plane`, and then one for each of `later_planes`.
struct DepackStep {
  std::string format_name;
  StoredPlane plane;
  /// Relative to the whole frame, which is the step's input.
  PlaneLayout layout;
  Size size;
  /// Of all the frame's planes together.
  std::size_t frame_bytes = 0;
  /// Where every group of `plane` is one sample: the planes after it whose groups have the same bits. They
  /// share the step because a GPU idles between launches for several percent of a frame's time.
  std::vector<PlacedPlane> later_planes;
};

/// What a filter reads where it depacks for itself: see backends/gpu/fusion.h. Its input is then the whole
/// frame. No plan has one.
struct PackedChannel {
  std::string format_name;
  /// With only that channel.
  StoredPlane plane;
  PlaneLayout layout;
};

/// Writes the median and then, if asked, the residual.
struct MedianStep {
  Shape shape;
  int radius = 1;
  Border border = Border::replicate;
  /// This channel becomes `opaque_value` (for f32, its bits) in the median and 255 in the residual; -1 for
  /// none.
  int opaque_channel = -1;
  std::uint32_t opaque_value = 0;
  bool residual = false;
  std::optional<PackedChannel> packed;
};

/// Writes gx and gy, or one plane.
struct SobelStep {
  Shape shape;  ///< Of the input.
  SobelMode mode = SobelMode::l1;
  Border border = Border::replicate;
  std::optional<PackedChannel> packed;
};

using Step = std::variant<DepackStep, MedianStep, SobelStep>;

struct PlannedPlane {
  std::string name;
  Shape shape;
  int bits = 0;  ///< That a sample can use.
};

/// A step, and the positions in Plan::planes of what it reads and writes.
struct Stage {
  Step step;
  int input = 0;
  std::vector<int> outputs;
};

struct Plan {
  /// The first is the input. A packed frame has an empty shape.
  std::vector<PlannedPlane> planes;
  std::vector<Stage> stages;
  /// The planes that the user gets, in order; the last `residual_count` are residuals.
  std::vector<int> outputs;
  int residual_count = 0;
};

/// Throws InputError where an operation does not apply to its input.
Plan make_plan(const Work& work);

/// The names and shapes of the planes that the user gets, without bytes.
std::vector<Plane> output_shapes(const Plan& plan);

}  // namespace pixparity
