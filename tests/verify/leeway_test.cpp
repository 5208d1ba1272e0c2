// The bound on an f32 Sobel takes in every order of addition, and little else.
#include "verify/leeway.h"

#include <algorithm>
#include <bit>

#include "common/random.h"
#include "common/reference/reference.h"
#include "tests/common/helpers.h"
#include "verify/content.h"
#include "verify/judge.h"
#include "verify/oracle.h"

namespace pixparity {
namespace {

const Work float_sobel{{Operation::sobel}, {.mode = SobelMode::gradients}, {}, {43, 26, 1, SampleType::f32}};

// Adds the eight terms in a random tree.
float shuffled_gradient(const Plane& input, int x, int y, bool is_gy, Random& random) {
  std::vector<float> terms;
  for (const int side : {-1, 1}) {
    for (const int along : {-1, 0, 0, 1}) {
      terms.push_back(static_cast<float>(side) *
                      float_of(reference::sample_at(input, x + (is_gy ? along : side),
                                                    y + (is_gy ? side : along), 0, Border::replicate)));
    }
  }
  while (terms.size() > 1) {
    std::swap(terms[random.bits() % terms.size()], terms.back());
    const float last = terms.back();
    terms.pop_back();
    terms[random.bits() % terms.size()] += last;
  }
  return terms[0];
}

TEST(SumOrder, EveryOrderIsWithinTheBound) {
  Random random(1);
  for (const Content content : {Content::fractions, Content::magnitudes, Content::denormals}) {
    const Plane input{"", float_sobel.image, generate_input(float_sobel, content, 1)};
    const std::vector<Plane> expected = reference::compute(float_sobel, input.bytes);
    Outcome actual{.planes = expected};
    for (std::size_t i = 0; i < input.shape.samples(); ++i) {
      for (const int plane : {0, 1}) {
        const float sum =
            shuffled_gradient(input, static_cast<int>(i % 43), static_cast<int>(i / 43), plane == 1, random);
        actual.planes[plane].set(i, std::bit_cast<std::uint32_t>(sum));
      }
    }
    EXPECT_GT(settle(Leeway::sum_order, float_sobel, input.bytes, expected, actual)->samples, 100U);
    EXPECT_FALSE(Oracle{}.compare(float_sobel, {}, expected, actual).diff.has_value()) << name_of(content);
  }
}

std::size_t wrong_after_scaling(Content content, float factor) {
  const Bytes input = generate_input(float_sobel, content, 1);
  const std::vector<Plane> expected = reference::compute(float_sobel, input);
  Outcome actual{.planes = expected};
  Plane& gx = actual.planes[0];
  for (std::size_t i = 0; i < gx.shape.samples(); ++i)
    gx.set(i, std::bit_cast<std::uint32_t>(float_of(gx.get(i)) * factor));
  settle(Leeway::sum_order, float_sobel, input, expected, actual);
  return Oracle{}.compare(float_sobel, {}, expected, actual).diff.value_or(Diff{}).samples;
}

TEST(SumOrder, ErrorOfOnePartInAHundredThousandIsOutside) {
  EXPECT_GT(wrong_after_scaling(Content::fractions, 1.00001F), 900U);
  EXPECT_GT(wrong_after_scaling(Content::magnitudes, 1.00001F), 900U);
}

TEST(SumOrder, SumsThatCannotRoundAreExact) {
  EXPECT_GT(wrong_after_scaling(Content::noise, 1 + 0x1p-23F), 1100U);
}

TEST(SumOrder, OurOwnKernelsHaveNone) { EXPECT_EQ(oracle_of({.work = float_sobel}).leeway, Leeway::none); }

}  // namespace
}  // namespace pixparity
