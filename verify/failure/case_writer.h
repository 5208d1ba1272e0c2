// Writes what load_case() reads.
#pragma once

#include <filesystem>

#include "verify/failure/save.h"

namespace pixparity {

/// Writes the case file, its frames and its format. A user's kernel is named as `kernel_file`, which the
/// caller writes with the defines and headers in it.
void write_case(const std::filesystem::path& folder, const SavedCase& saved, const std::string& kernel_file);

}  // namespace pixparity
