// `watch` on whole programs. The faults of the OpenCL kernels are planted.
#include "tests/cli/saved.h"

namespace pixparity {
namespace {

class Watch : public OwnKernelSaved {
 protected:
  void SetUp() override {
    OwnKernelSaved::SetUp();
    if (IsSkipped()) return;
    ASSERT_EQ(run_program({"c++", "examples/programs/run_opencl.cpp", "-o", "program", "-lOpenCL"}).status,
              0);
    std::filesystem::create_directory("scratch");
    set_variable("TMPDIR", folder / "scratch");
  }

  /// `body` has x, y and their index i.
  [[nodiscard]] Reply watched(const std::string& body, const std::string& flags = "",
                              const std::string& arguments = "") const {
    put("place.h", "#define PLACE const int x = get_global_id(0), y = get_global_id(1), i = y * width + x\n");
    put("k.cl",
        "#include \"place.h\"\nkernel void filter(global const uchar* in, global uchar* out, int width, int "
        "height) {\nPLACE;\n" +
            body + "\n}\n");
    return call(fmt::format("watch --json run.json {} -- ./program k.cl {}", flags, arguments));
  }

  static nlohmann::json results() { return nlohmann::json::parse(contents("run.json"))["results"]; }

  static void expect_finds(const Reply& reply, const std::string& text) {
    EXPECT_EQ(reply.status, 1) << reply.out << reply.error;
    EXPECT_THAT(reply.out, HasSubstr(text));
  }
};

constexpr const char* negate = "out[i] = ~in[i];";

TEST_P(Watch, SoundProgramPassesUnchangedAndLeavesNothing) {
  const Reply reply = watched(negate, "", "16 5");
  EXPECT_EQ(reply.status, 0) << reply.out << reply.error;
  EXPECT_THAT(reply.out, testing::StartsWith(run_program({"./program", "k.cl", "16", "5"}).output));
  EXPECT_THAT(reply.out, HasSubstr("ended with exit status 0"));
  EXPECT_THAT(column(results(), "case"), testing::IsSupersetOf({"watch/filter/1", "watch/filter/2"}));
  EXPECT_THAT(column(results(), "case"), testing::Not(testing::Contains("watch/filter/3")));
  EXPECT_THAT(column(results(), "options"), testing::Contains("-cl-opt-disable"));
  EXPECT_TRUE(std::filesystem::is_empty("scratch"));
}

TEST_P(Watch, FailedLaunchAndBuildAreNamed) {
  expect_finds(watched(negate, "", "24"),
               "[failed-call] the launch failed, so nothing ran: its global size of 64 is no multiple of its "
               "local size of 24");
  expect_finds(watched(negate, "", "4096"), "it asks for 16384 work-items in a group");
  expect_finds(watched("no such thing"), "[failed-call] the build failed");
}

TEST_P(Watch, OptimiserIsBlamedAndTheCaseIsSaved) {
  expect_finds(watched("int known = 3; out[i] = in[i] + (y > 20 && __builtin_constant_p(known) ? 9 : 0);",
                       "--save saved"),
               "likely the optimiser");
  const auto row = results().at(0);
  EXPECT_THAT(finding_kinds(row), ElementsAre("compiler"));
  EXPECT_EQ(row["diff"]["first"]["y"], 21);
  const std::string saved = row["saved"];
  EXPECT_EQ(std::filesystem::status(saved).permissions(), std::filesystem::perms::owner_all);
  std::filesystem::remove("place.h");
  expect_finds(call("replay " + saved), "likely the optimiser");
  expect_reproduces(saved, "y > 20", "y > 99");
  put(saved + "/buffer0-before.raw", "short");
  EXPECT_EQ(call("replay " + saved).status, 2);
}

// Only an optimised build takes the product's rounding error, which is zero unless it is fused.
TEST_P(Watch, FusingIsNotBlamedOnTheCompiler) {
  const Reply reply = watched(
      "const float third = (in[i] + 1) / 3.0f, whole = third * 3.0f;\n"
      "int known = 3; out[i] = __builtin_constant_p(known) ? third * 3.0f - whole != 0 : 0;");
  expect_finds(reply, "[contraction] parameter 2");
  EXPECT_THAT(reply.out, Not(HasSubstr("likely the optimiser")));
}

TEST_P(Watch, SumIntoABufferThatWasNeverSetIsFound) {
  expect_finds(watched("out[i] += in[i];"), "[uninitialised] its result depends on what parameter 2 held");
}

// glibc fills what malloc gives with the complement of the variable, so the program itself finds zeros.
TEST_P(Watch, CrashOnOtherContentsOfThatBufferIsNoPass) {
  set_variable("MALLOC_PERTURB_", "255");
  expect_finds(watched("out[i] = in[i + ((long)out[i] << 40)];"),
               "[uninitialised] its result depends on what parameter 2 held");
}

TEST_P(Watch, CrashOnOtherBytesOutsideABufferIsNoPass) {
  expect_finds(watched("out[i] = in[i + (i == 0 && in[width * height] == 0x5b ? 1L << 40 : 0)];"),
               "[out-of-bounds] its result depends on the bytes outside its buffers");
}

TEST_P(Watch, StrayReadAndRaceAreFound) {
  expect_finds(watched("out[i] = in[i + 1];"), "[out-of-bounds]");
  expect_finds(watched("local uchar row[64]; row[get_local_id(1) * 16 + get_local_id(0)] = in[i]; out[i] = "
                       "row[get_local_id(1) * 16];"),
               "[race]");
}

TEST_P(Watch, UntouchedEndIsANote) {
  const Reply reply = watched("if (y < height - 2) out[i] = ~in[i];");
  EXPECT_EQ(reply.status, 0) << reply.out;
  EXPECT_THAT(reply.out, HasSubstr("leaves the last 128 of the 3072 bytes of parameter 2 untouched"));
}

TEST_P(Watch, NothingJudgedIsNoPass) {
  EXPECT_EQ(watched(negate, "--only other").status, 3);
  const Reply elsewhere = watched(negate, "--launches 1 --require opencl,openmp");
  EXPECT_EQ(elsewhere.status, 3);
  EXPECT_THAT(elsewhere.out + elsewhere.error, HasSubstr("no launch was judged on openmp"));
  EXPECT_THAT(call("watch -- false").out, HasSubstr("ended with exit status 1"));
  EXPECT_EQ(call("watch -- ./absent").status, 2);
  EXPECT_EQ(call("watch --device openmp -- true").status, 2);
  EXPECT_EQ(call("watch --only ( -- true").status, 2);
}

TEST_P(Watch, ProgramThatCrashesIsStillJudged) {
  static_cast<void>(watched(negate, "--only none"));
  put("crash.sh", "./program k.cl && kill -SEGV $$");
  const Reply reply = call("watch --json - -- sh crash.sh");
  const auto tree = nlohmann::json::parse(reply.out);
  EXPECT_THAT(tree["notes"][0], HasSubstr("signal 11"));
  EXPECT_EQ(tree["results"].at(0)["verdict"], "pass");
  EXPECT_EQ(reply.status, 3);
  EXPECT_THAT(tree["missing"], HasSubstr("crashed"));
  EXPECT_THAT(reply.error, HasSubstr("the output adds up to"));
}

class WatchCuda : public OwnKernelSaved {};

TEST_P(WatchCuda, NamesTheMistakesOfTheHostCode) {
  ASSERT_EQ(run_program({find_program("nvcc", {"/usr/local/cuda/bin"}).value(), "-arch=compute_75", "-DFIXED",
                         "examples/programs/sobel.cu", "-o", "program"})
                .status,
            0);
  EXPECT_THAT(output_of("watch -- ./program"), HasSubstr("1 of them in other builds too"));
  EXPECT_THAT(call("watch -- ./program attached").out, HasSubstr("[memory-kind] parameter 1"));
  EXPECT_THAT(call("watch -- ./program large-block").out,
              HasSubstr("2048 threads in a block, where 1024 are allowed"));
}

INSTANTIATE_TEST_SUITE_P(Each, Watch, testing::Values("opencl"), kind_name);
INSTANTIATE_TEST_SUITE_P(Each, WatchCuda, testing::Values("cuda"), kind_name);

}  // namespace
}  // namespace pixparity
