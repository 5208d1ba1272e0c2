#include "verify/failure/reproducer_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "common/embedded.h"
#include "common/text.h"

namespace pixparity {

std::string reproducer_name(Language language) {
  return language == Language::cuda ? "reproducer.cu" : "reproducer.cpp";
}

std::string nvcc_for(const std::string& toolchain) {
  const std::string name = std::filesystem::path(toolchain).filename();
  return name.find("nvcc") != std::string::npos ? toolchain : "nvcc";
}

std::string comment_line(std::string_view text) {
  std::string line = "// " + printable(text);
  std::ranges::replace(line, '\n', ' ');
  return fmt::format("{}{}\n", trim(line), trim(line).ends_with('\\') ? " ." : "");
}

std::string harness_part(std::string_view name, const std::set<std::string>& needs) {
  const std::string_view file = embedded_file(fmt::format("kernels_reproducer/{}.h", name));
  std::string text;
  bool kept = true;
  for (const std::string& line : split(file.substr(file.find("\n\n") + 2), '\n')) {
    const std::string_view words = trim(line);
    if (words.starts_with("// if ")) {
      kept = std::ranges::any_of(split(words.substr(6), ' '),
                                 [&](const auto& word) { return needs.contains(word); });
    } else if (words == "// end") {
      kept = true;
    } else if (kept) {
      text += line + "\n";
    }
  }
  return text;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    const bool plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    literal += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return literal + '"';
}

std::string opencl_opening(const std::string& platform, const std::string& device_name) {
  return fmt::format("open_device({}, {});",
                     string_literal(platform == "pocl" ? "Portable Computing" : platform),
                     string_literal(device_name));
}

}  // namespace pixparity
