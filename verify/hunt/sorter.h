// Reduces failing programs while the search goes on, and learns what the search should avoid.
#pragma once

#include <deque>
#include <mutex>

#include "verify/hunt/reduce.h"
#include "verify/hunt/traits.h"

namespace pixparity::hunt {

struct Hit {
  /// It outlives the hunt.
  Result* row = nullptr;
  /// A position among the setups.
  std::size_t setup = 0;
  Catch caught;
};

/// What any number of hits came down to.
struct Shaped {
  std::string id;
  const Hit* origin = nullptr;
  Catch smallest;
  Traits traits;
  /// False where the reduction was not run, or ran out of time.
  bool is_minimal = false;
  std::vector<const Hit*> reduced_hits;
  /// Those that hold the shape or are the same program, and were therefore spared a reduction.
  std::vector<const Hit*> similar_hits;
  /// Since it was found: the programs that held it and were run, and those of them that failed.
  std::uint64_t holders = 0;
  std::uint64_t failed_holders = 0;

  [[nodiscard]] std::size_t meetings() const { return reduced_hits.size() + similar_hits.size(); }
};

/// Any thread may call it.
class Sorter {
 public:
  Sorter(std::span<const Target> setups, bool shrinks) : setups_(setups), shrinks_(shrinks) {}

  void add(Hit hit);

  /// Reduces the hit that is least like the shapes so far. False if there is none, or none worth one more of
  /// `lanes` that could search instead; 0 if there is no search.
  bool take_turn(Examiner& examiner, Clock::time_point deadline, int lanes = 0);

  /// Whether a program is worth running. The more often those that hold a known shape fail, the fewer of them
  /// are.
  bool admits(const Routine& routine, const Target& setup, std::uint64_t number);

  [[nodiscard]] const std::deque<Hit>& hits() const { return hits_; }
  [[nodiscard]] const std::deque<Shaped>& shapes() const { return shapes_; }

 private:
  struct Waiting {
    const Hit* hit;
    Traits traits;
    std::int64_t nodes;
    /// The reductions that ended in a shape that it holds, which make another fault less likely.
    std::size_t echoes = 0;
  };

  const Hit* next_hit(int lanes);
  std::vector<Shaped*> held_by(const Traits& traits, const Routine& routine, const Target& setup);
  bool is_known(const std::string& id) const;
  void enter(Shaped shaped);
  [[nodiscard]] bool applies(const Shaped& shaped, const Routine& routine, const Target& setup) const;
  /// Gives true if the shape accounts for the hit.
  bool compare(Waiting& waiting, Shaped& shaped, std::size_t echoes) const;

  std::span<const Target> setups_;
  bool shrinks_;
  mutable std::mutex mutex_;
  std::deque<Hit> hits_;
  std::vector<Waiting> waiting_;
  std::deque<Shaped> shapes_;
  int busy_ = 0;
};

}  // namespace pixparity::hunt
