// Where the CUDA Toolkit's files are looked for. Needs none of its headers.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pixparity::cuda {

/// $CUDA_HOME and $CUDA_PATH, which come before anything that the system has.
std::vector<std::string> named_toolkit_folders();

/// Those, and /usr/local/cuda.
std::vector<std::string> toolkit_folders();

/// In a named toolkit's bin/, or else in $PATH or /usr/local/cuda/bin.
std::optional<std::filesystem::path> find_toolkit_program(const std::string& name);

enum class Tool { other, nvrtc, ptxas, nvcc };

/// What a toolchain is, by its file's name.
Tool tool_of(const std::string& toolchain);

/// The ptxas that an nvcc runs: the one beside it, or for a bare name the one in PATH.
inline std::string assembler_of(const std::string& nvcc) {
  return std::filesystem::path(nvcc).replace_filename("ptxas");
}

}  // namespace pixparity::cuda
