#include "report/tally.h"

#include <fmt/format.h>

#include <algorithm>

namespace pixparity {

void Tally::add(const Result& result) {
  if (is_divergence(result.verdict)) {
    ++failed;
    accepted += result.accepted ? 1 : 0;
  } else {
    ++(result.verdict == Verdict::pass ? passed : skipped);
  }
}

std::string totals_text(const Run& run) {
  Tally total;
  for (const Result& result : run.results) total.add(result);
  return fmt::format("{} passed, {} failed{}, {} skipped", total.passed, total.failed,
                     total.accepted == 0 ? "" : fmt::format(" ({} accepted by the baseline)", total.accepted),
                     total.skipped);
}

std::string grid_column(const Result& result) {
  const std::string chain = operation_of(result);
  return chain.find(',') == std::string::npos ? chain : "chains";
}

std::vector<std::string> ordered_columns(const std::set<std::string>& columns) {
  std::vector<std::string> ordered(columns.begin(), columns.end());
  std::stable_partition(ordered.begin(), ordered.end(),
                        [](const std::string& name) { return name != "chains"; });
  return ordered;
}

}  // namespace pixparity
