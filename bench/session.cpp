#include "bench/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>

#include "backends/gpu/fusion.h"
#include "backends/gpu/source_device.h"
#include "bench/peers/peers.h"
#include "common/cancel.h"
#include "common/error.h"

namespace pixparity::bench {
namespace {

constexpr double most_start_seconds = 200e-6;

Pattern pattern_of(const Workload& workload) {
  const Case& example = workload.example;
  if (!example.input) return make_pattern(example.work, workload.picture, example.seed, oracle_of(example));
  return {example.work, {}, *example.input, oracle_of(example).expected(example.work, *example.input)};
}

double reference_cost(const Workload& workload) {
  const int side = window_side(workload.example.work);
  return (workload.picture == Picture::photo ? 5e-3 : 5e-4) * side * side *
         workload.example.work.image.channels;
}

double build_cost(const Case& subject) {
  const int radius = window_side(subject.work) / 2;
  return subject.target.build.variant == "plain" || radius > max_network_radius
             ? 0.2
             : 0.2 + 0.02 * radius * radius * radius;
}

}  // namespace

Session::Session(Run& run, SessionOptions options)
    : run_(run),
      options_(std::move(options)),
      command_(measurer_command(options_.worker_program, options_.times_builds ? folder_.path() : "")),
      measurer_(command_) {}

// Equal for rows that need the same programs, and empty for one that needs none.
std::string Session::build_key(const Case& subject) {
  const Target& target = subject.target;
  const DeviceInfo& device = target.device;
  const Result row = blank_result("", target);
  std::string key = fmt::format("{}\n{}\n{}\n{}\n", row.device, row.variant, row.toolchain, row.options);
  if (target.kernel) return key + target.kernel->source;
  if (find_peer(row.variant)) return key + case_name(resized(subject.work, {}));
  if (row.variant == copy_variant || device.dialect.syntax == Syntax::none || is_host(device)) return "";
  try {
    for (const Step& step : fused_steps(subject.work, target.build, device.dialect))
      key += program_key(step, target.build, device.dialect);
  } catch (const Unavailable&) {
    return "";
  }
  return key;
}

// A peer is slow to start, so one task has all of its builds.
std::vector<Session::Task> Session::tasks_for(std::span<const Row> rows) {
  std::vector<Task> tasks;
  std::map<std::string, std::vector<std::pair<const Case*, Measurement*>>> peers;
  for (const Row& row : rows) {
    const std::string& name = row.workload->example.name;
    if (const auto [place, is_new] = patterns_.try_emplace(key_of(row.workload->example)); is_new) {
      tasks.push_back({name, reference_cost(*row.workload),
                       [&row, &pattern = place->second](Worker&) { pattern = pattern_of(*row.workload); }});
    }
    const std::string key = build_key(row.subject);
    if (key.empty() || builds_.contains(key)) continue;
    Measurement& build = builds_[key];
    if (const std::string& variant = row.subject.target.build.variant; find_peer(variant)) {
      peers[variant].emplace_back(&row.subject, &build);
    } else {
      tasks.push_back({name, build_cost(row.subject),
                       [&row, &build](Worker& measurer) { build = rehearse_in(measurer, row.subject); }});
    }
  }
  for (const auto& [name, builds] : peers) {
    tasks.push_back({name, 1e9, [builds = builds](Worker& measurer) {
                       for (const auto& [subject, build] : builds) *build = rehearse_in(measurer, *subject);
                     }});
  }
  return tasks;
}

void Session::run_tasks(std::vector<Task> tasks) {
  std::ranges::stable_sort(tasks, std::greater{}, &Task::cost);
  std::atomic<std::size_t> next{0};
  std::size_t done = 0;
  std::mutex progress;
  Crew(lane_count(options_), command_).run(lane_count(options_), [&](int /*lane*/, Worker& measurer) {
    const std::size_t index = next++;
    if (index >= tasks.size()) return false;
    tasks[index].run(measurer);
    const std::lock_guard lock(progress);
    if (options_.on_progress) options_.on_progress(++done, tasks.size(), "preparing " + tasks[index].name);
    return true;
  });
  throw_if_interrupted();
}

void Session::drop_missing_peers(std::vector<Row>& rows) {
  const auto id_of = [](const Row& row) {
    return row.subject.target.build.variant + " on " + row.subject.target.device.id;
  };
  std::map<std::string, std::string> missing;
  std::set<std::string> present;
  for (const Row& row : rows) {
    if (!find_peer(row.subject.target.build.variant)) continue;
    const Measurement& build = builds_.at(build_key(row.subject));
    if (build.verdict != Verdict::skipped) present.insert(id_of(row));
    missing[id_of(row)] = build.reason;
  }
  std::erase_if(missing, [&](const auto& peer) { return present.contains(peer.first); });
  std::erase_if(rows, [&](const Row& row) { return missing.contains(id_of(row)); });
  for (const auto& [id, reason] : missing) run_.environment.absent.push_back({id, reason});
}

void Session::prepare(std::vector<Row>& rows) {
  const double seconds = wall_seconds([&] { run_tasks(tasks_for(rows)); });
  run_.notes.push_back(fmt::format("Building and the reference took {:.1f} s, before any timing.", seconds));
  drop_missing_peers(rows);
}

Speed Session::speed_of(const Row& row, const Result& result, const Measurement& measurement) const {
  const double seconds = std::max(quantile(measurement.seconds, 0.5), 1e-9);
  Speed speed{.seconds = seconds,
              .gpx_per_s = 1e-9 * measurement.frame.width * measurement.frame.height / seconds,
              .gb_per_s = 1e-9 * static_cast<double>(measurement.traffic_bytes) / seconds,
              .spread = (quantile(measurement.seconds, 0.75) - quantile(measurement.seconds, 0.25)) / seconds,
              .samples = static_cast<int>(measurement.seconds.size())};
  if (measurement.frame != row.subject.work.size()) speed.frame = measurement.frame;
  const Result* copy = result.variant == copy_variant
                           ? nullptr
                           : find_rival(run_.results, result, copy_variant, result.device);
  if (copy) speed.of_copy = speed.gb_per_s / copy->speed->gb_per_s;
  return speed;
}

void Session::note_kernel(const Result& result, const Measurement& build) {
  const KernelNote note{result.variant, result.device, result.toolchain, build.compiler, build.warnings};
  if (!note.compiler.empty() && std::ranges::count(run_.kernels, note) == 0) run_.kernels.push_back(note);
}

Measurement Session::take_measurement(const Row& row) {
  const Pattern* pattern = &patterns_.at(key_of(row.workload->example));
  const bool is_known = std::exchange(sent_, pattern) == pattern && measurer_.is_running();
  return measure_in(measurer_, row, is_known ? nullptr : pattern, options_.rounds,
                    options_.timeout_seconds.value_or(120.0 * options_.rounds));
}

// A thread that has no core holds up each run for a slice of the scheduler's, so evenly that the spread stays
// small. With a core each, threads copy no slower than one does, but for the time that it takes to start
// them.
std::string waiting_note(const Result& copy, double alone_seconds) {
  constexpr double most_slowdown = 2;
  const double seconds = copy.speed->seconds;
  if (seconds <= most_slowdown * alone_seconds + most_start_seconds) return "";
  return fmt::format(
      "On {0}, the copy for {1} took {2:.0f} us on {3} threads and {4:.0f} us on one: the machine is busy, "
      "or has too few cores. Any row on {3} threads may have timed the wait for a core, whatever its spread.",
      copy.device, copy.case_name, 1e6 * seconds, copy.threads, 1e6 * alone_seconds);
}

void Session::note_waiting_threads(const Row& row, const Result& copy) {
  if (copy.speed->seconds <= most_start_seconds || waited_.contains({copy.device, copy.threads})) return;
  Row alone = row;
  alone.subject.placement.threads = 1;
  const Result* known = find_rival(run_.results, blank_result(alone), copy_variant, copy.device);
  const std::vector<double> samples =
      known ? std::vector{known->speed->seconds} : take_measurement(alone).seconds;
  const std::string note = samples.empty() ? "" : waiting_note(copy, quantile(samples, 0.5));
  if (note.empty()) return;
  waited_.emplace(copy.device, copy.threads);
  run_.notes.push_back(note);
}

const Result& Session::measure(const Row& row) {
  throw_if_interrupted();
  Result result = blank_result(row);
  const Measurement& build = builds_[build_key(row.subject)];
  const Measurement measurement = build.verdict == Verdict::build_error ? build : take_measurement(row);
  result.verdict = measurement.verdict;
  result.reason = measurement.reason;
  result.diff = measurement.diff;
  result.compared = measurement.compared;
  if (result.verdict == Verdict::pass) {
    result.speed = speed_of(row, result, measurement);
    if (options_.times_builds && !build.seconds.empty() && !find_peer(result.variant))
      result.speed->compile_seconds = build.seconds[0];
    if (result.variant == copy_variant && result.threads > 1) note_waiting_threads(row, result);
  }
  if (is_users(row.subject.target)) note_kernel(result, build);
  return run_.results.emplace_back(std::move(result));
}

const Result* find_rival(std::span<const Result> results, const Result& result, std::string_view variant,
                         std::string_view device) {
  const auto found = std::find_if(results.rbegin(), results.rend(), [&](const Result& other) {
    return other.speed && other.variant == variant && other.case_name == result.case_name &&
           other.device == device && other.timing == result.timing && other.threads == result.threads;
  });
  return found == results.rend() ? nullptr : &*found;
}

}  // namespace pixparity::bench
