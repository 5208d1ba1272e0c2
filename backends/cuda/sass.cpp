#include "backends/cuda/sass.h"

#include <algorithm>
#include <array>
#include <regex>
#include <set>

#include "backends/cuda/toolkit.h"
#include "common/process.h"
#include "common/text.h"

namespace pixparity::cuda {
namespace {

struct SassLine {
  std::string name;
  bool is_guarded = false;
  std::vector<std::string> written, read;
};

// "/*0040*/ @P0 IADD3 R2, P1, R4, -R5, RZ ;" writes its first operand, and any predicates that follow it.
// Registers in an address are left out.
std::vector<SassLine> lines_of(const std::string& listing) {
  static const std::regex line_pattern(R"(^\s*/\*\w+\*/\s+(?:@!?(\w+) +)?([\w.]+) *([^;]*);)");
  static const std::regex register_pattern(R"(^[-!~| ]*(U?[RP]\d+))");
  std::vector<SassLine> lines;
  for (const std::string& text : split(listing, '\n')) {
    std::smatch match;
    if (!std::regex_search(text, match, line_pattern)) continue;
    SassLine& line = lines.emplace_back(SassLine{match[2], match[1].matched});
    if (line.is_guarded) line.read.push_back(match[1]);
    const std::vector<std::string> operands = split(match[3].str(), ',');
    bool writes = !line.name.starts_with("ST") && !line.name.starts_with("BRA");
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const bool follows_predicate = i == 1 && operands[0].starts_with('P');
      writes = writes && (i == 0 || follows_predicate || operands[i].starts_with(" P") ||
                          operands[i].starts_with(" UP"));
      if (std::regex_search(operands[i], match, register_pattern))
        (writes ? line.written : line.read).push_back(match[1]);
    }
  }
  return lines;
}

/// The other half of a pair: R5 for R4.
std::string next_register(const std::string& name) {
  const std::size_t digits = name.find_first_of("0123456789");
  return name.substr(0, digits) + std::to_string(std::stoi(name.substr(digits)) + 1);
}

}  // namespace

std::string disassemble(const std::filesystem::path& cubin) {
  for (const auto& [name, flag] : {std::pair{"cuobjdump", "-sass"}, std::pair{"nvdisasm", "-c"}}) {
    const auto program = find_toolkit_program(name);
    if (!program) continue;
    ProgramResult result = run_program({*program, flag, std::filesystem::absolute(cubin)});
    // Of longer output only the end is kept, which is no substitute for the cubin.
    constexpr std::size_t whole_bytes = 1'000'000;
    if (result.status == 0 && result.output.size() < whole_bytes) return std::move(result.output);
  }
  return "";
}

// One pass from the end, which may miss what only a later turn of a loop reads.
std::vector<std::string> computing_instructions(const std::string& listing) {
  constexpr std::array moves{"MOV",  "IMAD.MOV", "HFMA2", "CS2R", "S2R",  "S2UR",
                             "R2UR", "LDC",      "LDG",   "STG",  "EXIT", "BRA"};
  std::vector<SassLine> lines = lines_of(listing);
  std::ranges::reverse(lines);
  std::set<std::string> needed;
  std::vector<std::string> names;
  for (SassLine& line : lines) {
    const bool is_wide = line.name.find(".WIDE") != std::string::npos || line.name.ends_with(".64");
    std::vector<std::string>& paired = line.written.empty() ? line.read : line.written;
    if (is_wide && !paired.empty())
      paired.push_back(next_register(line.written.empty() ? paired.back() : paired[0]));
    if (!line.written.empty() &&
        std::ranges::none_of(line.written, [&](const auto& one) { return needed.contains(one); }))
      continue;
    for (const std::string& one : line.written) {
      if (!line.is_guarded) needed.erase(one);
    }
    needed.insert(line.read.begin(), line.read.end());
    // A uniform instruction has its twin's name after a U.
    const std::string name = line.name.substr(line.name.starts_with('U') ? 1 : 0);
    if (!line.written.empty() &&
        std::ranges::none_of(moves, [&](const char* move) { return name.starts_with(move); }))
      names.push_back(name);
  }
  return names;
}

}  // namespace pixparity::cuda
