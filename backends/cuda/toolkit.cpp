#include "backends/cuda/toolkit.h"

#include <cstdlib>

#include "common/process.h"

namespace pixparity::cuda {

std::vector<std::string> named_toolkit_folders() {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* value = std::getenv(variable); value && *value != '\0') folders.emplace_back(value);
  }
  return folders;
}

std::vector<std::string> toolkit_folders() {
  std::vector<std::string> folders = named_toolkit_folders();
  folders.emplace_back("/usr/local/cuda");
  return folders;
}

std::optional<std::filesystem::path> find_toolkit_program(const std::string& name) {
  for (const std::filesystem::path folder : named_toolkit_folders()) {
    std::error_code absent;
    if (std::filesystem::exists(folder / "bin" / name, absent)) return folder / "bin" / name;
  }
  return find_program(name, {"/usr/local/cuda/bin"});
}

Tool tool_of(const std::string& toolchain) {
  const std::string name = std::filesystem::path(toolchain).filename();
  for (const auto& [word, tool] :
       {std::pair{"nvrtc", Tool::nvrtc}, std::pair{"ptxas", Tool::ptxas}, std::pair{"nvcc", Tool::nvcc}}) {
    if (name.find(word) != std::string::npos) return tool;
  }
  return Tool::other;
}

}  // namespace pixparity::cuda
