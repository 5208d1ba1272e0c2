#include "verify/hunt/evidence.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "common/io/file.h"
#include "common/process.h"
#include "verify/matrix/probing.h"
#include "verify/matrix/releases.h"

namespace pixparity::hunt {
namespace {

constexpr std::size_t shapes_per_build = 100;
constexpr int repeats = 3;

class Gatherer {
 public:
  Gatherer(std::span<const Target> setups, Crew& crew, const LaneOptions& options, Clock::time_point deadline)
      : setups_(setups), crew_(crew), options_(options), deadline_(deadline) {}

  std::vector<Evidence> gather(const std::deque<Shaped>& shapes) {
    std::vector<Evidence> all(shapes.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i].shaped = &shapes[i];
    std::atomic<std::size_t> next{0};
    front_ends_ = ptx_makers(all);
    for (const std::vector<Evidence*>& batch : batches(all)) probe_batch(batch);
    crew_.run(lane_count(options_), [&](int /*lane*/, Worker& worker) {
      const std::size_t index = next++;
      if (index < all.size()) look_closely(all[index], worker);
      return index < all.size();
    });
    return all;
  }

 private:
  static std::span<const Specimen> specimen_of(const Evidence& one) {
    return {&one.shaped->smallest.specimen, 1};
  }
  static bool is_mismatch(const Evidence& one) {
    return one.shaped->smallest.observation.verdict == Verdict::mismatch;
  }
  [[nodiscard]] const Target& origin_of(const Evidence& one) const {
    return setups_[one.shaped->origin->setup];
  }

  /// The origins that take no PTX, but make it on the way to their machine code, as NVIDIA's OpenCL does.
  std::set<const Target*> ptx_makers(std::span<const Evidence> all) {
    std::set<const Target*> tried;
    std::set<const Target*> makers;
    crew_.run(1, [&](int /*lane*/, Worker& worker) {
      for (const Evidence& one : all) {
        const Target& origin = origin_of(one);
        if (origin.device.dialect.ptx_architecture != 0 || origin.device.dialect.is_cpu ||
            !is_mismatch(one) || !tried.insert(&origin).second)
          continue;
        if (!Examiner(worker, options_).build_of(specimen_of(one), origin).ptx.empty())
          makers.insert(&origin);
      }
      return false;
    });
    return makers;
  }

  [[nodiscard]] const Target* front_end_of(const Evidence& one) const {
    return front_ends_.contains(&origin_of(one)) ? &origin_of(one) : nullptr;
  }

  // A lone assembler gets the PTX in which the fault was met.
  [[nodiscard]] Examiner examiner_for(const Evidence& one, const Target& setup, Worker& worker) const {
    Examiner examiner(worker, options_);
    if (is_release(probe_of(setup, Verdict::pass))) examiner.front_end = front_end_of(one);
    return examiner;
  }

  // Wrong answers share builds. Crashes and hangs each get their own, last.
  [[nodiscard]] std::vector<std::vector<Evidence*>> batches(std::span<Evidence> all) const {
    std::map<std::pair<bool, const Target*>, std::size_t> open;
    std::vector<std::vector<Evidence*>> made;
    for (Evidence& one : all) {
      if (!is_mismatch(one)) continue;
      std::size_t& place =
          open.try_emplace({specimen_of(one)[0].routine.is_ptx, front_end_of(one)}, made.size())
              .first->second;
      if (place < made.size() && made[place].size() == shapes_per_build) place = made.size();
      if (place == made.size()) made.emplace_back();
      made[place].push_back(&one);
    }
    for (Evidence& one : all) {
      if (!is_mismatch(one)) made.push_back({&one});
    }
    return made;
  }

  void probe_batch(const std::vector<Evidence*>& batch) {
    std::vector<Specimen> specimens;
    for (const Evidence* one : batch) specimens.push_back(specimen_of(*one)[0]);
    const auto attempt = [&](const Target& setup, Worker& worker) {
      std::vector verdicts(batch.size(), Verdict::skipped);
      const bool applies =
          !specimens[0].routine.is_ptx || (takes_ptx(setup) && option_words(setup.build).size() == 1);
      if (!applies || (!is_mismatch(*batch[0]) && Clock::now() > deadline_)) return verdicts;
      std::ranges::transform(examiner_for(*batch[0], setup, worker).examine(specimens, setup, deadline_),
                             verdicts.begin(), &Observation::verdict);
      return verdicts;
    };
    const std::vector<Probing> probings =
        probe(crew_, lane_count(options_), setups_, batch.size(), 1, attempt);
    for (std::size_t i = 0; i < batch.size(); ++i) batch[i]->probes = probings[i].probes;
  }

  void look_closely(Evidence& one, Worker& worker) const {
    const Verdict again = one.probes[one.shaped->origin->setup].verdict;
    one.is_unstable = again == Verdict::pass;
    if (!is_mismatch(one)) return;
    const std::vector copies(repeats, specimen_of(one)[0]);
    for (const Observation& seen : Examiner(worker, options_).examine(copies, origin_of(one)))
      one.is_unstable |= seen.verdict == Verdict::pass;
    if (const auto pair = nearest_builds(one.probes, one.shaped->origin->setup); pair && !one.is_unstable)
      compare_code(one, pair->first, pair->second, worker);
  }

  std::string machine_code(const Evidence& one, const Target& setup, Worker& worker) const {
    const Language& language = language_of(setup.device);
    if (!language.disassemble) return "";
    const std::string cubin = examiner_for(one, setup, worker).build_of(specimen_of(one), setup).cubin;
    if (cubin.empty()) return "";
    const TemporaryFolder folder;
    write_text_file(folder.path() / "kernel.cubin", cubin);
    return language.disassemble(folder.path() / "kernel.cubin");
  }

  void compare_code(Evidence& one, std::size_t wrong, std::size_t right, Worker& worker) const {
    one.wrong_code = machine_code(one, setups_[wrong], worker);
    if (!one.wrong_code.empty()) one.right_code = machine_code(one, setups_[right], worker);
    if (one.right_code.empty()) return;
    one.wrong_build = compiler_name(one.probes[wrong]) + " " + one.probes[wrong].options;
    one.right_build = compiler_name(one.probes[right]) + " " + one.probes[right].options;
    const auto instructions = language_of(setups_[wrong].device).instructions;
    std::map<std::string, int> surplus;
    for (const std::string& name : instructions(one.wrong_code)) ++surplus[name];
    for (const std::string& name : instructions(one.right_code)) --surplus[name];
    for (const auto& [name, count] : surplus) {
      if (count != 0) (count > 0 ? one.only_wrong : one.only_right).insert(name);
    }
  }

  std::span<const Target> setups_;
  Crew& crew_;
  const LaneOptions& options_;
  Clock::time_point deadline_;
  std::set<const Target*> front_ends_;
};

}  // namespace

std::vector<Evidence> gather_evidence(const std::deque<Shaped>& shapes, std::span<const Target> setups,
                                      Crew& crew, const LaneOptions& options, Clock::time_point deadline) {
  return Gatherer(setups, crew, options, deadline).gather(shapes);
}

}  // namespace pixparity::hunt
