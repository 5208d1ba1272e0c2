// A convention is recognised, declared and judged under.
#include "tests/cli/saved.h"

namespace pixparity {
namespace {

using Words = std::vector<std::string>;

class ByConvention : public OwnKernelSaved {
 protected:
  static std::string command(const std::string& work, const std::string& entry) {
    return fmt::format("check {} --max-size 80x48 --kernel {} --entry {} --args in,out,width,height", work,
                       data_kernel("conventions.cpp"), entry);
  }

  /// It fails, proposes exactly these words, and passes with them.
  static void expect_proposes(const std::string& words, const Words& flags) {
    const auto row = shown_row(failing_json_of(words));
    EXPECT_EQ(row["diff"].value("accept", Words()), flags);
    EXPECT_THAT(finding_kinds(row), ElementsAre("convention"));
    EXPECT_EQ(row["diff"]["unexplained"], 0);
    output_of(fmt::format("{} {}", words, fmt::join(flags, " ")));
  }
};

TEST_P(ByConvention, CopiedEdge) { expect_proposes(command("median", "median"), {"--edge", "copy"}); }
TEST_P(ByConvention, ConstantEdge) {
  expect_proposes(command("median", "median") + " -D EDGE=7", {"--edge", "7"});
}
TEST_P(ByConvention, TopBytes) {
  expect_proposes(command("depack --format mipi-raw10", "top_bytes"), {"--out-type", "u8"});
}

TEST_P(ByConvention, SeveralAtOnce) {
  expect_proposes(command("sobel", "sobel"),
                  {"--edge", "ignore", "--mode", "l2", "--scale", "1/2", "--round", "nearest"});
}

TEST_P(ByConvention, PaddedInput) {
  const std::string words = command("median", "padded_median");
  EXPECT_THAT(call(words + " --no-shrink").out, HasSubstr("declare it: --border padded"));
  output_of(words + " --border padded");
  EXPECT_EQ(call(words + " --border padded -D BROKEN").status, 1);
}

TEST_P(ByConvention, RealFaultBeneathComesFirstAndIsWhatIsSaved) {
  const auto row = shown_row(failing_json_of(command("median", "median") + " -D BROKEN --save saved"));
  EXPECT_THAT(finding_kinds(row), ElementsAre("wrong-rank", "convention"));
  EXPECT_EQ(row["smallest"], nlohmann::json({{"width", 3}, {"height", 3}}));
  EXPECT_THAT(contents(row["saved"].get<std::string>() + "/case.yaml"), HasSubstr("edge: \"copy\""));
  expect_reproduces(row["saved"].get<std::string>(), "#ifdef BROKEN", "#if 0");
}

TEST_P(ByConvention, IgnoredEdgeIsIgnoredByTheReproducerToo) {
  const auto row =
      shown_row(failing_json_of(command("median", "median") + " -D BROKEN --edge ignore --save saved"));
  expect_reproduces(row["saved"].get<std::string>(), "#ifdef BROKEN", "#if 0");
}

TEST_P(ByConvention, LeftJustifiedSamples) {
  const std::string words = fmt::format(
      "check depack --format mipi-raw14 --max-size 200x40 --kernel {} --args "
      "in,in_stride,out,out_stride,width,height",
      data_kernel("raw14_top.cpp"));
  expect_proposes(words + " -D FIXED", {"--justify", "left"});
  EXPECT_THAT(shown_row(failing_json_of(words))["diff"]["findings"][0]["text"], HasSubstr("pixels 1 and 2"));
}

TEST_P(ByConvention, APassUnderAToleranceSaysHowMuchOfItWasUsed) {
  const std::string words = command("sobel --mode l2 --scale 1/2 --edge ignore", "sobel");
  EXPECT_EQ(call(words + " --no-shrink").status, 1);
  EXPECT_THAT(output_of(words + " --tolerance 1"),
              testing::AllOf(HasSubstr("used the tolerance; the largest error was 1\n"),
                             HasSubstr("what --edge ignore leaves out")));
}

TEST_P(ByConvention, IsTimedBesideOurs) {
  const std::string words =
      "bench" +
      command("median --edge copy --size 80x48 --variant tuned --timing warm --threads 1 --device " + ids[0],
              "median")
          .substr(5);
  const auto rows = json_of(words)["results"];
  EXPECT_THAT(column(rows, "variant"), ElementsAre("conventions.cpp:median", "copy", "tuned"));
  EXPECT_EQ(column(rows, "case").size(), 1);
  EXPECT_EQ(call(words + " -D BROKEN --no-shrink").status, 1);
}

TEST_P(ByConvention, OneThatCannotApplyIsRefused) {
  for (const char* flags :
       {"--scale 1/2", "--justify left", "--ignore-channel 0", "--edge soft", "--edge 256",
        "--edge ignore --size 2x9", "--plane gy", "--tolerance -1", "--border padded --edge copy"})
    EXPECT_EQ(call(command("median", "median") + " " + flags).status, 2) << flags;
  EXPECT_THAT(call("check median --edge copy").error, HasSubstr("--kernel"));
}

TEST_P(ByConvention, FloatMagnitudeOrOneGradient) {
  put("floats.cpp",
      "#define sqrtf __builtin_sqrtf\n#define AT(i, j) in[(y + j) * (w + 2) + x + i]\n"
      "void f(const float* in, float* out, int w, int h) { for (int y = 0; y < h; ++y) for (int x = 0; x < "
      "w; ++x) {\n"
      "float gx = AT(2,0) + 2 * AT(2,1) + AT(2,2) - AT(0,0) - 2 * AT(0,1) - AT(0,2), gy = AT(0,2) + 2 * "
      "AT(1,2) + AT(2,2) - AT(0,0) - 2 * AT(1,0) - AT(2,0);\n"
      "out[y * w + x] = VALUE; } }");
  const std::string words =
      "check sobel --type f32 --border padded --max-size 48x32 --no-shrink --kernel floats.cpp --args "
      "in,out,width,height ";
  output_of(words + "--mode l2 -D VALUE=sqrtf(gx*gx+gy*gy)");
  EXPECT_EQ(call(words + "--mode l2 -D VALUE=sqrtf(gx*gx+gy*gy)*1.0001f").status, 1);
  output_of(words + "--mode gradients --plane gy -D VALUE=gy");
  EXPECT_EQ(call(words + "--mode gradients --plane gx -D VALUE=gy").status, 1);
}

TEST_P(ByConvention, BorderOfAFlatDump) {
  put("flat.pgm", "P5 8 8 255\n" + std::string(64, 'x'));
  output_of("run median flat.pgm --radius 2 --border zero -o zero.pgm");
  const auto diff =
      failing_json_of("check median flat.pgm --radius 2 --actual zero.pgm")["results"][0]["diff"];
  EXPECT_EQ(diff["accept"], Words({"--border", "zero"}));
}

TEST_P(ByConvention, SymmetricBorderRepeatsTheEdgeSample) {
  // SciPy: median_filter([[9, 1, 5, 3]], size=5, mode="reflect").
  put("row.pgm", "P5 4 1 255\n\x09\x01\x05\x03");
  for (const char* device : {"reference", "openmp"}) {
    output_of(fmt::format("run median row.pgm --radius 2 --border symmetric --device {} -o out.raw", device));
    EXPECT_EQ(contents("out.raw"), "\x05\x05\x03\x03");
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ByConvention, testing::Values("openmp"), kind_name);

}  // namespace
}  // namespace pixparity
