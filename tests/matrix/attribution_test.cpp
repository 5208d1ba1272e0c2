#include "verify/matrix/attribution.h"

#include "tests/common/helpers.h"

namespace pixparity {
namespace {

/// Each mark is for one of `options`: x wrong, . right, s skipped.
struct ProbeTable {
  std::vector<Probe> probes;

  ProbeTable& add(const Probe& compiler, const std::vector<std::string>& options, std::string_view marks) {
    for (std::size_t i = 0; i < options.size(); ++i) {
      probes.push_back(compiler);
      probes.back().options = options[i];
      probes.back().verdict = marks[i] == 'x'   ? Verdict::mismatch
                              : marks[i] == '.' ? Verdict::pass
                                                : Verdict::skipped;
    }
    return *this;
  }
  ProbeTable& cuda(const std::string& version, std::string_view marks) {
    return add({"cuda:0", version, version}, {"-O0", "-O1", "-O2", "-O3", "-O3 --use_fast_math"}, marks);
  }
  ProbeTable& pocl(std::string_view marks) {
    return add({"opencl:0", "driver", "OpenCL 3.0 PoCL 3.1+debian Linux"},
               {"-cl-opt-disable", "", "-cl-fast-relaxed-math"}, marks);
  }
  ProbeTable& gcc(std::string_view marks) {
    return add({"openmp:avx2", "g++", "g++ (Debian 12.2.0-14) 12.2.0"},
               {"-O0", "-O2", "-O2 -fsigned-char", "-O2 -funsigned-char"}, marks);
  }
  [[nodiscard]] std::string text(const std::vector<std::string>& right_spellings = {}) const {
    return attribute(probes, right_spellings);
  }
};

TEST(Attribution, SaysWhichReleaseBringsAFaultAndWhichMendsIt) {
  const auto text = [](std::string_view marks) {
    ProbeTable table;
    for (std::size_t i = marks.size(); i-- > 0;)
      table.cuda("ptxas 13." + std::to_string(8 + i), marks[i] == 'x' ? ".xxxx" : ".....");
    return table.text();
  };
  EXPECT_EQ(
      text(".xxx."),
      "wrong from ptxas -O1 up in ptxas 13.9 to 13.11; right at -O0, and in ptxas 13.12 and ptxas 13.8: "
      "likely the "
      "assembler. It came with ptxas 13.9, and 13.12 mends it");
  EXPECT_TRUE(text("x.x.").ends_with("It is in ptxas 13.8, the oldest tried, and 13.11 mends it"));
  EXPECT_TRUE(text("x").ends_with("likely the assembler"));
}

TEST(Attribution, DoesNotBlameAssemblersForTheCodeOfAWrongFrontEnd) {
  EXPECT_TRUE(ProbeTable()
                  .cuda("ptxas 12.4", "xxxxx")
                  .cuda("ptxas 13.0", "xxxxx")
                  .pocl(".xx")
                  .text()
                  .ends_with("likely the optimiser. No release of ptxas is right at any level, so the fault "
                             "is likely in the code that it is given"));
}

TEST(Attribution, BlamesTheAssemblerWhereOnlyItsLevelMatters) {
  EXPECT_EQ(ProbeTable()
                .cuda("ptxas 12.4", ".....")
                .cuda("ptxas 12.9", ".xxxx")
                .cuda("ptxas 13.0", ".xxxx")
                .pocl("...")
                .text({"abs"}),
            "wrong from ptxas -O1 up in ptxas 12.9 and ptxas 13.0; right at -O0, and in ptxas 12.4 and PoCL "
            "3.1, and "
            "when spelled abs: likely the assembler. It came with ptxas 12.9, and is not mended in 13.0, the "
            "newest");
}

TEST(Attribution, BlamesTheSourceWhereNothingIsRight) {
  EXPECT_EQ(ProbeTable().cuda("nvcc", "xxxxx").cuda("NVRTC", "sssss").pocl("xxx").text(),
            "wrong everywhere: likely the source");
}

TEST(Attribution, NamesFastMathAndTheSignOfChar) {
  EXPECT_THAT(
      ProbeTable().cuda("nvcc", "....x").pocl("..x").text(),
      HasSubstr("the source if it has floating point, which fast math changes, and otherwise the compiler"));
  EXPECT_THAT(ProbeTable().gcc("xxx.").text(), HasSubstr("depends on the sign of char"));
}

TEST(Attribution, AllowsForUndefinedBehaviourUnderAnOptimiser) {
  EXPECT_EQ(attribute(ProbeTable().pocl(".xx").gcc("....").probes, {}, Author::user),
            "wrong when optimised in PoCL 3.1; right with -cl-opt-disable, and in g++ 12.2.0: likely the "
            "optimiser, unless the source has undefined or unspecified behaviour");
}

TEST(Attribution, TellsAFailedBuildFromAWrongAnswer) {
  ProbeTable table = ProbeTable().pocl("...").gcc(".x..");
  table.probes[4].verdict = Verdict::build_error;
  EXPECT_THAT(table.text(), testing::StartsWith("fails to build at -O2 in g++"));
}

TEST(Attribution, TellsACompilerFromADevice) {
  EXPECT_THAT(ProbeTable().cuda("a", "xxxxx").cuda("b", ".....").text(),
              testing::EndsWith("likely the compiler"));
  EXPECT_THAT(ProbeTable().pocl("xxx").gcc("....").text(),
              testing::EndsWith("compiler or driver of opencl:0"));
}

TEST(Attribution, SaysWhenAFailureDoesNotComeBack) {
  EXPECT_THAT(ProbeTable().pocl("...").text(), HasSubstr("likely a race"));
}

}  // namespace
}  // namespace pixparity
