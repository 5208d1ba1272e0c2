// Keeps a command's outputs off its inputs, and off each other.
#pragma once

#include <filesystem>

#include "cli/arguments.h"

namespace pixparity::cli {

/// Throws InputError. `run` may filter an image file in place, since that is asked for by name and loses no
/// frame or header that the output cannot hold. `also_read` are inputs that no argument names.
void require_separate_files(const Arguments& arguments, const std::vector<std::string>& also_read = {});

/// The same for the names that `run` derives from -o and --residual: of planes, and of numbered frames.
void require_derived_apart(const Arguments& arguments, std::vector<std::filesystem::path> outputs);

}  // namespace pixparity::cli
