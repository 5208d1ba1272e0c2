// Several saved runs as one: shards of a run, runs on one machine, or a fleet.
#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "verify/result.h"

namespace pixparity {

/// By device id, for every device that the run mentions: a text that is the same for that device in
/// another run, whatever its number there. It holds no version.
std::map<std::string, std::string> device_identities(const Run& run);

/// Null if the environment does not list it.
const DeviceInfo* find_device(const Run& run, std::string_view id);

/// Whether `cuda` is the CUDA device of a GPU of the model that `device` reaches in another way.
bool is_cuda_twin(const DeviceInfo& cuda, const DeviceInfo& device);

/// Empty if the environment does not give it.
std::string compiler_version(const Run& run, std::string_view device, std::string_view toolchain);

/// Of two verdicts for one key, the one that stands: a failure over a pass, and a pass over a skip.
constexpr bool outweighs(Verdict one, Verdict other) {
  return is_divergence(one) ? !is_divergence(other) : one == Verdict::pass && other == Verdict::skipped;
}

RunOrigin origin_of(const std::string& name, const Run& run);

struct NamedRun {
  std::string name;
  Run run;
};

/// Takes the runs by their start and name, so their order makes no difference. A device or compiler whose id
/// is taken by a different one gets "#2" after it. Causes with one id become one.
Run merge_runs(std::vector<NamedRun> runs);

/// Names each by its file, with as many folders as tell them apart. Throws InputError.
std::vector<NamedRun> load_runs(std::span<const std::filesystem::path> paths);

}  // namespace pixparity
