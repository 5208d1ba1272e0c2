#include "backends/toolchains.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "backends/cuda/toolkit.h"
#include "backends/openmp/host_module.h"
#include "common/error.h"
#include "common/text.h"

#ifdef PIXPARITY_HAS_CUDA
#include "backends/cuda/ptx.h"
#include "backends/cuda/toolchain.h"
#endif

namespace pixparity {
namespace {

// Throws Unavailable.
FoundCompiler identify_compiler(const std::string& id) {
  if (cuda::tool_of(id) == cuda::Tool::other) return {"openmp", {id, openmp::host_compiler_version(id)}};
#ifdef PIXPARITY_HAS_CUDA
  return {"cuda", {id, cuda::make_toolchain(id)->version()}};
#else
  throw Unavailable("this build has no CUDA backend");
#endif
}

// Otherwise every case would be blamed for what is wrong with the compiler's installation.
void require_working(const FoundCompiler& compiler) {
  if (compiler.kind != "openmp") return;
  try {
    openmp::load_host_module({.name = "empty", .source = "void empty(char*) {}", .entries = {"empty"}},
                             {"", compiler.info.id, "-O0"});
  } catch (const std::runtime_error& error) {
    throw Unavailable(fmt::format("it does not build an empty function: {}", error.what()));
  }
}

}  // namespace

DeviceInfo distant_cuda_device(std::string_view architecture) {
  if (!architecture.starts_with("sm_"))
    throw InputError(fmt::format("the architecture is '{}'; write it as sm_90", architecture));
  parse_integer("the architecture's number", architecture.substr(3), 30, 999);
  return {.id = "cuda:0",
          .kind = "cuda",
          .name = std::string(architecture),
          .platform = "nvidia",
          .compilers = {{"nvrtc", identify_compiler("nvrtc").info.version, "-O3"},
                        {"jit", "the driver's JIT", "-O3"}},
          .dialect = {Syntax::cuda},
          .memories = {Memory::device, Memory::texture}};
}

void export_program([[maybe_unused]] const DeviceInfo& distant, [[maybe_unused]] const Program& program,
                    [[maybe_unused]] const Build& build, [[maybe_unused]] std::span<const Launch> launches) {
#ifdef PIXPARITY_HAS_CUDA
  const cuda::CompileRequest request = cuda::request_for(program, {std::stoi(distant.name.substr(3))}, build);
  for (const auto& [entry, grid, arguments, declarations, globals] : launches) {
    const std::string ptx = cuda::build_cached(build.toolchain, request).ptx;
    require_fit(entry, cuda::find_entry(ptx, entry, arguments.size()).parameters, arguments);
  }
  cuda::export_build(build.toolchain, request);
#endif
}

std::vector<FoundCompiler> installed_compilers() {
  std::vector<FoundCompiler> found;
  for (const char* name : {"nvcc", "g++", "clang++"}) {
    try {
      found.push_back(identify_compiler(name));
    } catch (const Unavailable&) {
      continue;
    }
  }
  return found;
}

std::string toolchain_id(const std::string& path) {
  const bool is_bare = path.find('/') == std::string::npos && !std::filesystem::exists(path);
  return is_bare ? path : std::filesystem::absolute(path).lexically_normal().string();
}

std::vector<std::string> with_folders_opened(std::span<const std::string> paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> opened;
  for (const std::string& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      opened.push_back(path);
      continue;
    }
    std::vector<std::string> found;
    constexpr auto options =
        fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
    for (fs::recursive_directory_iterator at(path, options, ignored); at != end(at); at.increment(ignored)) {
      if (at->path().filename().string().starts_with("ptxas") && at->is_regular_file(ignored))
        found.push_back(at->path());
    }
    if (found.empty())
      throw InputError(fmt::format("--toolchain '{}' is a folder with no ptxas in it", path));
    std::ranges::sort(found, [](const std::string& one, const std::string& other) {
      return strverscmp(one.c_str(), other.c_str()) < 0;
    });
    opened.insert(opened.end(), found.begin(), found.end());
  }
  return opened;
}

FoundCompiler compiler_at(const std::string& path) {
  try {
    FoundCompiler found = identify_compiler(toolchain_id(path));
    require_working(found);
    return found;
  } catch (const Unavailable& error) {
    throw InputError(fmt::format("--toolchain '{}' cannot be used: {}", path, error.what()));
  }
}

}  // namespace pixparity
