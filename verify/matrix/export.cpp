#include "verify/matrix/export.h"

#include <mutex>

#include "backends/gpu/fusion.h"
#include "backends/gpu/recipe.h"
#include "backends/toolchains.h"
#include "common/error.h"
#include "verify/launches.h"

namespace pixparity {
namespace {

/// Made only when its turn comes.
struct Source {
  std::function<Program()> make;
  /// Of a user's kernel.
  std::vector<Launch> launches;
};

/// By a key that is equal for equal programs.
using Sources = std::map<std::pair<std::string, Build>, Source>;

void add_sources(Sources& sources, const Batch& batch, const Target& target, const Dialect& dialect) {
  if (target.kernel) {
    const Program program = program_of(*target.kernel);
    Source& source = sources[{identity_of(program) + label_of(*target.kernel), build_of(target)}];
    source.make = [program] { return Program(program); };
    for (auto subject = batch.cases.begin(); subject != batch.cases.end() && source.launches.empty();
         ++subject) {
      Case placed = placed_on(*subject, target);
      placed.placement = {};
      for (Pass& pass : launches_of(placed).passes) source.launches.push_back(std::move(pass.launch));
    }
    return;
  }
  const auto add = [&](const Recipe& recipe) {
    sources[{recipe.entry + recipe.key, target.build}].make = [recipe, dialect] {
      return assemble(recipe, dialect);
    };
  };
  if (is_sampled(target.memory)) add(fetch_recipe({1, 1}));
  for (const Case& subject : batch.cases) {
    for (const Step& step : fused_steps(subject.work, target.build, dialect))
      add(make_recipe(step, target.build, dialect));
  }
}

}  // namespace

Exports export_batches(std::span<const Batch> batches, const DeviceInfo& distant,
                       const BatchOptions& options) {
  Sources sources;
  for (const Batch& batch : batches) {
    for (const Target& target : batch.targets) add_sources(sources, batch, target, distant.dialect);
  }
  const std::vector<Sources::value_type> queue(sources.begin(), sources.end());
  Exports exports;
  std::mutex mutex;
  run_in_lanes(options, [&](std::size_t turn, const Runner& /*runner*/) {
    if (turn >= queue.size()) return false;
    std::string refusal;
    try {
      const auto& [key, source] = queue[turn];
      export_program(distant, source.make(), key.second, source.launches);
    } catch (const Unavailable& error) {
      refusal = error.what();
    } catch (const BuildError& error) {
      const std::lock_guard lock(mutex);
      exports.errors.insert(error.what());
      return true;
    }
    const std::lock_guard lock(mutex);
    ++(refusal.empty() ? exports.builds : exports.refusals[refusal]);
    return true;
  });
  return exports;
}

}  // namespace pixparity
