// `pixparity bench`, run as a user runs it.
#include "tests/cli/on_kind.h"

namespace pixparity {
namespace {

using nlohmann::json;

std::vector<json> rows_of(const json& tree, const std::string& variant) {
  std::vector<json> rows;
  for (const json& row : tree.at("results")) {
    if (row["variant"] == variant) rows.push_back(row);
  }
  return rows;
}

using BenchOnKind = OnKind;

TEST_P(BenchOnKind, GivesConsistentFiguresForEachTiming) {
  const json tree =
      json_of("bench depack --format nv12 --size 250x200 --variant tuned --threads 2 --device " + ids[0]);
  const std::vector<json> copies = rows_of(tree, "copy");
  const std::vector<json> tuned = rows_of(tree, "tuned");
  const bool is_host = GetParam() == "openmp";
  EXPECT_EQ(column(tuned, "timing"), (is_host ? std::vector<std::string>{"cold", "warm"}
                                              : std::vector<std::string>{"cold", "transfers", "warm"}));
  ASSERT_EQ(copies.size(), tuned.size());
  for (std::size_t i = 0; i < tuned.size(); ++i) {
    const json& row = tuned[i];
    const double nanoseconds = 1e9 * row["seconds"].get<double>();
    EXPECT_NEAR(row["gpx_per_s"].get<double>() * nanoseconds, 50000, 50);
    EXPECT_NEAR(row["gb_per_s"].get<double>() * nanoseconds, 150000, 150);
    EXPECT_NEAR(row["of_copy"].get<double>() * nanoseconds / copies[i]["seconds"].get<double>(), 1e9, 1e6);
    EXPECT_GE(row["samples"], 3);
    EXPECT_EQ(row.value("threads", 0), is_host ? 2 : 0);
    EXPECT_EQ(row.contains("compile_seconds"), !is_host);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, BenchOnKind, every_kind(), kind_name);

class Bench : public Cli {
 protected:
  static constexpr const char* quickly = " --device openmp:scalar --threads 1 --timing warm";

  /// Times `body` as a depack of gray16le, beside ours.
  [[nodiscard]] Reply with_kernel(const std::string& body, const std::string& more = "") const {
    put("mine.cpp", "void mine(unsigned short* in, unsigned short* out, int count) {\n" + body + "\n}\n");
    return call(fmt::format(
        "bench depack --format gray16le --size 64x200 --variant tuned{} --kernel mine.cpp --entry mine "
        "--args in,out,width*height --json - {}",
        quickly, more));
  }

  /// The kernel's row has this verdict and no timing, and the other rows are whole.
  static json expect_untimed(const Reply& reply, const char* verdict) {
    EXPECT_EQ(reply.status, 1) << reply.error;
    const json tree = json::parse(reply.out);
    json row = rows_of(tree, "mine.cpp:mine").at(0);
    EXPECT_EQ(row["verdict"], verdict);
    EXPECT_FALSE(row.contains("seconds") || row.contains("gpx_per_s"));
    EXPECT_EQ(tree["summary"]["pass"], tree["results"].size() - 1);
    return row;
  }

  /// Skips where the library is missing.
  static void expect_peer_is_right(const std::string& peer, const std::string& cases, std::size_t count) {
    const Reply reply = call(
        fmt::format("bench {} --size 192x70 --variant {} --threads 1 --timing warm --json -", cases, peer));
    const json tree = json::parse(reply.out);
    for (const json& absence : tree["environment"]["absent"]) {
      if (absence["id"].get<std::string>().starts_with(peer + " on ") ||
          (peer == "npp" && absence["id"] == "cuda"))
        GTEST_SKIP() << absence["reason"].get<std::string>();
    }
    EXPECT_EQ(reply.status, 0) << reply.out;
    EXPECT_GE(rows_of(tree, peer).size(), count);
    for (const json& row : rows_of(tree, peer))
      EXPECT_THAT(row.value("compared", ""), HasSubstr("every sample"));
  }
};

constexpr const char* copy_all = "for (int i = 0; i < count; ++i) out[i] = in[i];";

TEST_F(Bench, TimesAUsersKernelBesideOurs) {
  const Reply reply = with_kernel(copy_all);
  ASSERT_EQ(reply.status, 0) << reply.error;
  const json tree = json::parse(reply.out);
  EXPECT_THAT(column(tree["results"], "variant"), ElementsAre("copy", "mine.cpp:mine", "tuned"));
  EXPECT_GT(rows_of(tree, "mine.cpp:mine").at(0)["gpx_per_s"], 0);
}

TEST_F(Bench, AnUnwrittenSampleGetsAnExplanationInPlaceOfATiming) {
  const json row = expect_untimed(
      with_kernel("for (int i = 0; i < count - 1; ++i) out[i] = in[i];", "--save saved"), "mismatch");
  EXPECT_EQ(row["diff"]["first"]["y"], 199);
  EXPECT_THAT(finding_kinds(row), testing::Contains("unwritten"));
  EXPECT_TRUE(std::filesystem::exists(row["saved"].get<std::string>() + "/case.yaml"));
}

TEST_F(Bench, AStrayWriteOrASecondRunThatDiffersGetsNoTiming) {
  expect_untimed(with_kernel(std::string(copy_all) + "out[count] = 0;", "--no-shrink"), "mismatch");
  expect_untimed(
      with_kernel(std::string(copy_all) + "static int runs = 0; if (runs++) out[9] ^= 1;", "--no-shrink"),
      "mismatch");
}

TEST_F(Bench, AKernelThatWritesOnlyOnceGetsNoTiming) {
  const json row = expect_untimed(
      with_kernel(std::string("static int runs = 0; if (runs++) return;") + copy_all), "mismatch");
  EXPECT_THAT(row.value("reason", ""), HasSubstr("when it ran again"));
}

TEST_F(Bench, ACrashOrAHangCostsOneRow) {
  expect_untimed(with_kernel("__builtin_trap();"), "fault");
  expect_untimed(with_kernel("for (volatile int i = 0; i == 0;) {}", "--timeout 2"), "timeout");
  expect_untimed(with_kernel("no such thing"), "build-error");
}

TEST_F(Bench, AnInterruptEndsASlowReference) {
  // `timeout` kills what has not ended 5 s after the signal.
  std::vector<std::string> command =
      split(fmt::format("bench median --type u16 --channels 4 --radius 50 --content photo --variant tuned{}",
                        quickly),
            ' ');
  command.insert(command.begin(),
                 {"timeout", "--foreground", "--preserve-status", "-sINT", "-k5", "2", PIXPARITY_PROGRAM});
  const ProgramResult result = run_program(command);
  EXPECT_EQ(result.status, 130);
  EXPECT_THAT(result.output, HasSubstr("The run was interrupted"));
}

TEST_F(Bench, ASlowRowNamesItsSmallerFrame) {
  const json tree = json_of(fmt::format(
      "bench median --type u8 --channels 1 --radius 3 --size 8000x8000 --variant plain{}", quickly));
  const json row = rows_of(tree, "plain").at(0);
  EXPECT_EQ(row["case"], "median/u8x1/r3/8000x8000");
  const double pixels = row["frame"]["width"].get<double>() * row["frame"]["height"].get<double>();
  EXPECT_LT(pixels, 32e6);
  EXPECT_NEAR(row["gpx_per_s"].get<double>() * row["seconds"].get<double>() * 1e9 / pixels, 1, 1e-3);
}

TEST_F(Bench, TimesAUsersFrameAndPrintsATable) {
  const std::string text =
      output_of(fmt::format("bench depack,median{} --variant tuned{}", packed_example, quickly));
  EXPECT_THAT(text, HasSubstr("Gpx/s"));
  EXPECT_THAT(text, HasSubstr("depack,median/mono12p/r1/256x256"));
}

TEST_F(Bench, ReportReadsASavedRun) {
  put("sample.json", contents(source_path("tests/bench/sample.json")));
  output_of("report sample.json -o table.csv");
  EXPECT_THAT(contents("table.csv"), HasSubstr("opencv-opencl"));
}

TEST_F(Bench, ReportGivesEveryFigureOfAUsersKernel) {
  json tree = json::parse(with_kernel(copy_all).out);
  for (json& row : tree["results"]) {
    row["gpx_per_s"] = 8;
    if (row["variant"] != "mine.cpp:mine") continue;
    row.update(
        {{"gpx_per_s", 2}, {"spread", 0.03}, {"gb_per_s", 7}, {"of_copy", 0.4}, {"compile_seconds", 0.5}});
  }
  put("run.json", tree.dump());
  output_of("report run.json -o run.md");
  EXPECT_THAT(contents("run.md"), HasSubstr("| mine.cpp:mine | 2.00 | 3.0% | 7.00 | 40% | 25% | 0.500 |"));
}

TEST_F(Bench, RefusesBadOptionsAndSaysWhenAPeerRanNowhere) {
  for (const char* words : {"--threads 0", "--timing hot", "--variant best", "--frob", "--content snow",
                            "sobel --type f32 --mode l2", "--device reference"})
    EXPECT_EQ(call(std::string("bench ") + words).status, 2) << words;
  const Reply reply =
      call(fmt::format("bench sobel --mode l2 --size 64x64 --variant tuned,libyuv{}", quickly));
  EXPECT_EQ(reply.status, 3);
  EXPECT_THAT(reply.out, HasSubstr("libyuv ran nowhere"));
}

TEST_F(Bench, HelpGivesItsOwnDefaults) {
  const std::string help = output_of("bench --help");
  for (const char* text : {"default: 120", "default: 1 to 8, 12, 25 and 50", "default: each"})
    EXPECT_THAT(help, HasSubstr(text));
  EXPECT_THAT(output_of("check --help"), HasSubstr("default: 60"));
}

TEST_F(Bench, AGoogleFlagWithASpaceAsksForAnEqualsSign) {
  for (const std::string words : {"bench", "bench median", "bench median frame.raw"}) {
    const Reply reply = call(words + " --benchmark_filter tuned");
    EXPECT_EQ(reply.status, 2) << words;
    EXPECT_THAT(reply.error, HasSubstr("--benchmark_filter=VALUE")) << words;
  }
}

TEST_F(Bench, APackedFrameIsSaidToBeNoPhotograph) {
  const std::string words = fmt::format(" --size 64x64 --content photo --variant copy{}", quickly);
  EXPECT_THAT(output_of("bench depack --format yuyv" + words), HasSubstr("timed on noise"));
  EXPECT_THAT(output_of("bench sobel --mode l1" + words), testing::Not(HasSubstr("timed on noise")));
}

TEST_F(Bench, LibyuvIsRightForEachOfItsFormats) {
  expect_peer_is_right("libyuv", "depack --device openmp:scalar", 11);
}
TEST_F(Bench, FfmpegIsRightForEachOfItsFormats) {
  expect_peer_is_right("ffmpeg", "depack --device openmp:scalar", 11);
}
TEST_F(Bench, OpenCvIsRight) {
  expect_peer_is_right("opencv", "--radius 2..3 --mode gradients --device openmp:scalar", 8);
}
TEST_F(Bench, IppIsRight) {
  expect_peer_is_right("ipp", "--radius 2 --mode gradients --device openmp:scalar", 6);
}
TEST_F(Bench, NppIsRight) {
  expect_peer_is_right("npp", "--radius 2 --mode gradients --format yuyv,uyvy,rgb24,rgba", 9);
}

#ifdef PIXPARITY_HAS_GOOGLE_BENCHMARK
TEST_F(Bench, GoogleBenchmarksFilterAndJsonWork) {
  const std::string program = std::string(PIXPARITY_PROGRAM) + "_bench";
  const ProgramResult result =
      run_program({"env", "PIXPARITY_BENCH_SIZE=128x64", program, "--benchmark_out=out.json",
                   "--benchmark_filter=^median/u8x1/r1/128x64/openmp:scalar/(copy|tuned)/threads:1/it",
                   "--device", "openmp:scalar"});
  ASSERT_EQ(result.status, 0) << result.output;
  const json rows = json::parse(contents("out.json"))["benchmarks"];
  ASSERT_EQ(rows.size(), 2);
  EXPECT_NEAR(rows[1]["of_copy"].get<double>(),
              rows[0]["real_time"].get<double>() / rows[1]["real_time"].get<double>(), 1e-6);
  EXPECT_EQ(call("bench --device openmp --benchmark_filter=nothing").status, 3);
  EXPECT_EQ(call("bench --benchmark_frob=1").status, 2);
}

constexpr const char* small_sobel =
    "bench sobel --type u8 --channels 1 --mode l1 --size 64x64 --variant tuned";

TEST_F(Bench, CsvHasAnEmptyCellWhereARowLacksAFigure) {
  const std::string words = std::string(small_sobel) + quickly;
  output_of(words + " --benchmark_out=out.csv --benchmark_out_format=csv");
  for (const std::string& text :
       {contents("out.csv"), output_of(words + " --benchmark_format=csv --benchmark_out=out.json")}) {
    const std::vector<std::string> lines = split(text.substr(text.find("name,")), '\n');
    const std::vector<std::string> header = split(lines.at(0), ',');
    const auto of_copy = std::ranges::find(header, "\"of_copy\"") - header.begin();
    EXPECT_EQ(split(lines.at(1), ',').at(of_copy), "");
    EXPECT_GT(std::stod(split(lines.at(2), ',').at(of_copy)), 0);
  }
  EXPECT_FALSE(json::parse(contents("out.json"))["benchmarks"][0].contains("of_copy"));
}

TEST_F(Bench, GoogleBenchmarksFileReplacesNoInputAndNoOtherReport) {
  const std::string frame = contents("frame.raw");
  const std::string words = fmt::format("bench depack{} --variant tuned{}", packed_example, quickly);
  for (const auto& [more, message] : {std::pair(" --benchmark_out=x.json --json x.json", "are the same file"),
                                      {" --benchmark_out=frame.raw", "both read and written"}}) {
    const Reply reply = call(words + more);
    EXPECT_EQ(reply.status, 2) << more;
    EXPECT_THAT(reply.error, HasSubstr(message));
  }
  EXPECT_TRUE(contents("frame.raw") == frame);
  EXPECT_THAT(listing(), ElementsAre("frame.raw"));
}
#endif

}  // namespace
}  // namespace pixparity
