#include "bench/measurer.h"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "backends/gpu/source_device.h"
#include "backends/openmp/streaming.h"
#include "backends/registry.h"
#include "bench/peers/peers.h"
#include "common/error.h"
#include "verify/worker/serve.h"

namespace pixparity::bench {
namespace {

constexpr int least_samples = 3;
constexpr int most_samples = 11;
constexpr int most_runs = 200;

/// How much time a row is given.
struct Budget {
  /// A batch of runs is long enough to hide its first launch.
  double batch_seconds;
  double samples_seconds;
  /// A slower run gets a smaller frame...
  double run_seconds;
  /// ...but never one too small to keep the device busy.
  double least_pixels;
};

Budget budget_for(const Case& subject, const DeviceInfo& device) {
  const int threads = subject.placement.threads != 0 ? subject.placement.threads : omp_get_num_procs();
  Budget budget = device.dialect.is_cpu ? Budget{0.002, 0.15, 0.05, 32768.0 * threads}
                                        : Budget{0.0015, 0.03, 0.01, 1 << 21};
  if (subject.target.build.variant == "tuned" || subject.target.build.variant == portable_variant)
    budget.run_seconds *= 5;
  return budget;
}

// A user's kernel may need the very size that its case names.
bool may_be_slow(const Case& subject, const DeviceInfo& device) {
  const std::string& variant = subject.target.build.variant;
  if (subject.target.kernel || variant == copy_variant || !contains(subject.work.chain, Operation::median))
    return false;
  return device.dialect.is_cpu || subject.work.settings.radius > max_network_radius ||
         (variant != "tuned" && variant != portable_variant);
}

double pixels_of(Size size) { return static_cast<double>(size.width) * size.height; }

std::vector<double> take_samples(Contender& contender, Timing timing, const Budget& budget, int rounds) {
  const int least_runs = contender.least_runs();
  double once = 0;
  const double first_seconds = wall_seconds([&] { once = contender.time_runs(least_runs) / least_runs; });
  const auto fitting = [&](double seconds, double each, int least, int most) {
    return static_cast<int>(std::clamp<double>(std::ceil(seconds / std::max(each, 1e-9)), least, most));
  };
  const int runs = timing == Timing::cold ? 1 : fitting(budget.batch_seconds, once, least_runs, most_runs);
  // An eviction is not timed, but on a CPU it takes far longer than the run.
  const double sample_seconds = timing == Timing::cold ? first_seconds : once * runs;
  const int count = rounds * fitting(budget.samples_seconds, sample_seconds, least_samples, most_samples);
  std::vector<double> seconds;
  if (runs == least_runs) seconds.push_back(once);
  while (std::ssize(seconds) < count) seconds.push_back(contender.time_runs(runs) / runs);
  return seconds;
}

// Our CPU kernels try each kind of store in their first runs. The kind that they keep is checked and timed.
void finish_trial(Contender& contender, const Case& subject, const Frame& frame) {
  // Medians beyond 5x5 have only one kind, and are slow.
  if (subject.target.kernel || subject.target.build.variant != "tuned" || window_side(subject.work) > 5 ||
      frame.traffic_bytes() < openmp::least_tried_bytes)
    return;
  contender.time_runs(openmp::StreamingTrial::most_runs);
  contender.poison_outputs();
  contender.time_runs(1);
}

// A kernel that changes its input, or keeps state, can be right only once. The first check sees what the
// samples damaged. The second sees a kernel that no longer writes, whose first answer would still be there.
std::optional<Diff> check_again(Contender& contender) {
  if (std::optional<Diff> diff = contender.check()) return diff;
  contender.poison_outputs();
  contender.time_runs(1);
  return contender.check();
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

// A GPU's rows leave the cores free to make and compare frames. A CPU's keep to their own threads.
Workbench& Measurer::workbench_for(const Case& subject) {
  const Target& target = subject.target;
  if (!workbenches_.contains(target.device.id))
    workbenches_.try_emplace(target.device.id, open_same_device(target.device.id, target.device.name));
  Workbench& workbench = workbenches_.at(target.device.id);
  const DeviceInfo& info = workbench.device().info();
  omp_set_num_threads(info.dialect.is_cpu ? std::max(subject.placement.threads, 1)
                                          : divide_up(omp_get_num_procs(), 2));
  return workbench;
}

std::unique_ptr<Contender> Measurer::contender_for(Case subject, const Frame& frame, Timing timing, int way) {
  Workbench& workbench = workbench_for(subject);
  Device& device = workbench.device();
  subject.work = frame.work;
  subject.fill = frame.fill;
  subject.target.device = device.info();
  const std::string& variant = subject.target.build.variant;
  const bool cold = timing == Timing::cold;
  if (variant == copy_variant) {
    return timing == Timing::transfers ? make_link_limit(workbench, frame)
                                       : make_resident(workbench, frame, copy_work(device, frame), cold);
  }
  if (const Peer* peer = find_peer(variant)) {
    if (peer->enter) return make_resident(workbench, frame, peer->enter(device, frame, way), cold);
    return python_peers_.try_emplace({variant, subject.target.device.id}, variant, device.info())
        .first->second.contender(frame, subject.placement.threads, way);
  }
  DeviceWork timed = kernel_work(device, subject);
  return timing == Timing::transfers ? make_streamed(workbench, frame, std::move(timed))
                                     : make_resident(workbench, frame, std::move(timed), cold);
}

Measurement Measurer::rehearse(Case subject) {
  Device& device = workbench_for(subject).device();
  subject.target.device = device.info();
  omp_set_num_threads(1);
  const bool is_peer = find_peer(subject.target.build.variant) != nullptr;
  Measurement measurement;
  double seconds = 0;
  if (!is_peer) {
    seconds = wall_seconds([&] {
      for (const BuildRecord& record : kernel_work(device, subject).executor->builds()) {
        measurement.compiler = record.compiler;
        measurement.warnings = record.warnings;
      }
    });
  }
  // Peers, and OpenCL for CPUs, finish building at the first launch.
  if (is_peer || (device.info().dialect.is_cpu && !subject.target.kernel)) {
    const Size size = subject.work.size();
    const Pattern pattern =
        blank_pattern(resized(subject.work, {subject.work.packed ? size.width : std::min(size.width, 64),
                                             std::min(size.height, 16)}));
    const Frame frame(pattern, pattern.work.size());
    const std::unique_ptr<Contender> contender = contender_for(subject, frame, Timing::warm, 0);
    seconds += wall_seconds([&] { contender->time_runs(1); });
  }
  measurement.seconds = {seconds};
  return measurement;
}

void Measurer::set_pattern(Pattern pattern) {
  frames_.clear();
  pattern_ = std::move(pattern);
}

const Frame& Measurer::frame_of(Size size) { return frames_.try_emplace(size, pattern_, size).first->second; }

Measurement Measurer::measure_way(const Case& subject, Timing timing, int way, int rounds) {
  const DeviceInfo& device = workbench_for(subject).device().info();
  const Budget budget = budget_for(subject, device);
  const Size whole = subject.work.size();
  // A peer keeps its rows as long and as aligned as ours.
  const bool keep_width = !device.dialect.is_cpu || subject.target.build.variant != "plain";
  Size size =
      may_be_slow(subject, device) ? smaller_frame(pattern_, whole, budget.least_pixels, keep_width) : whole;
  std::unique_ptr<Contender> contender = contender_for(subject, frame_of(size), timing, way);
  // The first run also loads code and touches memory.
  contender->time_runs(1);
  if (size != whole) {
    const double pixels = pixels_of(size) * budget.run_seconds / contender->time_runs(1);
    const Size larger =
        pixels > pixels_of(whole) / 2 ? whole : smaller_frame(pattern_, whole, pixels, keep_width);
    if (larger == whole || pixels_of(larger) > 1.5 * pixels_of(size)) {
      size = larger;
      contender.reset();
      contender = contender_for(subject, frame_of(size), timing, way);
      contender->time_runs(1);
    }
  }

  if (is_host(device)) finish_trial(*contender, subject, frame_of(size));

  Measurement measurement{.diff = contender->check(),
                          .frame = size,
                          .traffic_bytes = frame_of(size).traffic_bytes(),
                          .compared = contender->compared()};
  if (!measurement.diff) measurement.seconds = take_samples(*contender, timing, budget, rounds);
  if (!measurement.diff && subject.target.kernel) {
    measurement.diff = check_again(*contender);
    if (measurement.diff) measurement.reason = "it was right at first, and wrong when it ran again:";
  }
  if (measurement.diff) {
    measurement.verdict = Verdict::mismatch;
    measurement.seconds.clear();
  }
  return measurement;
}

Measurement Measurer::measure(const Case& subject, Timing timing, int rounds) {
  const Peer* peer = find_peer(subject.target.build.variant);
  const int ways =
      peer ? peer->ways(subject.work, workbench_for(subject).device().info(), subject.placement.threads) : 1;
  Measurement best = measure_way(subject, timing, 0, rounds);
  for (int way = 1; way < ways; ++way) {
    try {
      Measurement other = measure_way(subject, timing, way, rounds);
      if (best.diff || (!other.diff && quantile(other.seconds, 0.5) < quantile(best.seconds, 0.5)))
        best = std::move(other);
    } catch (const DeviceFault& error) {
      best.compared += std::string("; another way failed: ") + error.what();
    }
  }
  return best;
}

bool Measurer::is_sound() {
  try {
    for (auto& [id, workbench] : workbenches_) workbench.device().finish();
  } catch (const std::runtime_error&) {
    return false;
  }
  return true;
}

}  // namespace pixparity::bench
