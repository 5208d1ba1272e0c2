#include "verify/failure/bug_report.h"

#include <fmt/format.h>

#include "common/text.h"
#include "verify/case.h"
#include "verify/failure/sample_text.h"

namespace pixparity {
namespace {

// Trackers refuse a report of more than about 64,000 letters.
constexpr std::size_t quoted_letters = 6000;
constexpr std::size_t quoted_sample_letters = 600;

/// Nothing for an empty value.
std::string fact(std::string_view name, std::string_view value) {
  return value.empty() ? "" : fmt::format("{:<11}{}\n", name, value);
}

std::string title(const BugReport& report) {
  const Case& subject = report.failure.subject;
  return fmt::format("# {} from {} kernel for {}\n\n", trouble_of(report.failure.verdict),
                     language_of(report.device).name, spell(subject.work.chain));
}

std::string account(const std::string& name, const std::string& reason, const std::optional<Diff>& diff) {
  std::string text = fmt::format("{}: {}", name, reason);
  if (!diff) return text;
  text += diff->total_samples == 0
              ? "\n"
              : fmt::format("{} of {} samples are wrong\n", diff->samples, diff->total_samples);
  if (const auto& first = diff->first) {
    text +=
        fmt::format(first->type == SampleType::f32
                        ? fmt::runtime("first: {} at x={} y={} channel {}: expected bits {:#x}, got {:#x}\n")
                        : fmt::runtime("first: {} at x={} y={} channel {}: expected {}, got {}\n"),
                    first->plane, first->x, first->y, first->channel, first->expected, first->actual);
  }
  for (const Finding& finding : diff->findings) text += fmt::format("{}: {}\n", finding.kind, finding.text);
  return text + diff->statistics;
}

/// Nothing unless all of it is short enough to read.
std::string sample_listing(const Judgement& failure) {
  const Work& work = failure.subject.work;
  const Bytes& input = *failure.subject.input;
  if (input.size() > quoted_letters) return "";
  const Shape input_shape = work.packed ? Shape{static_cast<int>(input.size()), 1} : work.image;
  std::string text = fmt::format("input\n{}\n", spell_samples({"", input_shape, input}));
  const std::vector<Plane>& actual = failure.outcome.planes;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    text += fmt::format("expected {0}\n{1}\nactual {0}\n{2}\n", actual[i].name,
                        spell_samples(failure.expected.at(i)), spell_samples(actual[i]));
  }
  if (text.size() > quoted_sample_letters) return "";
  return "The samples, in hexadecimal, where `00*8` stands for eight zeros:\n\n" + fenced(text);
}

std::string what_happens(const BugReport& report) {
  const Judgement& failure = report.failure;
  const Result& original = report.original;
  const std::string found = account(original.case_name, original.reason, original.diff);
  const std::string smallest = account(case_name(failure.subject.work), failure.reason, failure.diff);
  std::string text = "## What happens\n\n" + fenced(found);
  if (smallest != found) text += "The smallest case found, which the files here hold:\n\n" + fenced(smallest);
  if (failure.intermittent) text += "The fault comes and goes: some runs of the same case pass.\n\n";
  if (failure.subject.earlier_input) text += "Another frame goes through the same buffers first.\n\n";
  if (!report.attribution.empty())
    text += "With other compilers and options it is:\n\n" + fenced(report.attribution);
  return text + sample_listing(failure);
}

std::string kernel_section(const BugReport& report) {
  const Case& subject = report.failure.subject;
  const Build build = build_of(subject.target);
  std::string facts = fact("variant", report.original.variant) + fact("toolchain", build.toolchain) +
                      fact("options", build.options) + fact("memory", name_of(subject.target.memory));
  if (const auto& kernel = subject.target.kernel) {
    for (const Invocation& pass : kernel->passes)
      facts += fact("entry", pass.entry) + fact("arguments", pass.args);
  }
  if (subject.reference) facts += fact("reference", label_of(subject.reference->target.kernel.value()));
  for (const auto& [flag, value] : declarations_of(subject.work.conventions))
    facts += fact("declared", fmt::format("--{} {}", flag, value));
  if (const auto& launch = report.failure.outcome.launch) {
    facts += fact("launch", fmt::format("{}x{} blocks of {}x{}", launch->blocks[0], launch->blocks[1],
                                        launch->block.width, launch->block.height));
  }
  std::string text = "## The kernel\n\n" + fenced(facts);
  if (report.programs.size() == 1 && report.programs[0].source.size() <= quoted_letters)
    text += fenced(report.programs[0].source, "cpp");
  std::string warnings;
  for (const BuildRecord& record : report.builds) warnings += record.warnings;
  return trim(warnings).empty() ? text : text + "The compiler said:\n\n" + fenced(warnings);
}

}  // namespace

std::string fenced(std::string_view text, std::string_view language) {
  std::string body = printable(text.substr(0, quoted_letters));
  while (body.ends_with('\n')) body.pop_back();
  if (text.size() > quoted_letters) body += fmt::format("\n[{} more bytes]", text.size() - quoted_letters);
  std::string fence = "```";
  while (body.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}\n{0}\n\n", fence, language, body);
}

std::string how_to_reproduce(const std::optional<Reproducer>& reproducer, std::string_view why_none) {
  std::string text = "## How to reproduce it\n\n";
  if (!reproducer) {
    text += "There is no standalone program for this case:\n\n" + fenced(why_none);
  } else if (reproducer->source.empty()) {
    text += "This builds the file alone:\n\n" + fenced(reproducer->command, "sh");
  } else {
    text += fmt::format(
        "`{}` needs no other file. It exits 1 while the fault is there, 0 once it is gone, and 2 "
        "if it cannot run.\n\n{}",
        reproducer->file_name, fenced(reproducer->command + "\n" + reproducer->run_command, "sh"));
  }
  return text + "With pixparity, run `pixparity replay case.yaml` in this folder.\n\n";
}

std::string_view trouble_of(Verdict verdict) {
  constexpr std::array<std::string_view, 6> troubles{
      "No fault", "Wrong output", "A build error", "A crash or failed launch", "A hang", "No run"};
  return troubles.at(static_cast<std::size_t>(verdict));
}

std::string environment_text(const BugReport& report) {
  return environment_text(report.device, report.builds.empty() ? "" : report.builds[0].compiler,
                          report.environment);
}

std::string environment_text(const DeviceInfo& device, std::string_view compiler,
                             const Environment& environment) {
  std::string text = fact("device", fmt::format("{} ({})", device.name, device.id)) +
                     fact("driver", device.driver) + fact("compiler", compiler);
  if (compiler.empty()) {
    for (const CompilerInfo& own : device.compilers) text += fact("compiler", own.version);
  }
  return text + fact("system", environment.system) + fact("date", environment.started) +
         fact("found by", "pixparity " PIXPARITY_VERSION) + fact("command", environment.command) +
         fact("seed", std::to_string(environment.seed));
}

std::string bug_report_text(const BugReport& report) {
  const std::string text = title(report) + what_happens(report) +
                           how_to_reproduce(report.reproducer, report.why_no_reproducer) +
                           kernel_section(report) + "## Environment\n\n" + fenced(environment_text(report));
  return text.substr(0, text.size() - 1);
}

}  // namespace pixparity
