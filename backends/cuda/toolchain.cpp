#include "backends/cuda/toolchain.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "backends/compile_cache.h"
#include "common/error.h"
#include "common/process.h"

namespace pixparity::cuda {
namespace {

const Toolchain& toolchain_named(const std::string& id, const Gpu& gpu) {
  thread_local std::map<std::pair<std::string, Gpu>, std::unique_ptr<Toolchain>> toolchains;
  std::unique_ptr<Toolchain>& toolchain = toolchains[{id, gpu}];
  if (!toolchain) toolchain = make_toolchain(id, gpu);
  return *toolchain;
}

// The driver keeps its own cache of what it assembles, by its own version.
class Jit final : public Assembler {
 public:
  [[nodiscard]] std::string version() const override { return "the driver's JIT"; }

  [[nodiscard]] BuildRecord compile(const CompileRequest& request) const override {
    BuildRecord record = front_end(request);
    record.compiler = fmt::format("{} on the PTX of {}", version(), record.compiler);
    return record;
  }
};

std::string build_key(const std::string& id, const std::string& version, const CompileRequest& request,
                      const std::string& fingerprint) {
  return fmt::format("{}\n{}\nsm_{} {} {} {}\n{}", id, version, request.architecture, request.level,
                     request.stop_at_ptx, fmt::join(request.options, " "), fingerprint);
}

std::string exported_version_key(const std::string& id) { return "exported version\n" + id; }

// Holds nothing that only the exporting machine could work out.
std::string exported_fingerprint(const CompileRequest& request) {
  return "exported\n" + request.program.source;
}

class Exported final : public Toolchain {
 public:
  explicit Exported(std::string version) : version_(std::move(version)) {}

  [[nodiscard]] std::string version() const override { return version_; }
  [[nodiscard]] std::string fingerprint(const CompileRequest& request) const override {
    return exported_fingerprint(request);
  }

  [[nodiscard]] BuildRecord compile(const CompileRequest& request) const override {
    throw Unavailable(fmt::format("{} is not on this machine, and the cache lacks this build for sm_{}",
                                  version_, request.architecture));
  }

 private:
  std::string version_;
};

std::unique_ptr<Toolchain> make_present(const std::string& id, const Gpu& gpu) {
  if (id == "nvrtc") return find_nvrtc(gpu);
  if (id == "nvcc") return make_nvcc();
  if (id == "jit") return std::make_unique<Jit>();
  const Tool tool = tool_of(id);
  if (tool == Tool::nvrtc) return make_nvrtc(id);
  if (tool == Tool::ptxas) return make_ptxas(id);
  if (tool == Tool::nvcc) return make_nvcc(id);
  throw Unavailable(
      fmt::format("'{}' is not nvrtc, jit, nvcc, or the path of an nvcc, a libnvrtc or a ptxas", id));
}

}  // namespace

std::string front_end_id(const Program& program) { return program.path.empty() ? "nvrtc" : "nvcc"; }

std::string tool_release(const std::string& path) {
  const std::string banner = run_program({path, "--version"}).output;
  const std::size_t at = banner.find(", V");
  if (at == std::string::npos) throw Unavailable(fmt::format("{} --version gave no version", path));
  return banner.substr(at + 3, banner.find('\n', at) - at - 3);
}

std::string Assembler::fingerprint(const CompileRequest& request) const {
  if (request.program.is_recorded) return request.program.source;
  const std::string id = front_end_id(request.program);
  const Toolchain& front = toolchain_named(id, request.gpu());
  return front.version() + front.fingerprint(request);
}

BuildRecord Assembler::front_end(const CompileRequest& request) {
  if (request.program.is_recorded) return {.compiler = "the program", .ptx = request.program.source};
  return build_cached(front_end_id(request.program), request.for_ptx());
}

CompileRequest request_for(const Program& program, const Gpu& gpu, const Build& build) {
  CompileRequest request{
      .program = program, .architecture = gpu.architecture, .driver_version = gpu.driver_version};
  for (std::string& word : option_words(build)) {
    if (word.starts_with("-O")) {
      request.level = std::move(word);
    } else {
      request.options.push_back(std::move(word));
    }
  }
  return request;
}

std::unique_ptr<Toolchain> make_toolchain(const std::string& id, const Gpu& gpu) {
  try {
    return make_present(id, gpu);
  } catch (const Unavailable&) {
    if (auto version = cache_lookup(exported_version_key(id)))
      return std::make_unique<Exported>(*std::move(version));
    throw;
  }
}

BuildRecord build_cached(const std::string& toolchain_id, const CompileRequest& request) {
  const Toolchain& toolchain = toolchain_named(toolchain_id, request.gpu());
  // The cache may hold what was built while the driver was a newer one.
  if (const std::string obstacle = toolchain.obstacle(request.gpu()); !obstacle.empty())
    throw Unavailable(obstacle);
  // What was recorded is the user's, and stays out of the cache.
  BuildRecord record = request.program.is_recorded
                           ? toolchain.compile(request)
                           : cached_build(build_key(toolchain_id, toolchain.version(), request,
                                                    toolchain.fingerprint(request)),
                                          [&] { return toolchain.compile(request); });
  record.architecture = request.architecture;
  return record;
}

void export_build(const std::string& toolchain_id, const CompileRequest& request) {
  // The JIT is on the other machine, and needs only its front end's work.
  if (toolchain_id == "jit") return export_build(front_end_id(request.program), request.for_ptx());
  const Toolchain& toolchain = toolchain_named(toolchain_id, request.gpu());
  const std::string version = toolchain.version();
  cached_build(build_key(toolchain_id, version, request, exported_fingerprint(request)),
               [&] { return build_cached(toolchain_id, request); });
  cache_store(exported_version_key(toolchain_id), version);
}

}  // namespace pixparity::cuda
