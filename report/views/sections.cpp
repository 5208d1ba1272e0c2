#include "report/views/sections.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/text.h"
#include "report/merge.h"
#include "report/shards.h"
#include "report/tally.h"
#include "report/views/timings.h"
#include "verify/batches.h"
#include "verify/explain/diff_lines.h"

namespace pixparity::views {
namespace {

constexpr std::size_t most_failures_listed = 50;

Cell tally_cell(const Tally& tally) {
  std::vector<std::string> parts;
  for (const auto& [count, word] : {std::pair(tally.failed - tally.accepted, "fail"),
                                    {tally.accepted, "accepted"},
                                    {tally.passed, "pass"},
                                    {tally.skipped, "skipped"}}) {
    if (count != 0) parts.push_back(fmt::format("{} {}", count, word));
  }
  const Tone unfailed = tally.passed != 0 ? Tone::good : Tone::quiet;
  return {parts.empty() ? "-" : fmt::format("{}", fmt::join(parts, ", ")),
          tally.failed != 0 ? Tone::bad : unfailed};
}

std::string toolchain_label(const Run& run, const std::string& device, const std::string& toolchain) {
  const std::string version = compiler_version(run, device, toolchain);
  if (version.empty()) return toolchain;
  return toolchain == "host" ? version + ", built in" : compiler_name({device, toolchain, version});
}

Table grid_of(const Run& run) {
  std::map<std::tuple<std::size_t, std::string, std::string>, std::map<std::string, Tally>> lines;
  std::set<std::string> operations;
  for (const Result& result : run.results) {
    if (!result.timing.empty()) continue;
    const std::string& operation = *operations.insert(grid_column(result)).first;
    lines[{device_position(run, result.device), result.device, result.toolchain}][operation].add(result);
  }
  Table table{{"Device", "Toolchain"}, {}, 2};
  std::ranges::move(ordered_columns(operations), std::back_inserter(table.header));
  for (auto& [key, tallies] : lines) {
    const auto& [position, device, toolchain] = key;
    Row& row =
        table.rows.emplace_back(Row{{device_label(run, device)}, {toolchain_label(run, device, toolchain)}});
    for (std::size_t i = 2; i < table.header.size(); ++i) row.push_back(tally_cell(tallies[table.header[i]]));
  }
  return table;
}

/// A probe for each compiler on each device, in the order of the devices.
std::vector<const Probe*> probed_compilers(const Run& run) {
  std::vector<const Probe*> compilers;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Cause& cause : run.causes) {
    for (const Probe& probe : cause.probes) {
      if (seen.emplace(probe.device, probe.toolchain).second) compilers.push_back(&probe);
    }
  }
  std::ranges::stable_sort(compilers, {},
                           [&](const Probe* probe) { return device_position(run, probe->device); });
  return compilers;
}

// The device, or else the toolchain's id, tells apart two of one name.
std::vector<std::string> compiler_headings(std::span<const Probe* const> compilers) {
  std::map<std::string, std::multiset<std::string>> devices;
  for (const Probe* probe : compilers) devices[compiler_name(*probe)].insert(probe->device);
  std::vector<std::string> headings;
  for (const Probe* probe : compilers) {
    std::string heading = compiler_name(*probe);
    const std::multiset<std::string>& namesakes = devices[heading];
    if (heading.empty() || namesakes.count(probe->device) > 1) heading += " (" + probe->toolchain + ")";
    if (namesakes.count(probe->device) != namesakes.size()) heading += " on " + probe->device;
    headings.push_back(std::move(heading));
  }
  return headings;
}

std::string failing_options(const std::set<std::string>& wrong, const std::set<std::string>& right) {
  if (right.empty()) return wrong.size() == 1 ? "" : " at every level";
  if (right == std::set<std::string>{"-cl-opt-disable"}) return " when optimised";
  const std::string& lowest = *wrong.begin();
  if (lowest.size() == 3 && wrong.size() > 1 && *right.rbegin() < lowest) return " from " + lowest;
  std::vector<std::string> words(wrong.begin(), wrong.end());
  if (lowest.empty()) words[0] = "default";
  return fmt::format(" at {}", fmt::join(words, ", "));
}

Cell finding_cell(const Cause& cause, const Probe& compiler) {
  std::set<std::string> wrong;
  std::set<std::string> right;
  std::set<std::string> verdicts;
  bool was_skipped = false;
  for (const Probe& probe : cause.probes) {
    if (probe.device != compiler.device || probe.toolchain != compiler.toolchain) continue;
    was_skipped = was_skipped || probe.verdict == Verdict::skipped;
    if (probe.verdict == Verdict::pass) right.insert(probe.options);
    if (!is_divergence(probe.verdict)) continue;
    wrong.insert(probe.options);
    verdicts.insert(probe.verdict == Verdict::mismatch ? "wrong" : name_of(probe.verdict));
  }
  if (!wrong.empty())
    return {fmt::format("{}{}", fmt::join(verdicts, " or "), failing_options(wrong, right)), Tone::bad};
  if (!right.empty()) return {was_skipped ? "right where run" : "right", Tone::good};
  return {was_skipped ? "skipped" : "-", Tone::quiet};
}

std::string finding_facts(const Run& run, const Cause& cause) {
  const auto failures = std::ranges::count(run.results, cause.id, &Result::cause);
  std::string facts = fmt::format("{} failing {}", failures, failures == 1 ? "case" : "cases");
  if (!cause.other_shapes.empty()) facts += fmt::format(", in {} shapes", cause.other_shapes.size() + 1);
  std::vector<std::string> names;
  for (const RunOrigin& origin : run.origins) {
    if (std::ranges::count(origin.causes, cause.id) != 0) names.push_back(origin.name);
  }
  if (run.origins.size() > 1)
    facts +=
        fmt::format(", met by {} of {} runs: {}", names.size(), run.origins.size(), fmt::join(names, ", "));
  if (!cause.right_spellings.empty())
    facts += fmt::format(". Spellings that work: {}", fmt::join(cause.right_spellings, ", "));
  if (!cause.instructions.empty()) facts += ". Machine code: " + cause.instructions;
  if (!cause.saved_folder.empty()) facts += ". Reproducer in " + cause.saved_folder;
  return facts + ".";
}

Table devices_table(const Run& run) {
  Table table{{"Device", "Hardware", "Platform", "Driver", "Compilers"}};
  for (const DeviceInfo& device : run.environment.devices) {
    std::vector<std::string> versions;
    for (const CompilerInfo& compiler : device.compilers) versions.push_back(compiler.version);
    table.rows.push_back({{device.id},
                          {device.name},
                          {device.platform},
                          {device.driver},
                          {fmt::format("{}", fmt::join(versions, "; "))}});
  }
  return table;
}

void add_origin(Document& page, const RunOrigin& origin) {
  page.subheading(origin.name);
  if (!origin.command.empty()) page.listing(origin.command);
  page.paragraph(fmt::format("pixparity {}; {}; started {}; {:.1f} s; seed {}{}{}.", origin.release,
                             origin.system, origin.started, origin.seconds, origin.seed,
                             origin.devices.empty() ? "" : "; on ", fmt::join(origin.devices, ", ")));
  for (const std::string& note : origin.notes) page.paragraph(note);
}

}  // namespace

std::vector<std::string> explanation_of(const Result& result) {
  std::vector<std::string> lines;
  if (!trim(result.reason).empty()) lines = split(trim(result.reason), '\n');
  if (!result.diff) return lines;
  std::ranges::move(finding_lines(*result.diff), std::back_inserter(lines));
  if (const auto& first = result.diff->first) {
    const auto value = [&](std::int64_t sample) {
      return first->type == SampleType::f32 ? fmt::format("{:#010x}", sample) : std::to_string(sample);
    };
    lines.push_back(
        fmt::format("{} of {} samples differ; the first is {} at x={}, y={}, channel {}: expected {}, got {}",
                    result.diff->samples, result.diff->total_samples, first->plane, first->x, first->y,
                    first->channel, value(first->expected), value(first->actual)));
  }
  if (!result.diff->statistics.empty()) lines.push_back(result.diff->statistics);
  return lines;
}

void add_verdicts(Document& page, const Run& run) {
  page.paragraph(fmt::format("{}{}.", totals_text(run),
                             run.origins.size() > 1 ? fmt::format(", in {} runs", run.origins.size()) : ""));
  if (const std::string missing = whats_missing(run); !missing.empty())
    page.paragraph(fmt::format("This is not whole: {}", missing));
  if (!run.coverage.empty()) page.paragraph(run.coverage);
  if (!run.origins.empty()) {
    for (const std::string& note : run.notes) page.paragraph(note);
  }
  Table grid = grid_of(run);
  if (!grid.rows.empty()) page.heading("Verdicts");
  page.table(std::move(grid));
  const auto is_batch = [](const Result& result) {
    return result.case_name.starts_with("hunt/") && result.case_name.find("..") != std::string::npos;
  };
  if (std::ranges::any_of(run.results, is_batch))
    page.paragraph(
        "In a long hunt each failing program is a case, and so is each batch of programs that pass.");
}

void add_findings(Document& page, const Run& run) {
  if (run.causes.empty()) return;
  const std::vector<const Probe*> compilers = probed_compilers(run);
  Table table{{"No.", "Finding"}};
  std::ranges::move(compiler_headings(compilers), std::back_inserter(table.header));
  for (const Cause& cause : run.causes) {
    std::string subject = cause.subject;
    std::ranges::replace(subject, '\n', ' ');
    Row row{{std::to_string(table.rows.size() + 1)}, {subject, Tone::code}};
    for (const Probe* compiler : compilers) row.push_back(finding_cell(cause, *compiler));
    table.rows.push_back(std::move(row));
  }
  page.heading("Findings by toolchain");
  page.table(std::move(table));
  for (const Cause& cause : run.causes) {
    page.subheading(fmt::format("Finding {}", &cause - run.causes.data() + 1));
    page.listing(cause.subject);
    if (!cause.attribution.empty()) page.paragraph("Verdict: " + cause.attribution + ".");
    page.paragraph(finding_facts(run, cause));
  }
}

void add_failures(Document& page, const Run& run) {
  std::vector<Result> failures;
  std::ranges::copy_if(run.results, std::back_inserter(failures), [](const Result& result) {
    return is_divergence(result.verdict) && result.cause.empty();
  });
  if (failures.empty()) return;
  Table table{{"Verdict", "Case", "Target", "What is wrong"}};
  const std::vector<std::size_t> telling = telling_failures(failures);
  for (const std::size_t index : std::span(telling).first(std::min(telling.size(), most_failures_listed))) {
    const Result& result = failures[index];
    std::vector<std::string> lines = explanation_of(result);
    lines.resize(std::min<std::size_t>(lines.size(), 2));
    table.rows.push_back({{(result.accepted ? "accepted " : "") + name_of(result.verdict), Tone::bad},
                          {result.case_name, Tone::code},
                          {target_of(result)},
                          {fmt::format("{}", fmt::join(lines, "; "))}});
  }
  page.heading(run.causes.empty() ? "Failures" : "Other failures");
  page.paragraph(fmt::format(
      "{} of {} are listed: one for each different fault of an operation on a target{}.", table.rows.size(),
      failures.size(),
      telling.size() == table.rows.size() ? "" : fmt::format(", of which there are {}", telling.size())));
  page.table(std::move(table));
}

void add_skips(Document& page, const Run& run) {
  std::map<std::pair<std::string, std::string>, std::size_t> counts;
  for (const Result& result : run.results) {
    if (result.verdict != Verdict::skipped) continue;
    const std::string who = result.timing.empty() ? result.toolchain : result.variant;
    ++counts[{who.empty() ? result.device : fmt::format("{} ({})", result.device, who), result.reason}];
  }
  Table table{{"Device", "Reason", "Cases"}, {}, 2};
  for (const auto& [key, count] : counts)
    table.rows.push_back({{key.first}, {key.second}, {std::to_string(count)}});
  for (const Absence& absence : run.environment.absent)
    table.rows.push_back({{absence.id}, {absence.reason}, {"absent"}});
  if (!table.rows.empty()) page.heading("Not run");
  page.table(std::move(table));
}

void add_environment(Document& page, const Run& run) {
  page.heading("Environment");
  page.table(devices_table(run));
  Table compilers{{"Toolchain", "Version"}};
  for (const CompilerInfo& compiler : run.environment.compilers)
    compilers.rows.push_back({{compiler.id, Tone::code}, {compiler.version}});
  page.table(std::move(compilers));
  for (const RunOrigin& origin : run.origins.empty() ? std::vector{origin_of("This run", run)} : run.origins)
    add_origin(page, origin);
  for (const KernelNote& note : run.kernels) {
    if (trim(note.warnings).empty()) continue;
    page.paragraph(fmt::format("Building {} for {}, {} warned:", note.variant, note.device, note.compiler));
    page.listing(note.warnings);
  }
}

Document whole_page(const Run& run) {
  Document page;
  for (const auto add :
       {add_verdicts, add_findings, add_failures, add_speeds, add_portability, add_skips, add_environment})
    add(page, run);
  return page;
}

}  // namespace pixparity::views
