#include "bench/rows.h"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <set>

#include "backends/gpu/source_device.h"
#include "backends/registry.h"
#include "bench/peers/peers.h"
#include "bench/workloads.h"
#include "verify/kernel/call.h"
#include "verify/kernel/fair.h"

namespace pixparity::bench {
namespace {

// On a GPU, a smaller frame fits in the cache and takes about as long as a launch.
Size headline_size(const DeviceInfo& device) {
  return device.dialect.is_cpu ? Size{3840, 2160} : Size{8192, 8192};
}

template <class Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

/// Gathers the targets of each case.
class Planner {
 public:
  Planner(const Choices& choices, std::span<const DeviceInfo> devices)
      : choices_(choices), devices_(devices), threads_(choices.threads) {
    if (threads_.empty()) {
      threads_ = {1};
      add_once(threads_, omp_get_num_procs());
    }
  }

  // Ours stand beside a user's kernel, by our own conventions.
  void add_own(Workload workload, const DeviceInfo& device) {
    Work& work = workload.example.work;
    work.conventions = {};
    try {
      own_launches(work, {});
    } catch (const InputError&) {
      return;
    }
    std::vector<Target> targets;
    for (const Peer& peer : all_peers()) {
      const auto can = [&](int threads) { return peer.ways(work, device, threads) != 0; };
      if (is_wanted(peer.name, work, device) && std::ranges::any_of(threads_, can))
        targets.push_back(outsider(peer.name, device));
    }
    Axes axes = choices_.axes;
    axes.variants = {"plain", std::string(portable_variant), "tuned"};
    std::erase_if(axes.variants, [&](const std::string& name) { return !is_wanted(name, work, device); });
    DeviceInfo with_one_compiler = device;
    with_one_compiler.compilers.resize(1);
    std::ranges::move(own_targets({&with_one_compiler, 1}, axes), std::back_inserter(targets));
    if (std::ranges::count(choices_.axes.variants, copy_variant) != 0)
      targets.push_back(outsider(copy_variant, device));
    add(workload, device, targets);
  }

  void add(const Workload& workload, const DeviceInfo& device, const std::vector<Target>& targets) {
    if (targets.empty()) return;
    const auto [place, is_new] = entries_.try_emplace(
        key_of(workload.example), Entry{std::make_shared<Workload>(workload), batches_.size()});
    if (is_new) batches_.push_back({{workload.example}});
    Entry& entry = place->second;
    for (const Timing timing : choices_.timings.empty() ? workload.timings : choices_.timings)
      add_once(entry.timings[device.id], timing);
    if (copied_.emplace(workload.example.name, device.id).second)
      add_once(entry.outsiders, outsider(copy_variant, device));
    for (const Target& target : targets)
      add_once(target.build.toolchain.empty() ? entry.outsiders : batches_[entry.batch].targets, target);
  }

  std::vector<Row> take_rows() {
    if (choices_.adjust) choices_.adjust(batches_);
    std::vector<Row> rows;
    for (Batch& batch : batches_) {
      if (batch.cases.empty()) continue;
      Entry& entry = entries_.at(key_of(batch.cases[0]));
      batch.targets.insert(batch.targets.begin(), entry.outsiders.begin(), entry.outsiders.end());
      for (const DeviceInfo& device : devices_) {
        for (const int threads : is_host(device) ? threads_ : std::vector{0}) {
          for (const Timing timing : entry.timings[device.id])
            add_rows(rows, {entry.workload, {.placement = {.threads = threads}}, timing}, batch, device);
        }
      }
    }
    return rows;
  }

 private:
  struct Entry {
    std::shared_ptr<const Workload> workload;
    std::size_t batch = 0;
    /// The copies and peers, which no compiler of ours builds.
    std::vector<Target> outsiders;
    /// By device.
    std::map<std::string, std::vector<Timing>> timings;
  };

  static Target outsider(std::string_view variant, const DeviceInfo& device) {
    return {device, {std::string(variant)}};
  }

  // Past 25x25, one run of a filter that visits every pixel of the window takes seconds on the least frame.
  [[nodiscard]] bool is_wanted(std::string_view variant, const Work& work, const DeviceInfo& device) const {
    if (variant == portable_variant && !backend_of(device.id).has_portable_kernels) return false;
    if (!choices_.axes.variants.empty()) return std::ranges::count(choices_.axes.variants, variant) != 0;
    const int radius = window_side(work) / 2;
    if (variant == portable_variant)
      return device.dialect.ptx_packed_min_max && radius > 0 && radius <= max_network_radius &&
             work.image.type != SampleType::f32;
    if (variant == "cupy" && work.image.type != SampleType::u8 && choices_.selection.level == Level::quick &&
        !choices_.selection.type)
      return false;
    // The plain C++ is the same for every instruction set.
    if (variant == "plain" && is_host(device) &&
        &device != &*std::ranges::find(devices_, device.kind, &DeviceInfo::kind))
      return false;
    return radius <= 12 || variant == "tuned" || variant == "opencv" ||
           (variant == "ipp" && work.image.type == SampleType::u8);
  }

  [[nodiscard]] bool applies(const Row& row, const DeviceInfo& device) const {
    const Target& target = row.subject.target;
    const Peer* peer = target.kernel ? nullptr : find_peer(target.build.variant);
    if (peer && (peer->ways(row.subject.work, device, row.subject.placement.threads) == 0 ||
                 (!peer->enter && row.timing != Timing::warm)))
      return false;
    if (row.timing != Timing::transfers) return true;
    // A stream moves one buffer in, and plain buffers out.
    if (const Call call = target.kernel ? parse_call(*target.kernel) : Call{};
        call.binds(Binding::Kind::input_plane) || call.binds(Binding::Kind::output_texture))
      return false;
    const bool is_slow_default = choices_.axes.variants.empty() && (target.build.variant == "plain" ||
                                                                    target.build.variant == portable_variant);
    return !is_host(device) && peer == nullptr && !is_slow_default && target.memory == Memory::device;
  }

  void add_rows(std::vector<Row>& rows, Row row, const Batch& batch, const DeviceInfo& device) const {
    const int threads = row.subject.placement.threads;
    for (const Target& target : batch.targets) {
      if (target.device.id != device.id) continue;
      row.subject = {
          .work = batch.cases[0].work,
          .placement = target.kernel ? fair_placement(*target.kernel, target.memory) : own_placement,
          .target = target};
      if (!target.kernel && target.memory == Memory::pitched)
        row.subject.placement.input = row.subject.placement.output = {0, pitch_align_bytes};
      row.subject.placement.threads = threads;
      if (applies(row, device)) rows.push_back(row);
    }
  }

  const Choices& choices_;
  std::span<const DeviceInfo> devices_;
  std::vector<int> threads_;
  std::vector<Batch> batches_;
  std::map<std::string, Entry> entries_;
  /// The cases and devices that have a copy.
  std::set<std::pair<std::string, std::string>> copied_;
};

}  // namespace

std::vector<Row> plan_rows(const Choices& choices, const Catalog& catalog,
                           std::span<const DeviceInfo> devices) {
  Planner planner(choices, devices);
  for (const DeviceInfo& device : devices) {
    if (device.id == reference_id) continue;
    if (!choices.kernels_only) {
      for (const Workload& workload : own_workloads(choices, catalog, headline_size(device)))
        planner.add_own(workload, device);
    }
    for (const Selection& selection : choices.kernels) {
      std::vector<Target> targets = kernel_targets(devices, *selection.kernel, choices.axes);
      std::erase_if(targets, [&](const Target& target) { return target.device.id != device.id; });
      // A reference is timed on the frame of the kernels that it judges.
      for (const Workload& workload : kernel_workloads(
               choices, selection,
               headline_size(selection.reference ? selection.reference->target.device : device))) {
        planner.add_own(workload, device);
        planner.add(workload, device, targets);
      }
    }
  }
  return planner.take_rows();
}

std::string key_of(const Case& example) {
  std::string key = example.name;
  for (const auto& [flag, value] : declarations_of(example.work.conventions))
    key += fmt::format(" {} {}", flag, value);
  return key;
}

Result blank_result(const Row& row) {
  Result result = blank_result(row.workload->example.name, row.subject.target);
  result.timing = name_of(row.timing);
  result.threads = row.subject.placement.threads;
  return result;
}

std::vector<std::string> variant_names() {
  std::vector<std::string> names{"tuned", "plain", std::string(portable_variant), std::string(copy_variant)};
  names.insert(names.end(), peer_variants.begin(), peer_variants.end());
  return names;
}

}  // namespace pixparity::bench
