#include "verify/hunt/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "verify/hunt/tracks.h"

namespace pixparity::hunt {
namespace {

constexpr std::size_t batch_programs = 100;
/// Longer runs give one row to the programs of a batch that pass.
constexpr std::uint64_t max_unfolded_count = 10'000;
/// A compiler that fails this often is given no more, which bounds the run's memory.
constexpr std::size_t max_failures_per_track = 10'000;

struct Errand {
  Track* track = nullptr;
  std::size_t setup = 0;
  /// Counted within the shard.
  std::uint64_t first = 0;
  std::size_t programs = 0;
};

/// Kind, program and setup.
using RowKey = std::tuple<Kind, std::uint64_t, std::size_t>;

class Search {
 public:
  Search(Hunt& hunt, const SearchOptions& options) : hunt_(hunt), options_(options) {
    if (options.seconds) deadline_ = time_after(*options.seconds);
    if (options.count)
      each_ = (*options.count + options.shard_count - 1 - options.shard_index) / options.shard_count;
  }

  bool take_turn(int lane, Examiner& examiner) {
    if (options_.seconds && Clock::now() < deadline_ &&
        hunt_.sorter.take_turn(examiner, time_after(hunt_.following.seconds), lane_count(hunt_.lanes)))
      return true;
    const std::optional<Errand> errand = next_errand(lane);
    if (!errand) return false;
    const Clock::time_point start = Clock::now();
    const Target& setup = setups_[errand->setup];
    std::vector<Specimen> specimens;
    std::vector<std::uint64_t> numbers;
    for (std::uint64_t position = errand->first; position < errand->first + errand->programs; ++position) {
      Specimen specimen = generate(errand->track->kind, options_.seed, number_of(position));
      if (options_.seconds && !hunt_.sorter.admits(specimen.routine, setup, position)) continue;
      specimens.push_back(std::move(specimen));
      numbers.push_back(number_of(position));
    }
    const std::vector<Observation> observations = examiner.examine(specimens, setup, deadline_);

    const std::lock_guard lock(mutex_);
    errand->track->busy_seconds += seconds_since(start);
    if (examiner.unexplained()) record_whole(*errand, *examiner.unexplained());
    record(*errand, numbers, specimens, observations);
    seconds_ = seconds_since(start_);
    report_progress();
    return true;
  }

  void deliver(Run& run) {
    for (auto* rows : {&rows_, &failed_batches_}) {
      for (auto& [key, result] : *rows) run.results.push_back(std::move(result));
    }
  }

  void add_notes(std::vector<std::string>& notes) const {
    std::map<std::string, std::vector<const Track*>> devices;
    std::uint64_t avoided = 0;
    for (const Track& track : tracks_) {
      devices[setups_[track.setup].device.id].push_back(&track);
      avoided += track.avoided;
      if (track.is_retired && track.issued < each_)
        notes.push_back(fmt::format("{} was given no more {} after the first {}.", compiler(track),
                                    plural(track), track.issued));
    }
    for (const auto& [device, tracks] : devices) {
      std::uint64_t judged = 0;
      std::vector<std::string> parts;
      for (const Track* track : tracks) {
        judged += track->judged;
        parts.push_back(fmt::format("{} {} by {}, of which {} failed", track->judged, plural(*track),
                                    compiler(*track), track->failures));
      }
      notes.push_back(fmt::format("{} ran {} programs in {:.1f} s, {:.0f} a second: {}.", device, judged,
                                  seconds_, static_cast<double>(judged) / seconds_, fmt::join(parts, "; ")));
    }
    if (avoided != 0)
      notes.push_back(
          fmt::format("{} more were left out, because they held a shape that had been met.", avoided));
    if (folds())
      notes.emplace_back("The programs of a batch that pass, or are skipped, are counted as one case.");
  }

 private:
  static double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  [[nodiscard]] std::uint64_t number_of(std::uint64_t position) const {
    return position * options_.shard_count + options_.shard_index;
  }

  [[nodiscard]] bool folds() const { return each_ > max_unfolded_count; }

  // Host compilers vectorise most at -O3, so every second batch is built so.
  [[nodiscard]] std::size_t next_setup(const Track& track) const {
    std::size_t setup = track.setup;
    if (!is_host(setups_[setup].device) || track.batches % 2 == 0) return setup;
    while (setups_[setup].build.options != "-O3") ++setup;
    return setup;
  }

  [[nodiscard]] std::string batch_name(const Errand& errand) const {
    return fmt::format("{}{}..{}", name_stem(errand.track->kind, options_.seed), number_of(errand.first),
                       number_of(errand.first + errand.programs - 1));
  }

  void record_whole(const Errand& errand, const Observation& observation) {
    Result result = blank_result(batch_name(errand) + "/together", setups_[errand.setup]);
    result.verdict = observation.verdict;
    result.reason = "no program of this batch was seen to fail alone\n" + observation.reason;
    failed_batches_[{errand.track->kind, errand.first, errand.setup}] = std::move(result);
  }

  // While there is CUDA work, a quarter of the lanes do the rest: each driver that a worker opens holds
  // hundreds of megabytes of the GPU's memory.
  std::optional<Errand> next_errand(int lane) {
    const std::lock_guard lock(mutex_);
    const bool prefers_prized = lane >= divide_up(lane_count(hunt_.lanes), 4);
    const auto rank = [&](const Track& track) {
      return std::pair(prefers_prized && !is_prized(setups_[track.setup]), track.load());
    };
    Track* best = nullptr;
    for (Track& track : tracks_) {
      if (!track.is_retired && track.issued < each_ && (best == nullptr || rank(track) < rank(*best)))
        best = &track;
    }
    if (best == nullptr || (best->issued > 0 && Clock::now() > deadline_)) return std::nullopt;
    // A batch is drawn from more programs, the more of them are avoided.
    const std::uint64_t drawn = batch_programs * (1 + best->returned) / (1 + best->returned - best->avoided);
    const Errand errand{best, next_setup(*best), best->issued,
                        std::min({drawn, 10 * batch_programs, each_ - best->issued})};
    ++best->batches;
    best->issued += errand.programs;
    return errand;
  }

  void record(const Errand& errand, std::span<const std::uint64_t> numbers, std::span<Specimen> specimens,
              std::span<const Observation> observations) {
    Track& track = *errand.track;
    const Target& setup = setups_[errand.setup];
    std::size_t passed = 0;
    std::size_t skipped = 0;
    for (std::size_t i = 0; i < specimens.size(); ++i) {
      const Verdict verdict = observations[i].verdict;
      const bool failed = is_divergence(verdict);
      const bool is_repeat = !failed && (verdict == Verdict::pass ? passed : skipped)++ != 0;
      if (folds() && is_repeat) continue;
      const std::string name = folds() && !failed
                                   ? batch_name(errand)
                                   : name_stem(track.kind, options_.seed) + std::to_string(numbers[i]);
      Result& row = rows_[{track.kind, numbers[i], errand.setup}] =
          result_of(name, setup, specimens[i], observations[i]);
      if (failed) hunt_.sorter.add({&row, errand.setup, {std::move(specimens[i]), observations[i]}});
    }
    track.returned += errand.programs;
    track.avoided += errand.programs - specimens.size();
    track.judged += specimens.size() - skipped;
    track.failures += specimens.size() - skipped - passed;
    track.is_retired |=
        (skipped == specimens.size() && skipped != 0) || track.failures >= max_failures_per_track;
  }

  void report_progress() const {
    std::size_t returned = 0;
    std::size_t failures = 0;
    for (const Track& track : tracks_) {
      returned += track.returned;
      failures += track.failures;
    }
    if (!options_.on_progress) return;
    if (options_.seconds) {
      const double seconds = std::min(seconds_since(start_), *options_.seconds);
      options_.on_progress(static_cast<std::size_t>(seconds), static_cast<std::size_t>(*options_.seconds) + 1,
                           failures);
    } else {
      options_.on_progress(returned, each_ * tracks_.size(), failures);
    }
  }

  [[nodiscard]] std::string compiler(const Track& track) const {
    return compiler_name(probe_of(setups_[track.setup], Verdict::pass));
  }

  static std::string_view plural(const Track& track) {
    return std::array{"expressions", "programs with statements", "PTX programs"}.at(
        static_cast<std::size_t>(track.kind));
  }

  Hunt& hunt_;
  std::span<const Target> setups_ = hunt_.setups;
  const SearchOptions& options_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point deadline_ = Clock::time_point::max();
  /// Programs for each track.
  std::uint64_t each_ = UINT64_MAX;
  std::mutex mutex_;
  std::vector<Track> tracks_ = tracks_for(setups_, options_);
  /// To the end of the last batch.
  double seconds_ = 0;
  std::map<RowKey, Result> rows_;
  std::map<RowKey, Result> failed_batches_;
};

}  // namespace

void search(Run& run, Hunt& hunt, const SearchOptions& options) {
  Search searching(hunt, options);
  hunt.run([&](int lane, Examiner& examiner) { return searching.take_turn(lane, examiner); });
  searching.add_notes(run.notes);
  find_causes(run, hunt);
  searching.deliver(run);
}

}  // namespace pixparity::hunt
