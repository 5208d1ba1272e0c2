// Runs specimens in a worker, many to a build, and judges each by the interpreter.
#pragma once

#include <chrono>

#include "verify/hunt/routine.h"
#include "verify/matrix/setup.h"
#include "verify/worker/lanes.h"

namespace pixparity::hunt {

using Clock = std::chrono::steady_clock;

Clock::time_point time_after(double seconds);

/// A way to build, with what a hunt needs to know of its device.
struct Station : Setup {
  Dialect dialect;
  /// DeviceInfo::platform.
  std::string platform;
  /// Names the same sort of device on any machine.
  std::string selector;
};

std::vector<Station> stations_of(std::span<const Setup> setups, std::span<const DeviceInfo> devices);

struct Sighting {
  Verdict verdict = Verdict::skipped;
  std::string reason;
  /// For a mismatch. There may be none, if only bytes after the last item changed.
  std::vector<std::size_t> wrong_items;
  /// For the first of them.
  std::uint32_t expected = 0;
  std::uint32_t actual = 0;
};

/// The row of a result.
Result result_of(const std::string& case_name, const Station& station, const Specimen& specimen,
                 const Sighting& sighting);

class Examiner {
 public:
  Examiner(Worker& worker, double timeout_seconds) : worker_(worker), timeout_seconds_(timeout_seconds) {}

  /// A batch that crashes, hangs or does not build is halved until the specimens to blame are alone. What is
  /// left after a few dozen builds, or at `deadline`, is skipped. Throws Interrupted.
  std::vector<Sighting> examine(std::span<const Specimen> specimens, const Station& station,
                                Clock::time_point deadline = Clock::time_point::max());

  /// How the last batch failed, if none of its specimens failed in that way alone.
  [[nodiscard]] const std::optional<Sighting>& unexplained() const { return unexplained_; }

 private:
  void examine_part(std::span<const Specimen> specimens, const Station& station,
                    std::span<Sighting> sightings);

  Worker& worker_;
  double timeout_seconds_;
  Clock::time_point deadline_;
  int builds_ = 0;
  std::optional<Sighting> unexplained_;
};

/// Like run_on_workers, with workers that keep no compiled code on disk.
void run_examiners(const LaneOptions& options, const std::function<bool(int, Examiner&)>& turn);

}  // namespace pixparity::hunt
