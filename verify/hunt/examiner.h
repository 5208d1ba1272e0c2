// Runs specimens in a worker, many to a build, and judges each by the interpreter.
#pragma once

#include <chrono>

#include "verify/hunt/routine.h"
#include "verify/matrix/setup.h"
#include "verify/worker/lanes.h"
#include "verify/worker/worker.h"

namespace pixparity::hunt {

using Clock = std::chrono::steady_clock;

Clock::time_point time_after(double seconds);

/// Each specimen is one pass, whose output follows the one before in the list's only plane. Either all of
/// them are in PTX, or none is.
LaunchList launches_for(std::span<const Specimen> specimens, const Target& setup, Bytes& input);

/// Of `setups`, those whose language the hunter can write.
std::vector<Target> huntable(std::vector<Target> setups);

/// Whether it can be given PTX with no front end.
bool takes_ptx(const Target& setup);

struct Observation {
  Verdict verdict = Verdict::skipped;
  std::string reason;
  /// For a mismatch. There may be none, if only bytes that no store has changed.
  std::vector<std::size_t> wrong_items;
  /// For the first of them: its first wrong store, by position.
  std::size_t store = 0;
  Word expected = 0;
  Word actual = 0;
};

/// The row of a result.
Result result_of(const std::string& case_name, const Target& setup, const Specimen& specimen,
                 const Observation& observation);

class Examiner {
 public:
  Examiner(Worker& worker, const LaneOptions& options)
      : worker_(worker), timeout_seconds_(options.timeout_seconds.value_or(60)) {}

  /// A batch that crashes, hangs or does not build is halved until the specimens to blame are alone. What is
  /// left after several hangs, or at `deadline`, is skipped. Throws Interrupted.
  std::vector<Observation> examine(std::span<const Specimen> specimens, const Target& setup,
                                   Clock::time_point deadline = Clock::time_point::max());

  /// How the last batch failed, if none of its specimens failed in that way alone.
  [[nodiscard]] const std::optional<Observation>& unexplained() const { return unexplained_; }

  /// What the compiler makes of them; empty if they do not run.
  BuildRecord build_of(std::span<const Specimen> specimens, const Target& setup);

  /// While this is set, an assembler is given the PTX that this other device's compiler makes.
  const Target* front_end = nullptr;

 private:
  Outcome run(std::span<const Specimen> specimens, const Target& setup, bool keeps_binaries);
  void examine_part(std::span<const Specimen> specimens, const Target& setup,
                    std::span<Observation> observations);

  Worker& worker_;
  double timeout_seconds_;
  Clock::time_point deadline_;
  int builds_ = 0;
  int hangs_ = 0;
  std::optional<Observation> unexplained_;
};

/// Workers that keep no compiled code on disk.
Crew hunting_crew(const LaneOptions& options);

}  // namespace pixparity::hunt
