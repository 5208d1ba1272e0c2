// Compilers beyond each device's own: those installed here, and those that a user names by path.
#pragma once

#include "backends/device.h"

namespace pixparity {

struct FoundCompiler {
  /// Of the devices that it builds for.
  std::string kind;
  CompilerInfo info;
};

/// Whichever of nvcc, g++ and clang++ are found.
std::vector<FoundCompiler> installed_compilers();

/// CompilerInfo::id of the compiler at `path`, without running it.
std::string toolchain_id(const std::string& path);

/// An nvcc, a libnvrtc or a ptxas, told by its file's name, or else a C++ compiler. Throws InputError.
FoundCompiler compiler_at(const std::string& path);

/// Each folder gives way to the files named ptxas below it, in order of release. Throws InputError if it has
/// none.
std::vector<std::string> with_folders_opened(std::span<const std::string> paths);

/// Stands for a CUDA device of another machine, "sm_90" for one. It has compilers, and cannot be opened.
/// Throws InputError or Unavailable.
DeviceInfo distant_cuda_device(std::string_view architecture);

/// Leaves the program's build for a distant device in the cache. Sees that its entries take the
/// arguments of `launches`. Throws BuildError, Unavailable or InputError.
void export_program(const DeviceInfo& distant, const Program& program, const Build& build,
                    std::span<const Launch> launches = {});

}  // namespace pixparity
