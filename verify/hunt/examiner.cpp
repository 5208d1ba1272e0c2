#include "verify/hunt/examiner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "verify/hunt/interpreter.h"
#include "verify/hunt/source.h"
#include "verify/interrupt.h"

namespace pixparity::hunt {
namespace {

constexpr int max_builds_per_batch = 32;
constexpr std::size_t max_reason_bytes = 4000;
constexpr std::size_t least_guard_bytes = 256;

std::size_t store_bytes(const Specimen& specimen) { return lane_bits(specimen.routine.store) / 8; }

std::size_t slot_bytes(const Specimen& specimen) {
  return round_up(specimen.items() * store_bytes(specimen) + least_guard_bytes, job_align_bytes);
}

Job job_for(std::span<const Specimen> specimens, const Station& station, Bytes& input) {
  Job job{.target = station.target(),
          .program = {.name = "hunt", .source = batch_source(specimens, station.dialect)}};
  if (station.dialect.is_cpu) job.program.entry = dispatch_entry;
  for (const Specimen& specimen : specimens) {
    const auto number = static_cast<std::int32_t>(job.launches.size());
    JobLaunch launch{station.dialect.is_cpu ? job.program.entry : fmt::format("k{}", number),
                     specimen.items(),
                     input.size(),
                     job.output_bytes,
                     {static_cast<std::int32_t>(specimen.items())}};
    if (station.dialect.is_cpu) launch.integers.push_back(number);
    job.launches.push_back(std::move(launch));
    const Bytes groups = packed_input(specimen);
    input.insert(input.end(), groups.begin(), groups.end());
    input.resize(round_up(input.size(), job_align_bytes));
    job.output_bytes += slot_bytes(specimen);
  }
  return job;
}

Sighting judge_slot(const Specimen& specimen, std::span<const std::uint8_t> slot, std::uint8_t fill) {
  Sighting sighting{Verdict::pass};
  const Column expected = expected_values(specimen);
  const std::size_t width = store_bytes(specimen);
  for (std::size_t item = 0; item < expected.size(); ++item) {
    std::uint32_t actual = 0;
    std::memcpy(&actual, &slot[item * width], width);
    if (actual == expected[item]) continue;
    if (sighting.wrong_items.empty()) sighting = {Verdict::mismatch, "", {}, expected[item], actual};
    sighting.wrong_items.push_back(item);
  }
  if (std::ranges::any_of(slot.subspan(expected.size() * width), [&](auto byte) { return byte != fill; })) {
    sighting.verdict = Verdict::mismatch;
    sighting.reason = "bytes after the last item changed";
  }
  return sighting;
}

}  // namespace

Clock::time_point time_after(double seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

std::vector<Station> stations_of(std::span<const Setup> setups, std::span<const DeviceInfo> devices) {
  std::vector<Station> stations;
  for (const Setup& setup : setups) {
    const DeviceInfo& device = *std::ranges::find(devices, setup.device, &DeviceInfo::id);
    stations.push_back({setup, device.dialect, device.platform,
                        device.kind == "opencl" ? "opencl:" + device.platform : device.kind});
  }
  return stations;
}

Result result_of(const std::string& case_name, const Station& station, const Specimen& specimen,
                 const Sighting& sighting) {
  Result result = blank_result(case_name, station.target());
  result.verdict = sighting.verdict;
  result.reason = sighting.reason;
  if (!is_divergence(sighting.verdict)) return result;
  result.reason = describe(specimen.routine, station.language) + "\n" + sighting.reason;
  if (sighting.wrong_items.empty()) return result;
  const std::size_t item = sighting.wrong_items[0];
  std::vector<std::string> values;
  for (std::size_t i = 0; i < specimen.columns.size(); ++i) {
    const Type type = specimen.routine.samples[i].type();
    values.push_back(fmt::format("x{} = {}", i, value_as(type, specimen.columns[i][item])));
  }
  const SampleType type =
      std::array{SampleType::u8, SampleType::u16, SampleType::s32}[store_bytes(specimen) / 2];
  result.diff = {
      .samples = sighting.wrong_items.size(),
      .total_samples = specimen.items(),
      .first = WrongSample{"out", static_cast<int>(item), 0, 0, type, value_as(Type::s32, sighting.expected),
                           value_as(Type::s32, sighting.actual)},
      .statistics = fmt::format("there {}", fmt::join(values, ", "))};
  return result;
}

std::vector<Sighting> Examiner::examine(std::span<const Specimen> specimens, const Station& station,
                                        Clock::time_point deadline) {
  deadline_ = deadline;
  builds_ = 0;
  unexplained_.reset();
  std::vector<Sighting> sightings(specimens.size(),
                                  {.reason = "its batch failed, and was not split far enough to tell why"});
  examine_part(specimens, station, sightings);
  const auto is_to_blame = [](const Sighting& one) {
    return is_divergence(one.verdict) && one.verdict != Verdict::mismatch;
  };
  if (std::ranges::any_of(sightings, is_to_blame)) unexplained_.reset();
  return sightings;
}

void Examiner::examine_part(std::span<const Specimen> specimens, const Station& station,
                            std::span<Sighting> sightings) {
  throw_if_interrupted();
  ++builds_;
  if (builds_ > max_builds_per_batch || (builds_ > 1 && Clock::now() > deadline_)) return;
  Bytes input;
  const Job job = job_for(specimens, station, input);
  const Outcome outcome = worker_.run(job, input, timeout_seconds_);
  const std::string reason = outcome.reason.substr(0, max_reason_bytes);
  if (outcome.verdict == Verdict::pass) {
    for (std::size_t i = 0; i < specimens.size(); ++i) {
      const std::span output(outcome.planes.at(0).bytes);
      sightings[i] =
          judge_slot(specimens[i],
                     output.subspan(job.launches[i].output_offset_bytes, slot_bytes(specimens[i])), job.fill);
    }
  } else if (outcome.verdict == Verdict::skipped || specimens.size() == 1) {
    std::ranges::fill(sightings, Sighting{outcome.verdict, reason});
  } else {
    unexplained_ = {outcome.verdict, reason};
    const std::size_t half = specimens.size() / 2;
    examine_part(specimens.first(half), station, sightings.first(half));
    examine_part(specimens.subspan(half), station, sightings.subspan(half));
  }
}

void run_examiners(const LaneOptions& options, const std::function<bool(int, Examiner&)>& turn) {
  // CUDA's switch covers NVRTC, the JIT and NVIDIA's OpenCL. Every kernel of a module is launched once, so
  // loading them one by one gains nothing.
  const std::vector<std::string> variables{"PIXPARITY_NO_CACHE=1", "CUDA_CACHE_DISABLE=1",
                                           "POCL_KERNEL_CACHE=0", "CUDA_MODULE_LOADING=EAGER"};
  Crew(options, variables).run(lane_count(options), [&](int lane, Worker& worker) {
    Examiner examiner(worker, options.timeout_seconds.value_or(60));
    return turn(lane, examiner);
  });
}

}  // namespace pixparity::hunt
