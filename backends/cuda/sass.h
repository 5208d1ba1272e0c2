// A GPU's machine code as text.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pixparity::cuda {

/// Empty where no tool is installed.
std::string disassemble(const std::filesystem::path& cubin);

/// The names of the instructions that lead to a stored value or a branch, less those that only move data.
std::vector<std::string> computing_instructions(const std::string& listing);

}  // namespace pixparity::cuda
