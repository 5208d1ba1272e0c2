// A failure as a folder that can be replayed, read and sent to someone else. docs/debugging.md describes it.
#pragma once

#include <filesystem>

#include "verify/failure/reproducer.h"
#include "verify/failure/shrink.h"

namespace pixparity {

/// It refers to `failure`. Throws what launches_of() throws.
FaultToShow fault_to_show(const Judgement& failure, std::span<const BuildRecord> builds);

/// Has `write` fill a new folder under `root`, which appears whole or not at all. Gives its path. Throws
/// InputError.
std::filesystem::path save_folder(const std::filesystem::path& root, const std::string& case_name,
                                  const std::string& device_id,
                                  const std::function<void(const std::filesystem::path&)>& write);

/// Through save_folder. `original` is the result before shrinking.
std::filesystem::path save_failure(const std::filesystem::path& root, const Judgement& failure,
                                   const Result& original, const Run& run, const Runner& runner);

struct SavedCase {
  /// Of its target's device, only the id is known.
  Case subject;
  /// Names the same sort of device on any machine, such as "opencl:pocl" or "cuda".
  std::string device_selector;
  /// Of a custom operation, not yet opened.
  std::optional<UserKernel> reference;
};

/// `path` is a case file or its folder. Throws InputError.
SavedCase load_case(const std::filesystem::path& path);

}  // namespace pixparity
