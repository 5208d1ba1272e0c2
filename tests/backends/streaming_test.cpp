// A CPU tries writing past its caches, and keeps to it if it is faster. Such a store faults unless it is
// aligned.
#include "backends/openmp/streaming.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

#include "backends/openmp/buffer.h"
#include "backends/openmp/variants.h"
#include "common/format/catalog.h"
#include "common/reference/reference.h"
#include "tests/backends/openmp_targets.h"
#include "verify/content.h"
#include "verify/oracle.h"

namespace pixparity {
namespace {

using openmp::StreamingTrial;

/// A plane's rows in aligned memory, with `fill` round them.
class PlacedRows {
 public:
  PlacedRows(const Plane& plane, const Arrangement& place, std::uint8_t fill)
      : offset_bytes_(margin_bytes + place.offset_bytes),
        stride_bytes_(place.stride_bytes(plane.shape.row_bytes())),
        blank_(offset_bytes_ + plane.shape.height * stride_bytes_ + margin_bytes, fill),
        right_(blank_),
        memory_(blank_.size()) {
    const std::size_t row_bytes = plane.shape.row_bytes();
    for (int y = 0; y < plane.shape.height; ++y)
      std::copy_n(&plane.bytes[y * row_bytes], row_bytes, &right_[offset_bytes_ + y * stride_bytes_]);
  }

  openmp::OutputRows blank_rows() {
    memory_.write(0, blank_);
    return {memory_.at(offset_bytes_, 0), stride_bytes_};
  }

  [[nodiscard]] bool is_right() const {
    return std::equal(right_.data(), right_.data() + right_.size(), first());
  }

 private:
  static constexpr std::size_t margin_bytes = 256;

  [[nodiscard]] const std::uint8_t* first() const { return memory_.at(0, 0); }

  std::size_t offset_bytes_;
  std::size_t stride_bytes_;
  Bytes blank_;
  Bytes right_;
  openmp::HostBuffer memory_;
};

/// `work` is one step.
void expect_right_in_every_way(const Work& work) {
  const Bytes input = generate_input(work, Content::noise, 11);
  const std::vector<Plane> expected = reference::compute(work, input);
  const Plan plan = make_plan(work);
  const Stage& stage = plan.stages.at(0);
  for (openmp::InstructionSet target : runnable_targets()) {
    target.least_streamed_bytes = 0;
    for (const Arrangement& place : {Arrangement{0, 1}, {0, 64}, {4, 1}, {4, 64}}) {
      std::deque<PlacedRows> planes;
      for (const int output : stage.outputs) {
        planes.emplace_back(*std::ranges::find(expected, plan.planes[output].name, &Plane::name), place,
                            choose_fill(expected));
      }
      const openmp::HostCall launch =
          std::visit([&](const auto& step) { return openmp::prepare_tuned(step, target); }, stage.step);
      for (int run = 0; run < StreamingTrial::most_runs; ++run) {
        openmp::Outputs outputs;
        std::ranges::transform(planes, outputs.begin(), &PlacedRows::blank_rows);
        launch({input.data(), work.packed ? 0 : work.image.row_bytes()}, outputs);
        ASSERT_TRUE(std::ranges::all_of(planes, &PlacedRows::is_right))
            << target.name << ", offset " << place.offset_bytes << ", aligned to " << place.align_bytes
            << ", run " << run;
      }
    }
  }
}

TEST(StreamingStores, DepackRaggedRows) {
  expect_right_in_every_way({{Operation::depack}, {}, PackedFrame{Catalog().find("y210"), {1030, 41}, {}}});
}

TEST(StreamingStores, DepackAPeriodOfSeveralVectors) {
  expect_right_in_every_way({{Operation::depack}, {}, PackedFrame{Catalog().find("v210"), {1200, 41}, {}}});
}

TEST(StreamingStores, SobelGradients) {
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32}) {
    for (const Shape& image : {Shape{320, 36, 1, type}, Shape{135, 35, 3, type}})
      expect_right_in_every_way({{Operation::sobel}, {.mode = SobelMode::gradients}, {}, image});
  }
}

TEST(StreamingStores, Median) {
  expect_right_in_every_way({{Operation::median}, {}, {}, {263, 41, 1, SampleType::f32}});
}

/// The way that is kept, after a trial in which each way takes its `seconds` once, and otherwise longer.
int way_kept(StreamingTrial& trial, const std::vector<double>& seconds) {
  for (std::size_t run = 0; run < seconds.size() * StreamingTrial::runs_per_way; ++run)
    trial.record(run % StreamingTrial::runs_per_way == 1 ? seconds.at(trial.way()) : 100 - trial.way());
  return trial.way();
}

TEST(StreamingStores, AreKeptOnlyIfClearlyFaster) {
  for (const auto& [seconds, way] : std::vector<std::pair<std::vector<double>, int>>{
           {{1, 2, 3}, 0}, {{2, 1, 3}, 1}, {{3, 2, 1}, 2}, {{1, 0.99}, 0}, {{1, 0.9}, 1}}) {
    StreamingTrial trial(static_cast<int>(seconds.size()));
    EXPECT_EQ(way_kept(trial, seconds), way);
  }
}

TEST(StreamingStores, AreTriedAgainLater) {
  StreamingTrial trial(2);
  ASSERT_EQ(way_kept(trial, {2, 1}), 1);
  for (int run = 2 * StreamingTrial::runs_per_way; run < StreamingTrial::period_runs; ++run) {
    ASSERT_EQ(trial.way(), 1);
    trial.record(50);
  }
  EXPECT_EQ(way_kept(trial, {3, 4}), 0);
}

TEST(StreamingStores, AreTriedOnlyWhereEnoughIsMoved) {
  const auto most_streamed = [](std::size_t least_streamed_bytes) {
    int most = 0;
    const openmp::HostCall launch = openmp::launch_in_blocks(
        {.shape = {64, 8, 1, SampleType::u8},
         .output_count = 2,
         .output_pixel_bytes = 1,
         .streamed_outputs = 2,
         .compute = [&](const openmp::Block& block) { most = std::max(most, block.streamed_outputs); }},
        least_streamed_bytes);
    alignas(openmp::max_vector_bytes) std::array<std::uint8_t, 512> rows{};
    for (int run = 0; run < StreamingTrial::most_runs; ++run)
      launch({rows.data(), 64}, {{{rows.data(), 64}, {rows.data(), 64}}});
    return most;
  };
  EXPECT_EQ(most_streamed(3 * 512), 2);
  EXPECT_EQ(most_streamed(3 * 512 + 1), 0);
}

}  // namespace
}  // namespace pixparity
