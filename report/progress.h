#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>

namespace pixparity {

/// A bar on standard error, drawn only if that is a terminal, and erased at the end.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// With no total, only the count is shown.
  void update(std::size_t done, std::optional<std::size_t> total, std::string_view label);

 private:
  int columns_ = 0;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace pixparity
