// How a search shares the cores among compilers and kinds of program.
#pragma once

#include "verify/hunt/search.h"

namespace pixparity::hunt {

/// One compiler's progress through the programs of one kind.
struct Track {
  std::size_t setup = 0;
  Kind kind = Kind::expressions;
  /// Its share of the cores.
  double weight = 1;
  std::uint64_t batches = 0;
  /// Programs.
  std::uint64_t issued = 0;
  std::uint64_t returned = 0;
  std::uint64_t avoided = 0;
  std::uint64_t judged = 0;
  std::size_t failures = 0;
  double busy_seconds = 0;
  bool is_retired = false;

  /// With a guess for the batches that are still running.
  [[nodiscard]] double load() const {
    const double seconds_each = returned == 0 ? 0.02 : busy_seconds / static_cast<double>(returned);
    return seconds_each * static_cast<double>(issued) / weight;
  }
};

/// Most known faults are in assemblers.
inline bool is_prized(const Target& setup) { return !language_of(setup.device).assembler.empty(); }

std::vector<Track> tracks_for(std::span<const Target> setups, const SearchOptions& options);

}  // namespace pixparity::hunt
