#include "tests/cli/program.h"

namespace pixparity {
namespace {

struct Mistake {
  std::string name;
  std::string arguments;
  /// The cause, the value found and the value needed.
  std::vector<std::string> message_parts;
};

class BadInput : public Cli, public testing::WithParamInterface<Mistake> {
 protected:
  void expect_refusal(const std::string& words) {
    put("kept", "earlier work");
    put("kept.npy", "earlier work");
    put("cut.png", contents(source_path("examples/frames/camera.png")).substr(0, 500));
    put("broken.yaml", "version: 1\nformats: [\n");
    put("outside.yaml",
        "version: 1\nformats:\n  - name: x\n    planes:\n"
        "      - {bytes: 2, pixels: 1, channels: {Y: [b2 b0]}}\n");
    const std::vector<std::string> files = listing();

    const Reply reply = call(words);
    EXPECT_EQ(reply.status, 2);
    EXPECT_EQ(reply.out, "");
    for (const std::string& part : GetParam().message_parts) EXPECT_THAT(reply.error, HasSubstr(part));
    EXPECT_EQ(contents("kept"), "earlier work");
    EXPECT_EQ(contents("kept.npy"), "earlier work");
    EXPECT_EQ(listing(), files);
  }
};

TEST_P(BadInput, StopsRun) { expect_refusal("run " + GetParam().arguments + " -o kept.npy --json kept"); }
TEST_P(BadInput, StopsCheck) { expect_refusal("check " + GetParam().arguments + " --json kept"); }

std::vector<Mistake> mistakes() {
  const std::string unsized = "depack frame.raw --format mono12p";
  const std::string sized = unsized + " --size 256x256";
  return {
      {"short_file", unsized + " --size 256x257", {"frame.raw has 98304 bytes", "needs 98688"}},
      {"offset_leaves_too_little", sized + " --offset 1", {"98303 bytes", "needs 98304"}},
      {"unknown_format", "depack frame.raw --format mono12q --size 2x2", {"'mono12q'", "mean 'mono12p'"}},
      {"short_stride", sized + " --stride 383", {"stride is 383", "at least 384"}},
      {"long_stride", sized + " --stride 400", {"stride 400 needs 102384", "fits --stride default"}},
      {"stride_overflows", sized + " --stride 9223372036854775807", {"9223372036854775807", "1099511627776"}},
      {"broken_yaml", sized + " --formats broken.yaml", {"broken.yaml:3", "not valid YAML"}},
      {"byte_outside_group", sized + " --formats outside.yaml", {"outside.yaml:5", "'b2'", "b0 to b1"}},
      {"side_overflows", unsized + " --size 4294967296x4294967296", {"'4294967296'", "1 to 16777216"}},
      {"area_overflows", unsized + " --size 16777216x16777216", {"16777216x16777216", "1099511627776"}},
      {"empty_size", unsized + " --size 0x4", {"width is '0'", "from 1"}},
      {"no_size", unsized, {"--size WxH"}},
      {"missing_file", "median absent.png", {"absent.png", "No such file"}},
      {"cut_image", "median cut.png", {"cut.png", "500 bytes"}},
      {"large_radius", "median cut.png --radius 51", {"radius is '51'", "1 to 50"}},
      {"unknown_operation", "blur frame.raw", {"'blur'", "depack, median, sobel"}},
      {"unknown_device", sized + " --device vulkan", {"'vulkan'", "openmp, cuda, opencl"}},
      {"option_of_another_operation", sized + " --mode l2", {"--mode belongs to sobel"}},
      {"unknown_option", sized + " --fast", {"--fast", "--help"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Each, BadInput, testing::ValuesIn(mistakes()),
                         [](const auto& mistake) { return mistake.param.name; });

TEST_F(Cli, ADerivedOutputNameSparesTheInput) {
  for (const auto& [input, more] : {std::pair("p.U.pgm", ""), {"p.000000.U.pgm", " --frames all"}}) {
    put(input, "8 bytes.");
    const Reply reply =
        call(std::string("run depack ") + input + " --format yuyv --size 2x2 -o p.pgm" + more);
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.error, HasSubstr("is both read and written"));
    EXPECT_EQ(contents(input), "8 bytes.");
  }
}

TEST_F(Cli, AMistypedOptionSuggestsTheNearest) {
  for (const auto& [words, nearest] : {std::pair("check --radus=2", "'--radius'"),
                                       {"bench median --thread 1", "'--threads'"},
                                       {"--versoin", "'--version'"}}) {
    const Reply reply = call(words);
    EXPECT_EQ(reply.status, 2) << words;
    EXPECT_THAT(reply.error, HasSubstr(std::string("did you mean ") + nearest));
  }
}

TEST_F(Cli, AnUnknownCommandOrNoneExitsTwo) {
  EXPECT_EQ(call("").status, 2);
  const Reply reply = call("chek");
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.error, HasSubstr("did you mean 'check'"));
}

}  // namespace
}  // namespace pixparity
