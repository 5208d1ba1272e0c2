// The second half of a hunt: from failing programs to the few faults behind them.
#pragma once

#include "verify/hunt/sorter.h"

namespace pixparity::hunt {

struct CauseOptions {
  bool shrink = true;
  /// After the search, for reducing and again for attributing.
  double seconds = 120;
  /// Empty to save nothing.
  std::filesystem::path save_root;
};

/// What both halves of a hunt share.
struct Hunt {
  Hunt(std::span<const Target> all_setups, LaneOptions lane_options, CauseOptions cause_options)
      : setups(all_setups), lanes(std::move(lane_options)), following(std::move(cause_options)) {}

  /// Calls `turn` as Crew::run does.
  void run(const std::function<bool(int lane, Examiner&)>& turn);

  std::span<const Target> setups;
  LaneOptions lanes;
  CauseOptions following;
  Crew crew = hunting_crew(lanes);
  Sorter sorter{setups, following.shrink};
};

/// Reduces the hits that are left, runs each shape at every setup, groups the shapes, and saves the smallest
/// of each group. Fills the run's causes and the hits' rows' `cause`. What cannot be saved gets a note.
void find_causes(Run& run, Hunt& hunt);

}  // namespace pixparity::hunt
