#include "tests/cli/program.h"

namespace pixparity {
namespace {

using testing::AllOf;
using testing::Contains;

TEST_F(Cli, HelpNamesEachCommandAndItsOptions) {
  const std::string overview = output_of("--help");
  for (const std::string command : {"devices", "formats", "run", "check"}) {
    EXPECT_THAT(overview, HasSubstr("  " + command + " "));
    EXPECT_THAT(output_of(command + " --help"), HasSubstr("--json"));
  }
  EXPECT_EQ(output_of("--version"), "pixparity " PIXPARITY_VERSION "\n");
}

TEST_F(Cli, DevicesListsEachKindOrSaysWhyNot) {
  const auto tree = json_of("devices");
  const std::vector<std::string> kinds = column(tree["devices"], "kind");
  EXPECT_THAT(kinds, AllOf(Contains("openmp"), Contains("reference")));
  for (const char* kind : {"cuda", "opencl"})
    EXPECT_EQ(std::ranges::count(kinds, kind) + std::ranges::count(column(tree["absent"], "id"), kind), 1)
        << kind;
  const std::string text = output_of("devices");
  for (const std::string& id : column(tree["devices"], "id")) EXPECT_THAT(text, HasSubstr(id));
  for (const std::string& reason : column(tree["absent"], "reason"))
    EXPECT_THAT(text, HasSubstr(reason.substr(0, 20)));
}

TEST_F(Cli, FormatsListsThemAll) {
  const std::vector<std::string> names = column(json_of("formats")["formats"], "name");
  EXPECT_GE(names.size(), 35);
  const std::string text = output_of("formats");
  for (const std::string& name : names) EXPECT_THAT(text, HasSubstr(name));
}

TEST_F(Cli, FormatsDrawsOneByItsAlias) {
  EXPECT_THAT(output_of("formats bayerrg12p"), AllOf(HasSubstr("mono12p"), HasSubstr("Y0[11:8]")));
  EXPECT_EQ(json_of("formats bayerrg12p")["formats"][0]["planes"][0]["channels"]["Y"][0], "b1[3:0] b0");
}

TEST_F(Cli, RunReportsWhatItWrote) {
  put("in.pgm", std::string("P5\n3 1\n255\n\x0a\xc8\x14"));
  const auto tree = json_of("run median in.pgm --device openmp -o out.raw --residual rest.raw");
  EXPECT_EQ(contents("out.raw"), "\x0a\x14\x14");
  EXPECT_EQ(contents("rest.raw"), "\x7f\x25\x7f");  // 127 + (20 - 200) / 2 is 0x25.
  EXPECT_EQ(tree["files"].dump(), R"(["out.raw","rest.raw"])");
  EXPECT_EQ(tree["variant"], "tuned");
  EXPECT_EQ(tree["planes"][0]["width"], 3);
}

TEST_F(Cli, RunReadsBackEachKindOfFileThatItWrites) {
  output_of(std::string("run depack,sobel") + packed_example + " --device reference -o direct.raw");
  for (const std::string file : {"y.png", "y.pgm", "y.pam", "y.npy"}) {
    output_of(std::string("run depack") + packed_example + " --device openmp -o " + file);
    output_of("run sobel " + file + " --device openmp -o through.raw");
    EXPECT_TRUE(contents("through.raw") == contents("direct.raw")) << file;
  }
}

TEST_F(Cli, CheckWritesJsonBesideItsTable) {
  const std::string text =
      output_of("check sobel --mode max --size 9x4 --device openmp --seed 5 --json r.json");
  const auto tree = nlohmann::json::parse(contents("r.json"));
  const auto& results = tree["results"];
  EXPECT_EQ(tree["schema"], 1);
  EXPECT_EQ(tree["environment"]["seed"], 5);
  EXPECT_EQ(tree["summary"]["pass"], results.size());
  EXPECT_THAT(text, HasSubstr(std::to_string(results.size()) + " passed, 0 failed, 0 skipped"));
  EXPECT_THAT(column(results, "verdict"), ElementsAre("pass"));
  EXPECT_THAT(column(results, "variant"), ElementsAre("plain", "tuned"));
  EXPECT_THAT(column(results, "case"), testing::Each(HasSubstr("/max/9x4")));
  EXPECT_EQ(column(results, "device"), column(tree["environment"]["devices"], "id"));
}

TEST_F(Cli, CheckExitsOneWhenACaseRunsOutOfTime) {
  const Reply reply = call(
      "check median frame.raw --format mono12p --size 256x256 --radius 7 --device openmp --variant plain "
      "--timeout 0.000001 --json -");
  EXPECT_EQ(reply.status, 1) << reply.error;
  EXPECT_THAT(column(nlohmann::json::parse(reply.out)["results"], "verdict"), Contains("timeout"));
}

TEST_F(Cli, AMissingDeviceExitsThree) {
  for (const std::string words : {"check depack --require openmp,cuda:99", "check depack --device cuda:99",
                                  "run depack --device cuda:99 -o out.npy"}) {
    const Reply reply = call(words + packed_example);
    EXPECT_EQ(reply.status, 3) << words;
    EXPECT_THAT(reply.error, HasSubstr("cuda:99 is missing"));
  }
  EXPECT_THAT(listing(), ElementsAre("frame.raw"));
}

TEST_F(Cli, WhateverExitsThreeIsAnErrorInJunit) {
  for (const char* words : {" --device cuda:99", " --device openmp --shard 2/2"}) {
    put("run.xml", "an earlier run's");
    EXPECT_EQ(call(std::string("check depack --junit run.xml") + packed_example + words).status, 3);
    EXPECT_THAT(contents("run.xml"), HasSubstr("<error type=\"missing\"")) << words;
  }
}

TEST_F(Cli, NoOutputReplacesAnInput) {
  put("mine", "kept");
  const std::string frame = contents("frame.raw");
  for (const std::string words :
       {"check depack --baseline mine --json ./mine", "check depack --actual mine --html mine",
        "check depack --kernel mine --junit mine", "check depack --json frame.raw",
        "run depack --formats mine -o out.raw --json mine", "run depack -o frame.raw"}) {
    const Reply reply = call(words + packed_example);
    EXPECT_EQ(reply.status, 2) << words;
    EXPECT_THAT(reply.error, HasSubstr("both read and written")) << words;
  }
  EXPECT_EQ(contents("mine"), "kept");
  EXPECT_EQ(contents("frame.raw"), frame);
}

TEST_F(Cli, AnInputAfterResidualIsNotSilentlyLeftUnchecked) {
  const Reply reply = call("check median --residual frame.raw --size 4x4 --device openmp");
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.error, HasSubstr("put INPUT before it"));
}

TEST_F(Cli, AMissingTemporaryFolderIsNoDivergence) {
  const ProgramResult result =
      run_program({"env", "TMPDIR=absent", PIXPARITY_PROGRAM, "hunt", "--count", "1", "--device", "openmp"});
  EXPECT_EQ(result.status, 3) << result.output;
  EXPECT_THAT(result.output, HasSubstr("check $TMPDIR"));
}

TEST_F(Cli, NoOutputReplacesAReplayedCaseOrItsKernel) {
  std::filesystem::copy(source_path("examples/copied-chroma"), "case");
  for (const std::string file : {"case/case.yaml", "case/split.cl"}) {
    const std::string before = contents(file);
    EXPECT_THAT(call("replay case --json " + file).error, HasSubstr("both read and written"));
    EXPECT_EQ(contents(file), before);
  }
}

TEST_F(Cli, AnImageMayBeFilteredInPlace) {
  output_of(std::string("run depack --device openmp -o a.png") + packed_example);
  output_of("run sobel a.png --device openmp -o b.png");
  output_of("run sobel a.png --device openmp -o a.png");
  EXPECT_EQ(contents("a.png"), contents("b.png"));
}

TEST_F(Cli, AnImageOnStandardOutputHasNothingAfterIt) {
  EXPECT_EQ(output_of(std::string("run depack --device openmp -o /dev/stdout") + packed_example).size(),
            2 * 256 * 256);
}

TEST_F(Cli, CheckingNothingExitsThree) {
  const Reply reply = call(std::string("check depack") + packed_example + " --device openmp --shard 2/2");
  EXPECT_EQ(reply.status, 3);
  EXPECT_THAT(reply.error, HasSubstr("nothing was checked"));
}

}  // namespace
}  // namespace pixparity
