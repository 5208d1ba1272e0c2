// The tuned depack: byte shuffles for the body of a row, gathers for what they cannot reach.
#include <hwy/cache_control.h>

#include <algorithm>
#include <climits>

#include "backends/openmp/gathers.h"
#include "backends/openmp/streaming.h"
#include "backends/openmp/targets.h"
#include "backends/openmp/variants.h"

namespace pixparity::openmp {
namespace {

constexpr int task_rows = 8;
constexpr int task_stretches = 16;

/// Each channel reads the same groups again while the next are prefetched. So that both stay in the first
/// cache, the channels take turns at a short row, or else at a stretch of about this much.
constexpr int stretch_bytes = 4 << 10;
constexpr std::size_t long_row_bytes = 12 << 10;

/// Each channel prefetches its share of the next turn, so that memory stays busy during all of them.
struct Lookahead {
  std::size_t offset_bytes = 0;
  std::size_t step_bytes = 0;
};

/// One row, or several that have no padding between them in the input or the outputs.
struct Span {
  int y = 0;
  int rows = 1;
};

class ChannelDepack {
 public:
  ChannelDepack(const DepackStep& step, std::size_t index, const InstructionSet& target)
      : gathers_(step, step.plane.channels[index]),
        table_(make_shuffle_table(step.plane, step.plane.channels[index], target.vector_bytes,
                                  target.shuffles_across)),
        shuffle_(target.shuffle_function(table_)),
        group_samples_(step.plane.channels[index].count()),
        group_bytes_(step.plane.bytes),
        sample_bytes_(sample_bytes(gathers_.shape().type)),
        vector_samples_(target.vector_bytes / sample_bytes_),
        stretch_groups_(round_up(divide_up(stretch_bytes, group_bytes_), max_vector_bytes)),
        stretch_vectors_(stretch_groups_ * group_samples_ / vector_samples_),
        plane_end_bytes_(step.layout.offset_bytes + step.layout.size_bytes) {
    const auto lookahead = [&](std::size_t distance_bytes, std::size_t turn_bytes, int vectors) {
      const std::size_t share_bytes = turn_bytes / step.plane.channels.size();
      return Lookahead{distance_bytes + index * share_bytes, share_bytes / vectors};
    };
    const std::size_t turn_bytes = stretch_groups_ * group_bytes_;
    const std::size_t row_bytes = used_bytes(step.plane, step.size.width);
    has_long_rows_ = step.plane.channels.size() > 1 && row_bytes >= long_row_bytes;
    next_stretch_ = lookahead(turn_bytes, turn_bytes, stretch_vectors_);
    next_row_ = lookahead(row_offset_bytes(1) - row_offset_bytes(0), row_bytes,
                          divide_up(shape().width, vector_samples_));
  }

  [[nodiscard]] const Shape& shape() const { return gathers_.shape(); }

  [[nodiscard]] std::size_t row_offset_bytes(int y) const { return gathers_.row_start(y).group_offset_bytes; }

  /// Whether each row begins with the sample after the last one of the row before.
  [[nodiscard]] bool is_unpadded() const {
    const auto [offset, first] = gathers_.row_start(1);
    const std::size_t groups = shape().width / group_samples_;
    return offset - row_offset_bytes(0) == groups * group_bytes_ && first == shape().width % group_samples_;
  }

  /// How many whole stretches begin the span, and can be loaded without passing the plane's end.
  [[nodiscard]] int stretches_in(const Span& span) const {
    if (span.rows == 1 && !has_long_rows_) return 0;
    const RowStart start = gathers_.row_start(span.y);
    if (start.sample != 0) return 0;
    const auto fits = [&](std::size_t index) {
      const std::size_t left_bytes =
          plane_end_bytes_ - start.group_offset_bytes - index * stretch_groups_ * group_bytes_;
      return table_.vectors_within(stretch_vectors_, left_bytes) == stretch_vectors_;
    };
    auto count = static_cast<int>(samples_in(span) / group_samples_ / stretch_groups_);
    while (count > 0 && !fits(count - 1)) --count;
    return count;
  }

  void depack_stretch(const std::uint8_t* row, int index, std::uint8_t* output, bool streams) const {
    const std::size_t groups = static_cast<std::size_t>(index) * stretch_groups_;
    shuffle(row + groups * group_bytes_, stretch_vectors_, output + groups * group_samples_ * sample_bytes_,
            streams, next_stretch_);
  }

  /// All of the span but its first `stretches`.
  void depack_rest(const std::uint8_t* frame, const Span& span, int stretches, std::uint8_t* output,
                   bool streams) const {
    const auto [offset, first] = gathers_.row_start(span.y);
    const std::size_t groups = static_cast<std::size_t>(stretches) * stretch_groups_;
    const std::size_t done = groups * group_samples_;
    const auto count = static_cast<int>(samples_in(span) - done);
    if (first == 0) {
      depack_groups(frame, offset + groups * group_bytes_, count, output + done * sample_bytes_, streams);
      return;
    }
    const int head = std::min(group_samples_ - first, count);
    gathers_.gather(frame + offset, first, head, output);
    if (head < count)
      depack_groups(frame, offset + group_bytes_, count - head, output + head * sample_bytes_, false);
  }

 private:
  [[nodiscard]] std::size_t samples_in(const Span& span) const {
    return static_cast<std::size_t>(shape().width) * span.rows;
  }

  void shuffle(const std::uint8_t* groups, int vectors, std::uint8_t* output, bool streams,
               const Lookahead& next) const {
    shuffle_(table_, {.groups = groups,
                      .count = vectors,
                      .output = output,
                      .streams = streams,
                      .prefetch_offset_bytes = next.offset_bytes,
                      .prefetch_step_bytes = next.step_bytes});
  }

  /// Loads may run on into the next row, but not past the plane: the last samples there are gathered.
  void depack_groups(const std::uint8_t* frame, std::size_t offset, int count, std::uint8_t* output,
                     bool streams) const {
    const std::uint8_t* groups = frame + offset;
    const int vectors = table_.vectors_within(divide_up(count, vector_samples_), plane_end_bytes_ - offset);
    const int whole = std::min(vectors, count / vector_samples_);
    shuffle(groups, whole, output, streams, has_long_rows_ ? next_stretch_ : next_row_);

    const int done = whole * vector_samples_;
    if (whole < vectors && whole > 0 && !streams && table_.period_vectors == 1 &&
        count % group_samples_ == 0) {
      // The last vector goes back over the one before. A streamed line would have to be read again for that.
      const std::size_t begin = count - vector_samples_;
      shuffle_(table_, {.groups = groups + begin / group_samples_ * group_bytes_,
                        .count = 1,
                        .output = output + begin * sample_bytes_});
    } else if (whole < vectors) {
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
  int stretch_groups_;  ///< Whole vectors of every channel.
  int stretch_vectors_;
  std::size_t plane_end_bytes_;
  bool has_long_rows_ = false;
  Lookahead next_stretch_;
  Lookahead next_row_;
};

class DepackLaunch {
 public:
  DepackLaunch(const DepackStep& step, const InstructionSet& target)
      : rows_(step.layout.rows), moved_bytes_(used_bytes(step.plane, step.size.width) * rows_) {
    for (std::size_t c = 0; c < step.plane.channels.size(); ++c) {
      moved_bytes_ += channels_.emplace_back(step, c, target).shape().size_bytes();
    }
  }

  [[nodiscard]] std::size_t moved_bytes() const { return moved_bytes_; }

  void operator()(const InputRows& input, const Outputs& outputs, int way) const {
    if (is_one_span(outputs)) {
      depack_plane(input.first, outputs, way != 0);
    } else {
      depack_rows(input.first, outputs, way != 0);
    }
  }

 private:
  [[nodiscard]] bool is_one_span(const Outputs& outputs) const {
    for (std::size_t c = 0; c < channels_.size(); ++c) {
      if (!channels_[c].is_unpadded() || outputs[c].stride_bytes != channels_[c].shape().row_bytes())
        return false;
    }
    return true;
  }

  /// This spares each row its ragged end, and keeps the stores aligned whatever the width.
  void depack_plane(const std::uint8_t* frame, const Outputs& outputs, bool may_stream) const {
    const Span span{0, rows_};
    const bool streams = may_stream && std::ranges::all_of(outputs, [](const OutputRows& rows) {
                           return can_stream({rows.first});
                         });
    const int stretches = stretches_in(span);
    for_each_task(divide_up(stretches, task_stretches), moved_bytes_ / 2, [&](int task) {
      const int begin = task * task_stretches;
      depack_stretches(frame, span, begin, std::min(begin + task_stretches, stretches), outputs, streams);
      if (streams) hwy::FlushStream();
    });
    depack_rest(frame, span, stretches, outputs, false);
  }

  void depack_rows(const std::uint8_t* frame, const Outputs& outputs, bool may_stream) const {
    const bool streams = may_stream && std::ranges::all_of(outputs, can_stream);
    for_each_task(divide_up(rows_, task_rows), moved_bytes_ / 2, [&](int task) {
      for (int y = task * task_rows; y < std::min((task + 1) * task_rows, rows_); ++y) {
        const int stretches = stretches_in({y});
        depack_stretches(frame, {y}, 0, stretches, outputs, streams);
        depack_rest(frame, {y}, stretches, outputs, streams);
      }
      if (streams) hwy::FlushStream();
    });
  }

  [[nodiscard]] int stretches_in(const Span& span) const {
    int stretches = INT_MAX;
    for (const ChannelDepack& channel : channels_)
      stretches = std::min(stretches, channel.stretches_in(span));
    return stretches;
  }

  void depack_stretches(const std::uint8_t* frame, const Span& span, int begin, int end,
                        const Outputs& outputs, bool streams) const {
    const std::uint8_t* row = frame + channels_[0].row_offset_bytes(span.y);
    for (int index = begin; index < end; ++index) {
      for (std::size_t c = 0; c < channels_.size(); ++c)
        channels_[c].depack_stretch(row, index, outputs[c].row(span.y), streams);
    }
  }

  void depack_rest(const std::uint8_t* frame, const Span& span, int stretches, const Outputs& outputs,
                   bool streams) const {
    for (std::size_t c = 0; c < channels_.size(); ++c)
      channels_[c].depack_rest(frame, span, stretches, outputs[c].row(span.y), streams);
  }

  std::vector<ChannelDepack> channels_;
  int rows_;
  std::size_t moved_bytes_;
};

}  // namespace

HostCall prepare_tuned(const DepackStep& step, const InstructionSet& target) {
  if (!target.shuffle_function) return prepare_plain(step);
  return plane_by_plane(step, [&](const DepackStep& one) {
    const DepackLaunch launch(one, target);
    // The frame's other planes pass through the same caches.
    const double frame_over_plane =
        static_cast<double>(one.frame_bytes) / static_cast<double>(one.layout.size_bytes);
    const bool is_large = static_cast<double>(launch.moved_bytes()) * frame_over_plane >=
                          static_cast<double>(target.least_streamed_bytes);
    return with_streaming_trial(launch, is_large ? 2 : 1);
  });
}

}  // namespace pixparity::openmp
