#include "verify/kernel/user_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <filesystem>

#include "common/error.h"
#include "common/text.h"
#include "verify/kernel/call.h"
#include "verify/kernel/flatten.h"

namespace pixparity {
namespace {

bool in_identifier(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

// Finds `word` as a whole identifier, with `next` as the first thing after it if that is given.
bool mentions(std::string_view code, std::string_view word, char next = 0) {
  for (std::size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) {
    const std::string_view after = code.substr(at + word.size());
    if ((at != 0 && in_identifier(code[at - 1])) || (!after.empty() && in_identifier(after[0]))) continue;
    if (next == 0 || trim(after).starts_with(next)) return true;
  }
  return false;
}

}  // namespace

Language language_of(const UserKernel& kernel) {
  const std::string extension = lower_case(std::filesystem::path(kernel.path).extension().string());
  if (extension == ".cu" || extension == ".cuh") return Language::cuda;
  if (extension == ".cl") return Language::opencl;
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx") return Language::cpp;
  throw InputError(fmt::format("the kernel file is '{}'; it must end in .cu, .cl or .cpp", kernel.path));
}

std::string label_of(const UserKernel& kernel) {
  if (!kernel.label.empty()) return kernel.label;
  return std::filesystem::path(kernel.path).filename().string() + ":" + kernel.entry;
}

std::string device_kind_of(const UserKernel& kernel) {
  const Language language = language_of(kernel);
  if (language == Language::cpp) return "openmp";
  return language == Language::cuda ? "cuda" : "opencl";
}

Program program_of(const UserKernel& kernel) {
  if (!kernel.source.empty()) return {kernel.path, flatten(kernel), "", {}, kernel.entry};
  Program program{
      std::filesystem::path(kernel.path).filename(), flatten(kernel), kernel.path, {}, kernel.entry};
  for (const std::string& define : kernel.defines) program.flags.insert(program.flags.end(), {"-D", define});
  for (const std::string& folder : kernel.include_folders)
    program.flags.insert(program.flags.end(), {"-I", folder});
  for (const std::string& file : kernel.forced_includes)
    program.flags.insert(program.flags.end(), {"-include", file});
  return program;
}

void validate(const UserKernel& kernel) {
  language_of(kernel);
  // The name is written into generated source, so it must be nothing but a name.
  const auto in_name = [](unsigned char letter) {
    return in_identifier(letter) ||
           std::string_view(":<>, ").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (kernel.entry.empty() || !std::ranges::all_of(kernel.entry, in_name)) {
    throw InputError(fmt::format(
        "--entry is '{}'; it must be a function's name, such as depack or ns::blur<3>", kernel.entry));
  }
  for (const std::string& define : kernel.defines) {
    if (define.empty() || !in_identifier(define[0]) || define.find_first_of("\r\n") != std::string::npos ||
        define.ends_with('\\')) {
      throw InputError(fmt::format("-D is '{}'; it must be NAME or NAME=VALUE, on one line", define));
    }
  }
  if (kernel.align_bytes != 0 && !std::has_single_bit(static_cast<unsigned>(kernel.align_bytes))) {
    throw InputError(fmt::format("--align is {}; it must be a power of two", kernel.align_bytes));
  }
  parse_call(kernel);
  flatten(kernel);
}

std::vector<std::string> source_warnings(const UserKernel& kernel) {
  if (language_of(kernel) == Language::opencl) return {};
  const std::string source = flatten(kernel);
  const std::string name = std::filesystem::path(kernel.path).filename();
  std::vector<std::string> warnings;
  if (language_of(kernel) == Language::cuda && mentions(without_comments(source), "texture", '<')) {
    warnings.push_back(fmt::format(
        "{} declares a texture reference (texture<...>), which CUDA 12 removed. Delete the declaration and "
        "the "
        "cudaBindTexture calls, give the kernel a parameter `cudaTextureObject_t tex`, read it with "
        "tex2D<T>(tex, x, y), and bind it as in_tex in --args.",
        name));
  }
  if (mentions(source, "cudaMemAttachHost") || mentions(source, "CU_MEM_ATTACH_HOST")) {
    warnings.push_back(fmt::format(
        "{} mentions cudaMemAttachHost. Such memory works in a kernel on a desktop GPU, and is undefined on "
        "a "
        "board without concurrentManagedAccess, such as a Jetson, where frames tear. Allocate with "
        "cudaMemAttachGlobal, or call cudaStreamAttachMemAsync before the launch.",
        name));
  }
  return warnings;
}

}  // namespace pixparity
