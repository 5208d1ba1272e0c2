// The meaning of statements, worked out on paper.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/hunt/specimens.h"
#include "verify/hunt/dataflow.h"
#include "verify/hunt/flaws.h"

namespace pixparity::hunt {
namespace {

using testing::ElementsAre;

constexpr Word untouched = 0xcdcdcdcd;

Column results(std::string_view statements, std::size_t items, std::size_t store = 0) {
  const Specimen specimen = specimen_of(fmt::format("block({})", statements), {}, items);
  EXPECT_EQ(flaw_of(specimen), "") << statements;
  return stored(specimen, store);
}

TEST(HuntStatements, BranchesDivergeAndLeaveOutputsAlone) {
  const char* text =
      "if(less(thread, 2), block(v0:u32 = 5, store.u32(9)), block(v0:u32 = thread)), store.u32(v0:u32)";
  EXPECT_THAT(results(text, 4), ElementsAre(9, 9, untouched, untouched));
  EXPECT_THAT(results(text, 4, 1), ElementsAre(5, 5, 2, 3));
  // The guard is decided once, whatever it sets.
  EXPECT_THAT(results("v0:pred = thread, guard(v0:pred, block(v0:pred = 0, store.u32(1)))", 2),
              ElementsAre(untouched, 1));
}

TEST(HuntStatements, LoopsCountEachWayAndCanBeLeft) {
  const auto digits = [](std::string_view head, std::string_view more = "") {
    return results(
        fmt::format("{}, block({}v0:u32 = add(mul(v0:u32, 10), add(counter, 1)))), store.u32(v0:u32)", head,
                    more),
        4);
  };
  EXPECT_THAT(digits("up(thread"), ElementsAre(0, 1, 12, 123));
  EXPECT_THAT(digits("down(add(thread, 8)"), ElementsAre(0, 1, 21, 321));
  EXPECT_THAT(digits("do(thread"), ElementsAre(1, 1, 12, 123));
  EXPECT_THAT(digits("up(2", "if(thread, block(leave(counter)), block()), "), ElementsAre(12, 1, 1, 1));
}

TEST(HuntStatements, ChainsCarryAndBorrow) {
  EXPECT_THAT(results("chain(v0:u32 = add(0xffffffff, thread), v0:u32 = add(0xffffffff, 0), v0:u32 = add(7, "
                      "0)), store.u32(v0:u32)",
                      2),
              ElementsAre(7, 8));
  EXPECT_THAT(results("chain(v0:u64 = sub.u64(0, thread), v0:u64 = sub.u64(7, 1)), store.u64(v0:u64)", 2),
              ElementsAre(6, 5));
}

TEST(HuntStatements, CollectivesReadOtherItems) {
  const auto at = [](std::string_view value) {
    const Column all = results(fmt::format("v0:u32 = {}, store.u32(v0:u32)", value), block_items);
    return Column{all[0], all[31], all[33]};
  };
  EXPECT_THAT(at("exchange(thread, add(thread, 33))"), ElementsAre(33, 0, 2));
  EXPECT_THAT(at("shuffle(thread, 37)"), ElementsAre(5, 5, 37));
  EXPECT_THAT(at("shuffle_xor(thread, 3)"), ElementsAre(3, 28, 34));
  EXPECT_THAT(at("shuffle_up(thread, 2)"), ElementsAre(0, 29, 33));
  EXPECT_THAT(at("shuffle_down(thread, 2)"), ElementsAre(2, 31, 35));
  EXPECT_THAT(at("ballot(less(thread, 34))"), ElementsAre(0xffffffff, 0xffffffff, 3));
  EXPECT_THAT(at("warp_sum(thread)"), ElementsAre(496, 496, 1520));
  EXPECT_THAT(at("warp_max.s32(neg(thread))"), ElementsAre(0, 0, 0xffffffe0));
}

TEST(HuntStatements, WhatCouldRaceOrRunLongIsRefused) {
  for (const char* text :
       {"if(thread, block(v0:u32 = ballot(1)), block())", "up(thread, block(v0:u32 = shuffle(1, 1)))",
        "up(2, block(leave(thread), v0:u32 = exchange(1, 1)))", "store.u32(ballot(1))", "leave(1)",
        "up(40, block(up(40, block())))", "v0:u32 = 1, v0:s16 = 1", "guard(1, block(up(1, block())))",
        "chain(v0:u32 = add(1, 1), v0:u32 = sub(1, 1))", "v0:f32 = 1", "if(1, 2, 3)"})
    EXPECT_NE(flaw_of(specimen_of(fmt::format("block({}, store.u32(0))", text), {}, block_items)), "")
        << text;
}

TEST(HuntStatements, RemovingDeadCodeChangesNoAnswer) {
  int shortened = 0;
  for (int number = 0; number < 1000; ++number) {
    Specimen specimen = generate(Kind::ptx, 3, number);
    const Bytes before = answer_of(specimen).records;
    shortened += remove_dead_code(specimen.routine.body) ? 1 : 0;
    ASSERT_EQ(answer_of(specimen).records, before) << number;
  }
  EXPECT_GT(shortened, 100);
}

}  // namespace
}  // namespace pixparity::hunt
