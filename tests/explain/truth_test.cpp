// What is claimed must hold beyond one frame, and what is not explained must be said.
#include <bit>

#include "common/random.h"
#include "tests/explain/live_specimen.h"
#include "verify/batches.h"

namespace pixparity {
namespace {

using testing::StartsWith;

Compute each_sample(const std::function<std::int64_t(std::int64_t)>& change) {
  return [=](const Plane& in) {
    return painted(in.shape, [&](int x, int y) { return change(clamped_at(in, x, y)); });
  };
}

const Compute unchanged = each_sample([](std::int64_t value) { return value; });

TEST(Confirmation, WhatNoiseRefutesIsNotShown) {
  // On a bright frame, too much gain looks like a stuck output.
  LiveSpecimen gain{
      unmodelled_work({40, 30}, 0),
      each_sample([](std::int64_t value) { return std::max<std::int64_t>(value - 9, 0); }),
      each_sample([](std::int64_t value) { return std::min<std::int64_t>(value * 5 / 4, 255); }),
      Content::near_full};
  EXPECT_THAT(gain.lines(), IsEmpty());
  gain.kernel = each_sample([](std::int64_t) { return 255; });
  EXPECT_THAT(gain.first_line(), HasSubstr("stuck at 255"));
}

TEST(Confirmation, OneOutputIsNotStuckAtTwoValues) {
  Specimen specimen(median_work({40, 30}));
  Random random(1);
  specimen.change([&](const Spot&) { return random.one_in(12) ? 191 : 159; });
  EXPECT_THAT(specimen.findings(), Not(testing::Contains(finds("stuck-channel"))));
}

Specimen with_zero_border_and_garbage(int one_in) {
  Specimen specimen(sobel_work({40, 30}, SobelMode::gradients));
  Work zero = specimen.work;
  zero.settings.border = Border::zero;
  specimen.compute_as(zero);
  Random random(2);
  specimen.change([&](const Spot& spot) {
    const bool is_inside = spot.x >= 3 && spot.x < 37 && spot.y >= 2 && spot.y < 28;
    const bool is_first = spot.x == 3 && spot.y == 2;
    return is_inside && (is_first || random.one_in(one_in)) ? spot.value + random.between(2, 99) : spot.value;
  });
  return specimen;
}

TEST(Unexplained, HasItsCountAndFirstSampleAndLeadsWhereItIsLarger) {
  for (const int one_in : {2, 100}) {
    Specimen specimen = with_zero_border_and_garbage(one_in);
    const Diff diff = specimen.explained();
    std::size_t inside = 0;
    specimen.change([&](const Spot& spot) {
      const bool is_wrong = spot.value != specimen.expected[spot.plane].get(spot.y * 40 + spot.x);
      inside += is_wrong && spot.x % 39 != 0 && spot.y % 29 != 0 ? 1 : 0;
      return spot.value;
    });
    EXPECT_EQ(diff.unexplained, inside);
    const auto rest = AllOf(StartsWith("[unexplained]"), HasSubstr("the first is gx at x=3, y=2"));
    const std::vector<std::string> lines = finding_lines(diff);
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_THAT(lines[one_in == 2 ? 0 : 1], rest);
    EXPECT_THAT(lines[one_in == 2 ? 1 : 0], StartsWith("[border]"));
  }
}

TEST(Confirmation, BlackRowsAreNoBorderRule) {
  Specimen specimen(sobel_work({88, 65}));
  specimen.change([](const Spot& spot) { return spot.y < 48 ? spot.value : spot.y == 48 ? spot.x : 0; });
  EXPECT_THAT(specimen.findings(),
              AllOf(testing::Contains(finds("tail")), Not(testing::Contains(finds("border")))));
}

TEST(Ranking, TheLargerOfTwoMinorFindingsLeads) {
  Specimen specimen(median_work({40, 30, 4}));
  Random random(4);
  specimen.change([&](const Spot& spot) {
    if (spot.channel == 0) return std::int64_t{7};
    return spot.value + random.between(2, 99);
  });
  specimen.skipped = [](const Spot& spot) { return spot.y == 3 && spot.x < 20; };
  EXPECT_THAT(specimen.findings(), testing::IsSupersetOf({finds("stuck-channel"), finds("unwritten")}));
  EXPECT_THAT(specimen.findings().at(0), finds("stuck-channel"));
}

TEST(Tolerance, HypothesesMatchWithinIt) {
  const auto moved = [](const Plane& in) {
    return painted(in.shape, [&](int x, int y) { return clamped_at(in, x - 2, y) ^ (x * y % 4); });
  };
  LiveSpecimen specimen{unmodelled_work({40, 30}, 0), unchanged, moved, Content::noise, true};
  EXPECT_THAT(specimen.lines(), IsEmpty());
  specimen.is_close = [](SampleType, std::int64_t one, std::int64_t other) {
    return std::abs(one - other) <= 3;
  };
  EXPECT_THAT(specimen.first_line(), HasSubstr("moved 2 pixels right"));
}

TEST(Tolerance, AFloatGradientInAnotherOrderIsStillACopy) {
  Specimen specimen(sobel_work({40, 30, 1, SampleType::f32}, SobelMode::gradients), Content::fractions);
  const Plane in{"", specimen.work.image, specimen.input};
  specimen.change([&](const Spot& spot) -> std::int64_t {
    float sum = 0;
    for (const int side : {-1, 1}) {
      for (const int dy : {-1, 0, 0, 1})
        sum += static_cast<float>(side) * float_of(clamped_at(in, spot.x + side, spot.y + dy));
    }
    return spot.plane == 0 ? spot.value : std::bit_cast<std::uint32_t>(sum);
  });
  ASSERT_NE(specimen.actual.planes[1].bytes, specimen.expected[0].bytes);
  EXPECT_THAT(specimen.findings(true), ElementsAre(finds("copied-channel", "gy is a copy of gx")));
}

TEST(FlatFrame, ARuleThatPicksOutJustTheWrongSamplesIsNamed) {
  Specimen specimen(median_work({11, 11}, {.radius = 2}), Bytes(121, 90));
  specimen.compute_as(median_work({11, 11}, {.radius = 2, .border = Border::zero}));
  EXPECT_THAT(specimen.findings(true).at(0), finds("border", "follows the zero rule"));
  specimen.actual.planes[0].bytes[0] = 90;
  EXPECT_THAT(specimen.findings(true), Not(testing::Contains(finds("border", "zero rule"))));
}

TEST(Triage, ATellingFrameIsShownBeforeALargerPlainOne) {
  const auto failure = [](const std::string& kind, std::size_t samples, bool is_plain) {
    Diff diff{.samples = 1, .total_samples = samples, .plain_frame = is_plain};
    if (!kind.empty()) diff.findings = {{kind, ""}};
    return Result{.case_name = "median/x", .verdict = Verdict::mismatch, .diff = diff};
  };
  std::vector<Result> results{failure("stuck-channel", 9000, true), failure("stuck-channel", 800, true),
                              failure("", 500, false)};
  EXPECT_THAT(telling_failures(results), ElementsAre(2, 0));
  results.insert(results.end(), {failure("address", 9000, true), failure("address", 400, false)});
  EXPECT_THAT(telling_failures(results), ElementsAre(4));
}

TEST(Triage, AFrameThatAConventionDoesNotAccountForIsShownFirst) {
  const auto failure = [](std::size_t samples, std::size_t unexplained) {
    Diff diff{.samples = samples, .total_samples = samples, .findings = {{"convention", ""}}};
    diff.unexplained = unexplained;
    return Result{.case_name = "custom/x", .verdict = Verdict::mismatch, .diff = diff};
  };
  EXPECT_THAT(telling_failures(std::vector{failure(9000, 0), failure(800, 3)}), ElementsAre(1));
}

}  // namespace
}  // namespace pixparity
