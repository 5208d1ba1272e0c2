// Reduction and steering, against faults that are planted in the judge.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/hunt/specimens.h"
#include "verify/hunt/reduce.h"
#include "verify/hunt/shape.h"
#include "verify/hunt/sorter.h"
#include "verify/hunt/traits.h"

namespace pixparity::hunt {
namespace {

/// The shapes at which reduction ends, if exactly the routines that hold `pattern` fail.
std::set<std::string> reduced_shapes(Kind kind, const Routine& pattern) {
  const Traits wanted(pattern);
  const Examine examine = [&](std::span<const Specimen> some) {
    std::vector<Observation> seen;
    for (const Specimen& one : some)
      seen.push_back({Traits(one.routine).includes(wanted) ? Verdict::mismatch : Verdict::pass});
    return seen;
  };
  std::set<std::string> shapes;
  for (int number = 0, hits = 0; hits < 4 && number < 100'000; ++number) {
    const Specimen specimen = generate(kind, 2, number);
    if (!Traits(specimen.routine).includes(wanted)) continue;
    ++hits;
    const auto [smallest, is_minimal] =
        reduce_routine({specimen, {Verdict::mismatch}}, examine, Clock::time_point::max());
    shapes.insert(shape_of(smallest.specimen.routine));
  }
  return shapes;
}

using testing::ElementsAre;

TEST(HuntReduction, LeadsDifferentExpressionsToOneShape) {
  Routine narrow = specimen_of("add.u16x2(x0, 0x40)", {0}).routine;
  narrow.body.operands[0].type = Type::u16;
  EXPECT_THAT(reduced_shapes(Kind::expressions, narrow), ElementsAre("u16=add.u16x2(K,x)"));
}

TEST(HuntReduction, TakesVariablesBranchesAndLoopsAway) {
  EXPECT_THAT(reduced_shapes(Kind::ptx, specimen_of("max.s32(neg.s32(x0), x1)", {0, 0}).routine),
              ElementsAre("ptx:u32=max.s32(neg.s32(x),x)"));
}

TEST(HuntReduction, TellsShapesApart) {
  const auto holds = [](std::string_view notation, std::string_view pattern) {
    return Traits(specimen_of(notation, {0, 0}).routine)
        .includes(Traits(specimen_of(pattern, {0, 0}).routine));
  };
  EXPECT_TRUE(holds("neg.u8(add.u8(7, not.u8(x1)))", "add.u8(x0, 1)"));
  EXPECT_FALSE(holds("sub.u8(7, x1)", "add.u8(x0, 1)"));
  EXPECT_FALSE(holds("add.s8(x0, 1)", "add.u8(x0, 1)"));
  EXPECT_FALSE(holds("add.u8(x0, x1)", "add.u8(x0, 1)"));
  // Through a variable, and round a loop.
  EXPECT_TRUE(holds("block(up(2, block(store.u32(clz(v0:u32)), v0:u32 = not(x0))))", "clz(not(x0))"));
  EXPECT_FALSE(holds("block(v0:u32 = not(x0), v0:u32 = x1, store.u32(clz(v0:u32)))", "clz(not(x0))"));
}

TEST(HuntSteering, LeavesOutOnlyWhatHoldsAShapeThatKeepsFailing) {
  const std::array<Target, 2> setups{Target{{.id = "cuda:0"}}, Target{{.id = "opencl:0"}}};
  Sorter sorter(setups, false);
  Result row;
  const auto fail = [&](std::string_view notation) {
    sorter.add({&row, 0, {specimen_of(notation, {0, 0}), {Verdict::mismatch}}});
  };
  const auto admitted = [&](std::string_view notation, const Target& setup) {
    int count = 0;
    for (int number = 0; number < 100; ++number)
      count += sorter.admits(specimen_of(notation, {0, 0}).routine, setup, number) ? 1 : 0;
    return count;
  };
  fail("clz(not(x0))");
  Worker idle({PIXPARITY_PROGRAM});
  Examiner examiner(idle, {});
  ASSERT_TRUE(sorter.take_turn(examiner, time_after(60)));
  constexpr std::string_view holder = "add.u32(clz(not(x0)), x1)";
  EXPECT_EQ(admitted(holder, setups[0]), 100);
  for (int i = 0; i < 50; ++i) fail(holder);
  EXPECT_THAT(admitted(holder, setups[0]), testing::AllOf(testing::Gt(0), testing::Lt(10)));
  EXPECT_EQ(admitted("add.u32(clz(x0), x1)", setups[0]), 100);
  EXPECT_EQ(admitted(holder, setups[1]), 100);
}

}  // namespace
}  // namespace pixparity::hunt
