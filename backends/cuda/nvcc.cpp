#include <fmt/format.h>

#include <algorithm>

#include "backends/cuda/toolchain.h"
#include "common/error.h"
#include "common/io/file.h"
#include "common/process.h"
#include "common/text.h"

namespace pixparity::cuda {
namespace {

// nvcc hands its arguments to a shell and splits them at commas. Where that could change one, it gets a
// copy of the source with the user's headers and defines written in.
bool builds_in_place(const Program& program) {
  const auto is_plain = [](const std::string& word) {
    return shell_quoted(word) == word && word.find(',') == std::string::npos;
  };
  return is_plain(program.path) && std::ranges::all_of(program.flags, is_plain);
}

class Nvcc final : public Toolchain {
 public:
  explicit Nvcc(std::string path) : path_(std::move(path)), version_("nvcc " + tool_release(path_)) {}

  [[nodiscard]] std::string version() const override { return version_; }

  [[nodiscard]] std::string fingerprint(const CompileRequest& request) const override {
    if (!builds_in_place(request.program)) return request.program.source;
    const TemporaryFolder folder;
    run(request, folder, {"-E", "-o", folder.path() / "preprocessed"});
    return read_text_file(folder.path() / "preprocessed", max_frame_bytes);
  }

  [[nodiscard]] BuildRecord compile(const CompileRequest& request) const override {
    if (request.program.is_recorded) {
      if (!assembler_) assembler_ = make_ptxas(assembler_of(path_));
      return assembler_->compile(request);
    }
    const TemporaryFolder folder;
    const auto output = folder.path() / "output";
    std::vector<std::string> mode{
        request.stop_at_ptx ? "-ptx" : "-cubin", "-o", output, "--keep", "--keep-dir", folder.path()};
    if (!request.level.empty()) mode.insert(mode.end(), {"-Xptxas", request.level});
    BuildRecord record{.compiler = version_, .warnings = run(request, folder, mode)};
    (request.stop_at_ptx ? record.ptx : record.cubin) = read_text_file(output, max_frame_bytes);
    for (const auto& kept : std::filesystem::directory_iterator(folder.path())) {
      if (kept.path().extension() == ".ptx") record.ptx = read_text_file(kept.path(), max_frame_bytes);
    }
    return record;
  }

 private:
  /// Gives what it printed.
  std::string run(const CompileRequest& request, const TemporaryFolder& folder,
                  const std::vector<std::string>& mode) const {
    const Program& program = request.program;
    std::vector<std::string> command{path_, "-std=c++17", fmt::format("-arch=sm_{}", request.architecture)};
    command.insert(command.end(), mode.begin(), mode.end());
    command.insert(command.end(), request.options.begin(), request.options.end());
    if (builds_in_place(program)) {
      command.insert(command.end(), program.flags.begin(), program.flags.end());
      command.insert(command.end(), {"-x", "cu", program.path});
    } else {
      command.push_back(folder.path() / "kernel.cu");
      write_text_file(command.back(), program.source);
    }
    ProgramResult result = run_program(command);
    for (const char* lack : {"Unsupported gpu architecture", "unsupported GNU version", "cicc: not found",
                             "cuda_runtime.h: No such file"}) {
      if (result.output.find(lack) != std::string::npos)
        throw Unavailable(fmt::format("{} cannot build here: {}", version_, lack));
    }
    if (result.status != 0) {
      command[1] = "-std=c++20";
      if (ProgramResult newer = run_program(command); newer.status == 0) result = std::move(newer);
    }
    if (result.status != 0)
      throw BuildError(fmt::format("{} could not build {}:\n{}", version_, program.name, result.output));
    return result.output;
  }

  std::string path_;
  std::string version_;
  /// For PTX.
  mutable std::unique_ptr<Toolchain> assembler_;
};

}  // namespace

std::unique_ptr<Toolchain> make_nvcc(const std::string& path) {
  if (!path.empty()) return std::make_unique<Nvcc>(path);
  const auto found = find_toolkit_program("nvcc");
  if (!found) throw Unavailable("nvcc is not in $CUDA_HOME/bin, PATH or /usr/local/cuda/bin");
  return std::make_unique<Nvcc>(*found);
}

}  // namespace pixparity::cuda
