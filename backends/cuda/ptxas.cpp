// A ptxas of any version, on the PTX of the installed front end.
#include <fmt/format.h>

#include <cstdlib>

#include "backends/cuda/toolchain.h"
#include "common/error.h"
#include "common/io/file.h"
#include "common/process.h"
#include "common/text.h"

namespace pixparity::cuda {
namespace {

using IsaVersion = std::pair<int, int>;

// Of the MAJOR.MINOR that follows `marker`; {0, 0} if there is none.
IsaVersion isa_after(const std::string& text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  if (at == std::string::npos) return {};
  char* dot = nullptr;
  const int major = static_cast<int>(std::strtol(&text[at + marker.size()], &dot, 10));
  return {major, *dot == '.' ? static_cast<int>(std::strtol(dot + 1, nullptr, 10)) : 0};
}

constexpr std::string_view version_directive = "\n.version ";

class Ptxas final : public Assembler {
 public:
  explicit Ptxas(std::string path) : path_(std::move(path)), version_("ptxas " + tool_release(path_)) {
    // It names the newest ISA that it knows only when refusing a newer one.
    const TemporaryFolder folder;
    write_text_file(folder.path() / "newer.ptx", ".version 99.9\n");
    newest_ = isa_after(run_program({path_, folder.path() / "newer.ptx"}).output, "current version is '");
    if (lowers(front_end({{"empty.cu", "__global__ void empty() {}"}, 80}).ptx))
      version_ += fmt::format(" (PTX lowered to {}.{})", newest_.first, newest_.second);
  }

  [[nodiscard]] std::string version() const override { return version_; }

  [[nodiscard]] BuildRecord compile(const CompileRequest& request) const override {
    BuildRecord record = front_end(request);
    record.compiler = fmt::format("{} on the PTX of {}", version_, record.compiler);
    const bool lowered = lowers(record.ptx);
    if (lowered) {
      const std::size_t at = record.ptx.find(version_directive) + version_directive.size();
      record.ptx.replace(at, record.ptx.find('\n', at) - at,
                         fmt::format("{}.{}", newest_.first, newest_.second));
    }
    const TemporaryFolder folder;
    const std::string input = folder.path() / "kernel.ptx";
    const std::string output = folder.path() / "kernel.cubin";
    write_text_file(input, record.ptx);
    const ProgramResult result =
        run_program({path_, fmt::format("-arch=sm_{}", request.architecture),
                     request.level.empty() ? "-O3" : request.level, "-o", output, input});
    // The PTX is a compiler's, so a refusal is a difference of versions. A crash is a finding.
    if (result.status < 0)
      throw BuildError(fmt::format("{} ended with {}", version_, describe_status(result.status)));
    if (result.status != 0 && lower_case(result.output).find("internal") != std::string::npos)
      throw BuildError(fmt::format("{} failed: {}", version_, result.output));
    if (result.status != 0) {
      const std::string line = split(result.output, '\n')[0];
      throw Unavailable(
          fmt::format("{} cannot take the PTX: {}", version_, trim(line.substr(line.find(" : ") + 1))));
    }
    record.cubin = read_text_file(output, max_frame_bytes);
    return record;
  }

 private:
  [[nodiscard]] bool lowers(const std::string& ptx) const {
    return newest_ != IsaVersion{} && isa_after(ptx, version_directive) > newest_;
  }

  std::string path_;
  std::string version_;
  IsaVersion newest_;
};

}  // namespace

std::unique_ptr<Toolchain> make_ptxas(const std::string& path) { return std::make_unique<Ptxas>(path); }

}  // namespace pixparity::cuda
