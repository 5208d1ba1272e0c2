#include "backends/openmp/blocks.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <vector>

#include "backends/openmp/border.h"
#include "backends/openmp/streaming.h"

namespace pixparity::openmp {
namespace {

/// A staged block is narrow, to stay in cache.
constexpr int staged_row_bytes = 512;

/// Both sides of a cut through a task read the rows beside it. For larger windows, that costs more than
/// staging the whole task.
constexpr int max_cut_radius = 2;

/// Pixels [left, right) of rows [top, bottom).
struct Area {
  int left = 0;
  int right = 0;
  int top = 0;
  int bottom = 0;
};

struct Destination {
  Outputs planes;
  /// So many of them are written past the caches, where they are aligned.
  int streamed = 0;
};

std::uint8_t* thread_scratch(std::size_t size_bytes) {
  struct alignas(max_vector_bytes) Line {
    std::array<std::uint8_t, max_vector_bytes> bytes;
  };
  thread_local std::vector<Line> lines;
  lines.resize(std::max(lines.size(), divide_up(size_bytes, sizeof(Line))));
  return reinterpret_cast<std::uint8_t*>(lines.data());
}

/// Each row as two pieces that meet or overlap.
template <std::size_t piece_bytes>
void copy_in_two(InputRows from, OutputRows to, std::size_t row_bytes, int rows) {
  const std::size_t second = row_bytes - piece_bytes;
  for (int y = 0; y < rows; ++y) {
    std::memcpy(to.row(y), from.row(y), piece_bytes);
    std::memcpy(to.row(y) + second, from.row(y) + second, piece_bytes);
  }
}

/// An edge's rows are so short that a call of memcpy for each would take longer than moving them.
void copy_rows(InputRows from, OutputRows to, std::size_t row_bytes, int rows) {
  if (row_bytes <= 2) return copy_in_two<1>(from, to, row_bytes, rows);
  if (row_bytes <= 4) return copy_in_two<2>(from, to, row_bytes, rows);
  if (row_bytes >= 32 && row_bytes <= 64) return copy_in_two<32>(from, to, row_bytes, rows);
  for (int y = 0; y < rows; ++y) std::memcpy(to.row(y), from.row(y), row_bytes);
}

std::size_t moved_bytes(const BlockFilter& filter) {
  const std::size_t pixels = filter.shape.samples() / filter.shape.channels;
  return filter.shape.size_bytes() + pixels * filter.output_count * filter.output_pixel_bytes;
}

class BlockLaunch {
 public:
  explicit BlockLaunch(BlockFilter filter)
      : filter_(std::move(filter)),
        pixel_bytes_(filter_.shape.channels * sample_bytes(filter_.shape.type)),
        staged_width_px_(filter_.is_always_staged ? filter_.task_px.width
                                                  : tiled_width_px(filter_.shape, staged_row_bytes)) {}

  void operator()(const InputRows& input, const Outputs& planes, int streamed) const {
    const Destination outputs{planes, streamed};
    const Shape& shape = filter_.shape;
    const Size task_px = filter_.task_px;
    const int across = divide_up(shape.width, task_px.width);
    const std::size_t effort_bytes = 2 * shape.size_bytes() * filter_.radius * filter_.radius;
    const auto run = [&](int task) {
      const int left = task % across * task_px.width;
      const int top = task / across * task_px.height;
      run_task(input, outputs,
               {left, std::min(left + task_px.width, shape.width), top,
                std::min(top + task_px.height, shape.height)});
      if (streamed != 0) hwy::FlushStream();
    };
    for_each_task(across * divide_up(shape.height, task_px.height), effort_bytes, run,
                  filter_.radius > 1 ? Sharing::on_demand : Sharing::even);
  }

 private:
  void run_task(const InputRows& input, const Destination& outputs, const Area& area) const {
    const int radius = filter_.radius;
    const Size tile = filter_.tile_px;
    // The whole tiles whose windows lie in the image.
    const Area inner{std::max(area.left, round_up(radius, tile.width)),
                     std::min(area.right, filter_.shape.width - radius) / tile.width * tile.width,
                     std::max(area.top, round_up(radius, tile.height)),
                     std::min(area.bottom, filter_.shape.height - radius) / tile.height * tile.height};
    const bool is_cut = inner.top != area.top || inner.bottom != area.bottom;
    if (filter_.is_always_staged || inner.left >= inner.right || inner.top >= inner.bottom ||
        (is_cut && radius > max_cut_radius)) {
      run_staged(input, outputs, area);
      return;
    }
    run_staged(input, outputs, {area.left, area.right, area.top, inner.top});
    write_tiles(input.from((inner.left - radius) * pixel_bytes_, inner.top - radius), outputs, inner);
    run_staged(input, outputs, {area.left, inner.left, inner.top, inner.bottom});
    // A ragged end goes back over pixels of this task, to be whole tiles.
    const int end_px = round_up(area.right - inner.right, tile.width);
    run_staged(input, outputs, {area.right - end_px, area.right, inner.top, inner.bottom});
    run_staged(input, outputs, {area.left, area.right, inner.bottom, area.bottom});
  }

  [[nodiscard]] Shape shape_of(const Area& area) const {
    return {area.right - area.left, area.bottom - area.top, filter_.shape.channels, filter_.shape.type};
  }

  /// `area` is whole tiles, and `windows` begins with its first window.
  void write_tiles(const InputRows& windows, const Destination& outputs, const Area& area) const {
    Block block{.input = windows, .shape = shape_of(area), .streamed_outputs = outputs.streamed};
    for (int i = 0; i < filter_.output_count; ++i) {
      block.outputs[i] = outputs.planes[i].from(area.left * filter_.output_pixel_bytes, area.top);
      if (!can_stream(block.outputs[i])) block.streamed_outputs = std::min(block.streamed_outputs, i);
    }
    filter_.compute(block);
  }

  void run_staged(const InputRows& input, const Destination& outputs, const Area& area) const {
    if (area.top == area.bottom) return;
    for (int left = area.left; left < area.right; left += staged_width_px_) {
      stage(input, outputs, {left, std::min(left + staged_width_px_, area.right), area.top, area.bottom});
    }
  }

  void stage(const InputRows& input, const Destination& outputs, const Area& area) const {
    const int radius = filter_.radius;
    const Shape shape = shape_of(area);
    const std::size_t width = round_up(shape.width, tile_width_px);
    const std::size_t height = round_up(shape.height, tile_height_px);
    const bool is_whole_tiles =
        shape.width % filter_.tile_px.width == 0 && shape.height % filter_.tile_px.height == 0;
    const std::size_t input_stride = round_up((width + 2 * radius) * pixel_bytes_, max_vector_bytes);
    const std::size_t output_stride = width * filter_.output_pixel_bytes;
    const std::size_t input_bytes = (height + 2 * radius) * input_stride;
    std::uint8_t* scratch = thread_scratch(input_bytes + filter_.output_count * height * output_stride);

    copy_area(input, {area.left - radius, area.right + radius, area.top - radius, area.bottom + radius},
              {scratch, input_stride});
    if (is_whole_tiles && !filter_.is_always_staged) {
      write_tiles({scratch, input_stride}, outputs, area);
      return;
    }
    Block block{.input = {scratch, input_stride}, .shape = shape, .scratch = scratch};
    for (int i = 0; i < filter_.output_count; ++i) {
      block.outputs[i] = {scratch + input_bytes + i * height * output_stride, output_stride};
    }
    filter_.compute(block);
    for (int i = 0; i < filter_.output_count; ++i) {
      const OutputRows to = outputs.planes[i].from(area.left * filter_.output_pixel_bytes, area.top);
      copy_rows({block.outputs[i].first, output_stride}, to, shape.width * filter_.output_pixel_bytes,
                shape.height);
    }
  }

  /// Any of the area may lie outside the image.
  void copy_area(const InputRows& input, const Area& area, const OutputRows& to) const {
    const Shape& shape = filter_.shape;
    const int top = std::max(area.top, 0);
    const int bottom = std::min(area.bottom, shape.height);
    const auto copy_columns = [&](int x, int count) {
      const int source_x = resolve_border(x, shape.width, filter_.border);
      const std::size_t row_bytes = count * pixel_bytes_;
      const auto copy = [&](int y, int rows) {
        const int source_y = resolve_border(y, shape.height, filter_.border);
        const OutputRows part = to.from((x - area.left) * pixel_bytes_, y - area.top);
        if (source_x >= 0 && source_y >= 0)
          return copy_rows(input.from(source_x * pixel_bytes_, source_y), part, row_bytes, rows);
        for (int row = 0; row < rows; ++row) std::memset(part.row(row), 0, row_bytes);
      };
      copy(top, bottom - top);
      for (int y = area.top; y < top; ++y) copy(y, 1);
      for (int y = bottom; y < area.bottom; ++y) copy(y, 1);
    };
    const int left = std::max(area.left, 0);
    copy_columns(left, std::min(area.right, shape.width) - left);
    for (int x = area.left; x < 0; ++x) copy_columns(x, 1);
    for (int x = shape.width; x < area.right; ++x) copy_columns(x, 1);
  }

  BlockFilter filter_;
  std::size_t pixel_bytes_;
  int staged_width_px_;
};

}  // namespace

HostCall launch_in_blocks(BlockFilter filter, std::size_t least_streamed_bytes) {
  const int ways = moved_bytes(filter) >= least_streamed_bytes ? 1 + filter.streamed_outputs : 1;
  return with_streaming_trial(BlockLaunch(std::move(filter)), ways);
}

}  // namespace pixparity::openmp
