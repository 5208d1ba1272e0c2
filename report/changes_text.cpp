#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "report/changes.h"
#include "report/terminal.h"
#include "verify/explain/diff_lines.h"

namespace pixparity {
namespace {

constexpr std::size_t changes_shown = 20;

std::string change_section(const std::string& heading, std::vector<std::string> entries) {
  if (entries.empty()) return "";
  if (entries.size() > changes_shown) {
    const std::size_t more = entries.size() - changes_shown;
    entries.resize(changes_shown);
    entries.push_back(fmt::format("and {} more; --json lists them all", more));
  }
  return fmt::format("{}\n  {}\n\n", heading, fmt::join(entries, "\n  "));
}

std::string environment_changes_text(std::span<const EnvironmentChange> changes) {
  std::string text;
  for (const auto& [what, before, after] : changes) {
    text += fmt::format("  {}: {}\n", what,
                        before.empty()  ? after + " is new"
                        : after.empty() ? before + " is gone"
                                        : fmt::format("{} -> {}", before, after));
  }
  return text.empty() ? "The environment is the same.\n\n" : "environment\n" + text + "\n";
}

std::string state_of(const Result* result) { return result ? name_of(result->verdict) : "absent"; }

std::string why_changed(const Result* result) {
  if (!result) return "";
  if (!result->cause.empty()) return "finding " + result->cause;
  if (!result->diff) return split(trim(result->reason), '\n').at(0);
  const std::vector<std::string> lines = finding_lines(*result->diff);
  return lines.empty() ? result->diff->statistics : lines[0];
}

// One fault changes hundreds of rows, so those of one operation, target and finding share an entry.
// So do those that a device no longer runs, for one reason.
std::string verdict_changes_text(const std::string& heading, std::span<const RowChange> rows) {
  std::map<std::pair<std::string, std::string>, std::vector<const RowChange*>> groups;
  for (const RowChange& row : rows) {
    const Result& result = row.latest();
    const bool was_run = row.after != nullptr && result.verdict != Verdict::skipped;
    const std::string subject = was_run ? operation_and_target(result) : "on " + result.device;
    groups[{fmt::format("{}: {} -> {}", subject, state_of(row.before),
                        (state_of(row.before) == state_of(row.after) ? "a larger or another " : "") +
                            state_of(row.after)),
            was_run ? result.cause : why_changed(row.after)}]
        .push_back(&row);
  }
  std::vector<std::string> entries;
  for (const auto& [key, members] : groups) {
    const RowChange& example = **std::ranges::max_element(members, {}, [](const RowChange* row) {
      return row->after != nullptr && row->after->diff && !row->after->diff->findings.empty();
    });
    const std::string why = why_changed(example.after);
    entries.push_back(
        fmt::format("{} in {}{}{}", key.first,
                    members.size() == 1 ? "" : fmt::format("{} cases, such as ", members.size()),
                    example.latest().case_name, why.empty() ? "" : "\n    " + why));
  }
  return change_section(fmt::format("{} ({})", heading, rows.size()), entries);
}

std::string speed_changes_text(const std::string& heading, std::span<const RowChange> rows) {
  std::vector<std::string> entries;
  for (const RowChange& row : rows) {
    const Result& result = *row.after;
    entries.push_back(fmt::format("{:+.1f}% (noise {:.1f}%), {:.4g} -> {:.4g} Gpx/s: {} on {}, {}{}",
                                  100 * (row.speed_ratio() - 1), 100 * row.noise(),
                                  row.before->speed->gpx_per_s, result.speed->gpx_per_s, result.case_name,
                                  target_of(result), result.timing,
                                  result.threads > 1 ? fmt::format(", {} threads", result.threads) : ""));
  }
  return change_section(fmt::format("{} ({})", heading, rows.size()), entries);
}

}  // namespace

std::string changes_text(const Changes& changes) {
  return printable(
      environment_changes_text(changes.environment) +
      verdict_changes_text("new failures", changes.new_failures) +
      verdict_changes_text("fixed", changes.fixed) +
      verdict_changes_text("passed before, and no longer run", changes.lost_passes) +
      verdict_changes_text("failed before, and no longer run", changes.lost_failures) +
      speed_changes_text("slower", changes.slower) + speed_changes_text("faster", changes.faster) +
      fmt::format(
          "{}: {} newly failing, {} fixed, {} no longer run, {} still failing, {} still passing, {} newly "
          "run and passing\n",
          changes.is_worse() ? "WORSE" : "no worse", changes.new_failures.size(), changes.fixed.size(),
          changes.lost_passes.size() + changes.lost_failures.size(), changes.still_failing,
          changes.still_passing, changes.new_passes));
}

}  // namespace pixparity
