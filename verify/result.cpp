#include "verify/result.h"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <algorithm>
#include <thread>

#include "backends/registry.h"

namespace pixparity {

bool is_second_look(const Result& result) {
  return !result.sanitizer.empty() || result.options.ends_with("signed-char");
}

std::string operation_of(const Result& result) {
  return result.case_name.substr(0, result.case_name.find('/'));
}

std::string target_of(const Result& result) {
  std::vector<std::string> parts{result.variant, result.toolchain,
                                 result.sanitizer.empty() ? result.options : ""};
  if (result.memory != name_of(Memory::device) && !result.memory.empty())
    parts.push_back(result.memory + " memory");
  std::erase(parts, "");
  return fmt::format("{} ({})", result.device, fmt::join(parts, ", "));
}

std::string compiler_name(const Probe& probe) {
  const Backend* backend = find_backend(probe.device);
  const auto name = backend ? backend->language.compiler_name : nullptr;
  return name ? name(probe.device, {probe.toolchain, probe.version}) : probe.toolchain;
}

std::vector<std::string> Cause::names() const {
  std::vector<std::string> all = other_shapes;
  all.push_back(id);
  return all;
}

std::size_t Run::count(Verdict verdict) const {
  return std::ranges::count(results, verdict, &Result::verdict);
}

bool Run::diverged() const {
  return std::ranges::any_of(
      results, [](const Result& result) { return is_divergence(result.verdict) && !result.accepted; });
}

Environment start_environment(std::string command, std::uint64_t seed) {
  utsname system{};
  uname(&system);
  return {.seed = seed,
          .command = std::move(command),
          .system = fmt::format("{} {}, {} hardware threads", system.sysname, system.machine,
                                std::thread::hardware_concurrency()),
          .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          .release = PIXPARITY_VERSION};
}

bool ran_somewhere(const Run& run, const std::string& variant) {
  return std::ranges::any_of(run.results, [&](const Result& result) {
    return result.verdict != Verdict::skipped && result.sanitizer.empty() &&
           (result.variant == variant || result.variant.starts_with(variant + "@"));
  });
}

}  // namespace pixparity
