// Whether to write outputs past the caches.
//
// That doubles a kernel's speed on one CPU and halves it on another, and it also depends on the caches' other
// users, on the threads and on where the planes lie. So a launch times its own first runs each way.
#pragma once

#include <functional>
#include <vector>

#include "backends/openmp/launch.h"

namespace pixparity::openmp {

/// A launch that moves less never streams: whatever reads its outputs next may find them in the cache.
inline constexpr std::size_t least_tried_bytes = std::size_t{8} << 20;

/// Streaming stores need every row to begin on a cache line.
inline bool can_stream(const OutputRows& rows) {
  return (reinterpret_cast<std::uintptr_t>(rows.first) | rows.stride_bytes) % max_vector_bytes == 0;
}

/// Tries each way in turn, and keeps the fastest. Way 0 does not stream, and each later one streams more.
class StreamingTrial {
 public:
  /// In a row, since a way's first run finds the caches as another left them. Its best time counts.
  static constexpr int runs_per_way = 3;
  static constexpr int most_ways = 3;
  /// After this many runs, a launch keeps to one way...
  static constexpr int most_runs = most_ways * runs_per_way;
  /// ...until the trial is held again, as a busy moment may have misled it.
  static constexpr int period_runs = 1024;

  explicit StreamingTrial(int ways) : best_seconds_(ways) {}

  /// For the next run.
  [[nodiscard]] int way() const;
  /// Ends that run.
  void record(double seconds);

 private:
  std::vector<double> best_seconds_;
  int run_ = 0;
};

using StreamingCall = std::function<void(const InputRows& input, const Outputs& outputs, int way)>;

/// `call` gives the same bytes in each of its `ways`.
HostCall with_streaming_trial(StreamingCall call, int ways);

}  // namespace pixparity::openmp
