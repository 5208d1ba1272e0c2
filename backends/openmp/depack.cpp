// The tuned depack: byte shuffles for the body of a row, gathers for what they cannot reach.
#include <hwy/cache_control.h>

#include <algorithm>
#include <climits>

#include "backends/openmp/gathers.h"
#include "backends/openmp/targets.h"
#include "backends/openmp/variants.h"

namespace pixparity::openmp {
namespace {

constexpr int task_rows = 8;

/// Each channel reads the row again while the next is prefetched. Where two rows would crowd the first cache,
/// the channels take turns at stretches of this many groups, which is whole vectors of each. Otherwise 0.
int stretch_groups(const DepackStep& step) {
  constexpr std::size_t long_row_bytes = 12 << 10;
  constexpr int stretch_bytes = 2 << 10;
  if (step.plane.channels.size() == 1 || used_bytes(step.plane, step.size.width) < long_row_bytes) return 0;
  return round_up(divide_up(stretch_bytes, step.plane.bytes), max_vector_bytes);
}

class ChannelDepack {
 public:
  ChannelDepack(const DepackStep& step, std::size_t index, const Target& target)
      : gathers_(step, step.plane.channels[index]),
        table_(make_shuffle_table(step.plane, step.plane.channels[index], target.vector_bytes)),
        shuffle_(target.shuffle_function(table_)),
        group_samples_(step.plane.channels[index].count()),
        group_bytes_(step.plane.bytes),
        sample_bytes_(sample_bytes(gathers_.shape().type)),
        vector_samples_(target.vector_bytes / sample_bytes_),
        stretch_groups_(stretch_groups(step)),
        stretch_vectors_(stretch_groups_ * group_samples_ / vector_samples_),
        plane_end_bytes_(step.layout.offset_bytes + step.layout.size_bytes) {
    // Each channel prefetches its share of what comes next, so that memory stays busy during all of them.
    const bool by_rows = stretch_groups_ == 0;
    const std::size_t turn_bytes =
        by_rows ? used_bytes(step.plane, step.size.width) : stretch_groups_ * group_bytes_;
    const std::size_t share_bytes = turn_bytes / step.plane.channels.size();
    prefetch_offset_bytes_ =
        (by_rows ? row_offset_bytes(1) - step.layout.offset_bytes : turn_bytes) + index * share_bytes;
    prefetch_step_bytes_ =
        share_bytes / (by_rows ? divide_up(shape().width, vector_samples_) : stretch_vectors_);
  }

  [[nodiscard]] const Shape& shape() const { return gathers_.shape(); }

  [[nodiscard]] std::size_t row_offset_bytes(int y) const { return gathers_.row_start(y).group_offset_bytes; }

  /// How many whole stretches begin the row, and can be loaded without passing the plane's end.
  [[nodiscard]] int stretches_in(int y) const {
    if (stretch_groups_ == 0) return 0;
    const auto [offset, first] = gathers_.row_start(y);
    if (first != 0) return 0;
    return table_.vectors_within(shape().width / vector_samples_, plane_end_bytes_ - offset) /
           stretch_vectors_;
  }

  void depack_stretch(const std::uint8_t* row, int index, std::uint8_t* output, bool streams) const {
    const std::size_t groups = static_cast<std::size_t>(index) * stretch_groups_;
    shuffle(row + groups * group_bytes_, stretch_vectors_, output + groups * group_samples_ * sample_bytes_,
            streams);
  }

  /// All of the row but its first `stretches`.
  void depack_rest(const std::uint8_t* frame, int y, int stretches, std::uint8_t* output,
                   bool streams) const {
    const auto [offset, first] = gathers_.row_start(y);
    const int width = shape().width;
    if (first == 0) {
      const std::size_t groups = static_cast<std::size_t>(stretches) * stretch_groups_;
      const int done = static_cast<int>(groups) * group_samples_;
      depack_groups(frame, offset + groups * group_bytes_, width - done, output + done * sample_bytes_,
                    streams);
      return;
    }
    const int head = std::min(group_samples_ - first, width);
    gathers_.gather(frame + offset, first, head, output);
    if (head < width)
      depack_groups(frame, offset + group_bytes_, width - head, output + head * sample_bytes_, false);
  }

 private:
  void shuffle(const std::uint8_t* groups, int vectors, std::uint8_t* output, bool streams) const {
    shuffle_(table_, {.groups = groups,
                      .count = vectors,
                      .output = output,
                      .streams = streams,
                      .prefetch_offset_bytes = prefetch_offset_bytes_,
                      .prefetch_step_bytes = prefetch_step_bytes_});
  }

  /// Loads may run on into the next row, but not past the plane: the last samples there are gathered.
  void depack_groups(const std::uint8_t* frame, std::size_t offset, int count, std::uint8_t* output,
                     bool streams) const {
    const std::uint8_t* groups = frame + offset;
    const int vectors = table_.vectors_within(divide_up(count, vector_samples_), plane_end_bytes_ - offset);
    const int whole = std::min(vectors, count / vector_samples_);
    shuffle(groups, whole, output, streams);

    const int done = whole * vector_samples_;
    if (whole < vectors) {
      std::array<std::uint8_t, max_vector_bytes> last;
      shuffle_(table_, {.groups = groups, .first = whole, .count = 1, .output = last.data()});
      std::memcpy(output + done * sample_bytes_, last.data(), (count - done) * sample_bytes_);
    } else if (done < count) {
      gathers_.gather(groups, done, count - done, output + done * sample_bytes_);
    }
  }

  ChannelGathers gathers_;
  ShuffleTable table_;
  ShuffleFunction shuffle_;
  int group_samples_;
  int group_bytes_;
  int sample_bytes_;
  int vector_samples_;
  int stretch_groups_;
  int stretch_vectors_;
  std::size_t plane_end_bytes_;
  std::size_t prefetch_offset_bytes_;
  std::size_t prefetch_step_bytes_;
};

class DepackLaunch {
 public:
  DepackLaunch(const DepackStep& step, const Target& target)
      : rows_(step.layout.rows), moved_bytes_(used_bytes(step.plane, step.size.width) * rows_) {
    for (std::size_t c = 0; c < step.plane.channels.size(); ++c) {
      moved_bytes_ += channels_.emplace_back(step, c, target).shape().size_bytes();
    }
    // The frame's other planes pass through the same caches.
    const double frame_over_plane =
        static_cast<double>(step.frame_bytes) / static_cast<double>(step.layout.size_bytes);
    is_large_ = static_cast<double>(moved_bytes_) * frame_over_plane >= least_streamed_bytes;
  }

  void operator()(const InputRows& input, const Outputs& outputs) const {
    const bool streams = is_large_ && std::ranges::all_of(outputs, can_stream);
    for_each_task(divide_up(rows_, task_rows), moved_bytes_ / 2, [&](int task) {
      for (int y = task * task_rows; y < std::min((task + 1) * task_rows, rows_); ++y) {
        depack_row(input.first, y, outputs, streams);
      }
      if (streams) hwy::FlushStream();
    });
  }

 private:
  void depack_row(const std::uint8_t* frame, int y, const Outputs& outputs, bool streams) const {
    const std::size_t count = channels_.size();
    int stretches = INT_MAX;
    for (std::size_t c = 0; c < count; ++c) stretches = std::min(stretches, channels_[c].stretches_in(y));
    const std::uint8_t* row = frame + channels_[0].row_offset_bytes(y);
    for (int index = 0; index < stretches; ++index) {
      for (std::size_t c = 0; c < count; ++c)
        channels_[c].depack_stretch(row, index, outputs[c].row(y), streams);
    }
    for (std::size_t c = 0; c < count; ++c)
      channels_[c].depack_rest(frame, y, stretches, outputs[c].row(y), streams);
  }

  std::vector<ChannelDepack> channels_;
  int rows_;
  std::size_t moved_bytes_;
  bool is_large_ = false;
};

}  // namespace

Launch prepare_tuned(const DepackStep& step, const Target& target) {
  if (!target.shuffle_function) return prepare_plain(step);
  return DepackLaunch(step, target);
}

}  // namespace pixparity::openmp
