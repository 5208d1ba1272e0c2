// A random program as a case file.
#pragma once

#include <filesystem>

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

struct SavedProgram {
  std::string name;
  Specimen specimen;
  std::string device_selector;
  std::string toolchain;
};

std::string case_yaml(const SavedProgram& saved);

/// `path` is a case file, its folder, or any folder above. Gives nothing for a case of another sort. Throws
/// InputError.
std::vector<SavedProgram> load_programs(const std::filesystem::path& path);

}  // namespace pixparity::hunt
