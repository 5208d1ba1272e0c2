// `pixparity hunt` itself, on sound compilers and on wrappers with planted faults.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "common/io/file.h"
#include "tests/cli/program.h"

namespace pixparity {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Hunt : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    if (!find_program("g++")) GTEST_SKIP() << "g++ is not in PATH";
  }

  /// g++, but when it optimises it first applies a sed script to the source. The fault is planted.
  static void plant_compiler(const std::string& script, const std::string& first_command = "") {
    write_text_file("planted.sed", script);
    write_text_file("planted++", "#!/bin/bash\n" + first_command + R"(
if [ "$1" = --version ]; then echo "planted++ 1.0"; exit; fi
words=("$@")
for i in "${!words[@]}"; do
  if [[ " $* " != *" -O0 "* && ${words[i]} =~ (program|reproducer)\.cpp$ ]]; then
    sed -E -f "${0%/*}/planted.sed" "${words[i]}" > "${words[i]}.planted.cpp"
    words[i]+=.planted.cpp
  fi
done
exec g++ "${words[@]}"
)");
    std::filesystem::permissions("planted++", std::filesystem::perms::owner_all);
  }

  static nlohmann::json failing_run(const std::string& words) {
    const Reply reply = call(words + " --json -");
    EXPECT_EQ(reply.status, 1) << reply.error;
    return nlohmann::json::parse(reply.out);
  }

  /// Builds a reproducer with the command that follows `heading`, and runs it.
  static ProgramResult obey(const std::string& folder, const std::string& heading) {
    const std::string source = read_text_file(folder + "/reproducer.cpp", 1 << 20);
    const std::size_t start = source.find(heading) + heading.size();
    return run_program(
        {"sh", "-c",
         "cd \"$0\" && " + source.substr(start, source.find('\n', start) - start) + " && ./reproducer",
         folder});
  }
};

TEST_F(Hunt, PassesOnTheHostCompilersAndPocl) {
  const bool has_pocl = output_of("devices --json -").find("\"pocl\"") != std::string::npos;
  const auto run =
      json_of(std::string("hunt --seed 5 --count 25 --device openmp") + (has_pocl ? ",opencl:pocl" : ""));
  EXPECT_THAT(column(run["results"], "verdict"), ElementsAre("pass"));
  EXPECT_EQ(column(run["results"], "case").size(), 50);
  EXPECT_EQ(column(run["results"], "device").size(), has_pocl ? 2 : 1);
}

TEST_F(Hunt, ShardsShareOutThePrograms) {
  EXPECT_THAT(column(json_of("hunt --seed 9 --count 7 --shard 2/3 --device openmp")["results"], "case"),
              ElementsAre("hunt/9/1", "hunt/9/4", "hunt/9/s1", "hunt/9/s4"));
}

TEST_F(Hunt, FoldsThePassesOfATimedRun) {
  EXPECT_THAT(
      column(json_of("hunt --for 0.01 --programs expressions --only g++ --device openmp")["results"], "case"),
      testing::Contains("hunt/1/0..99"));
}

TEST_F(Hunt, CatchesReducesAndAttributesAPlantedMiscompile) {
  // Signed 32-bit max compares as unsigned.
  plant_compiler(R"(/^static s32 max_s32/,/^\}/ s/a > b/(u32)a > (u32)b/)");
  const std::string hunt = "hunt --count 100 --programs expressions --device openmp --only ./planted++";
  const auto run = failing_run(hunt + " --save found");
  ASSERT_THAT(column(run["causes"], "id"), ElementsAre("hunt:u32=max.s32(x,x)"));
  const auto& cause = run["causes"][0];
  EXPECT_THAT(cause["attribution"], testing::AllOf(HasSubstr("planted++"), HasSubstr("right at -O0")));
  EXPECT_GT(run["summary"]["mismatch"], 1);
  for (const auto& row : run["results"]) {
    if (row["verdict"] == "pass") continue;
    EXPECT_THAT(row["toolchain"], testing::EndsWith("planted++"));
    EXPECT_EQ(row["cause"], cause["id"]);
  }

  const std::string saved = std::filesystem::directory_iterator("found")->path();
  EXPECT_THAT(read_text_file(saved + "/case.yaml", 1 << 20), HasSubstr("values: [-1]"));
  const ProgramResult optimised = obey(saved, "Build: ");
  EXPECT_EQ(optimised.status, 1);
  EXPECT_THAT(optimised.output, HasSubstr("expected 0x0, got 0xffffffff"));
  EXPECT_EQ(obey(saved, "Build with optimisation off: ").output, "PASS\n");

  EXPECT_EQ(failing_run("replay " + saved + " --no-shrink")["causes"][0]["id"], cause["id"]);
  EXPECT_THAT(read_text_file(saved + "/report.md", 1 << 20), HasSubstr("gives 0xffffffff in place of 0x0"));
  plant_compiler("");
  EXPECT_EQ(call("replay " + saved).status, 0);
}

/// A case file of version 1 as 0.1.0 wrote it.
void save_expression(const std::string& name, const std::string& expression) {
  std::filesystem::create_directories("old/" + name);
  write_text_file("old/" + name + "/case.yaml",
                  fmt::format(R"(version: 1
name: "hunt/1/{}"
device: "openmp"
toolchain: "{}"
program:
  expression: "{}"
  store: u32
  load: words
  group_bytes: 8
  samples:
    - {{signed: true, bits: [[0, 32]], values: [-1]}}
    - {{signed: true, bits: [[32, 32]], values: [2]}}
)",
                              name, std::filesystem::absolute("planted++").string(), expression));
}

TEST_F(Hunt, ShapesOfOneCauseAreOneFindingThatABaselineKnowsByAny) {
  plant_compiler(R"(/^static s32 m(ax|in)_s32/,/^\}/ s/a ([<>]) b/(u32)a \1 (u32)b/; s/ \^ / | /)");
  save_expression("1", "min.s32(x0, x1)");
  write_text_file("known.json", failing_run("replay old --no-shrink").dump());
  save_expression("2", "max.s32(x0, x1)");
  const auto run = json_of("replay old --no-shrink --baseline known.json");
  ASSERT_THAT(column(run["causes"], "id"), ElementsAre("hunt:u32=max.s32(x,x)"));
  EXPECT_EQ(run["causes"][0]["other_shapes"], nlohmann::json({"hunt:u32=min.s32(x,x)"}));
  save_expression("3", "xor.s32(x0, x1)");
  EXPECT_EQ(failing_run("replay old --no-shrink --baseline known.json")["causes"].size(), 2);
}

TEST_F(Hunt, CasesThatShareANameAreStillToldApart) {
  plant_compiler(R"(/^static s32 min_s32/,/^\}/ s/a < b/(u32)a < (u32)b/; s/ \^ / | /)");
  save_expression("1", "min.s32(x0, x1)");
  std::filesystem::rename("old/1", "old/edited");
  save_expression("1", "xor.s32(x0, x1)");
  EXPECT_EQ(failing_run("replay old --no-shrink --jobs 1")["causes"].size(), 2);
}

TEST_F(Hunt, AFlawInAStatementIsGivenItsLine) {
  save_expression("1", "clz.f32(x0)");
  EXPECT_THAT(call("replay old").error, HasSubstr("case.yaml:6"));
}

TEST_F(Hunt, ABaselineDoesNotAcceptAnotherFaultOfTheSameProgram) {
  save_expression("1", "neg.s32(xor.s32(x0, x1))");
  plant_compiler(R"(s/ \^ / | /)");
  auto known = failing_run("replay old --no-shrink");
  // As if another release had reduced it to another shape.
  known["causes"][0]["id"] = "hunt:other";
  for (auto& row : known["results"]) row["cause"] = "hunt:other";
  write_text_file("known.json", known.dump());
  EXPECT_EQ(call("replay old --no-shrink --baseline known.json").status, 0);
  plant_compiler(R"(s/ \^ / \& /)");
  EXPECT_EQ(call("replay old --no-shrink --baseline known.json").status, 1);
}

TEST_F(Hunt, ReplayTriesANamedCompilerAndSaysWhenTheSavedOneIsGone) {
  save_expression("1", "xor.s32(x0, x1)");
  EXPECT_EQ(call("replay old").status, 3);
  EXPECT_THAT(output_of("replay old --device openmp"), HasSubstr("did not build it this time"));
  plant_compiler(R"(s/ \^ / | /)");
  std::filesystem::rename("planted++", "other++");
  EXPECT_EQ(call("replay old --no-shrink --toolchain ./other++").status, 1);
}

TEST_F(Hunt, WhatDoesNotRepeatIsNotBlamedOnTheCompiler) {
  plant_compiler(R"(s/store<u32>\(out, i, /&1 + /)",
                 R"(for word; do ! grep -qs 'void k2' -- "$word" || set -- "$@" -O0; done)");
  save_expression("1", "add.s32(x0, x1)");
  const std::string verdict = failing_run("replay old --no-shrink")["causes"][0]["attribution"];
  EXPECT_THAT(verdict, testing::StartsWith("comes and goes"));
}

TEST_F(Hunt, ReducesAFaultInALoopToAFewLines) {
  // Loops that count down never run.
  plant_compiler(R"(s/-- != 0;/-- > 99;/)");
  const auto run = failing_run(
      "hunt --seed 8 --count 6 --programs statements --device openmp --only ./planted++ --save found");
  EXPECT_THAT(column(run["causes"], "id"), ElementsAre("hunt:down(x,u32=x)"));
  EXPECT_THAT(run["causes"][0]["subject"], HasSubstr("-- != 0;"));
  EXPECT_EQ(obey(run["causes"][0]["saved"], "Build: ").status, 1);
}

TEST_F(Hunt, BlamesACrashOnItsProgramAlone) {
  plant_compiler(R"(s/store<u8>\(out, i, /&(__builtin_trap(), 0) + /)");
  const auto run = failing_run(
      "hunt --count 4 --programs expressions --no-shrink --device openmp --toolchain ./planted++");
  nlohmann::json planted;
  for (const auto& row : run["results"]) {
    if (row["toolchain"].get<std::string>().ends_with("planted++")) planted.push_back(row);
  }
  EXPECT_THAT(column(planted, "verdict"), ElementsAre("fault", "pass"));
  EXPECT_THAT(run["causes"][0]["id"], testing::StartsWith("hunt:fault:u8="));
}

TEST_F(Hunt, KeepsItsResultsWhenAFindingCannotBeSaved) {
  plant_compiler(R"(s/store<u8>\(out, i, /&1 + /)", "[ ! -d found ] || { rmdir found; touch found; }");
  const auto run = failing_run(
      "hunt --count 4 --programs expressions --no-shrink --device openmp --toolchain ./planted++ --save "
      "found");
  EXPECT_FALSE(run["causes"].empty());
  EXPECT_THAT(run["notes"].dump(), HasSubstr("was not saved"));
}

TEST_F(Hunt, FailsABatchWhoseProgramsPassAlone) {
  plant_compiler("s/^static void k3/#error too large\\n&/");
  const auto run =
      failing_run("hunt --count 4 --programs expressions --device openmp --toolchain ./planted++");
  EXPECT_EQ(run["summary"]["build-error"], 1);
  EXPECT_EQ(run["results"].back()["case"], "hunt/1/0..3/together");
}

TEST_F(Hunt, RefusesBadInput) {
  for (const char* words : {"--count 0", "--for -1", "--for soon", "--shard 3/2", "--toolchain ./absent++",
                            "--toolchain .", "--only nvrtc", "--programs sass"})
    EXPECT_EQ(call(std::string("hunt --device openmp ") + words).status, 2) << words;
  EXPECT_EQ(call("hunt --device openmp --programs ptx").status, 3);
  write_text_file("case.yaml", R"yaml(version: 1
name: mine
device: openmp
toolchain: g++
program:
  {expression: "div.s32(x0, 0)", store: u8, load: words, group_bytes: 4,
   samples: [{signed: true, bits: [[0, 32]], values: [1]}]}
)yaml");
  const Reply reply = call("replay case.yaml");
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.error, HasSubstr("divisor"));
}

}  // namespace
}  // namespace pixparity
