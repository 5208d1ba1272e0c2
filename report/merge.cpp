#include "report/merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/error.h"
#include "report/json.h"
#include "verify/matrix/attribution.h"

namespace pixparity {
namespace {

using Renames = std::map<std::string, std::string>;

void apply_rename(std::string& id, const Renames& renames) {
  if (const auto found = renames.find(id); found != renames.end()) id = found->second;
}

/// Gives ids to things, the same id to the same thing.
class IdBook {
 public:
  /// Also says whether the thing is new.
  std::pair<std::string, bool> enter(const std::string& thing, const std::string& wanted_id) {
    const auto [entry, is_new] = ids_.try_emplace(thing, wanted_id);
    for (int number = 2; is_new && !taken_.insert(entry->second).second; ++number)
      entry->second = fmt::format("{}#{}", wanted_id.substr(0, wanted_id.rfind('#')), number);
    return {entry->second, is_new};
  }

 private:
  Renames ids_;
  std::set<std::string> taken_;
};

void merge_cause(Cause& known, const Cause& other) {
  bool has_changed = std::erase_if(known.right_spellings, [&](const std::string& spelling) {
                       return std::ranges::count(other.right_spellings, spelling) == 0;
                     }) != 0;
  for (const Probe& probe : other.probes) {
    const auto same = std::ranges::find_if(known.probes, [&](const Probe& one) {
      return one.device == probe.device && one.toolchain == probe.toolchain && one.options == probe.options;
    });
    if (same != known.probes.end() && !outweighs(probe.verdict, same->verdict)) continue;
    (same == known.probes.end() ? known.probes.emplace_back() : *same) = probe;
    has_changed = has_changed || probe.verdict != Verdict::skipped;
  }
  if (has_changed) known.attribution = attribute(known.probes, known.right_spellings);
  if (known.saved_folder.empty()) known.saved_folder = other.saved_folder;
}

class Merger {
 public:
  void add(NamedRun named) {
    Run& run = named.run;
    if (!run.missing.empty())
      add_missing(run.origins.empty() ? named.name + ": " + run.missing : run.missing);
    if (run.origins.empty()) {
      run.origins = {origin_of(named.name, run)};
      run.notes.clear();
      if (!run.coverage.empty()) run.origins[0].notes.push_back(run.coverage);
    }
    if (merged_.origins.empty()) {
      merged_.environment = run.environment;
      merged_.environment.devices.clear();
      merged_.environment.compilers.clear();
      merged_.environment.seconds = 0;
    }
    merged_.environment.seconds += run.environment.seconds;
    const Renames devices = enter_devices(run);
    const Renames compilers = enter_compilers(run);
    const auto adopt = [&](auto& built) {
      const DeviceInfo* device = find_device(run, built.device);
      if (!device || std::ranges::count(device->compilers, built.toolchain, &CompilerInfo::id) == 0)
        apply_rename(built.toolchain, compilers);
      apply_rename(built.device, devices);
    };
    Renames causes;
    for (Cause& cause : run.causes) {
      std::ranges::for_each(cause.probes, adopt);
      const std::string id = cause.id;
      causes[id] = enter_cause(std::move(cause));
    }
    for (Result& result : run.results) {
      adopt(result);
      apply_rename(result.cause, causes);
      merged_.results.push_back(std::move(result));
    }
    for (KernelNote& note : run.kernels) {
      adopt(note);
      if (std::ranges::count(merged_.kernels, note) == 0) merged_.kernels.push_back(std::move(note));
    }
    for (RunOrigin& origin : run.origins) {
      for (std::string& id : origin.devices) apply_rename(id, devices);
      for (std::string& id : origin.causes) apply_rename(id, causes);
      merged_.origins.push_back(std::move(origin));
    }
    for (const Absence& absence : run.environment.absent) enter_absence(absence);
    std::ranges::move(run.notes, std::back_inserter(merged_.notes));
  }

  Run take() { return std::move(merged_); }

 private:
  void add_missing(const std::string& text) {
    merged_.missing += (merged_.missing.empty() ? "" : "; ") + text;
  }

  // The same hardware under another driver is another line of the grid.
  Renames enter_devices(const Run& run) {
    Renames renames;
    const Renames identities = device_identities(run);
    for (DeviceInfo device : run.environment.devices) {
      std::string thing = identities.at(device.id) + "\n" + device.driver;
      for (const CompilerInfo& compiler : device.compilers) thing += "\n" + compiler.version;
      const auto [id, is_new] = devices_.enter(thing, device.id);
      renames[device.id] = id;
      device.id = id;
      if (is_new) merged_.environment.devices.push_back(std::move(device));
    }
    return renames;
  }

  // A saved environment repeats the devices' own compilers, which are told apart by their devices.
  Renames enter_compilers(const Run& run) {
    std::set<std::pair<std::string, std::string>> own;
    for (const DeviceInfo& device : run.environment.devices) {
      for (const CompilerInfo& compiler : device.compilers) own.emplace(compiler.id, compiler.version);
    }
    Renames renames;
    for (const CompilerInfo& compiler : run.environment.compilers) {
      if (own.contains({compiler.id, compiler.version}) || renames.contains(compiler.id)) continue;
      const std::string first_id = compiler.id.substr(0, compiler.id.rfind('#'));
      const auto [id, is_new] = compilers_.enter(first_id + "\n" + compiler.version, compiler.id);
      renames[compiler.id] = id;
      if (is_new) merged_.environment.compilers.push_back({id, compiler.version});
    }
    return renames;
  }

  /// Gives the id that it has in the merged run: that of the first cause with which it shares a shape.
  std::string enter_cause(Cause cause) {
    const std::vector<std::string> names = cause.names();
    std::size_t place = merged_.causes.size();
    for (const std::string& name : names) {
      if (cause_places_.contains(name)) place = std::min(place, cause_places_.at(name));
    }
    const bool is_new = place == merged_.causes.size();
    for (const std::string& name : names) {
      if (cause_places_.try_emplace(name, place).second && !is_new)
        merged_.causes[place].other_shapes.push_back(name);
    }
    if (is_new) return merged_.causes.emplace_back(std::move(cause)).id;
    // The probes are those of the first shape.
    if (merged_.causes[place].id == cause.id) merge_cause(merged_.causes[place], cause);
    return merged_.causes[place].id;
  }

  void enter_absence(const Absence& absence) {
    const auto is_same = [&](const Absence& one) {
      return one.id == absence.id && one.reason == absence.reason;
    };
    if (std::ranges::none_of(merged_.environment.absent, is_same))
      merged_.environment.absent.push_back(absence);
  }

  Run merged_;
  IdBook devices_;
  IdBook compilers_;
  std::map<std::string, std::size_t> cause_places_;
};

std::string last_parts(const std::filesystem::path& path, std::ptrdiff_t count) {
  const std::ptrdiff_t parts = std::distance(path.begin(), path.end());
  std::filesystem::path tail;
  for (auto part = std::next(path.begin(), parts - std::min(count, parts)); part != path.end(); ++part)
    tail /= *part;
  return tail.string();
}

}  // namespace

std::map<std::string, std::string> device_identities(const Run& run) {
  Renames identities;
  std::map<std::string, int> twins;
  for (const DeviceInfo& device : run.environment.devices) {
    // "openmp:avx2" names an instruction set, where "cuda:1" is only a position.
    const std::string id = device.id.substr(0, device.id.rfind('#'));
    const std::string unnumbered = id.substr(0, id.find_last_not_of("0123456789") + 1);
    const std::string sort =
        fmt::format("{}\n{}\n{}", unnumbered.ends_with(':') ? unnumbered : id, device.platform, device.name);
    identities[device.id] = fmt::format("{}\n{}", sort, ++twins[sort]);
  }
  for (const Result& result : run.results) identities.try_emplace(result.device, result.device);
  return identities;
}

const DeviceInfo* find_device(const Run& run, std::string_view id) {
  const auto found = std::ranges::find(run.environment.devices, id, &DeviceInfo::id);
  return found == run.environment.devices.end() ? nullptr : &*found;
}

// CUDA's name for a GPU has its architecture after it.
bool is_cuda_twin(const DeviceInfo& cuda, const DeviceInfo& device) {
  return cuda.kind == "cuda" && device.kind != "cuda" && (cuda.name + " (").starts_with(device.name + " (");
}

std::string compiler_version(const Run& run, std::string_view device, std::string_view toolchain) {
  const DeviceInfo* info = find_device(run, device);
  for (const auto* compilers : {info ? &info->compilers : nullptr, &run.environment.compilers}) {
    if (!compilers) continue;
    const auto found = std::ranges::find(*compilers, toolchain, &CompilerInfo::id);
    if (found != compilers->end()) return found->version;
  }
  const auto note = std::ranges::find(run.kernels, toolchain, &KernelNote::toolchain);
  return note == run.kernels.end() ? "" : note->compiler;
}

RunOrigin origin_of(const std::string& name, const Run& run) {
  const Environment& environment = run.environment;
  RunOrigin origin{name,
                   environment.release,
                   environment.command,
                   environment.seed,
                   environment.system,
                   environment.started,
                   environment.seconds};
  for (const DeviceInfo& device : environment.devices) origin.devices.push_back(device.id);
  for (const Cause& cause : run.causes) origin.causes.push_back(cause.id);
  origin.notes = run.notes;
  return origin;
}

Run merge_runs(std::vector<NamedRun> runs) {
  std::vector<NamedRun*> order;
  order.reserve(runs.size());
  for (NamedRun& named : runs) order.push_back(&named);
  std::ranges::sort(order, {},
                    [](const NamedRun* one) { return std::tie(one->run.environment.started, one->name); });
  Merger merger;
  for (NamedRun* named : order) merger.add(std::move(*named));
  return merger.take();
}

std::vector<NamedRun> load_runs(std::span<const std::filesystem::path> paths) {
  std::vector<std::filesystem::path> whole;
  for (const std::filesystem::path& path : paths) {
    std::error_code ignored;
    const auto normal = std::filesystem::absolute(path, ignored).lexically_normal();
    if (std::ranges::count(whole, normal) != 0)
      throw InputError(fmt::format("'{}' is given twice, and would be counted twice", path.string()));
    whole.push_back(normal);
  }
  std::vector<NamedRun> runs(paths.size());
  std::set<std::string> names;
  for (std::ptrdiff_t parts = 1; names.size() < paths.size(); ++parts) {
    names.clear();
    for (std::size_t i = 0; i < paths.size(); ++i)
      runs[i].name = *names.insert(last_parts(whole[i], parts)).first;
  }
  for (std::size_t i = 0; i < paths.size(); ++i) runs[i].run = load_run(paths[i]);
  return runs;
}

}  // namespace pixparity
