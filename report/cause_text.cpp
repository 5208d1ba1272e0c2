#include <fmt/format.h>

#include <algorithm>

#include "backends/registry.h"
#include "common/text.h"
#include "report/terminal.h"

namespace pixparity {
namespace {

std::string cell_of(Verdict verdict) {
  if (verdict == Verdict::pass) return "right";
  return verdict == Verdict::mismatch ? "WRONG" : name_of(verdict);
}

// Each kind of device has options of its own, and so a heading of its own.
std::string probes_table(std::span<const Probe> probes) {
  std::string text;
  for (auto first = probes.begin(); first != probes.end();) {
    const std::string kind = first->device.substr(0, first->device.find(':'));
    const auto last = std::find_if(first, probes.end(),
                                   [&](const Probe& probe) { return !probe.device.starts_with(kind); });
    std::vector<std::string> options;
    for (auto probe = first; probe != last; ++probe) options.push_back(probe->options);
    std::ranges::sort(options);
    options.erase(std::unique(options.begin(), options.end()), options.end());

    std::vector<std::vector<std::string>> rows{{"  " + (kind == backends()[0].kind ? "host" : kind)}};
    for (const std::string& heading : options) rows[0].push_back(heading.empty() ? "default" : heading);
    for (auto probe = first; probe != last; ++probe) {
      if (probe == first || probe[-1].device != probe->device || probe[-1].toolchain != probe->toolchain)
        rows.emplace_back(rows[0].size(), "-")[0] = "    " + compiler_name(*probe);
      rows.back()[1 + std::ranges::find(options, probe->options) - options.begin()] = cell_of(probe->verdict);
    }
    text += text_table(rows);
    first = last;
  }
  return text;
}

}  // namespace

std::string cause_text(const Cause& cause, std::span<const Result> results) {
  std::size_t failures = 0;
  std::size_t accepted = 0;
  for (const Result& result : results) {
    failures += result.cause == cause.id ? 1 : 0;
    accepted += result.cause == cause.id && result.accepted ? 1 : 0;
  }
  std::string count = fmt::format("{} failing {}", failures, failures == 1 ? "case" : "cases");
  if (accepted != 0)
    count += accepted == failures ? ", accepted" : fmt::format(", {} of them new", failures - accepted);
  if (!cause.other_shapes.empty()) count += fmt::format(", in {} shapes", cause.other_shapes.size() + 1);
  const std::vector<std::string> lines = split(cause.subject, '\n');
  std::string text = lines.size() == 1 ? fmt::format("finding: {} ({})\n", cause.subject, count)
                                       : fmt::format("finding: this program ({})\n      {}\n", count,
                                                     fmt::join(lines, "\n      "));
  text += fmt::format("  {}\n", cause.attribution);
  if (!cause.instructions.empty()) text += fmt::format("  machine code: {}\n", cause.instructions);
  if (!cause.right_spellings.empty())
    text += fmt::format("  spellings that work: {}\n", fmt::join(cause.right_spellings, ", "));
  if (!cause.saved_folder.empty()) text += fmt::format("  reproducer in {}\n", cause.saved_folder);
  return text + probes_table(cause.probes) + "\n";
}

}  // namespace pixparity
