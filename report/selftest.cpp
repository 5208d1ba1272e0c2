#include "report/selftest.h"

#include <fmt/format.h>

#include "common/text.h"
#include "report/terminal.h"

namespace pixparity {
namespace {

std::string attempt_title(const Attempt& attempt) {
  return attempt.fault ? fmt::format("planted {}", attempt.fault->name)
                       : fmt::format("control {}", attempt.subject->name);
}

std::string attempts_table(std::span<const Attempt> attempts) {
  std::vector<std::vector<std::string>> rows{{"kernel", "class", "finding"}};
  for (const Attempt& attempt : attempts) {
    if (const std::string title = attempt_title(attempt); rows.back()[0] != title) {
      rows.push_back({title, std::string(attempt.fault ? attempt.fault->fault_class : "-"),
                      std::string(attempt.fault ? attempt.fault->kind : "-")});
    }
    if (rows.size() == 2) rows[0].push_back(attempt.device);
    rows.back().emplace_back(attempt.outcome());
  }
  return text_table(rows);
}

std::string shortfall_text(const Attempt& attempt) {
  if (attempt.is_skipped || attempt.named() || (!attempt.fault && !attempt.flagged())) return "";
  std::string text = fmt::format("\n{} on {}: {}\n", attempt_title(attempt), attempt.device,
                                 attempt.caught() ? "caught, but not named" : attempt.outcome());
  if (attempt.fault) text += fmt::format("  the fault: {}\n", attempt.fault->description);
  if (!attempt.shown) return text;
  const Result& shown = *attempt.shown;
  text += fmt::format("  {}: {}\n", shown.case_name, shown.diff ? shown.diff->statistics : shown.reason);
  if (!shown.diff) return text;
  for (const Finding& finding : shown.diff->findings)
    text += fmt::format("  {}: {}\n", finding.kind, finding.text);
  return text;
}

std::string score_text(const DeviceInfo& device, const Score& score) {
  return fmt::format("{} ({}): {} of {} planted faults caught, {} named; {} of {} controls flagged{}\n",
                     device.id, device.name, score.caught, score.planted, score.named, score.flagged,
                     score.controls,
                     score.skipped == 0 ? "" : fmt::format("; {} kernels skipped", score.skipped));
}

}  // namespace

std::string selftest_text(const Environment& environment, std::span<const Attempt> attempts) {
  std::string text = attempts_table(attempts);
  for (const Attempt& attempt : attempts) text += shortfall_text(attempt);
  text += "\n";
  for (const Absence& absence : environment.absent)
    text += fmt::format("{} was not tested: {}\n", absence.id, absence.reason);
  for (const DeviceInfo& device : environment.devices)
    text += score_text(device, score_of(attempts, device.id));
  return printable(text);
}

}  // namespace pixparity
