// The one loop that runs kernels.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/launch_list.h"

namespace pixparity {

/// A launch list, built for a device that must outlive it. The caller brings the buffers.
class Executor {
 public:
  /// Throws what the device throws, and Unavailable for LaunchList::cannot_run.
  Executor(Device& device, LaunchList list);

  /// As the device runs it, which may be in fewer passes.
  [[nodiscard]] const LaunchList& list() const { return list_; }
  [[nodiscard]] std::vector<BuildRecord> builds() const;

  /// Given a view for each buffer that the passes use. A launch needs its buffers laid out as planned; a step
  /// takes any offset and stride. After the first frame, nothing is allocated.
  void enqueue(std::size_t pass, std::span<const View> buffers) const;
  void enqueue(std::span<const View> buffers) const;

 private:
  LaunchList list_;
  std::vector<Module*> modules_;
  /// By pass; null for a launch.
  std::vector<std::unique_ptr<Kernel>> kernels_;
};

}  // namespace pixparity
