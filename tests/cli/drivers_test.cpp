// The program on drivers and GPUs other than this machine's: real NVRTCs with the stub of stub_cuda.cpp, and
// PoCL with a lower limit.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "tests/cli/program.h"

namespace pixparity {
namespace {

using testing::Not;

class PoclDriver : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    if (output_of("devices").find("PoCL") == std::string::npos) GTEST_SKIP() << "PoCL is not here";
  }
};

TEST_F(PoclDriver, ALibraryThatDoesNotLoadIsNamed) {
  put("maker64.icd", "libabsent-driver.so\n");
  set_variable("OCL_ICD_VENDORS", folder);
  for (const std::string selector : {"opencl", "opencl:maker"}) {
    const Reply reply = call("check --device " + selector);
    EXPECT_EQ(reply.status, 3);
    EXPECT_THAT(reply.error, HasSubstr("maker64.icd does not load: libabsent-driver.so: cannot open"));
  }
}

TEST_F(PoclDriver, KernelsShrinkToASmallWorkGroup) {
  const std::string words = "check depack,median --format mono12p --size 72x20 --device opencl:pocl";
  set_variable("POCL_MAX_WORK_GROUP_SIZE", "32");
  EXPECT_THAT(column(json_of(words)["results"], "verdict"), ElementsAre("pass"));
  set_variable("POCL_MAX_WORK_GROUP_SIZE", "8");
  EXPECT_THAT(output_of(words), HasSubstr("needs 16 work-items in a group, and the device allows 8"));
}

#ifdef PIXPARITY_STUB_FOLDER

std::string variable_or(const std::string& name, const char* otherwise) {
  const char* value = std::getenv(name.c_str());
  return value ? value : otherwise;
}

class StubGpu : public Cli {
 protected:
  static constexpr const char* newest_driver = "99000";
  static constexpr const char* exclusive_process = "3";

  void SetUp() override {
    Cli::SetUp();
    set_variable("LD_LIBRARY_PATH", PIXPARITY_STUB_FOLDER ":" + variable_or("LD_LIBRARY_PATH", "."));
    set_variable("PIXPARITY_CACHE", folder / "cache");
    set_gpu("90", newest_driver);
    put("dot.pgm", "P2 1 1 255 7");
    const Reply reply = call(std::string(median) + " --device cuda");
    if (reply.error.find("need NVRTC") != std::string::npos) GTEST_SKIP() << reply.error;
    ASSERT_EQ(reply.status, 0) << reply.error;
    put("stub.log", "");
  }

  static void set_gpu(const std::string& architecture, const std::string& driver) {
    set_variable("STUB_ARCHITECTURE", architecture);
    set_variable("STUB_DRIVER", driver);
  }

  /// The NVRTC that a run takes.
  static std::string chosen_nvrtc() {
    return json_of(std::string(median) + " --device cuda")["device"]["compilers"][0]["version"];
  }

  /// The stub computes nothing, so the right sample shows that another device did.
  static void expect_passed_over(const std::string& words, const std::string& reason) {
    const Reply reply = call(words);
    EXPECT_EQ(reply.status, 0);
    EXPECT_THAT(reply.error, testing::ContainsRegex("cuda:0 was passed over: .*" + reason));
    EXPECT_EQ(contents("out.raw").back(), 7);
    EXPECT_EQ(call(words + " --device cuda").status, 3);
    EXPECT_EQ(call(words + " --require cuda").status, 3);
  }

  static constexpr const char* median = "run median dot.pgm --variant plain -o out.raw";
};

TEST_F(StubGpu, ANewerGpuGetsPtxForAnOlderOne) {
  set_gpu("250", newest_driver);
  output_of(std::string(median) + " --device cuda");
  EXPECT_THAT(contents("stub.log"), testing::MatchesRegex("PTX for sm_[0-9]+\n"));
}

TEST_F(StubGpu, RunPassesOverAGpuThatNoNvrtcServes) {
  set_gpu("30", newest_driver);
  EXPECT_THAT(output_of("devices"), HasSubstr("and later, not sm_30; set CUDA_HOME"));
  expect_passed_over(median, "not sm_30");
  set_gpu("90", "10020");
  expect_passed_over(median, "too new for a driver of CUDA 10.2");
}

TEST_F(StubGpu, RunPassesOverAGpuWithTooLittleMemory) {
  put("dot.pgm", "P5 2048 1024 255\n" + std::string(2 << 20, 7));
  expect_passed_over(median, "cuMemAlloc");
}

TEST_F(StubGpu, RunPassesOverAnExclusiveGpuThatIsInUse) {
  set_variable("STUB_COMPUTE_MODE", exclusive_process);
  const int lock = open("stub.lock", O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  ASSERT_EQ(flock(lock, LOCK_EX), 0);
  expect_passed_over(median, "cuDevicePrimaryCtxRetain");
  close(lock);
}

TEST_F(StubGpu, AnExclusiveGpuGetsOneWorker) {
  set_variable("STUB_COMPUTE_MODE", exclusive_process);
  for (const std::string words : {"check sobel dot.pgm --save failures", "hunt --count 2 --no-shrink",
                                  "bench sobel --type u8 --channels 1 --mode l1 --size 64x64"}) {
    put("stub.log", "");
    EXPECT_EQ(call(words + " --device cuda --jobs 3").status, 1) << words;
    EXPECT_THAT(contents("stub.log"), testing::AllOf(HasSubstr("cubin"), Not(HasSubstr("refused")))) << words;
  }
}

/// With the NVRTC of a major release, whose path is in PIXPARITY_NVRTC_11 or PIXPARITY_NVRTC_12.
class OldNvrtc : public StubGpu, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    StubGpu::SetUp();
    library = variable_or("PIXPARITY_NVRTC_" + GetParam(), "");
    if (library.empty()) GTEST_SKIP() << "PIXPARITY_NVRTC_" << GetParam() << " is not set";
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"}) set_variable(name, "");
  }

  /// Gives the test's folder a lib/ below `prefix`.
  void install_in(const std::filesystem::path& prefix) const {
    std::filesystem::create_directories(prefix);
    std::filesystem::create_directory_symlink(library.parent_path(), prefix / "lib");
  }

  std::filesystem::path library;
};

TEST_P(OldNvrtc, ComesFirstInCudaHome) {
  install_in("toolkit");
  set_variable("CUDA_HOME", folder / "toolkit");
  set_gpu("80", newest_driver);
  EXPECT_THAT(chosen_nvrtc(), HasSubstr("NVRTC " + GetParam()));
  EXPECT_EQ(contents("stub.log"), "cubin for sm_80\n");
}

TEST_P(OldNvrtc, IsFoundInCondaForAnOldGpu) {
  install_in("conda");
  set_variable("CONDA_PREFIX", folder / "conda");
  set_gpu("70", newest_driver);
  EXPECT_THAT(chosen_nvrtc(), Not(HasSubstr("NVRTC 13")));
  EXPECT_EQ(contents("stub.log"), "cubin for sm_70\n");
}

TEST_P(OldNvrtc, IsFoundInPipForAnOldDriver) {
  install_in("venv/lib/python3.11/site-packages/nvidia/cuda_nvrtc");
  set_variable("VIRTUAL_ENV", folder / "venv");
  set_gpu("80", GetParam() + "000");
  EXPECT_THAT(chosen_nvrtc(), HasSubstr("NVRTC " + GetParam()));
}

TEST_P(OldNvrtc, BuildsTheDotProductSpellingForMaxwellAtEveryLevel) {
  const std::string text = output_of(
      "check sobel --mode l1 --matrix --variant absolute-difference --compile-for sm_52 --toolchain " +
      library.string());
  EXPECT_THAT(text, testing::ContainsRegex("[1-9][0-9]* builds for"));
  EXPECT_THAT(text, Not(HasSubstr("NVRTC " + GetParam())));
}

// On an H100, the 3x3 median of u16 was wrong where the PTX of NVRTC 12.0 joined two 16-bit registers.
TEST_P(OldNvrtc, GetsNoJoinedHalvesForPackedMinima) {
  install_in("toolkit");
  set_variable("CUDA_HOME", folder / "toolkit");
  set_variable("PIXPARITY_CACHE", folder / "builds");
  set_gpu("80", newest_driver);
  if (!testing::Value(chosen_nvrtc(), testing::ContainsRegex("NVRTC 12\\.[012]\\.")))
    GTEST_SKIP() << "PIXPARITY_NVRTC_" << GetParam() << " is not 12.0, 12.1 or 12.2";
  ASSERT_EQ(call("check median --type u16 --radius 1 --variant tuned --size 64x8 --compile-for sm_90").status,
            0);
  int packed = 0;
  for (const auto& entry : std::filesystem::directory_iterator("builds")) {
    const std::string build = contents(entry.path());
    if (build.find("min.u16x2") == std::string::npos) continue;
    ++packed;
    EXPECT_FALSE(testing::Value(build, HasSubstr(", {%rs"))) << entry.path();
  }
  EXPECT_GT(packed, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, OldNvrtc, testing::Values("11", "12"),
                         [](const auto& release) { return release.param; });

#else

TEST(StubGpu, StandsInForADriver) { GTEST_SKIP() << "this build has no CUDA backend"; }

#endif

}  // namespace
}  // namespace pixparity
