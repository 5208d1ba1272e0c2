// Keeps a command's outputs off its inputs, and off each other.
#pragma once

#include "cli/arguments.h"

namespace pixparity::cli {

/// Throws InputError. `run` may filter an image file in place, since that is asked for by name and loses no
/// frame or header that the output cannot hold. `also_read` are inputs that no argument names.
void require_separate_files(const Arguments& arguments, const std::vector<std::string>& also_read = {});

}  // namespace pixparity::cli
