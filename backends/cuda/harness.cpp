#include <fmt/format.h>

#include "backends/cuda/backend.h"
#include "backends/cuda/ptx.h"
#include "backends/cuda/toolkit.h"
#include "common/source_text.h"

namespace pixparity::cuda {
namespace {

// A user's --entry may leave out namespaces and template arguments, which C++ needs. The PTX has them.
std::string qualified(const NamedEntry& entry, const BuildRecord* record) {
  if (!record || record->ptx.empty()) return entry.entry;
  std::string name = source_name(find_entry(record->ptx, entry.entry, entry.argument_count).symbol);
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  while (name.find(unnamed) != std::string::npos) name.erase(name.find(unnamed), unnamed.size());
  return name;
}

// The driver's levels run to 4, which stands for ptxas's -O3.
int jit_level(const Build& build) {
  return build.options.size() == 3 && build.options < "-O3" ? build.options[2] - '0' : 4;
}

/// Of PTX; empty for the driver.
std::string assembler_for(const Build& build) {
  const Tool tool = tool_of(build.toolchain);
  if (tool == Tool::nvcc) return assembler_of(build.toolchain);
  return tool == Tool::ptxas ? build.toolchain : "";
}

std::string embed(const ProgramToEmbed& given) {
  if (given.program.is_recorded)
    return fmt::format("const char* const {}[] = {{{}, {}, {}}};\n", given.entries.at(0).name,
                       raw_string_literal(given.program.source), string_literal(given.entries[0].entry),
                       string_literal(assembler_for(given.build)));
  const bool is_users = !given.program.entries.empty();
  std::string pointers;
  for (const NamedEntry& entry : given.entries) {
    pointers += fmt::format("static const void* {}() {{ return (const void*){}; }}\n", entry.name,
                            is_users ? qualified(entry, given.record) : entry.entry);
  }
  if (is_users)
    return fmt::format("#define main users_main\n{}\n#undef main\n{}", given.program.source, pointers);
  if (given.count == 1) return given.program.source + pointers;
  // Each of the project's own programs has one entry, whose name another may share.
  return fmt::format(
      "namespace program{0} {{\n#define {1} {1}{0}\n{2}{3}#undef {1}\n}}\nusing program{0}::{4};\n",
      given.number, given.entries.at(0).entry, given.program.source, pointers, given.entries[0].name);
}

// The installed nvcc stands in for the other toolchains.
std::vector<std::string> compiler_words(const ReproducerBuild& given) {
  const std::string& toolchain = given.build.toolchain;
  std::vector<std::string> words{tool_of(toolchain) == Tool::nvcc ? toolchain : "nvcc", "-std=c++17"};
  const std::size_t at = given.device.name.rfind("sm_");
  const int number = at == std::string::npos ? 0 : std::stoi(given.device.name.substr(at + 3));
  if (number == 0) {
    words.emplace_back("-arch=native");
  } else if (toolchain == "jit" && !given.has_other_options) {
    // With PTX alone in the program, the driver assembles it.
    words.insert(words.end(),
                 {fmt::format("-arch=compute_{}", number), fmt::format("-code=compute_{}", number)});
  } else {
    words.push_back(fmt::format("-arch=sm_{}", number));
  }
  for (const std::string& word : option_words(given.build)) {
    if (word.starts_with("-O")) words.emplace_back("-Xptxas");
    words.push_back(word);
  }
  return words;
}

std::vector<std::string> command(const ReproducerBuild& given) {
  if (given.program.is_recorded)
    return {"nvcc",          "-std=c++17", fmt::format("-DLEVEL={}", jit_level(given.build)),
            "reproducer.cu", "-o",         "reproducer",
            "-lcuda"};
  std::vector<std::string> words = compiler_words(given);
  // A user's host code is never called, and may need libraries that the command does not name.
  if (!given.program.entries.empty())
    words.insert(words.end(), {"-Xcompiler", "-ffunction-sections", "-Xlinker", "--gc-sections"});
  for (const std::string& option : given.host_options) {
    if (!option.starts_with("-Wl,")) words.insert(words.end(), {"-Xcompiler", option});
  }
  words.insert(words.end(), {"reproducer.cu", "-o", "reproducer"});
  if (given.needs.contains("fenced")) words.emplace_back("-lcuda");
  return words;
}

std::vector<std::string> compile_command(const ReproducerBuild& given, const std::string& file) {
  std::vector<std::string> words = compiler_words(given);
  words.insert(words.end(), {"-cubin", file});
  return words;
}

}  // namespace

Harness harness() { return {"reproducer.cu", "backends/cuda/harness.inc", embed, command, compile_command}; }

}  // namespace pixparity::cuda
