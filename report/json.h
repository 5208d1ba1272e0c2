// JSON views. docs/results.md describes them.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "verify/result.h"

namespace pixparity {

inline constexpr int result_schema = 1;

/// The schema's number, and then these fields.
std::string json_document(const nlohmann::ordered_json& fields);

std::string run_json(const Run& run);
/// Reads what run_json wrote, in this release or an earlier one, gzip'd or not. Throws InputError.
Run load_run(const std::filesystem::path& path);

struct Changes;
std::string changes_json(const Changes& changes);

/// With U+FFFD for each byte that is not UTF-8, as in every JSON view.
std::string valid_utf8(std::string_view text);

std::string devices_json(const Inventory& inventory);
std::string formats_json(std::span<const Format> formats);

struct Attempt;
std::string selftest_json(const Run& run, std::span<const Attempt> attempts);

std::string files_json(std::span<const std::filesystem::path> files);
std::string exports_json(std::size_t builds, const std::filesystem::path& cache,
                         std::span<const std::string> notes);

/// What the `run` command computed and wrote.
struct Computation {
  DeviceInfo device;
  std::string operation;
  std::string variant;
  std::span<const Plane> planes;
  std::vector<std::filesystem::path> files;
  std::vector<std::string> notes;
  std::size_t frames = 1;
};

std::string computation_json(const Computation& computation);

}  // namespace pixparity
