// From shapes to causes, on made-up evidence.
#include "verify/hunt/grouping.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "backends/cuda/sass.h"
#include "tests/hunt/specimens.h"

namespace pixparity::hunt {
namespace {

using testing::ElementsAre;

class HuntGrouping : public testing::Test {
 protected:
  /// `marks` has an x for each release, in order, that is wrong when it optimises.
  Evidence& add(const std::string& notation, std::string_view marks, std::set<std::string> only_right = {}) {
    const Specimen specimen = specimen_of(notation, {0, 0, 0});
    Evidence& one = all_.emplace_back(Evidence{.only_right = std::move(only_right)});
    one.shaped = &shapes_.emplace_back(
        Shaped{notation, nullptr, {specimen, {Verdict::mismatch}}, Traits(specimen.routine), true});
    for (std::size_t i = 0; i < marks.size(); ++i) {
      const std::string name = fmt::format("ptxas 13.{}", i + 8);
      one.probes.push_back({"cuda:0", name, name, "-O0", Verdict::pass});
      one.probes.push_back(
          {"cuda:0", name, name, "-O3", marks[i] == 'x' ? Verdict::mismatch : Verdict::pass});
    }
    return one;
  }

  [[nodiscard]] std::vector<std::size_t> sizes() const {
    std::vector<std::size_t> all;
    for (const auto& group : group_by_cause(all_)) all.push_back(group.size());
    return all;
  }

  std::deque<Shaped> shapes_;
  std::vector<Evidence> all_;
};

TEST_F(HuntGrouping, ShapesThatShareALinkOrInstructionsAreOneCause) {
  add("max.s32(max.s32(mul.s32(x0, 0xfffffffc), x1), x2)", ".xx.", {"IMAD"});
  add("min.s32(min.s32(neg.s32(x0), x1), x2)", ".xx.", {"IADD3"});
  add("less.s16(abs.s16(x0), x1)", "xx..", {"PRMT"});
  add("add_sat.s16(neg.s8(x0), x1)", "xx..", {"PRMT"});
  EXPECT_THAT(sizes(), ElementsAre(2, 2));
  EXPECT_THAT(group_by_cause(all_)[1][0]->shaped->id, testing::StartsWith("min"));
}

TEST_F(HuntGrouping, NothingJoinsWhatDifferentReleasesBringOrMend) {
  for (const char* marks : {"xx..", "xxx.", ".xx.", "xxxx"}) add("neg.s16(x0)", marks);
  add("neg.s16(x0)", "xx..").is_unstable = true;
  EXPECT_THAT(sizes(), ElementsAre(1, 1, 1, 1, 1));
}

TEST_F(HuntGrouping, OneHistoryIsNotEnough) {
  add("insert(x0, x1, 1, 33)", "xx..");
  add("select_sign(x0, x1, 1)", "xx..");
  add("and(lop3(x0, x1, x0, 64), x0)", "xx..", {"LOP3.LUT"});
  add("add(and(x0, x1), x2)", "xx..", {"IADD3"});
  EXPECT_THAT(sizes(), ElementsAre(1, 1, 1, 1));
}

TEST(HuntMachineCode, AddressesAndMovesAreLeftOut) {
  const std::string listing = R"(
    /*0010*/       S2R R0, SR_TID.X ;                  /* 0x0000000000007919 */
                                                       /* 0x000e2e0000002100 */
    /*0020*/       LEA R2, P0, R0, UR4, 0x3 ;
    /*0030*/       LDG.E R2, desc[UR4][R2.64] ;
    /*0040*/       LEA R4, P0, R0, UR6, 0x2 ;
    /*0050*/       ISETP.GE.AND P1, PT, R2, RZ, PT ;
    /*0060*/       UIADD3 UR8, UR8, 0x1, URZ ;
    /*0070*/       IMAD.MOV.U32 R6, RZ, RZ, UR8 ;
    /*0080*/  @!P1 SGXT R7, -R2, 0x1 ;
    /*0090*/       STG.E.64 desc[UR4][R4.64], R6 ;
    /*00a0*/       EXIT ;)";
  EXPECT_THAT(cuda::computing_instructions(listing), ElementsAre("SGXT", "IADD3", "ISETP.GE.AND"));
}

}  // namespace
}  // namespace pixparity::hunt
