#include "verify/hunt/tracks.h"

#include <algorithm>
#include <map>

namespace pixparity::hunt {

// On a device with an assembler, PTX gets most of the time, since it is quickest to build and meets most
// faults. Of the compilers for one kind, the quickest gets most: the first for C, and for PTX the first that
// is not the driver, whose faults are those of some release of the assembler.
std::vector<Track> tracks_for(std::span<const Target> setups, const SearchOptions& options) {
  std::vector<Track> tracks;
  std::map<std::pair<std::string, Kind>, std::vector<std::size_t>> rivals;
  for (const Kind kind : options.kinds) {
    for (std::size_t i = 0; i < setups.size(); ++i) {
      const Target& setup = setups[i];
      if (!is_default_level(setup) || !options.is_searched(setup) || (kind == Kind::ptx && !takes_ptx(setup)))
        continue;
      if (is_prized(setup)) rivals[{setup.device.id, kind}].push_back(tracks.size());
      tracks.push_back({i, kind, setup.device.dialect.is_cpu ? 0.5 : 1.5});
    }
  }
  for (auto& [key, positions] : rivals) {
    std::ranges::stable_partition(
        positions, [&](std::size_t at) { return setups[tracks[at].setup].build.toolchain != "jit"; });
    const double share = key.second == Kind::ptx ? 24 : 3;
    for (const std::size_t at : positions)
      tracks[at].weight = at == positions[0] ? share : share / 6 / static_cast<double>(positions.size() - 1);
  }
  return tracks;
}

}  // namespace pixparity::hunt
