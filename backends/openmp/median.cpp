// The tuned median. A network's lanes are adjacent samples, so it shares work only up and down.
#include <hwy/cache_control.h>

#include <algorithm>

#include "backends/openmp/targets.h"
#include "backends/openmp/variants.h"

namespace pixparity::openmp {
namespace {

constexpr int max_side = 2 * max_network_radius + 1;

/// The latest `count` runs, each of up to `rows` window rows.
template <int count, int rows>
class RunRing {
 public:
  std::uint8_t* operator[](unsigned index) { return runs_[index % count].data(); }

 private:
  alignas(
      max_vector_bytes) std::array<std::array<std::uint8_t, rows * max_side * max_vector_bytes>, count> runs_;
};

/// Walks down one vector's width of a block, sorting each row and merging each pair and quad only once.
/// Pair p is rows 2p + 1 and 2p + 2; quad q is pairs 2q + 1 and 2q + 2, which begin the core of tile q.
class RunWalker {
 public:
  RunWalker(const RunNetworks& networks, int radius, std::size_t pixel_bytes)
      : networks_(networks), radius_(radius), pixel_bytes_(pixel_bytes) {}

  void walk(const InputRows& input, const OutputRows& output, int height) {
    static_assert(tile_height_px % 4 == 0);
    const int side = 2 * radius_ + 1;
    int row = 0;
    int pair = 0;
    int quad = 0;
    for (int y = 0; y < height; y += 4) {
      for (; row < y + side + 3; ++row) {
        hwy::Prefetch(input.row(row) + ahead_bytes + max_vector_bytes);
        networks_.sort_row(input.row(row), pixel_bytes_, rows_[row]);
      }
      for (int i = 0; i < 4; ++i) hwy::Prefetch(output.row(y + i) + ahead_bytes);
      for (; pair <= y / 2 + radius_; ++pair) {
        networks_.make_pair(rows_[2 * pair + 1], rows_[2 * pair + 2], pairs_[pair]);
      }
      for (; quad < y / 4 + (radius_ - 1) / 2; ++quad) {
        networks_.make_quad(pairs_[2 * quad + 1], pairs_[2 * quad + 2], quads_[quad]);
      }
      const std::uint8_t* core = merge_core(y / 4);
      for (const int top : {y, y + 2}) {
        networks_.add_pair(core, pairs_[top == y ? y / 2 : y / 2 + radius_], shared_[0]);
        networks_.add_row(shared_[0], rows_[top], output.row(top));
        networks_.add_row(shared_[0], rows_[top + side], output.row(top + 1));
      }
    }
  }

 private:
  /// The hardware does not foresee a walk down a column, so each walk fetches the lines of a later one.
  static constexpr std::size_t ahead_bytes = 128;

  const std::uint8_t* merge_core(int tile) {
    const std::uint8_t* core = quads_[tile];
    for (int i = 1; 2 * i < radius_ - 1; ++i) {
      const bool is_quad = 2 * i + 1 < radius_ - 1;
      networks_.grow_core[i - 1](core, is_quad ? quads_[tile + i] : pairs_[2 * (tile + i) + 1], cores_[i]);
      core = cores_[i];
    }
    return core;
  }

  const RunNetworks& networks_;
  int radius_;
  std::size_t pixel_bytes_;
  RunRing<max_side + 3, 1> rows_;
  RunRing<max_network_radius + 1, 2> pairs_;
  RunRing<(max_network_radius - 1) / 2, 4> quads_;
  RunRing<2, 8> cores_;
  RunRing<1, 2> shared_;
};

Overlay opaque_overlay(const MedianStep& step, std::uint32_t value) {
  const int size = sample_bytes(step.shape.type);
  Overlay overlay;
  for (int at = 0; at < max_vector_bytes; ++at) {
    if (at / size % step.shape.channels != step.opaque_channel) continue;
    overlay.mask[at] = 0xFF;
    overlay.value[at] = value >> (at % size * 8);
  }
  return overlay;
}

class BlockMedian {
 public:
  BlockMedian(const MedianStep& step, const InstructionSet& target)
      : step_(step),
        target_(target),
        networks_(is_large() ? MedianNetworks{} : target.median_networks(step.radius, step.shape.type)),
        overlays_{opaque_overlay(step, step.opaque_value), opaque_overlay(step, 255)} {}

  [[nodiscard]] bool is_large() const { return step_.radius > max_network_radius; }

  /// A residual and an opaque channel read the medians again.
  [[nodiscard]] bool may_stream() const {
    return networks_.tiled != nullptr && !step_.residual && step_.opaque_channel < 0;
  }

  [[nodiscard]] Size task_px() const {
    if (is_large()) return large_median_block_px(step_);
    if (networks_.tiled) return long_task_px;
    // A task's first columns are not prefetched, so it is as wide as still leaves enough tasks to share.
    const auto task_bytes =
        static_cast<int>(std::clamp<std::size_t>(step_.shape.size_bytes() / 256, 32 << 10, 128 << 10));
    // A taller walk sorts fewer of its neighbours' rows again. A shorter one waits less for memory.
    const int height = step_.radius <= 4 ? 32 : 64;
    return {tiled_width_px(step_.shape, task_bytes / height), height};
  }

  void operator()(const Block& block) const {
    const int height = block.shape.height;
    if (needs_keys()) {
      target_.toggle_float_keys(block.scratch, (height + 2 * step_.radius) * block.input.stride_bytes);
    }
    select(block);
    if (needs_keys())
      target_.toggle_float_keys(block.outputs[0].first, height * block.outputs[0].stride_bytes);
    if (step_.residual) target_.write_residual(block, step_.radius);
    if (step_.opaque_channel >= 0) {
      target_.apply_overlay(overlays_[0], block.outputs[0], block.shape);
      if (step_.residual) target_.apply_overlay(overlays_[1], block.outputs[1], block.shape);
    }
  }

 private:
  [[nodiscard]] bool needs_keys() const { return step_.shape.type == SampleType::f32 && is_large(); }

  void select(const Block& block) const {
    if (is_large()) {
      select_large_medians(step_, target_, block);
      return;
    }
    if (networks_.tiled) {
      networks_.tiled(block);
      return;
    }
    const int size = sample_bytes(block.shape.type);
    RunWalker walker(networks_.runs, step_.radius, block.shape.channels * size);
    for (std::size_t x = 0; x < block.shape.row_bytes(); x += std::max(target_.vector_bytes, size)) {
      walker.walk(block.input.from(x, 0), block.outputs[0].from(x, 0), block.shape.height);
    }
  }

  MedianStep step_;
  InstructionSet target_;
  MedianNetworks networks_;
  std::array<Overlay, 2> overlays_;
};

}  // namespace

HostCall prepare_tuned(const MedianStep& step, const InstructionSet& target) {
  const BlockMedian median(step, target);
  return launch_in_blocks({.shape = step.shape,
                           .radius = step.radius,
                           .border = step.border,
                           .output_count = step.residual ? 2 : 1,
                           .output_pixel_bytes = step.shape.channels * sample_bytes(step.shape.type),
                           .streamed_outputs = median.may_stream() ? 1 : 0,
                           .is_always_staged = median.is_large(),
                           .task_px = median.task_px(),
                           .compute = median},
                          target.least_streamed_bytes);
}

}  // namespace pixparity::openmp
