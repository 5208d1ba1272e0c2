#include <fmt/format.h>

#include "bench/contender.h"

namespace pixparity::bench {
namespace {

class Resident final : public Contender {
 public:
  Resident(Workbench& workbench, const Frame& frame, Entrant entrant, bool cold)
      : workbench_(workbench), frame_(frame), entrant_(std::move(entrant)), cold_(cold) {
    for (int slot = 0; slot < std::ssize(entrant_.schedule.slots); ++slot) {
      buffers_.push_back(&workbench.buffer(slot, entrant_.slot_bytes(slot), entrant_.memory));
      // Every buffer is poisoned, since the row before may have left the right answer in it.
      Contents contents = entrant_.poison(frame, slot);
      if (slot == 0 && !entrant_.schedule.fetches_input) contents = entrant_.input_contents(frame);
      workbench.load(*buffers_.back(), contents);
    }
    if (const auto& shape = entrant_.schedule.texture) {
      Bytes bytes(std::max(shape->size_bytes(), frame.work.input_bytes()));
      paint(tight_contents(frame.input).pieces(), bytes.data());
      texture_ = workbench.device().allocate_texture(*shape, entrant_.schedule.texture_border);
      texture_->write(0, std::span(bytes).first(shape->size_bytes()));
    }
  }

  double time_runs(int runs) override {
    if (!cold_) return time_batch(runs);
    double seconds = 0;
    for (int run = 0; run < runs; ++run) {
      workbench_.evict();
      seconds += time_batch(1);
    }
    return seconds;
  }

  std::optional<Diff> check() override {
    if (entrant_.deliver)
      entrant_.deliver(entrant_.views(entrant_.schedule.actions.back().outputs, buffers_));
    Inspection inspection(frame_.work, entrant_.may_negate);
    for (int slot = 1; slot < std::ssize(buffers_); ++slot)
      workbench_.inspect(*buffers_[slot], entrant_.output_contents(frame_, slot), inspection);
    negated_ = inspection.negated();
    return inspection.diff();
  }

  void poison_outputs() override {
    for (int slot = 1; slot < std::ssize(buffers_); ++slot)
      workbench_.load(*buffers_[slot], entrant_.poison(frame_, slot));
  }

  [[nodiscard]] std::string compared() const override {
    if (negated_.empty()) return entrant_.compared;
    return fmt::format("{}, with the sign of {} reversed", entrant_.compared, fmt::join(negated_, " and "));
  }

 private:
  double time_batch(int runs) {
    return workbench_.device().time_seconds([&] {
      for (int run = 0; run < runs; ++run) entrant_.enqueue(buffers_, texture_.get());
    });
  }

  Workbench& workbench_;
  const Frame& frame_;
  Entrant entrant_;
  bool cold_;
  std::vector<Buffer*> buffers_;
  std::unique_ptr<Buffer> texture_;
  std::vector<std::string> negated_;
};

}  // namespace

std::unique_ptr<Contender> make_resident(Workbench& workbench, const Frame& frame, Entrant entrant,
                                         bool cold) {
  return std::make_unique<Resident>(workbench, frame, std::move(entrant), cold);
}

}  // namespace pixparity::bench
