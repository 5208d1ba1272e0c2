// A stretched pattern is the reference's answer for the stretched input, and inspection misses nothing.
#include <set>

#include "bench/peers/peers.h"
#include "bench/picture.h"
#include "common/reference/reference.h"
#include "tests/common/helpers.h"
#include "verify/suite.h"

namespace pixparity::bench {
namespace {

using enum Operation;

void expect_reference_agrees(const Pattern& pattern, Size size) {
  const Frame frame(pattern, size);
  SCOPED_TRACE(case_name(frame.work));
  const Bytes input = joined(frame.input);
  ASSERT_EQ(input.size(), frame.work.input_bytes());
  const std::vector<Plane> planes = reference::compute(frame.work, input);
  ASSERT_EQ(planes.size(), frame.expected.size());
  for (std::size_t i = 0; i < planes.size(); ++i) {
    EXPECT_EQ(planes[i].shape, frame.expected[i].shape);
    EXPECT_TRUE(planes[i].bytes == joined(frame.expected[i].bytes)) << planes[i].name;
  }
}

TEST(BenchFrame, ImagesStretchToTheReferencesAnswer) {
  const std::vector<Work> works{
      {{median}, {.radius = 2}, {}, {205, 290}},
      {{median}, {.radius = 4, .border = Border::zero, .residual = true}, {}, {142, 143}},
      {{median, sobel},
       {.border = Border::reflect101, .mode = SobelMode::gradients},
       {},
       {138, 210, 2, SampleType::f32}},
      {{sobel}, {.mode = SobelMode::rgb_polar}, {}, {280, 136, 3}},
      {{sobel}, {}, {}, {300, 1, 1, SampleType::u16}}};
  for (const Work& work : works) {
    const Pattern pattern = make_pattern(work, Picture::noise, 1);
    EXPECT_LT(pattern.work.size().width, work.size().width);
    expect_reference_agrees(pattern, work.size());
    expect_reference_agrees(pattern, smaller_frame(pattern, work.size(), 12000, false));
  }
}

TEST(BenchFrame, ThePhotographRepeatsToo) {
  const Work work{{sobel}, {}, {}, {1100, 40}};
  const Pattern pattern = make_pattern(work, Picture::photo, 1);
  // The sky in the corner of examples/frames/camera.png.
  EXPECT_THAT(Bytes(pattern.input.begin(), pattern.input.begin() + 5), ElementsAre(200, 200, 200, 200, 199));
  expect_reference_agrees(pattern, work.size());
}

// Scaled bytes would leave a median only 256 values to tell apart.
TEST(BenchFrame, A16BitPhotographUsesItsLowBits) {
  const Work work{{sobel}, {}, {}, {64, 64, 1, SampleType::u16}};
  const Plane image{"", work.image, make_pattern(work, Picture::photo, 1).input};
  std::set<std::int64_t> low_bytes;
  for (std::size_t i = 0; i < image.shape.samples(); ++i) low_bytes.insert(image.get(i) & 255);
  EXPECT_EQ(low_bytes.size(), 256);
  EXPECT_EQ(image.get(4) >> 8, 199);
}

TEST(BenchFrame, EveryFormatStretchesAtEveryKindOfStride) {
  const Catalog catalog;
  for (const Format& format : catalog.formats()) {
    for (const Stride& stride : {Stride{}, Stride{Stride::Kind::none}, Stride{Stride::Kind::bytes, 61}}) {
      const int height = stride.kind == Stride::Kind::none ? 1601 : 201;
      const Work work{format.name == "nv12" ? Chain{depack, median} : Chain{depack},
                      {.radius = 2},
                      PackedFrame{format, {7, height}, stride}};
      const Pattern pattern = make_pattern(work, Picture::noise, 1);
      EXPECT_LT(pattern.work.size().height, height);
      expect_reference_agrees(pattern, work.size());
    }
  }
}

TEST(BenchFrame, TallPlanesWithStridesOfTheirOwnStretch) {
  for (const int padding_rows : {3, 400}) {
    const Work work{
        {depack}, {}, PackedFrame{Catalog().find("yuv420p"), {7, 201}, parse_stride("9,4,6"), padding_rows}};
    const Pattern pattern = make_pattern(work, Picture::noise, 1);
    EXPECT_LT(pattern.work.size().height, 201);
    expect_reference_agrees(pattern, work.size());
  }
}

TEST(BenchFrame, ABorderedInputIsWhatTheReferenceSeesOutsideTheFrame) {
  const Pattern pattern = make_pattern({{median}, {}, {}, {150, 140, 3}}, Picture::noise, 1);
  const Frame frame(pattern, {150, 140});
  DeviceWork timed = peer_work(frame, "", {});
  add_border(timed, frame);
  const Contents contents = timed.first_contents(frame, 0);
  const BufferPlan& plan = timed.list.buffers[0];
  ASSERT_EQ(contents.size_bytes(), plan.size_bytes());
  Bytes memory(contents.size_bytes());
  paint(contents.pieces(), memory.data());
  const Plane image{"", frame.work.image, joined(frame.input)};
  for (const int y : {-border_px, -1, 0, 70, 139, 140, 139 + border_px}) {
    for (const int x : {-border_px, -1, 0, 70, 149, 150, 149 + border_px}) {
      const std::size_t at = plan.before_bytes + (y + border_px) * plan.stride_bytes + 3 * (x + border_px);
      EXPECT_EQ(memory.at(at + 2), reference::sample_at(image, x, y, 2, Border::replicate)) << x << "," << y;
    }
  }
}

class Inspecting : public testing::Test {
 protected:
  void SetUp() override {
    contents.add(plane.bytes, &plane);
    contents.close();
    memory.resize(contents.size_bytes());
    paint(contents.pieces(), memory.data());
  }

  [[nodiscard]] Inspection inspected(bool may_negate = false) const {
    Inspection inspection(frame, may_negate);
    inspection.inspect(contents.pieces(), memory.data());
    return inspection;
  }

  const Pattern pattern = blank_pattern({{sobel}, {}, {}, {3, 2}});
  const Frame frame{pattern, {3, 2}};
  const Plane right = image({3, 2, 1, SampleType::s16}, {1, -2, 300, 0, 5, -600});
  const ExpectedPlane plane{"gy", right.shape, {right.bytes}};
  Contents contents{
      {.row_bytes = 6, .rows = 2, .stride_bytes = 8, .before_bytes = 4, .after_bytes = 4, .fill = 0xcd}};
  Bytes memory;
};

TEST_F(Inspecting, FindsAChangeInAnyByte) {
  ASSERT_EQ(memory.size(), 22);
  EXPECT_FALSE(inspected().diff());
  for (std::uint8_t& byte : memory) {
    byte ^= 1;
    EXPECT_TRUE(inspected(true).diff());
    byte ^= 1;
  }
  memory[14] = 6;
  const WrongSample first = inspected().diff().value().first.value();
  EXPECT_THAT((Samples{first.x, first.y, first.expected, first.actual}), ElementsAre(1, 1, 5, 6));
}

TEST_F(Inspecting, TakesTheOtherSignOnlyIfAllowedAndOnlyThroughout) {
  const Bytes negated = image(right.shape, {-1, 2, -300, 0, -5, 600}).bytes;
  std::copy_n(negated.begin(), 6, memory.begin() + 4);
  EXPECT_TRUE(inspected(true).diff());
  std::copy_n(negated.begin() + 6, 6, memory.begin() + 12);
  EXPECT_FALSE(inspected(true).diff());
  EXPECT_THAT(inspected(true).negated(), ElementsAre("gy"));
  EXPECT_TRUE(inspected(false).diff());
}

}  // namespace
}  // namespace pixparity::bench
