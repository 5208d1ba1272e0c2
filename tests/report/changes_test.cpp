#include "report/changes.h"

#include "report/terminal.h"
#include "tests/report/runs.h"

namespace pixparity {
namespace {

Run run_of_one(std::optional<Verdict> verdict) {
  Run run = run_on({cuda_device()}, {});
  if (verdict) run.results = {row_on("cuda:0", "sobel/a", *verdict)};
  return run;
}

TEST(Compare, IsWorseOnlyForANewFailureOrALostPass) {
  using enum Verdict;
  using List = std::vector<RowChange> Changes::*;
  const std::tuple<std::optional<Verdict>, std::optional<Verdict>, List, bool> transitions[]{
      {pass, mismatch, &Changes::new_failures, true},
      {skipped, fault, &Changes::new_failures, true},
      {std::nullopt, timeout, &Changes::new_failures, true},
      {mismatch, fault, &Changes::new_failures, true},
      {pass, skipped, &Changes::lost_passes, true},
      {pass, std::nullopt, &Changes::lost_passes, true},
      {mismatch, pass, &Changes::fixed, false},
      {mismatch, skipped, &Changes::lost_failures, false},
      {mismatch, mismatch, nullptr, false},
      {pass, pass, nullptr, false},
      {std::nullopt, pass, nullptr, false},
      {skipped, std::nullopt, nullptr, false}};
  for (const auto& [old, now, list, is_worse] : transitions) {
    const SavedRun before = run_of_one(old);
    const SavedRun after = run_of_one(now);
    const Changes changes = find_changes(before, after);
    EXPECT_EQ(changes.is_worse(), is_worse) << changes_text(changes);
    for (const List one :
         {&Changes::new_failures, &Changes::fixed, &Changes::lost_passes, &Changes::lost_failures})
      EXPECT_EQ((changes.*one).size(), one == list ? 1 : 0) << changes_text(changes);
  }
}

TEST(Compare, CountsEachFindingsNewFailuresApart) {
  auto run = run_on({cuda_device()}, {});
  for (const auto& [name, cause] : {std::pair{"hunt/1", "abs"}, {"hunt/2", "abs"}, {"hunt/3", "max"}}) {
    run.results.push_back(row_on("cuda:0", name, Verdict::fault));
    run.results.back().cause = cause;
  }
  const SavedRun before = run_of_one(std::nullopt);
  const SavedRun after = run;
  EXPECT_THAT(changes_text(find_changes(before, after)),
              testing::AllOf(HasSubstr("in 2 cases, such as hunt/1\n    finding abs\n"),
                             HasSubstr("in hunt/3\n    finding max\n")));
}

// PoCL takes over the number, so pairing by id would call the GPU's rows passes.
TEST(Compare, AnUpgradeThatLosesNvidiasOpenclIsWorse) {
  const SavedRun before =
      run_on({cuda_device(), opencl_device("opencl:0", "nvidia"), opencl_device("opencl:1", "pocl")},
             {row_on("cuda:0", "sobel/a"), row_on("opencl:0", "sobel/a"), row_on("opencl:1", "sobel/a")});
  const SavedRun after = run_on({cuda_device("H100", "590"), opencl_device("opencl:0", "pocl")},
                                {row_on("cuda:0", "sobel/a"), row_on("opencl:0", "sobel/a")});
  const Changes changes = find_changes(before, after);
  EXPECT_EQ(changes.still_passing, 2);
  EXPECT_THAT(changes_text(changes),
              HasSubstr("no longer run (1)\n  on opencl:0: pass -> absent in sobel/a\n"));
  ASSERT_EQ(changes.lost_passes.size(), 1);
  EXPECT_EQ(changes.lost_passes[0].before, &before.results[1]);
  EXPECT_THAT(changes_text(changes), testing::StartsWith("environment\n"
                                                         "  cuda:0 driver: 580 -> 590\n"
                                                         "  device: opencl:0, H100 (nvidia) is gone\n"
                                                         "  id of cpu (pocl): opencl:1 -> opencl:0\n"));
}

TEST(Compare, PairsARenamedDeviceOnlyWhenTold) {
  const SavedRun before = run_of_one(Verdict::pass);
  const SavedRun after = run_on({cuda_device("H200")}, before.results);
  EXPECT_TRUE(find_changes(before, after).is_worse());
  EXPECT_EQ(find_changes(before, after, {{"cuda:0", "cuda:0"}}).still_passing, 1);
  EXPECT_THAT(input_error([&] {
                find_changes(before, after, {{"cuda:0", "cuda:1"}});
              }),
              HasSubstr("NEW has no device"));
}

TEST(Compare, APassDoesNotHideAFailureWithTheSameKey) {
  const SavedRun before = run_of_one(Verdict::pass);
  SavedRun after = run_of_one(Verdict::mismatch);
  after.results.push_back(before.results[0]);
  EXPECT_EQ(find_changes(before, after).new_failures.size(), 1);
}

TEST(Compare, ListsOnlyTheSpeedChangesBeyondTheNoise) {
  const auto timed = [](const std::array<double, 4>& rates) {
    SavedRun run = run_on({cuda_device()}, {});
    for (const auto& [name, spread] :
         {std::pair("slower", 0.02), {"noisy", 0.2}, {"faster", 0.02}, {"steady", 0.0}})
      run.results.push_back(
          timed_row("cuda:0", name, "tuned", {.gpx_per_s = rates.at(run.results.size()), .spread = spread}));
    return run;
  };
  const SavedRun before = timed({100, 100, 100, 100});
  const SavedRun after = timed({90, 80, 105, 99});
  const Changes changes = find_changes(before, after);
  EXPECT_FALSE(changes.is_worse());
  EXPECT_THAT(changes_text(changes),
              HasSubstr("slower (1)\n  -10.0% (noise 4.0%), 100 -> 90 Gpx/s: slower on"));
  EXPECT_THAT(changes_text(changes),
              HasSubstr("faster (1)\n  +5.0% (noise 4.0%), 100 -> 105 Gpx/s: faster on"));
}

}  // namespace
}  // namespace pixparity
