// A failure in words, for someone who has never used this project.
#pragma once

#include "verify/failure/reproducer.h"
#include "verify/judge.h"

namespace pixparity {

struct BugReport {
  const Judgement& failure;
  /// The result before shrinking.
  const Result& original;
  const Environment& environment;
  const DeviceInfo& device;
  std::vector<BuildRecord> builds;
  std::vector<Program> programs;
  /// Without one, `why_no_reproducer` is a sentence.
  std::optional<Reproducer> reproducer;
  std::string why_no_reproducer;
  /// Cause::attribution, if the failure was tried under other compilers.
  std::string attribution;
};

std::string environment_text(const BugReport& report);

/// Markdown, in which all text from users and compilers is inside fences that it cannot close.
std::string bug_report_text(const BugReport& report);

// The parts that a report from `hunt` has too.

std::string fenced(std::string_view text, std::string_view language = "text");
/// "Wrong output".
std::string_view trouble_of(Verdict verdict);
std::string how_to_reproduce(const std::optional<Reproducer>& reproducer, std::string_view why_none);
/// With no `compiler`, it names the device's own.
std::string environment_text(const DeviceInfo& device, std::string_view compiler,
                             const Environment& environment);

}  // namespace pixparity
