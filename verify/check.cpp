#include "verify/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>

#include "backends/registry.h"
#include "common/reference/reference.h"
#include "verify/compare.h"
#include "verify/interrupt.h"
#include "verify/kernel/fair.h"

namespace pixparity {
namespace {

// Frames this large run one at a time, so that memory stays near that of one frame.
constexpr std::size_t lone_frame_bytes = std::size_t{32} << 20;
// Of failures held for shrinking. Past it, only a target's first failure is held.
constexpr std::size_t held_limit_bytes = std::size_t{256} << 20;
constexpr int timeouts_in_a_row = 3;

struct Answer {
  std::shared_ptr<const Bytes> input;
  std::shared_ptr<const Bytes> earlier_input;
  std::vector<Plane> expected;
  std::uint8_t fill = 0;
};

/// Computes a case's answer for the first target that asks, and lets go of it after the last.
class SharedAnswer {
 public:
  std::shared_ptr<const Answer> take(const Case& subject, std::size_t takers) {
    const std::lock_guard lock(mutex_);
    if (!answer_) {
      answer_ = std::make_shared<Answer>(Answer{subject.input(), subject.earlier_input()});
      answer_->expected = reference::compute(subject.work, *answer_->input);
      answer_->fill = subject.fill.value_or(choose_fill(answer_->expected));
    }
    return ++taken_ == takers ? std::move(answer_) : answer_;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<Answer> answer_;
  std::size_t taken_ = 0;
};

Placement placement_on(const Case& subject, const Target& target) {
  Placement placement = subject.placement;
  if (target.memory != Memory::pitched) return placement;
  if (target.kernel) return fair_placement(*target.kernel, target.memory);
  for (Arrangement* side : {&placement.input, &placement.output}) {
    *side = {0, pitch_align_bytes, side->extra_bytes / pitch_align_bytes * pitch_align_bytes};
  }
  return placement;
}

class Checker {
 public:
  Checker(std::span<const Batch> batches, const CheckOptions& options) : options_(options) {
    for (const Batch& batch : batches) {
      const bool is_lone = options.jobs == 0 && std::ranges::any_of(batch.cases, [](const Case& subject) {
                             return subject.work.input_bytes() >= lone_frame_bytes;
                           });
      for (std::size_t target = 0; target < batch.targets.size(); ++target) {
        (is_lone ? lone_tasks_ : tasks_)
            .push_back({&batch, target, answers_.size(), checked_.results.size()});
      }
      for (const Case& subject : batch.cases) {
        answers_.emplace_back();
        for (const Target& target : batch.targets) {
          checked_.results.push_back(blank_result(subject.name, target));
          checked_.results.back().reason = interrupted_reason;
        }
      }
    }
  }

  Checked run() {
    run_tasks(tasks_, options_);
    LaneOptions one_lane = options_;
    one_lane.jobs = 1;
    run_tasks(lone_tasks_, one_lane);
    for (const std::size_t index : telling_failures(checked_.results)) {
      if (auto held = held_.extract(index)) checked_.failures.insert(std::move(held));
    }
    checked_.kernels.assign(kernels_.begin(), kernels_.end());
    return std::move(checked_);
  }

 private:
  /// One family on one target, so that each program is built by one worker.
  struct Task {
    const Batch* batch;
    std::size_t target;
    std::size_t first_answer;
    std::size_t first_result;
  };

  void run_tasks(std::span<const Task> tasks, const LaneOptions& lanes) {
    run_in_lanes(lanes, [&](std::size_t index, const Runner& runner) {
      if (index < tasks.size()) run_task(tasks[index], runner);
      return index < tasks.size();
    });
  }

  void run_task(const Task& task, const Runner& runner) {
    const auto& [cases, targets] = *task.batch;
    const Target& target = targets[task.target];
    std::optional<Judgement> foregone;
    if (target.device == reference_id)
      foregone = {Verdict::skipped, "the reference is the judge, and cannot be checked against itself"};
    int timeouts = 0;
    bool has_failed = false;
    for (std::size_t step = 0; step < cases.size(); ++step) {
      // Targets start at different cases, so that they compute different answers and wait for none.
      const std::size_t member = (step + task.target * cases.size() / targets.size()) % cases.size();
      const Case& subject = cases[member];
      const auto answer = answers_[task.first_answer + member].take(subject, targets.size());
      const Scenario scenario{{subject.work, placement_on(subject, target), target, answer->fill},
                              answer->input,
                              answer->earlier_input};
      Judgement judgement =
          foregone ? *foregone : judge(scenario, answer->expected, runner, options_.formats);
      if (judgement.verdict == Verdict::build_error) foregone = judgement;
      timeouts = judgement.verdict == Verdict::timeout ? timeouts + 1 : 0;
      if (timeouts == timeouts_in_a_row)
        foregone = {Verdict::skipped, fmt::format("not run after {} timeouts in a row", timeouts)};

      const std::size_t index = task.first_result + member * targets.size() + task.target;
      const std::lock_guard lock(mutex_);
      record(checked_.results[index], judgement, target);
      if (!is_divergence(judgement.verdict)) continue;
      std::size_t bytes = 0;
      for (const Plane& plane : answer->expected) bytes += 3 * plane.bytes.size();
      if (std::exchange(has_failed, true) && held_bytes_ + bytes > held_limit_bytes) continue;
      held_bytes_ += bytes;
      held_[index] = {subject.name, scenario, answer->expected, std::move(judgement)};
    }
  }

  void record(Result& result, const Judgement& judgement, const Target& target) {
    result.verdict = judgement.verdict;
    result.reason = judgement.reason;
    result.diff = judgement.diff;
    result.off_by_one = judgement.off_by_one;
    for (const BuildRecord& build : judgement.outcome.builds) {
      if (is_users(target))
        kernels_.insert({result.variant, result.device, result.toolchain, build.compiler, build.warnings});
    }
    if (options_.on_result) options_.on_result(++done_, checked_.results.size(), result);
  }

  const CheckOptions& options_;
  std::vector<Task> tasks_;
  std::vector<Task> lone_tasks_;
  std::deque<SharedAnswer> answers_;

  std::mutex mutex_;
  Checked checked_;
  std::set<KernelNote> kernels_;
  std::map<std::size_t, Failure> held_;
  std::size_t held_bytes_ = 0;
  std::size_t done_ = 0;
};

}  // namespace

std::vector<Batch> cross(std::vector<Family> families, const std::vector<Target>& targets) {
  std::vector<Batch> batches;
  batches.reserve(families.size());
  for (Family& family : families) batches.push_back({std::move(family), targets});
  return batches;
}

Checked check(std::span<const Batch> batches, const CheckOptions& options) {
  return Checker(batches, options).run();
}

void keep_shard(std::vector<Batch>& batches, int index, int count) {
  int position = 0;
  for (Batch& batch : batches) {
    Family kept;
    for (Case& subject : batch.cases) {
      if (position++ % count == index) kept.push_back(std::move(subject));
    }
    batch.cases = std::move(kept);
  }
}

}  // namespace pixparity
