#include "verify/hunt/interpreter.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "common/error.h"
#include "common/io/file.h"
#include "common/process.h"
#include "common/text.h"
#include "tests/hunt/specimens.h"
#include "verify/hunt/case_file.h"
#include "verify/hunt/flaws.h"
#include "verify/hunt/ptx_spellings.h"

namespace pixparity::hunt {
namespace {

struct KnownAnswer {
  std::string_view notation;
  Word answer;
};

// Worked out on paper.
constexpr KnownAnswer known_answers[] = {
    {"add.s32(0x7fffffff, 1)", 0x80000000},
    {"add.u8(200, 100)", 44},
    {"sub.s8(0x80, 1)", 127},
    {"neg.s16(5)", 0xfffffffb},
    {"neg.u16(5)", 0xfffb},
    {"mul.u16(0xffff, 0xffff)", 1},
    {"div.s32(0xfffffff9, 2)", 0xfffffffd},
    {"div.u32(0xfffffff9, 2)", 0x7ffffffc},
    {"rem.s32(0xfffffff9, 2)", 0xffffffff},
    {"mul_hi.u32(0xffffffff, 0xffffffff)", 0xfffffffe},
    {"mul_hi.s32(0xffffffff, 2)", 0xffffffff},
    {"max.s8(0x80, 1)", 1},
    {"max.u8(0x180, 1)", 0x80},
    {"min.s32(0x80000000, 0)", 0x80000000},
    {"abs.s32(0x80000000)", 0x80000000},
    {"clamp.s16(0xff00, 0, 255)", 0},
    {"abs_diff.s32(0x80000000, 0x7fffffff)", 0xffffffff},
    {"less.s32(0xffffffff, 0)", 1},
    {"less_equal.u32(0xffffffff, 0)", 0},
    {"equal.u8(0x101, 1)", 1},
    {"select.u8(0x100, 1, 2)", 2},
    {"xor.u32(or.u32(and.u32(12, 10), 1), not.u8(0xf0))", 6},
    {"shl.s8(0x41, 1)", 0xffffff82},
    {"shr.s16(0x8000, 35)", 0xfffff000},
    {"shr.u16(0x8000, 3)", 0x1000},
    {"funnel.u32(0x11223344, 0x55667788, 40)", 0x88112233},
    {"byte_perm.u32(0x33221100, 0x77665544, 0x0f52)", 0x00775522},
    {"popcount.u32(0xf0f1)", 9},
    {"clz.u32(0)", 32},
    {"clz.u32(0x10000)", 15},
    {"convert.s8(0x1ff)", 0xffffffff},
    {"saturate.u8(0x100)", 255},
    {"saturate.u16(0xffffffff)", 0},
    {"add_sat.u32(0xffffffff, 2)", 0xffffffff},
    {"sub_sat.s32(0x80000000, 1)", 0x80000000},
    {"hadd.s32(0xffffffff, 0xfffffffe)", 0xfffffffe},
    {"rhadd.u32(0xffffffff, 0xfffffffe)", 0xffffffff},
    {"add.u16x2(0x0001ffff, 0x00400001)", 0x00410000},
    {"sub.u8x4(0x00010203, 0x01010101)", 0xff000102},
    {"abs.s8x4(0x80ff7f00)", 0x80017f00},
    {"abs_sat.s8x4(0x80ff7f00)", 0x7f017f00},
    {"neg_sat.s16x2(0x80000001)", 0x7fffffff},
    {"max.s16x2(0x80000001, 0x00020000)", 0x00020001},
    {"add_sat.s8x4(0x7f80ff01, 0x01ff0101)", 0x7f800002},
    {"sub_sat.u16x2(0x00010005, 0x00020001)", 0x00000004},
    {"abs_diff.s8x4(0x807f0001, 0x7f8000ff)", 0xffff0002},
    {"less.s16x2(0xffff0001, 0x00000000)", 0xffff0000},
    {"hadd.u8x4(0xff010203, 0xff020202)", 0xff010202},
    {"rhadd.u8x4(0xff010203, 0xff020202)", 0xff020203},
    {"sad.s16x2(0x80000001, 0x7fff0003)", 0x10001},
    {"dot.s8x4(0xff020304, 0x01010102, 10)", 22},
    {"dot.u8x4(0xff020304, 0x01010102, 10)", 278},
    {"greater.s32(0, 0xffffffff)", 1},
    {"greater_equal.u32(0, 0xffffffff)", 0},
    {"not_equal.u16(0x10001, 1)", 0},
    {"is_zero.u16(0x10000)", 1},
    {"mask.s32(less(1, 2))", 0xffffffff},
    {"select_sign(1, 2, 0x80000000)", 2},
    {"max_relu.s16x2(0xfffe0001, 0xffff0002)", 2},
    {"min_relu.s32(0xffffffff, 5)", 0},
    {"mad.u64(0x100000000, 3, 1)", 0x300000001},
    {"mad_hi.s16(0xffff, 1, 5)", 4},
    {"mad_hi_sat.s32(0x7fffffff, 0x7fffffff, 0x7fffffff)", 0x7fffffff},
    {"mul_hi.u64(0xffffffffffffffff, 0xffffffffffffffff)", 0xfffffffffffffffe},
    {"mul_wide.s32(0xffffffff, 2)", 0xfffffffffffffffe},
    {"mad_wide.u16(0xffff, 0xffff, 0x1ffff)", 0},
    {"mul24.s32(0x1ffffff, 2)", 0xfffffffe},
    {"mul24_hi.u32(0xffffff, 0x10000)", 0xffffff},
    {"mad24.u32(0x1000002, 3, 4)", 10},
    {"mad24_hi.s32(0x800000, 2, 1)", 0xffffff01},
    {"sad_add.s32(0xffffffff, 2, 10)", 13},
    {"dot_lo.s32(0xffff0002, 0x7f7f0304, 1)", 6},
    {"dot_hi.u32(0x00010002, 0x03047f7f, 1)", 12},
    {"shl_clamp.u32(1, 32)", 0},
    {"shr_clamp.s64(0x8000000000000000, 100)", 0xffffffffffffffff},
    {"funnel_left(0x11223344, 0x55667788, 40)", 0x66778811},
    {"funnel_clamp(1, 2, 40)", 2},
    {"funnel_left_clamp(1, 2, 40)", 1},
    {"permute(0x33228100, 0x77665544, 0x0f91)", 0x0000ff81},
    {"permute_mode(0x33221100, 0x77665544, 1, 1)", 0x66770011},
    {"lop3(0xf0, 0xcc, 0xaa, 0x1e)", 0x1e},
    {"extract.s32(0x80000f00, 8, 4)", 0xffffffff},
    {"extract.s32(0x80000000, 40, 1)", 0xffffffff},
    {"extract.u32(0x80000000, 30, 9)", 2},
    {"insert(0xabc, 0xffffffff, 28, 33)", 0xcfffffff},
    {"find_top.s32(0xfffffff0)", 3},
    {"find_shift.u64(1)", 63},
    {"find_top(0)", 0xffffffff},
    {"reverse.u64(3)", 0xc000000000000000},
    {"bit_mask(33, 34)", 6},
    {"bit_mask_clamp(4, 34)", 0xfffffff0},
    {"extend.s32(0x80, 40)", 0xffffff80},
    {"extend_clamp.s32(0x80, 40)", 0x80},
    {"join(0x11111, 2)", 0x21111},
    {"high.u64(0x500000006)", 5},
    {"saturate_unsigned.s8(0x80000000)", 127},
    {"saturate_long.u32(0x100000000)", 0xffffffff},
    {"pack_sat.s16x2(0x10000, 0xfffffffe)", 0x7ffffffe},
    // 2.5, -0.5, 1 + 2^-12 and -(1 + 2^-11); then infinity less itself.
    {"round.f32(0x40200000)", 2},
    {"floor.f32(0xbf000000)", 0xffffffff},
    {"float_bits.f32(unit.f32(0x40200000))", 0x3f800000},
    {"float_bits.f32(mad.f32(0x3f800800, 0x3f800800, 0xbf801000))", 0x33800000},
    {"float_bits.f32(add.f32(mul.f32(0x3f800800, 0x3f800800), 0xbf801000))", 0},
    {"float_bits.f32(sub.f32(mul.f32(0x7f000000, 0x7f000000), mul.f32(0x7f000000, 0x7f000000)))", 0x7fc00000},
    {"neg.f32(0x7f000000)", 0x80000000},
};

TEST(HuntInterpreter, GivesKnownAnswersForEveryOperator) {
  std::set<Op> met{Op::sample};
  for (const auto& [notation, answer] : known_answers) {
    const Specimen specimen = specimen_of(notation, {0});
    EXPECT_EQ(flaw_of(specimen), "") << notation;
    EXPECT_EQ(stored(specimen), Column{answer}) << notation;
    for (const Node* node : nodes_of(specimen.routine.body)) met.insert(node->op);
  }
  for (const Operator& entry : operators())
    EXPECT_TRUE(met.contains(entry.op) || entry.op >= Op::exchange) << entry.name;
}

TEST(HuntInterpreter, PacksASplitSampleAndNarrowsTheStore) {
  const Specimen specimen{{Load::bytes,
                           2,
                           {{{{0, 8}, {12, 4}}, true}, {{{8, 4}}}},
                           block_of({{Op::store, Type::u8, 0, {{Op::sample, Type::s16, 0}}}})},
                          {{0xfffffffffffffabc}, {5}}};
  EXPECT_THAT(packed_input(specimen), testing::ElementsAre(0xab, 0xc5));
  EXPECT_EQ(stored(specimen), Column{0xbc});
}

TEST(HuntInterpreter, RefusesWhatHasNoDefinedResult) {
  for (const char* notation : {"div.s32(x0, 0)", "div.s8(x0, 0x100)", "rem.s32(x0, 0xffffffff)",
                               "div.u32(1, x0)", "clamp.s8(x0, 0, 255)", "abs.u32(x0)", "add.s32(x0)"})
    EXPECT_NE(flaw_of(specimen_of(notation, {0})), "") << notation;
  for (const char* notation : {"", "x1", "add.s32(x0", "plus.s32(x0, 1)", "neg.f16(x0)", "x0)"})
    EXPECT_THROW(specimen_of(notation, {0}), InputError) << notation;
}

TEST(HuntGenerator, CoversTheGrammarWithoutAFlaw) {
  std::set<Load> loads;
  std::map<Kind, std::set<std::pair<Op, Type>>> met;
  for (const Kind kind : {Kind::expressions, Kind::statements, Kind::ptx}) {
    for (const Specimen& specimen : covering_specimens(kind)) {
      ASSERT_EQ(flaw_of(specimen), "") << notation_of(specimen.routine.body);
      for (const Node* node : nodes_of(specimen.routine.body)) met[kind].emplace(node->op, node->type);
      loads.insert(specimen.routine.load);
    }
  }
  EXPECT_EQ(loads.size(), Names<Load>::names.size());
  for (const Operator& entry : operators()) {
    EXPECT_EQ(&operator_of(entry.op), &entry);
    for (const std::string_view name : Names<Type>::names) {
      const Type type = parse_name<Type>(name);
      if (entry.arity() == 0 || entry.op == Op::set || !entry.takes(type)) continue;
      EXPECT_TRUE(met[Kind::statements].contains({entry.op, type})) << entry.name << "." << name;
      EXPECT_EQ(met[Kind::ptx].contains({entry.op, type}), has_ptx(entry.op, type))
          << entry.name << "." << name;
    }
  }
}

// Baselines from 0.1.0 on know them by their numbers.
TEST(HuntGenerator, ExpressionsAreThoseOfEarlierReleases) {
  std::string all;
  for (int number = 0; number < 1000; ++number) {
    const Specimen specimen = generate(Kind::expressions, 1, number);
    const Node& store = specimen.routine.body.operands[0];
    const Bytes input = packed_input(specimen);
    all += notation_of(store.operands[0]) + name_of(store.type) + name_of(specimen.routine.load);
    all.append(input.begin(), input.end());
  }
  EXPECT_EQ(stable_hash(all), 0xa544e85dd0ce071f);
}

TEST(HuntGenerator, DependsOnSeedAndNumberAlone) {
  const auto text = [](int seed, int number) { return case_yaml({"", generate(Kind::ptx, seed, number)}); };
  EXPECT_EQ(text(7, 3), text(7, 3));
  EXPECT_NE(text(7, 3), text(8, 3));
  EXPECT_NE(text(7, 3), text(7, 4));
}

TEST(HuntCaseFile, HoldsEveryProgram) {
  const TemporaryFolder folder;
  for (const Kind kind : {Kind::statements, Kind::ptx}) {
    for (const Specimen& specimen : covering_specimens(kind)) {
      const std::string text = case_yaml({"hunt/1/7", specimen, "cuda", "nvcc"});
      write_text_file(folder.path() / "case.yaml", text);
      const SavedProgram read = load_programs(folder.path()).at(0);
      ASSERT_EQ(case_yaml(read), text);
      ASSERT_EQ(answer_of(read.specimen).records, answer_of(specimen).records) << text;
    }
  }
}

}  // namespace
}  // namespace pixparity::hunt
