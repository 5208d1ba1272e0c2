// Counts of verdicts, for the grid and totals of the terminal and of the pages.
#pragma once

#include <set>

#include "verify/result.h"

namespace pixparity {

struct Tally {
  std::size_t passed = 0;
  /// With the accepted ones.
  std::size_t failed = 0;
  std::size_t accepted = 0;
  std::size_t skipped = 0;

  void add(const Result& result);
};

/// "3 passed, 1 failed, 0 skipped".
std::string totals_text(const Run& run);

/// The result's operation, or "chains".
std::string grid_column(const Result& result);

/// In the grid's order, with "chains" last.
std::vector<std::string> ordered_columns(const std::set<std::string>& columns);

}  // namespace pixparity
