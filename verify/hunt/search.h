// The first half of a hunt: random programs on every compiler.
#pragma once

#include "verify/hunt/causes.h"
#include "verify/hunt/generator.h"

namespace pixparity::hunt {

struct SearchOptions {
  std::uint64_t seed = 1;
  std::vector<Kind> kinds{Kind::expressions, Kind::statements, Kind::ptx};
  /// Whether a compiler is given programs. The others are tried only on what is found.
  std::function<bool(const Target&)> is_searched;
  /// Of each kind. The search ends at whichever comes first. Only with `seconds` is it steered.
  std::optional<std::uint64_t> count;
  std::optional<double> seconds;
  /// It runs the programs whose number leaves this remainder.
  int shard_index = 0;
  int shard_count = 1;
  /// Called from one thread at a time, with the work done, the work in all, and the failures so far.
  std::function<void(std::size_t, std::size_t, std::size_t)> on_progress;
};

/// Searches, and then finds the causes. Fills the run's results, and notes each compiler's pace.
void search(Run& run, Hunt& hunt, const SearchOptions& options);

}  // namespace pixparity::hunt
