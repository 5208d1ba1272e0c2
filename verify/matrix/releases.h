// When a fault came into an assembler and when it went, from the releases that were tried.
#pragma once

#include <optional>
#include <span>

#include "verify/result.h"

namespace pixparity {

/// Whether its compiler is a lone assembler, such as "ptxas 13.0.88".
bool is_release(const Probe& probe);

struct ReleaseHistory {
  explicit ReleaseHistory(std::span<const Probe> probes);

  /// A sentence without its full stop; empty unless one of several releases is wrong.
  [[nodiscard]] std::string advice() const;

  /// Positions among the probes. The wrong ones are of the lowest level that is wrong. The right ones are of
  /// the neighbouring releases, which are right at every level, and have the same level.
  std::optional<std::size_t> right_before, first_wrong, last_wrong, mended;

 private:
  std::span<const Probe> probes_;
};

/// The wrong build and the right one that differ least: neighbouring releases, or else neighbouring levels.
/// `failing` is a probe that is wrong.
std::optional<std::pair<std::size_t, std::size_t>> nearest_builds(std::span<const Probe> probes,
                                                                  std::size_t failing);

/// "ptxas 12.9.86 to 13.2.51" in place of three or more releases that follow each other among `probes`.
std::vector<std::string> with_release_ranges(std::vector<std::string> names, std::span<const Probe> probes);

/// "13.0.88".
std::string release_number(const Probe& probe);

}  // namespace pixparity
