// What the case files of `check` and of `hunt` have in common.
#pragma once

#include <filesystem>

#include "common/error.h"
#include "common/io/file.h"
#include "common/yaml.h"

namespace pixparity {

inline constexpr int case_file_version = 1;
inline constexpr std::string_view case_file_name = "case.yaml";

/// `path` is a case file or its folder.
inline std::filesystem::path case_file_at(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) ? path / case_file_name : path;
}

/// Throws InputError.
inline YamlNode read_case_file(const std::filesystem::path& path) {
  const std::filesystem::path file = case_file_at(path);
  return YamlNode::parse(read_text_file(file, max_yaml_bytes), file.string());
}

/// Gives the file and line to the errors of a function that knows neither.
template <class Function>
auto located(const YamlNode& node, Function function) {
  try {
    return function();
  } catch (const InputError& error) {
    node.fail(error.what());
  }
}

template <class Parse>
auto parsed(const YamlNode& node, Parse parse) {
  const std::string& text = node.text();
  return located(node, [&] { return parse(text); });
}

}  // namespace pixparity
