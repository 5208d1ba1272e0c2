// The tuned depack on each instruction set, with and without VBMI.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "backends/openmp/variants.h"
#include "common/format/catalog.h"
#include "common/random.h"
#include "common/reference/reference.h"
#include "tests/backends/openmp_targets.h"
#include "tests/support/random_format.h"
#include "verify/content.h"

namespace pixparity {
namespace {

/// A copy of some bytes, after which any read faults.
class FencedBytes {
 public:
  explicit FencedBytes(const Bytes& bytes)
      : page_bytes_(sysconf(_SC_PAGESIZE)),
        open_bytes_(round_up(bytes.size(), page_bytes_)),
        mapping_(mmap(nullptr, open_bytes_ + page_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (mprotect(mapping_, open_bytes_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    first_ = static_cast<std::uint8_t*>(mapping_) + open_bytes_ - bytes.size();
    std::ranges::copy(bytes, first_);
  }
  FencedBytes(const FencedBytes&) = delete;
  FencedBytes& operator=(const FencedBytes&) = delete;
  ~FencedBytes() { munmap(mapping_, open_bytes_ + page_bytes_); }

  [[nodiscard]] const std::uint8_t* data() const { return first_; }

 private:
  std::size_t page_bytes_;
  std::size_t open_bytes_;
  void* mapping_;
  std::uint8_t* first_ = nullptr;
};

/// One for each of the plan's planes.
std::vector<Bytes> depack_on(const openmp::InstructionSet& target, const Plan& plan,
                             const FencedBytes& frame) {
  std::vector<Bytes> planes(plan.planes.size());
  for (const Stage& stage : plan.stages) {
    openmp::Outputs outputs;
    for (std::size_t i = 0; i < stage.outputs.size(); ++i) {
      const Shape& shape = plan.planes[stage.outputs[i]].shape;
      planes[stage.outputs[i]].resize(shape.size_bytes());
      outputs.at(i) = {planes[stage.outputs[i]].data(), shape.row_bytes()};
    }
    openmp::prepare_tuned(std::get<DepackStep>(stage.step), target)({frame.data()}, outputs);
  }
  return planes;
}

TEST(OpenMpDepack, IsRightAndStaysInsideTheFrame) {
  Random random(12);
  std::vector<Format> formats = Catalog().formats();
  for (int i = 0; i < 20; ++i) formats.push_back(random_format(random));
  for (const Format& format : formats) {
    // The first is whole stretches where a group's size is a power of two. The second has ragged rows.
    const int pixels = format.planes[0].pixels;
    for (const Size size : {Size{512 * pixels, 8}, Size{random.between(100, 200) * pixels - 1, 3}}) {
      const Work work{{Operation::depack}, {}, PackedFrame{format, size, {}}};
      const Bytes input = generate_input(work, Content::noise, random.bits());
      const std::vector<Plane> expected = reference::compute(work, input);
      const Plan plan = make_plan(work);
      for (const openmp::InstructionSet& target : runnable_targets()) {
        const std::vector<Bytes> planes = depack_on(target, plan, FencedBytes(input));
        for (std::size_t i = 0; i < expected.size(); ++i) {
          ASSERT_TRUE(planes[plan.outputs[i]] == expected[i].bytes)
              << format.name << ", " << size.width << " wide, " << target.name << ", across "
              << target.shuffles_across;
        }
      }
    }
  }
}

}  // namespace
}  // namespace pixparity
