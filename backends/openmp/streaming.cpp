#include "backends/openmp/streaming.h"

#include <algorithm>
#include <chrono>

namespace pixparity::openmp {

int StreamingTrial::way() const {
  const int ways = static_cast<int>(best_seconds_.size());
  if (run_ < ways * runs_per_way) return run_ / runs_per_way;
  // Near a tie, outputs are better left in the cache.
  constexpr double clear_gain = 0.97;
  const auto fastest = std::ranges::min_element(best_seconds_);
  return *fastest < clear_gain * best_seconds_[0] ? static_cast<int>(fastest - best_seconds_.begin()) : 0;
}

void StreamingTrial::record(double seconds) {
  if (const std::size_t tried = run_ / runs_per_way; tried < best_seconds_.size())
    best_seconds_[tried] = run_ % runs_per_way == 0 ? seconds : std::min(best_seconds_[tried], seconds);
  run_ = (run_ + 1) % period_runs;
}

HostCall with_streaming_trial(StreamingCall call, int ways) {
  return [call = std::move(call), trial = StreamingTrial(ways)](const InputRows& input,
                                                                const Outputs& outputs) mutable {
    const auto start = std::chrono::steady_clock::now();
    call(input, outputs, trial.way());
    trial.record(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  };
}

}  // namespace pixparity::openmp
