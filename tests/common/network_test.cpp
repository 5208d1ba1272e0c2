// The 0-1 principle: a network of min and max finds the median of any values if it does so for every window
// of zeros and ones. On those, min is AND and max is OR, so each bit of a word tries another window.
#include "common/median/network.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <set>
#include <tuple>

#include "common/random.h"
#include "common/work.h"

namespace pixparity {
namespace {

using Kind = NetworkNode::Kind;

constexpr int lane_bits = 11;
constexpr int lane_count = 1 << lane_bits;
using Lanes = std::array<std::uint64_t, lane_count / 64>;

constexpr std::array<Size, 7> tiles{{{1, 2}, {1, 4}, {1, 8}, {4, 1}, {4, 2}, {4, 4}, {4, 8}}};

/// The nodes behind one output, which is the last. A load's second member is its pixel's place in the window.
using Cone = std::vector<std::tuple<Kind, int, int>>;

int window_pixels(int radius) { return (2 * radius + 1) * (2 * radius + 1); }

Cone cone_of(const MedianNetwork& network, int output) {
  const int side = 2 * network.radius + 1;
  Cone cone;
  std::vector<int> position(network.nodes.size(), -1);
  const auto visit = [&](const auto& self, int index) -> int {
    if (position.at(index) >= 0) return position[index];
    const NetworkNode& node = network.nodes[index];
    if (node.kind == Kind::load) {
      const int x = node.a - output % network.tile.width;
      const int y = node.b - output / network.tile.width;
      if (std::min(x, y) < 0 || std::max(x, y) >= side)
        throw std::out_of_range("an output reads outside its window");
      cone.emplace_back(node.kind, y * side + x, 0);
    } else {
      if (std::max(node.a, node.b) >= index) throw std::out_of_range("a node reads a later one");
      const int a = self(self, node.a);
      const int b = self(self, node.b);
      cone.emplace_back(node.kind, a, b);
    }
    return position[index] = static_cast<int>(cone.size()) - 1;
  };
  visit(visit, network.outputs.at(output));
  return cone;
}

/// Of every output of every tile. Many are the same but for their place in the tile.
std::set<Cone> distinct_cones(int radius) {
  std::set<Cone> cones;
  for (const Size tile : tiles) {
    const MedianNetwork network = make_median_network(radius, tile);
    for (int output = 0; output < tile.width * tile.height; ++output) cones.insert(cone_of(network, output));
  }
  // With loops, these are the outputs of each first half.
  for (const int loops : {1, 4}) {
    if (radius <= 2) break;
    const MedianNetwork network = make_median_network(radius, {4, 4}, loops);
    for (int output = 0; output < 16 >> loops; ++output) cones.insert(cone_of(network, output));
  }
  return cones;
}

/// `values` is scratch space.
const Lanes& evaluate(const Cone& cone, const std::vector<Lanes>& window, std::vector<Lanes>& values) {
  values.resize(cone.size());
  for (std::size_t i = 0; i < cone.size(); ++i) {
    const auto [kind, a, b] = cone[i];
    if (kind == Kind::load) {
      values[i] = window[a];
    } else if (kind == Kind::min) {
      std::ranges::transform(values[a], values[b], values[i].begin(), std::bit_and{});
    } else {
      std::ranges::transform(values[a], values[b], values[i].begin(), std::bit_or{});
    }
  }
  return values.back();
}

void set_lane(Lanes& lanes, int lane, bool value) {
  lanes[lane / 64] |= std::uint64_t{value ? 1U : 0U} << lane % 64;
}

// The first pixels count through the lanes, and the rest through the passes.
bool right_for_every_window(const Cone& cone, int radius) {
  const int pixels = window_pixels(radius);
  const int in_lanes = std::min(pixels, lane_bits);
  std::vector<Lanes> window(pixels);
  std::vector<Lanes> majority_by_other_ones(pixels + 1);
  for (int lane = 0; lane < lane_count; ++lane) {
    const unsigned bits = lane % (1U << in_lanes);
    for (int pixel = 0; pixel < in_lanes; ++pixel) set_lane(window[pixel], lane, (bits >> pixel & 1) != 0);
    for (int ones = 0; ones <= pixels; ++ones)
      set_lane(majority_by_other_ones[ones], lane, std::popcount(bits) + ones > pixels / 2);
  }
  std::vector<Lanes> values;
  for (unsigned pass = 0; pass < 1U << (pixels - in_lanes); ++pass) {
    for (int pixel = in_lanes; pixel < pixels; ++pixel)
      window[pixel].fill(-std::uint64_t{pass >> (pixel - in_lanes) & 1});
    if (evaluate(cone, window, values) != majority_by_other_ones[std::popcount(pass)]) return false;
  }
  return true;
}

struct Windows {
  std::vector<Lanes> pixels;
  Lanes medians{};
};

/// A height for each row or column: flat, uneven or sloping.
std::vector<int> line_heights(int side, Random& random) {
  const int roughness = random.pick(std::array{0, 1000, 20000});
  const int slope = random.one_in(2) ? 0 : random.between(-2000, 2000);
  std::vector<int> heights(side);
  for (int i = 0; i < side; ++i) heights[i] = i * slope + random.between(0, roughness);
  return heights;
}

// Each has one more one than zeros, or one fewer: min and max are monotonic, so any fault shows on such a
// window. The ones gather in rows, in columns or on one side, to reach ranks that even noise never does.
Windows balanced_windows(int radius, Random& random) {
  const int side = 2 * radius + 1;
  const int pixels = window_pixels(radius);
  Windows windows{std::vector<Lanes>(pixels)};
  std::vector<std::pair<int, int>> heights(pixels);
  for (int lane = 0; lane < lane_count; ++lane) {
    const std::vector<int> columns = line_heights(side, random);
    const std::vector<int> rows = line_heights(side, random);
    const int noise = random.pick(std::array{500, 2000, 8000});
    for (int i = 0; i < pixels; ++i)
      heights[i] = {columns[i % side] + rows[i / side] + random.between(0, noise), i};
    std::ranges::sort(heights);
    for (int i = 0; i < pixels / 2 + lane % 2; ++i) set_lane(windows.pixels[heights[i].second], lane, true);
    set_lane(windows.medians, lane, lane % 2 == 1);
  }
  return windows;
}

std::vector<Windows> seeded_batches(int radius) {
  Random random(radius);
  std::vector<Windows> batches(8);
  for (Windows& windows : batches) windows = balanced_windows(radius, random);
  return batches;
}

bool right_for(const Cone& cone, const std::vector<Windows>& batches) {
  std::vector<Lanes> values;
  return std::ranges::all_of(batches, [&](const Windows& windows) {
    return evaluate(cone, windows.pixels, values) == windows.medians;
  });
}

class SmallMedianNetworks : public testing::TestWithParam<int> {};

TEST_P(SmallMedianNetworks, AreRightForEveryBinaryWindow) {
  for (const Cone& cone : distinct_cones(GetParam())) ASSERT_TRUE(right_for_every_window(cone, GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Radius, SmallMedianNetworks, testing::Values(1, 2),
                         testing::PrintToStringParamName());

class LargeMedianNetworks : public testing::TestWithParam<int> {};

TEST_P(LargeMedianNetworks, AreRightForSeededBalancedWindows) {
  const std::vector<Windows> batches = seeded_batches(GetParam());
  for (const Cone& cone : distinct_cones(GetParam())) ASSERT_TRUE(right_for(cone, batches));
}

INSTANTIATE_TEST_SUITE_P(Radius, LargeMedianNetworks, testing::Range(3, max_network_radius + 1),
                         testing::PrintToStringParamName());

/// Planted faults: copies of one output's cone, each with one node's min and max exchanged.
std::vector<Cone> broken_cones(int radius, std::size_t node_step) {
  const Cone sound = cone_of(make_median_network(radius, {4, 2}), 5);
  std::vector<Cone> cones;
  for (std::size_t i = 0; i < sound.size(); i += node_step) {
    const Kind kind = std::get<Kind>(sound[i]);
    if (kind != Kind::load)
      std::get<Kind>(cones.emplace_back(sound)[i]) = kind == Kind::min ? Kind::max : Kind::min;
  }
  return cones;
}

TEST_P(SmallMedianNetworks, EveryPlantedBrokenNodeIsCaught) {
  const std::vector<Cone> cones = broken_cones(GetParam(), 1);
  ASSERT_FALSE(cones.empty());
  for (const Cone& cone : cones) EXPECT_FALSE(right_for_every_window(cone, GetParam()));
}

// Seeded windows are a sample, not a proof: this measures how good a one.
TEST_P(LargeMedianNetworks, NearlyEveryPlantedBrokenNodeIsCaught) {
  const std::vector<Windows> batches = seeded_batches(GetParam());
  const std::vector<Cone> cones = broken_cones(GetParam(), 13);
  const auto caught =
      std::ranges::count_if(cones, [&](const Cone& cone) { return !right_for(cone, batches); });
  EXPECT_GT(caught * 100, std::ssize(cones) * 95);
}

}  // namespace
}  // namespace pixparity
