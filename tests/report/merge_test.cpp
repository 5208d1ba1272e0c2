#include "report/merge.h"

#include "report/json.h"
#include "report/views/views.h"
#include "tests/report/runs.h"

namespace pixparity {
namespace {

std::vector<std::string> devices_of_rows(const Run& run) {
  std::vector<std::string> ids;
  for (const Result& result : run.results) ids.push_back(result.device);
  return ids;
}

Run run_with_cause(const std::string& toolchain, const std::string& version, Verdict optimised) {
  Run run = run_on({cuda_device()}, {row_on("cuda:0", "hunt/1/7", Verdict::mismatch)});
  run.results[0].cause = "neg";
  run.environment.compilers = {{toolchain, version}};
  run.causes = {{"neg",
                 "-x0",
                 "as first seen",
                 {{"cuda:0", toolchain, version, "-O0", Verdict::pass},
                  {"cuda:0", toolchain, version, "-O1", optimised},
                  {"cuda:0", toolchain, version, "-O3", optimised}}}};
  return run;
}

TEST(Merge, ADeviceIsKnownByItsHardwareAndNotItsNumber) {
  const SavedRun merged =
      merge_runs({{"a", run_on({opencl_device("opencl:0", "pocl"), opencl_device("opencl:1", "nvidia")},
                               {row_on("opencl:1", "sobel/a")})},
                  {"b", run_on({opencl_device("opencl:0", "nvidia")}, {row_on("opencl:0", "sobel/b")})}});
  EXPECT_EQ(merged.environment.devices.size(), 2);
  EXPECT_THAT(devices_of_rows(merged), ElementsAre("opencl:1", "opencl:1"));
  EXPECT_THAT(views::markdown(merged, {}), HasSubstr("| opencl:1, H100 | NVIDIA's OpenCL | 2 pass |"));
}

TEST(Merge, OtherHardwareOrAnotherDriverGetsALineOfItsOwn) {
  const auto on = [](const DeviceInfo& device) { return run_on({device}, {row_on("cuda:0", "sobel/a")}); };
  const SavedRun merged = merge_runs({{"a", on(cuda_device())},
                                      {"b", on(cuda_device("A100"))},
                                      {"c", on(cuda_device("H100", "590"))},
                                      {"d", on(cuda_device("A100"))}});
  EXPECT_THAT(devices_of_rows(merged), ElementsAre("cuda:0", "cuda:0#2", "cuda:0#3", "cuda:0#2"));
}

TEST(Merge, TwoGpusOfOneModelStayTwo) {
  DeviceInfo second = cuda_device();
  second.id = "cuda:1";
  const SavedRun pair = run_on({cuda_device(), second}, {row_on("cuda:1", "sobel/a")});
  EXPECT_THAT(devices_of_rows(merge_runs({{"a", pair}, {"b", pair}})), ElementsAre("cuda:1", "cuda:1"));
}

TEST(Merge, OneFindingGathersTheCompilersOfEveryRun) {
  const SavedRun merged = merge_runs({{"a.json", run_with_cause("nvcc", "nvcc 13.0", Verdict::mismatch)},
                                      {"b.json", run_with_cause("nvcc", "nvcc 12.4", Verdict::pass)},
                                      {"c.json", run_on({}, {})}});
  ASSERT_EQ(merged.causes.size(), 1);
  EXPECT_THAT(merged.causes[0].attribution, HasSubstr("up in nvcc 13.0; right at -O0, and in nvcc 12.4"));
  const std::string page = views::markdown(merged, {});
  EXPECT_THAT(page, HasSubstr("| No. | Finding | nvcc 13.0 | nvcc 12.4 |"));
  EXPECT_THAT(page, HasSubstr("| 1 | `-x0` | **wrong from -O1** | right |"));
  EXPECT_THAT(page, HasSubstr("2 failing cases, met by 2 of 3 runs: a.json, b.json."));
}

TEST(Merge, ABuildThatWasWrongInAnyRunIsWrong) {
  for (const auto& [first, second] :
       {std::pair(Verdict::pass, Verdict::mismatch), {Verdict::mismatch, Verdict::pass}}) {
    const SavedRun merged =
        merge_runs({{"a", run_with_cause("nvcc", "13", first)}, {"b", run_with_cause("nvcc", "13", second)}});
    ASSERT_EQ(merged.causes[0].probes.size(), 3);
    EXPECT_EQ(merged.causes[0].probes[2].verdict, Verdict::mismatch);
  }
}

using MergedFiles = InFolder;

TEST_F(MergedFiles, GiveTheSamePageInAnyOrderAndOnceMerged) {
  std::filesystem::create_directories(folder / "a");
  std::filesystem::create_directories(folder / "b");
  const auto one = put("a/r.json", run_json(run_with_cause("nvcc", "nvcc 13.0", Verdict::mismatch)));
  const auto other = put("b/r.json", run_json(run_with_cause("nvcc", "nvcc 12.4", Verdict::pass)));
  const auto merged = [](const std::vector<std::filesystem::path>& paths) {
    return merge_runs(load_runs(paths));
  };
  const std::string page = views::markdown(merged({one, other}), {});
  EXPECT_THAT(page, HasSubstr("runs: a/r.json, b/r.json."));
  EXPECT_EQ(views::markdown(merged({other, one}), {}), page);
  EXPECT_EQ(views::markdown(merged({put("all.json", run_json(merged({one, other})))}), {}), page);
  EXPECT_THAT(input_error([&] { merged({one, folder / "b/../a/r.json"}); }), HasSubstr("given twice"));
}

}  // namespace
}  // namespace pixparity
