// The CUDA kernels through each compiler, which needs no GPU.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#ifdef PIXPARITY_HAS_CUDA

#include "backends/cuda/toolchain.h"
#include "backends/gpu/recipe.h"
#include "common/error.h"
#include "common/format/catalog.h"
#include "verify/case.h"

namespace pixparity {
namespace {

Work one_filter(Operation operation, SampleType type, const Settings& settings) {
  return {{operation}, settings, {}, {64, 64, 4, type}};
}

Work one_depack(const char* format, const Stride& stride = {}) {
  return {{Operation::depack}, {}, PackedFrame{Catalog().find(format), {63, 64}, stride}};
}

// Each array is declared as ".shared .align 16 .b8 NAME[BYTES];".
int shared_bytes_of(const std::string& ptx) {
  constexpr std::string_view declaration = ".shared .align";
  int bytes = 0;
  for (std::size_t at = ptx.find(declaration); at != std::string::npos; at = ptx.find(declaration, at + 1))
    bytes += std::stoi(ptx.substr(ptx.find('[', at) + 1, 16));
  return bytes;
}

class CudaCompiler : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      toolchain = cuda::make_toolchain(GetParam());
    } catch (const Unavailable& error) {
      GTEST_SKIP() << error.what();
    }
  }

  void expect_cubins(const Work& work, const std::vector<std::string>& variants, int architecture = 90) {
    const Dialect dialect{Syntax::cuda};
    for (const Stage& stage : make_plan(work).stages) {
      for (const std::string& variant : variants) {
        const Recipe recipe = make_recipe(stage.step, {variant}, dialect);
        const BuildRecord record = toolchain->compile({assemble(recipe, dialect), architecture});
        EXPECT_LE(shared_bytes_of(record.ptx), recipe.local_bytes) << case_name(work) << " " << variant;
        const std::string& cubin = record.cubin;
        EXPECT_TRUE(cubin.starts_with("\177ELF") && cubin.find(".text." + recipe.entry) != std::string::npos)
            << case_name(work) << " " << variant << " gave no cubin with the entry " << recipe.entry;
      }
    }
  }

  std::unique_ptr<cuda::Toolchain> toolchain;
};

TEST_P(CudaCompiler, BuildsEverySobelMode) {
  for (const std::string_view mode : Names<SobelMode>::names)
    expect_cubins(one_filter(Operation::sobel, SampleType::u8, {.mode = parse_name<SobelMode>(mode)}),
                  {"tuned"});
  expect_cubins(one_filter(Operation::sobel, SampleType::u16, {.mode = SobelMode::l2}), {"tuned", "plain"});
  expect_cubins(one_filter(Operation::sobel, SampleType::f32, {.mode = SobelMode::gradients}),
                {"tuned", "plain"});
}

TEST_P(CudaCompiler, BuildsDepackers) {
  for (const char* format : {"mono10g160", "yuyv", "nv12", "yuv420p"})
    expect_cubins(one_depack(format), {"tuned"});
  expect_cubins(one_depack("mono12p", {Stride::Kind::none}), {"tuned", "plain"});
}

TEST_P(CudaCompiler, BuildsSmallMediansOfEachType) {
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32})
    expect_cubins(one_filter(Operation::median, type, {}), {"tuned", "plain"});
}

TEST_P(CudaCompiler, BuildsALargeMedian) {
  expect_cubins(one_filter(Operation::median, SampleType::u8, {.radius = 5}), {"tuned"});
}

TEST_P(CudaCompiler, BuildsHistogramAndRankMedians) {
  expect_cubins(one_filter(Operation::median, SampleType::u8, {.radius = max_radius}), {"tuned", "plain"});
  expect_cubins(one_filter(Operation::median, SampleType::f32, {.radius = max_radius}), {"tuned"});
}

// Turing has no packed min and max, so it takes other branches.
TEST_P(CudaCompiler, BuildsForTuring) {
  for (const Work& work : {one_depack("mono12p"), one_filter(Operation::median, SampleType::u8, {}),
                           one_filter(Operation::sobel, SampleType::u8, {.mode = SobelMode::rgb_polar})})
    expect_cubins(work, {"tuned"}, 75);
}

TEST_P(CudaCompiler, ReportsAPlantedSyntaxErrorWithItsLog) {
  const Program program{"planted.cu", "__global__ void kernel(int* out) { *out = planted_name + ; }\n"};
  EXPECT_THAT(
      [&] {
        return toolchain->compile({program, 90});
      },
      testing::ThrowsMessage<BuildError>(
          testing::AllOf(testing::HasSubstr("planted.cu"), testing::HasSubstr("planted_name"))));
}

TEST_P(CudaCompiler, CallsAnUnknownArchitectureUnavailable) {
  const Program program{"empty.cu", "__global__ void kernel() {}\n"};
  EXPECT_THAT([&] { return toolchain->compile({program, 11}); }, testing::Throws<Unavailable>());
}

INSTANTIATE_TEST_SUITE_P(Each, CudaCompiler, testing::Values("nvrtc", "nvcc"),
                         [](const auto& toolchain) { return toolchain.param; });

}  // namespace
}  // namespace pixparity

#else

TEST(CudaCompiler, BuildsTheKernels) { GTEST_SKIP() << "this build has no CUDA backend"; }

#endif
