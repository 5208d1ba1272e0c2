// Something to time on one frame: our kernels, a user's, a peer, or the device's own copy.
#pragma once

#include <chrono>

#include "backends/executor.h"
#include "bench/workbench.h"
#include "verify/launches.h"

namespace pixparity::bench {

/// It must not outlive its frame or workbench, and only one may use a workbench at a time.
class Contender {
 public:
  virtual ~Contender() = default;
  /// Runs this often, and gives the seconds that all the runs took.
  virtual double time_runs(int runs) = 0;
  /// How what the runs left differs from the right answer.
  virtual std::optional<Diff> check() = 0;
  /// Overwrites the outputs, so that check() finds nothing there but what later runs write. Only the
  /// contenders that can run our kernels or a user's need it.
  virtual void poison_outputs() {}
  /// For a peer, after check(): see Result::compared.
  [[nodiscard]] virtual std::string compared() const { return {}; }
  /// The fewest runs whose time means anything.
  [[nodiscard]] virtual int least_runs() const { return 1; }
};

/// Work that runs in a device's own buffers.
struct DeviceWork {
  /// A peer's has no passes.
  LaunchList list;
  /// Null for a peer or a copy.
  std::shared_ptr<const Executor> executor;
  /// Gets a view for each buffer.
  std::function<void(std::span<const View>)> call;
  /// In place of the frame's, where not empty. They may point into `storage`.
  Spans input;
  std::vector<ExpectedPlane> expected;
  std::vector<Bytes> storage;

  std::string compared;
  /// A plane of gradients may have the other sign.
  bool may_negate = false;
  /// For a library that keeps its outputs, or has another type for them: puts them where and as they are
  /// checked. It is not timed.
  std::function<void(std::span<const View>)> deliver;

  /// What a buffer holds before a run: the input, a table or poison.
  [[nodiscard]] Contents first_contents(const Frame& frame, int buffer) const;
  /// What a buffer must come to hold; of size 0 if it has no output.
  [[nodiscard]] Contents output_contents(const Frame& frame, int buffer) const;
};

/// Builds the project's kernels, or the user's.
DeviceWork kernel_work(Device& device, const Case& subject);
/// Copies half of the frame's traffic, and so reads and writes as many bytes as the work does.
DeviceWork copy_work(Device& device, const Frame& frame);

/// The data stays on the device, whose clock gives the time. If `cold`, each run follows an eviction.
std::unique_ptr<Contender> make_resident(Workbench& workbench, const Frame& frame, DeviceWork timed,
                                         bool cold);

/// A run is one more frame in a steady stream from host memory and back, by the host's clock.
std::unique_ptr<Contender> make_streamed(Workbench& workbench, const Frame& frame, DeviceWork timed);

/// The limit of such a stream: the slower of uploading the input and downloading the outputs, each alone.
std::unique_ptr<Contender> make_link_limit(Workbench& workbench, const Frame& frame);

/// Noise, as one plane of this many bytes.
ExpectedPlane noise_plane(std::size_t size_bytes);

template <class Action>
double wall_seconds(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace pixparity::bench
