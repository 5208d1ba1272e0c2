// Which passes are fused. The OnDevice tests run them.
#include "backends/gpu/fusion.h"

#include <gtest/gtest.h>

#include "common/format/catalog.h"

namespace pixparity {
namespace {

class Fusion : public testing::Test {
 protected:
  [[nodiscard]] Work packed(const char* chain, const char* format, int radius = 1,
                            const Stride& stride = {}) const {
    return {parse_chain(chain), {.radius = radius}, PackedFrame{catalog_.find(format), {63, 8}, stride}};
  }

  static std::size_t passes(const Work& work, const Build& build = {},
                            const Dialect& dialect = {Syntax::cuda}) {
    return fused_steps(work, build, dialect).size();
  }

 private:
  Catalog catalog_;
};

TEST_F(Fusion, TheFirstFilterOfEachPlaneDepacks) {
  EXPECT_EQ(passes(packed("depack,median", "mono12p")), 1);
  EXPECT_EQ(passes(packed("depack,sobel", "mipi-raw10")), 1);
  EXPECT_EQ(passes(packed("depack,median,sobel", "mono12p")), 2);
  EXPECT_EQ(passes(packed("depack,sobel", "nv12")), 3);
  EXPECT_EQ(passes(packed("depack,median", "yuv420p")), 3);
}

TEST_F(Fusion, LeavesWhatWouldNotGain) {
  EXPECT_EQ(passes(packed("depack", "mono12p")), 1);
  EXPECT_EQ(passes(packed("depack,median", "mono12p", 2)), 2);
  EXPECT_EQ(passes(packed("depack,median", "mono12p", 1, {Stride::Kind::none})), 2);
  EXPECT_EQ(passes(packed("depack,median", "bgra")), 5);
  EXPECT_EQ(passes(packed("depack,median", "mono12p"), {"plain"}), 2);
  EXPECT_EQ(passes(packed("depack,median", "mono12p"), {}, {Syntax::opencl, true}), 2);
}

TEST_F(Fusion, TheDepackedPlaneTakesNoMemory) {
  const LaunchList list = own_launches(packed("depack,median", "mono12p"), {});
  EXPECT_EQ(list.buffers.at(1).size_bytes(), 63 * 8 * 2);
  EXPECT_EQ(fused(list, {Syntax::cuda}).buffers.at(1).size_bytes(), 1);
}

}  // namespace
}  // namespace pixparity
