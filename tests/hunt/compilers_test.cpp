// The emitted source, against the interpreter and against checkers of undefined behaviour.
#include <gtest/gtest.h>

#include <algorithm>

#include "backends/execute.h"
#include "backends/registry.h"
#include "common/error.h"
#include "common/io/file.h"
#include "common/process.h"
#include "tests/hunt/specimens.h"
#include "verify/hunt/examiner.h"
#include "verify/hunt/source.h"

#ifdef PIXPARITY_HAS_CUDA
#include "backends/cuda/toolchain.h"
#endif

namespace pixparity::hunt {
namespace {

std::vector<Specimen> specimens_in_c() {
  std::vector<Specimen> specimens = covering_specimens(Kind::expressions);
  std::ranges::move(covering_specimens(Kind::statements), std::back_inserter(specimens));
  return specimens;
}

void expect_values(const Specimen& specimen, const void* output) {
  const Bytes expected = answer_of(specimen).records;
  EXPECT_EQ(std::memcmp(expected.data(), output, expected.size()), 0) << notation_of(specimen.routine.body);
}

constexpr std::size_t test_slot_bytes = 16384;

Bytes slotted_input(std::span<const Specimen> specimens) {
  Bytes input(specimens.size() * test_slot_bytes);
  for (std::size_t i = 0; i < specimens.size(); ++i)
    std::ranges::copy(packed_input(specimens[i]), &input[i * test_slot_bytes]);
  return input;
}

TEST(HuntSource, CppIsRightAndCleanUnderUbsan) {
  if (!find_program("g++")) GTEST_SKIP() << "g++ is not in PATH";
  const std::vector<Specimen> specimens = specimens_in_c();
  const TemporaryFolder folder;
  const auto in_folder = [&](const char* name) { return (folder.path() / name).string(); };
  const Bytes input = slotted_input(specimens);
  write_text_file(in_folder("in"), std::string(input.begin(), input.end()));
  write_text_file(in_folder("all.cpp"), batch_source(specimens, {Syntax::cpp, true}) + R"(
#include <stdio.h>
#include <stdlib.h>
int main(int, char** argv) {
  FILE *from = fopen(argv[1], "rb"), *to = fopen(argv[2], "wb");
  static u8 in[16384], out[16384];
  const int first_with_statements = atoi(argv[3]);
  for (int i = 0; fread(in, sizeof(in), 1, from) == 1; ++i) {
    __builtin_memset(out, 0xcd, sizeof(out));
    dispatch(in, out, i < first_with_statements ? 125 : 64, i);
    fwrite(out, sizeof(out), 1, to);
  }
})");
  // C++17 leaves more shifts undefined than C++20 does.
  const ProgramResult built =
      run_program({"g++", "-std=c++17", "-fsanitize=undefined,float-cast-overflow",
                   "-fno-sanitize-recover=all", in_folder("all.cpp"), "-o", in_folder("all")});
  ASSERT_EQ(built.status, 0) << built.output;
  const ProgramResult ran =
      run_program({in_folder("all"), in_folder("in"), in_folder("out"),
                   std::to_string(std::ranges::count(specimens, specimens[0].items, &Specimen::items))});
  ASSERT_EQ(ran.status, 0) << ran.output;
  const std::string output = read_text_file(in_folder("out"), input.size());
  ASSERT_EQ(output.size(), input.size());
  for (std::size_t i = 0; i < specimens.size(); ++i)
    expect_values(specimens[i], &output[i * test_slot_bytes]);
}

// CTest runs this under Oclgrind too.
TEST(HuntSource, OpenClIsRight) {
  const std::vector<DeviceInfo> devices = discover_devices(std::vector<std::string>{"opencl"}).devices;
  const auto found = std::ranges::find_if(devices, [](const DeviceInfo& device) {
    return device.kind == "opencl" && (device.dialect.is_cpu || device.platform == "oclgrind");
  });
  if (found == devices.end()) GTEST_SKIP() << "there is no OpenCL device on the CPU";
  const std::vector<Specimen> specimens = specimens_in_c();
  Bytes input;
  // A simulator can take them as a GPU does.
  Target target{*found};
  target.device.dialect.is_cpu = found->platform != "oclgrind";
  const LaunchList list = launches_for(specimens, target, input);
  const Outcome outcome = execute(*open_device(found->id), list, input);
  for (std::size_t i = 0; i < specimens.size(); ++i)
    expect_values(specimens[i],
                  &outcome.planes[0].bytes[list.passes[i].launch.arguments[1].address.offset_bytes]);
}

TEST(HuntExaminer, SplitsABatchUntilEveryProgramHasAVerdict) {
  const TemporaryFolder folder;
  const std::string compiler = folder.path() / "broken++";
  write_text_file(compiler, "#!/bin/sh\necho broken++ 1.0\n[ \"$1\" = --version ]\n");
  std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
  Worker worker({PIXPARITY_PROGRAM});
  const Target setup{discover_devices(std::vector<std::string>{"openmp"}).devices.at(0),
                     {"", compiler, "-O2"}};
  const std::vector<Specimen> batch(100, generate(Kind::expressions, 1, 0));
  EXPECT_EQ(std::ranges::count(Examiner(worker, {}).examine(batch, setup), Verdict::build_error,
                               &Observation::verdict),
            100);
}

#ifdef PIXPARITY_HAS_CUDA
TEST(HuntSource, CudaBuildsWithNvrtc) {
  const std::vector<Specimen> specimens = specimens_in_c();
  const Program program{"hunt", batch_source(specimens, {Syntax::cuda})};
  try {
    const BuildRecord record = cuda::make_toolchain("nvrtc")->compile({program, 90, "-O0"});
    EXPECT_NE(record.cubin.find(".text.k" + std::to_string(specimens.size() - 1)), std::string::npos);
  } catch (const Unavailable& error) {
    GTEST_SKIP() << error.what();
  }
}

TEST(HuntSource, PtxBuildsWithNvcc) {
  const std::vector<Specimen> specimens = covering_specimens(Kind::ptx);
  const Program program{
      .name = "hunt", .source = batch_source(specimens, {.ptx_architecture = 90}), .is_recorded = true};
  if (!cuda::find_toolkit_program("nvcc")) GTEST_SKIP() << "nvcc is not installed";
  const BuildRecord record = cuda::make_toolchain("nvcc")->compile({program, 90, "-O0"});
  EXPECT_NE(record.cubin.find(".text.k" + std::to_string(specimens.size() - 1)), std::string::npos);
}
#endif

}  // namespace
}  // namespace pixparity::hunt
