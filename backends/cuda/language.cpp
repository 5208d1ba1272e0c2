#include <fmt/format.h>

#include "backends/cuda/adapter.h"
#include "backends/cuda/backend.h"
#include "backends/cuda/sanitizer.h"
#include "backends/cuda/sass.h"
#include "backends/cuda/toolkit.h"
#include "backends/toolchains.h"
#include "common/process.h"
#include "common/source_text.h"

namespace pixparity::cuda {
namespace {

std::vector<std::string> source_warnings(const Program& program) {
  std::vector<std::string> warnings;
  if (mentions(without_comments(program.source), "texture", '<')) {
    warnings.push_back(
        program.name +
        " declares a texture reference (texture<...>), which CUDA 12 removed. Delete the declaration and the "
        "cudaBindTexture calls, give the kernel a parameter `cudaTextureObject_t tex`, read it with "
        "tex2D<T>(tex, x, y), and bind it as in_tex in --args.");
  }
  if (mentions(program.source, "cudaMemAttachHost") || mentions(program.source, "CU_MEM_ATTACH_HOST")) {
    warnings.push_back(
        program.name +
        " mentions cudaMemAttachHost. Such memory works in a kernel on a desktop GPU, and is undefined on a "
        "board without concurrentManagedAccess, such as a Jetson, where frames tear. Allocate with "
        "cudaMemAttachGlobal, or call cudaStreamAttachMemAsync before the launch.");
  }
  return warnings;
}

// A surface is written in bytes.
std::optional<bool> takes_floats(std::string_view code, bool is_written) {
  std::string letters(code);
  std::erase(letters, ' ');
  if (is_written || letters.find("tex2D") == std::string::npos) return std::nullopt;
  return letters.find("tex2D<float") != std::string::npos;
}

std::string short_name(const std::string& /*device*/, const CompilerInfo& compiler) {
  return compiler.id == "jit" ? "the driver's JIT" : compiler.version;
}

// A pointer to a function that the host passes in belongs to the program's own build.
std::vector<CompilerInfo> assemblers_for(const DeviceInfo& /*device*/, const Program& program,
                                         std::span<const std::string> paths) {
  std::vector<CompilerInfo> all{{std::string(recorded_toolchain), "the program's own build"}};
  if (program.source.empty() || program.source.find(".callprototype") != std::string::npos) return all;
  all.push_back({"jit", "the driver's JIT"});
  for (const std::string& path : paths) {
    if (tool_of(path) == Tool::ptxas) all.push_back(compiler_at(path).info);
  }
  return all;
}

// PTX fuses only the multiplies that name no rounding.
std::string unfused_ptx(std::string ptx) {
  for (const char* bare : {"mul.f", "mul.bf", "mul.sat.f"}) {
    for (std::size_t at = 0; (at = ptx.find(bare, at)) != std::string::npos;) ptx.insert(at + 4, "rn.");
  }
  return ptx;
}

Watching watching() {
  Watching record{.extension = ".ptx",
                  .compilers = assemblers_for,
                  .atomics = {"atom.", "\tred.", "\nred."},
                  .unfused = unfused_ptx,
                  .unfusing_advice = "build with --fmad=false",
                  .advice =
                      "Build with PTX, as `nvcc -arch=sm_NN` does and `-code=sm_NN` alone does not; for "
                      "CuPy, set CUPY_COMPILE_WITH_PTX=1 and an empty CUPY_CACHE_DIR"};
#ifdef PIXPARITY_RECORDS_CUDA
  record.hook_variable = "CUDA_INJECTION64_PATH";
#endif
  return record;
}

}  // namespace

Backend backend() {
  return {.kind = "cuda",
#ifdef PIXPARITY_HAS_CUDA
          .discover = discover,
          .open = open,
          .adapt = adapt_device,
#else
          .discover = []() -> Inventory {
            throw Unavailable("this build has no CUDA backend; rebuild with the CUDA Toolkit's headers");
          },
#endif
          .language = {.name = "a CUDA",
                       .extensions = {".cu", ".cuh"},
                       .toolchain = "nvcc",
                       .levels = {"-O3", "-O0", "-O1", "-O2", "-O3 --use_fast_math"},
                       .assembler = "ptxas",
                       .has_grid = true,
                       .texture = Memory::texture,
                       .takes_floats = takes_floats,
                       .kernel_marks = {"__global__"},
                       .host_part = host_part,
                       .sanitizers = {compute_sanitizer("memcheck"), compute_sanitizer("racecheck")},
                       .warnings = source_warnings,
                       .compiler_name = short_name,
                       .disassemble = disassemble,
                       .instructions = computing_instructions,
                       .harness = harness(),
                       .watching = watching()}};
}

}  // namespace pixparity::cuda
