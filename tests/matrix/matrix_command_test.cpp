// check --matrix, as a user runs it. Every fault here is planted.
#include "tests/cli/program.h"

namespace pixparity {
namespace {

class Matrix : public Cli {
 protected:
  static constexpr const char* judge_edges =
      "check sobel --mode max --size 40x9 --device openmp --kernel edges.cpp --entry edges --args "
      "in,out,width,height ";

  void put_kernel(const std::string& sample_type) {
    put("edges.cpp", "typedef " + sample_type + R"( Sample;
      int magnitude(int g) { return g < 0 ? -g : g; }
      int within(int at, int length) { return at < 0 ? 0 : at < length ? at : length - 1; }
      void edges(const Sample* in, unsigned char* out, int width, int height) {
        for (int y = 0; y < height; ++y) {
          for (int x = 0; x < width; ++x) {
            auto at = [&](int dx, int dy) { return int(in[within(y + dy, height) * width + within(x + dx, width)]); };
            int gx = magnitude(at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1));
            int gy = magnitude(at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1));
            out[y * width + x] = within(gx > gy ? gx : gy, 256);
          }
        }
      })");
  }

  /// A script that runs `prelude` and then c++.
  void put_wrapper(const std::string& prelude) {
    put("wrapped-c++", "#!/bin/sh\n" + prelude + "\nexec c++ \"$@\"\n");
    std::filesystem::permissions("wrapped-c++", std::filesystem::perms::owner_all);
  }

  /// From -O2 up it drops every negation of `g`.
  void put_miscompiler() {
    put("lossy-c++", R"(#!/bin/sh
      case " $* " in *" -O2 "* | *" -O3 "*) ;; *) exec c++ "$@" ;; esac
      for word; do
        shift
        if [ "$last" = -include ]; then n=x$n; sed 's/-g : g/g : g/' "$word" >"$0.$$.$n.h"; word=$0.$$.$n.h; fi
        last=$word
        set -- "$@" "$word"
      done
      exec c++ "$@")");
    std::filesystem::permissions("lossy-c++", std::filesystem::perms::owner_all);
  }

  static nlohmann::json failing_json(const std::string& words) {
    const Reply reply = call(words + " --json out.json");
    EXPECT_EQ(reply.status, 1) << reply.out << reply.error;
    return nlohmann::json::parse(contents("out.json"));
  }
};

TEST_F(Matrix, AttributesAMiscompilerAndAcceptsItFromABaseline) {
  put_kernel("unsigned char");
  put_miscompiler();
  const std::string command = std::string(judge_edges) + "--matrix --toolchain ./lossy-c++";
  const nlohmann::json run = failing_json(command + " --save saved");
  ASSERT_EQ(run["causes"].size(), 1);
  const std::string attribution = run["causes"][0]["attribution"];
  EXPECT_THAT(attribution,
              testing::ContainsRegex(
                  "^wrong from -O2 up in [^ ]*lossy-c\\+\\+; right at -O0 and -O1, and in g\\+\\+"));
  EXPECT_THAT(attribution, HasSubstr("likely the optimiser"));
  EXPECT_FALSE(run["causes"][0]["right_spellings"].empty());
  for (const auto& row : run["results"])
    EXPECT_EQ(row["verdict"] == "mismatch", row.contains("cause")) << row;
  EXPECT_EQ(call("replay " + std::string(run["causes"][0]["saved"])).status, 1);

  EXPECT_THAT(output_of(command + " --baseline out.json --no-shrink"),
              testing::ContainsRegex("finding: sobel/u8/max, by edges.cpp:edges .*, accepted"));
  put_kernel("signed char");
  EXPECT_EQ(call(command + " --baseline out.json --no-shrink").status, 1);
}

TEST_F(Matrix, TellsASourceThatDependsOnTheSignOfChar) {
  put_kernel("char");
  EXPECT_THAT(std::string(failing_json(std::string(judge_edges) +
                                       "--matrix --no-shrink")["causes"][0]["attribution"]),
              HasSubstr("the sign of char"));
}

TEST_F(Matrix, KeepsACrashApartFromAFaultThatComesAndGoes) {
  put("copy.cpp", R"(void copy(const char* in, char* out, int width, int height) {
        static int calls = 0;
        if (width == 1) __builtin_trap();
        for (int i = 0; i < width * height; ++i) out[i] = in[i];
        out[0] ^= ++calls % 2;
      })");
  put("copy.yaml",
      R"({version: 1, formats: [{name: copy, planes: [{bytes: 1, pixels: 1, channels: {Y: [b0]}}]}]})");
  const nlohmann::json causes = failing_json(
      "check depack --formats copy.yaml --format copy --device openmp --kernel copy.cpp --entry copy --args "
      "in,out,width,height --matrix --no-shrink --jobs 1")["causes"];
  EXPECT_THAT(column(causes, "attribution"),
              ElementsAre(testing::StartsWith("comes and goes"), testing::StartsWith("crashes everywhere")));
}

TEST_F(Matrix, RunsASpellingAtEveryLevelOfEachHostCompiler) {
  const nlohmann::json rows =
      json_of("check sobel --mode max --size 40x9 --device openmp --variant max-negate --matrix")["results"];
  EXPECT_THAT(column(rows, "verdict"), ElementsAre("pass"));
  EXPECT_THAT(column(rows, "variant"), ElementsAre("max-negate"));
  EXPECT_THAT(column(rows, "options"), testing::IsSupersetOf({"-O0", "-O3", "-O2 -funsigned-char"}));
}

TEST_F(Matrix, ProbesAToolchainOnce) {
  put_kernel("unsigned char");
  put_wrapper(R"(case " $* " in *" -O0 "*) echo probed >>probes ;; esac)");
  const ProgramResult ran = run_program(
      {"sh", "-c", std::string("PIXPARITY_NO_CACHE=1 \"$0\" ") + judge_edges + "--toolchain ./wrapped-c++",
       PIXPARITY_PROGRAM});
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_EQ(contents("probes"), "probed\n");
}

TEST_F(Matrix, AsksForOpenMpOnlyWhereTheSourceUsesIt) {
  put_kernel("unsigned char");
  put_wrapper(R"(case " $* " in *" -fopenmp "*) echo "no libomp here"; exit 1 ;; esac)");
  const std::string command = std::string(judge_edges) + "--toolchain ./wrapped-c++ --no-shrink";
  put("edges.cpp", "// Computes and compares.\n" + contents("edges.cpp"));
  EXPECT_EQ(call(command).status, 0);
  put("edges.cpp", "#pragma omp declare simd\nint twice(int);\n" + contents("edges.cpp"));
  EXPECT_THAT(call(command).out, HasSubstr("no libomp here"));
}

TEST_F(Matrix, RefusesWhatIsNoCompilerOrBaseline) {
  for (const auto& [words, cause] : {std::pair("--toolchain ./absent/ptxas", "cannot be used"),
                                     {"--toolchain /bin/true", "an empty function"},
                                     {"--baseline frame.raw", "not a saved result"},
                                     {"--compile-for hopper", "sm_90"},
                                     {"--variant max-negat", "did you mean"}}) {
    const Reply reply = call(std::string("check sobel --device openmp ") + words);
    EXPECT_EQ(reply.status, 2) << words;
    EXPECT_THAT(reply.error, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace pixparity
