#include "verify/hunt/examiner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "backends/cuda/toolkit.h"
#include "common/cancel.h"
#include "verify/hunt/interpreter.h"
#include "verify/hunt/load_source.h"
#include "verify/hunt/ptx_source.h"
#include "verify/hunt/source.h"

namespace pixparity::hunt {
namespace {

/// Enough to halve a batch down to two programs that hang.
constexpr int max_hangs_per_batch = 16;
constexpr std::size_t max_reason_bytes = 4000;
constexpr std::size_t least_guard_bytes = 256;
/// OpenCL needs aligned sub-buffers.
constexpr std::size_t slot_align_bytes = 1024;

std::size_t slot_bytes(const Specimen& specimen) {
  return round_up(specimen.items * Record(specimen.routine).size_bytes + least_guard_bytes, slot_align_bytes);
}

/// Why its result would say nothing of this compiler; else empty.
std::string obstacle_of(const Specimen& specimen, const Target& setup) {
  const Routine& routine = specimen.routine;
  const Dialect& dialect = setup.device.dialect;
  if (routine.is_ptx && dialect.ptx_architecture < ptx_architecture_of(routine))
    return fmt::format("it has an instruction of sm_{}", ptx_architecture_of(routine));
  if (!dialect.limits.has_64_bit_integers && !routine.is_expression())
    return "the device has no 64-bit integers";
  if (!has_float(routine.body)) return "";
  if (setup.build.options.find("fast") != std::string::npos) return "fast math may change its floats";
  return !dialect.limits.has_denormals && answer_of(specimen).has_denormals ? "the device flushes denormals"
                                                                            : "";
}

Observation judge_slot(const Specimen& specimen, std::span<const std::uint8_t> slot) {
  Bytes expected = answer_of(specimen).records;
  expected.resize(slot.size(), output_fill);
  if (std::ranges::equal(expected, slot)) return {Verdict::pass};
  Observation observation{Verdict::mismatch};
  const Record record(specimen.routine);
  for (std::size_t item = 0; item < specimen.items; ++item) {
    std::vector<std::size_t>& wrong = observation.wrong_items;
    for (std::size_t store = 0; store < record.places.size(); ++store) {
      const std::size_t at = item * record.size_bytes + record.places[store].offset_bytes;
      const std::size_t size = record.places[store].size_bytes;
      if (std::memcmp(&expected[at], &slot[at], size) == 0) continue;
      if (wrong.empty()) {
        observation.store = store;
        std::memcpy(&observation.expected, &expected[at], size);
        std::memcpy(&observation.actual, &slot[at], size);
      }
      if (wrong.empty() || wrong.back() != item) wrong.push_back(item);
      std::memcpy(&expected[at], &slot[at], size);
    }
  }
  if (!std::ranges::equal(expected, slot)) observation.reason = "bytes outside its outputs changed";
  return observation;
}

Launch launch_of(const Specimen& specimen, const Dialect& dialect, std::int32_t number) {
  const Routine& routine = specimen.routine;
  const std::size_t threads = routine.is_ptx ? specimen.items : block_items;
  const bool shares_entry = is_dispatched(routine, dialect);
  Launch launch{shares_entry ? std::string(dispatch_entry) : fmt::format("k{}", number),
                {{divide_up(specimen.items, threads), 1, 1}, {static_cast<int>(threads), 1}},
                {{}, {}, Argument::of(static_cast<std::int32_t>(specimen.items))}};
  if (shares_entry) launch.arguments.push_back(Argument::of(number));
  for (std::size_t i = 0; i < routine.samples.size(); ++i) {
    if (!is_parameter(routine.samples[i], dialect)) continue;
    launch.arguments.push_back(Argument::of(specimen.columns[i][0]));
    launch.arguments.back().size_bytes = routine.samples[i].bits() / 8;
  }
  return launch;
}

Diff diff_of(const Specimen& specimen, const Observation& observation) {
  const std::size_t item = observation.wrong_items[0];
  std::vector<std::string> values;
  for (std::size_t i = 0; i < specimen.columns.size(); ++i) {
    const Word word = specimen.columns[i][item];
    values.push_back(specimen.routine.samples[i].type() == Type::u64
                         ? fmt::format("x{} = {:#x}", i, word)
                         : fmt::format("x{} = {}", i, static_cast<std::int64_t>(word)));
  }
  // Of 64 bits, a sample shows the half that differs.
  const std::size_t size = Record(specimen.routine).places.at(observation.store).size_bytes;
  const int shift = static_cast<std::uint32_t>(observation.expected ^ observation.actual) == 0 ? 32 : 0;
  return {
      .samples = observation.wrong_items.size(),
      .total_samples = specimen.items,
      .first = WrongSample{"out", static_cast<int>(item), 0, static_cast<int>(observation.store),
                           size == 1   ? SampleType::u8
                           : size == 2 ? SampleType::u16
                                       : SampleType::s32,
                           value_as(Type::s32, observation.expected >> shift),
                           value_as(Type::s32, observation.actual >> shift)},
      .statistics = values.empty() ? "it has no input" : fmt::format("there {}", fmt::join(values, ", "))};
}

}  // namespace

Clock::time_point time_after(double seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

LaunchList launches_for(std::span<const Specimen> specimens, const Target& setup, Bytes& input) {
  const Dialect& dialect = setup.device.dialect;
  LaunchList list{.build = setup.build,
                  .programs = {{.name = "hunt",
                                .source = batch_source(specimens, dialect),
                                .is_recorded = specimens[0].routine.is_ptx}},
                  .is_guarded = true,
                  .is_throwaway = true};
  if (dialect.syntax == Syntax::cpp) list.programs[0].entries = {std::string(dispatch_entry)};
  std::size_t output_bytes = 0;
  for (const Specimen& specimen : specimens) {
    Launch launch = launch_of(specimen, dialect, static_cast<std::int32_t>(list.passes.size()));
    launch.arguments[0].address = {0, input.size()};
    launch.arguments[1].address = {1, output_bytes};
    list.passes.push_back({.launch = std::move(launch)});

    const Bytes groups = packed_input(specimen);
    input.insert(input.end(), groups.begin(), groups.end());
    input.resize(round_up(input.size(), slot_align_bytes));
    output_bytes += slot_bytes(specimen);
  }
  list.buffers = {buffer_for("the input", input.size()), buffer_for("the output", output_bytes)};
  list.buffers[0].input_offset_bytes = 0;
  list.buffers[1].fill = output_fill;
  list.outputs = {{"out", {slot_align_bytes, static_cast<int>(output_bytes / slot_align_bytes)}, 1}};
  return list;
}

std::vector<Target> huntable(std::vector<Target> setups) {
  std::erase_if(setups, [](const Target& setup) { return setup.device.dialect.syntax == Syntax::none; });
  return setups;
}

bool takes_ptx(const Target& setup) {
  return setup.device.dialect.ptx_architecture != 0 &&
         cuda::tool_of(setup.build.toolchain) != cuda::Tool::nvrtc;
}

Result result_of(const std::string& case_name, const Target& setup, const Specimen& specimen,
                 const Observation& observation) {
  constexpr std::ptrdiff_t most_lines = 12;
  Result result = blank_result(case_name, setup);
  result.verdict = observation.verdict;
  result.reason = observation.reason;
  if (!is_divergence(observation.verdict)) return result;
  const std::string text = describe(specimen.routine, setup.device.dialect.syntax);
  const std::ptrdiff_t lines = std::ranges::count(text, '\n') + 1;
  result.reason =
      (lines > most_lines ? fmt::format("a program of {} lines", lines) : text) + "\n" + observation.reason;
  if (!observation.wrong_items.empty()) result.diff = diff_of(specimen, observation);
  return result;
}

std::vector<Observation> Examiner::examine(std::span<const Specimen> specimens, const Target& setup,
                                           Clock::time_point deadline) {
  deadline_ = deadline;
  builds_ = hangs_ = 0;
  unexplained_.reset();
  std::vector<Observation> observations;
  std::vector<Specimen> able;
  for (const Specimen& specimen : specimens) {
    if (observations.emplace_back(Observation{.reason = obstacle_of(specimen, setup)}).reason.empty())
      able.push_back(specimen);
  }
  std::vector<Observation> seen(able.size(),
                                {.reason = "its batch failed, and there was no time to tell why"});
  if (!able.empty()) examine_part(able, setup, seen);
  const auto is_to_blame = [](const Observation& one) {
    return is_divergence(one.verdict) && one.verdict != Verdict::mismatch;
  };
  if (std::ranges::any_of(seen, is_to_blame)) unexplained_.reset();
  auto next = seen.begin();
  for (Observation& observation : observations) {
    if (observation.reason.empty()) observation = std::move(*next++);
  }
  return observations;
}

BuildRecord Examiner::build_of(std::span<const Specimen> specimens, const Target& setup) {
  const Outcome outcome = run(specimens, setup, true);
  return outcome.builds.empty() ? BuildRecord{} : outcome.builds[0];
}

Outcome Examiner::run(std::span<const Specimen> specimens, const Target& setup, bool keeps_binaries) {
  throw_if_interrupted();
  Bytes input;
  LaunchList list = launches_for(specimens, setup, input);
  list.keeps_binaries = keeps_binaries;
  if (front_end != nullptr && front_end != &setup) {
    const std::string ptx = build_of(specimens, *front_end).ptx;
    if (ptx.empty()) return {Verdict::skipped, "its own compiler gave no PTX"};
    list.programs[0] = {.name = "hunt", .source = ptx.substr(0, ptx.find('\0')), .is_recorded = true};
  }
  return worker_.run(setup, list, input, {}, timeout_seconds_);
}

void Examiner::examine_part(std::span<const Specimen> specimens, const Target& setup,
                            std::span<Observation> observations) {
  if (hangs_ >= max_hangs_per_batch || (builds_++ > 0 && Clock::now() > deadline_)) return;
  const Outcome outcome = run(specimens, setup, false);
  const std::string reason = outcome.reason.substr(0, max_reason_bytes);
  hangs_ += outcome.verdict == Verdict::timeout ? 1 : 0;
  if (outcome.verdict == Verdict::pass) {
    std::span<const std::uint8_t> output = outcome.planes.at(0).bytes;
    for (std::size_t i = 0; i < specimens.size(); ++i) {
      const std::size_t size = slot_bytes(specimens[i]);
      observations[i] = judge_slot(specimens[i], output.first(size));
      output = output.subspan(size);
    }
  } else if (outcome.verdict == Verdict::skipped || specimens.size() == 1) {
    std::ranges::fill(observations, Observation{outcome.verdict, reason});
  } else {
    unexplained_ = {outcome.verdict, reason};
    const std::size_t half = specimens.size() / 2;
    examine_part(specimens.first(half), setup, observations.first(half));
    examine_part(specimens.subspan(half), setup, observations.subspan(half));
  }
}

Crew hunting_crew(const LaneOptions& options) {
  // CUDA's switch covers NVRTC, the JIT and NVIDIA's OpenCL. Every kernel of a module is launched once, so
  // loading them one by one gains nothing.
  const std::vector<std::string> variables{"PIXPARITY_NO_CACHE=1", "CUDA_CACHE_DISABLE=1",
                                           "POCL_KERNEL_CACHE=0", "CUDA_MODULE_LOADING=EAGER"};
  return Crew(options, variables);
}

}  // namespace pixparity::hunt
