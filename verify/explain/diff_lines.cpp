#include "verify/explain/diff_lines.h"

#include <fmt/format.h>

namespace pixparity {
namespace {

std::string value_text(SampleType type, std::int64_t value) {
  if (type == SampleType::f32) return fmt::format("{} ({:#010x})", float_of(value), value);
  return value < 0 ? std::to_string(value) : fmt::format("{} ({:#x})", value, value);
}

std::string sample_text(const WrongSample& sample) {
  return fmt::format("{} at x={}, y={}, channel {}: expected {}, got {}", sample.plane, sample.x, sample.y,
                     sample.channel, value_text(sample.type, sample.expected),
                     value_text(sample.type, sample.actual));
}

}  // namespace

std::vector<std::string> finding_lines(const Diff& diff) {
  std::vector<std::string> lines;
  for (const Finding& finding : diff.findings)
    lines.push_back(fmt::format("[{}] {}", finding.kind, finding.text));
  const bool has_only_conventions = !diff.findings.empty() && diff.findings[0].kind == convention_kind;
  if (!lines.empty() && diff.first_unexplained)
    lines.insert(2 * diff.unexplained > diff.samples || has_only_conventions ? lines.begin() : lines.end(),
                 fmt::format("[unexplained] no known fault fits {}{} of the {} wrong samples; {} {}",
                             diff.unexplained_by_sampling ? "about " : "", diff.unexplained, diff.samples,
                             diff.unexplained_by_sampling ? "an early one is" : "the first is",
                             sample_text(*diff.first_unexplained)));
  if (!diff.accept.empty())
    lines.push_back(fmt::format("if that is meant, declare it: {}", fmt::join(diff.accept, " ")));
  return lines;
}

std::vector<std::string> diff_lines(const Diff& diff) {
  std::vector<std::string> lines = finding_lines(diff);
  if (diff.first) {
    lines.insert(lines.begin(), fmt::format("{} of {} samples differ; the first is {}", diff.samples,
                                            diff.total_samples, sample_text(*diff.first)));
  }
  if (diff.findings.empty()) lines.push_back(diff.statistics);
  lines.insert(lines.end(), diff.map.begin(), diff.map.end());
  return lines;
}

}  // namespace pixparity
