// Seeded random work on every device, against the reference.
#include <array>

#include "backends/execute.h"
#include "common/format/catalog.h"
#include "common/random.h"
#include "common/reference/reference.h"
#include "tests/backends/on_device.h"
#include "tests/support/random_format.h"
#include "verify/content.h"

namespace pixparity {
namespace {

constexpr std::array filter_types{SampleType::u8, SampleType::u16, SampleType::f32};

template <class Enum>
Enum random_value(Random& random) {
  return parse_name<Enum>(random.pick(Names<Enum>::names));
}

// Tiny, wide or tall: each crosses other vector, tile and block edges, and stays cheap for the reference.
Size random_size(Random& random) {
  const Size most = random.pick(std::array<Size, 4>{{{4, 4}, {300, 6}, {12, 140}, {70, 40}}});
  return {random.between(1, most.width), random.between(1, most.height)};
}

Arrangement random_arrangement(Random& random) {
  if (random.one_in(3)) return {.align_bytes = 16};
  if (random.one_in(3)) return {};
  const auto unit = random.pick(std::array<std::size_t, 3>{1, 2, 4});
  return {unit * random.between(0, 17), unit, unit * random.between(0, 9)};
}

// Without guards a buffer ends at its last sample, so a memory checker sees any read past it.
Placement random_placement(Random& random) {
  return {random_arrangement(random), random_arrangement(random), random.one_in(2) ? 0U : 512U,
          random.between(1, 3)};
}

PackedFrame random_frame(Random& random, const Format& format) {
  PackedFrame frame{format, random_size(random), {}};
  if (random.one_in(4)) frame.size = {random.between(1, 150 * format.planes[0].pixels), random.between(1, 5)};
  store_at_random(random, frame);
  return frame;
}

Work random_filter(Random& random, const Chain& chain, SampleType type, Settings settings) {
  const Size size = random_size(random);
  const int channels = random.between(is_rgb(settings.mode) ? 3 : 1, max_channels);
  settings.border = random_value<Border>(random);
  if (contains(chain, Operation::median)) {
    settings.opaque = random.one_in(3);
    settings.residual = type == SampleType::u8 && random.one_in(2);
  }
  return {chain, settings, {}, {size.width, size.height, channels, type}};
}

Bytes random_input(Random& random, const Work& work) {
  const Content content = random.one_in(2) ? Content::noise : random_value<Content>(random);
  return generate_input(work, content, random.bits());
}

Work random_chain(Random& random, const Catalog& catalog) {
  using enum Operation;
  const Settings settings{.radius = random.between(1, 2),
                          .border = random_value<Border>(random),
                          .mode = random.pick(std::array{SobelMode::l1, SobelMode::l2, SobelMode::max})};
  const SampleType type = random.one_in(2) ? SampleType::u8 : SampleType::u16;
  Chain chain = random.pick(std::vector<Chain>{{median, sobel}, {sobel, median}, {median, median}, {sobel}});
  if (random.one_in(2)) return random_filter(random, chain, type, settings);
  chain.insert(chain.begin(), depack);
  return {chain, settings,
          random_frame(random, catalog.find(random.pick(std::array{"mono12p", "nv12", "bgra"})))};
}

TEST_P(OnDevice, DepacksRandomFormats) {
  for (int seed = 1; seed <= by_build_cost(100, 16, 2); ++seed) {
    Random random(seed);
    const Format format = random_format(random);
    for (int round = 0; round < by_build_cost(6, 20, 20); ++round) {
      const Work work{{Operation::depack}, {}, random_frame(random, format)};
      const Bytes input = generate_input(work, Content::noise, random.bits());
      ASSERT_TRUE(agrees(work, input, random_placement(random))) << "seed " << seed;
    }
  }
}

// On a GPU these planes share a launch, side by side. The first frame is several blocks wide and high in
// each.
TEST_P(OnDevice, DepacksPlanarFormats) {
  for (int seed = 0; seed <= by_build_cost(40, 6, 1); ++seed) {
    Random random(seed);
    const Format format = seed == 0 ? Catalog().find("yuv420p") : random_planar_format(random);
    for (int round = 0; round < 10; ++round) {
      PackedFrame frame = random_frame(random, format);
      if (round == 0) frame = {format, {random.between(2100, 2300), random.between(25, 30)}};
      const Work work{{Operation::depack}, {}, frame};
      const Bytes input = generate_input(work, Content::noise, random.bits());
      ASSERT_TRUE(agrees(work, input, random_placement(random))) << "seed " << seed;
    }
  }
}

TEST_P(OnDevice, DepacksBuiltInFormats) {
  const Catalog catalog;
  Random random(2);
  for (std::size_t i = 0; i < catalog.formats().size(); i += by_build_cost(1, 1, 8)) {
    for (int round = 0; round < 12; ++round) {
      const Work work{{Operation::depack}, {}, random_frame(random, catalog.formats()[i])};
      const Bytes input = random_input(random, work);
      ASSERT_TRUE(agrees(work, input, random_placement(random)));
    }
  }
}

// A CPU takes rows of 12 KiB or more in stretches. Some of these are whole stretches, with no rest.
TEST_P(OnDevice, DepacksLongRows) {
  const Catalog catalog;
  Random random(8);
  for (int round = 0; round < by_build_cost(40, 8, 1); ++round) {
    const Format format = round % 2 == 0
                              ? catalog.find(random.pick(std::array{"v210", "y210", "rgb24", "bgra", "p010"}))
                              : random_format(random);
    const StoredPlane& plane = format.planes[0];
    const int groups =
        round_up(divide_up(random.between(13'000, 20'000), plane.bytes), random.one_in(2) ? 2048 : 1);
    const PackedFrame frame{format,
                            {groups * plane.pixels - random.between(0, 1), 3},
                            {random.one_in(3) ? Stride::Kind::none : Stride{}.kind}};
    const Work work{{Operation::depack}, {}, frame};
    ASSERT_TRUE(agrees(work, generate_input(work, Content::noise, random.bits()), random_placement(random)))
        << "round " << round;
  }
}

// With no padding on either side, a CPU takes a whole plane in stretches, which ignore the ends of rows.
TEST_P(OnDevice, DepacksUnpaddedPlanes) {
  const Catalog catalog;
  Random random(9);
  for (int round = 0; round < by_build_cost(40, 8, 1); ++round) {
    const Format format = round % 2 == 0 ? random.pick(catalog.formats()) : random_format(random);
    const int width = random.between(1, 60) * format.planes[0].pixels + (round % 4 == 3 ? 1 : 0);
    const int height =
        divide_up(random.between(8'000, 100'000), static_cast<int>(least_stride_bytes(format, width)));
    const Work work{{Operation::depack}, {}, PackedFrame{format, {width, height}, {Stride::Kind::none}}};
    Placement placement = random_placement(random);
    placement.input.extra_bytes = 0;
    placement.output = {placement.output.offset_bytes};
    ASSERT_TRUE(agrees(work, generate_input(work, Content::noise, random.bits()), placement))
        << "round " << round;
  }
}

TEST_P(OnDevice, FindsMedians) {
  Random random(3);
  for (int radius = 1; radius <= by_build_cost(max_network_radius, max_network_radius, 3); ++radius) {
    for (const SampleType type : filter_types) {
      for (int round = 0; round < 2 + 24 / radius; ++round) {
        const Work work = random_filter(random, {Operation::median}, type, {.radius = radius});
        const Bytes input = random_input(random, work);
        ASSERT_TRUE(agrees(work, input, random_placement(random)));
      }
    }
  }
}

// A CPU reads the middle of these frames where it lies, and their last tiles overlap the ones before.
TEST_P(OnDevice, FindsMediansAwayFromTheEdges) {
  Random random(10);
  for (int radius = 1; radius <= by_build_cost(max_network_radius, max_network_radius, 1); ++radius) {
    Work work = random_filter(random, {Operation::median}, filter_types.at(radius % 3), {.radius = radius});
    // The first width leaves a whole tile whose windows pass the edge.
    for (const int width : {192 + radius - 1, random.between(140, 300)}) {
      work.image = {width, (radius <= 4 ? 72 : 136) + random.between(0, 8),
                    radius <= 4 ? work.image.channels : 1, work.image.type};
      const Bytes input = generate_input(work, Content::noise, random.bits());
      ASSERT_TRUE(agrees(work, input, random_placement(random)));
    }
  }
}

// Wide, tall and square frames cross each kernel's tiles.
TEST_P(OnDevice, FindsMediansOfLargeWindows) {
  Random random(7);
  for (const auto& [radius, type] :
       {std::pair(8, SampleType::u8), std::pair(9, SampleType::f32), std::pair(21, SampleType::u16),
        std::pair(max_radius, SampleType::u8), std::pair(26, SampleType::u16)}) {
    // The smaller windows leave a GPU's tile that is clear of every edge.
    for (const Size size : {Size{515, 1}, Size{1, 217}, radius < 10 ? Size{80, 80} : Size{18, 17}}) {
      Work work = random_filter(random, {Operation::median}, type, {.radius = radius});
      work.image = {size.width, size.height, radius == max_radius ? 1 : work.image.channels, type};
      const Bytes input = random_input(random, work);
      ASSERT_TRUE(agrees(work, input, random_placement(random)));
    }
  }
}

TEST_P(OnDevice, ComputesEverySobelMode) {
  Random random(4);
  for (const std::string_view name : Names<SobelMode>::names) {
    const auto mode = parse_name<SobelMode>(name);
    for (const SampleType type : filter_types) {
      if (is_rgb(mode) ? type != SampleType::u8 : type == SampleType::f32 && mode != SobelMode::gradients)
        continue;
      for (int round = 0; round < 30; ++round) {
        const Work work = random_filter(random, {Operation::sobel}, type, {.mode = mode});
        const Bytes input = random_input(random, work);
        ASSERT_TRUE(agrees(work, input, random_placement(random)));
      }
    }
  }
}

TEST_P(OnDevice, RunsChainsGuardedAndThroughExecute) {
  const Catalog catalog;
  Random random(5);
  for (int round = 0; round < 40; ++round) {
    const Work work = random_chain(random, catalog);
    const Bytes input = random_input(random, work);
    ASSERT_TRUE(agrees(work, input, random_placement(random)));
    ASSERT_TRUE(same_outcome(work, reference::compute(work, input),
                             execute(*device, own_launches(work, build()), input)));
  }
}

// A GPU does these in one pass, where the format suits that.
TEST_P(OnDevice, FiltersPackedFrames) {
  const Catalog catalog;
  constexpr std::array names{"mipi-raw10", "mono12p", "nv12", "yuv420p", "mono10g160"};
  for (int seed = 0; seed < by_build_cost(2, 12, 0); ++seed) {
    Random random(seed);
    const Format format = seed < std::ssize(names) ? catalog.find(names.at(seed)) : random_format(random);
    const Chain chain{Operation::depack, seed % 2 == 0 ? Operation::median : Operation::sobel};
    for (int round = 0; round < 12; ++round) {
      PackedFrame frame = random_frame(random, format);
      if (round == 0) frame = {format, {random.between(800, 900), random.between(70, 80)}};
      const Work work{chain, {.border = random_value<Border>(random)}, frame};
      const Bytes input = generate_input(work, Content::noise, random.bits());
      ASSERT_TRUE(agrees(work, input, random_placement(random))) << "seed " << seed;
    }
  }
}

// Small enough for a simulator that checks every access: CMakeLists.txt also runs it under Oclgrind.
TEST_P(OnDevice, StaysInsideUnguardedBuffers) {
  const Catalog catalog;
  std::vector<Work> works{
      {{Operation::depack}, {}, PackedFrame{catalog.find("mono12p"), {301, 3}, {Stride::Kind::none}}},
      {{Operation::depack}, {}, PackedFrame{catalog.find("nv12"), {576, 3}, {}}},
      {{Operation::depack}, {}, PackedFrame{catalog.find("yuv420p"), {67, 9}, {}, 2}},
      {{Operation::median}, {.residual = true}, {}, {45, 19, 3, SampleType::u8}},
      {{Operation::median}, {.radius = 2, .border = Border::reflect101}, {}, {132, 9, 1, SampleType::u16}},
      {{Operation::median}, {.radius = 8, .residual = true}, {}, {9, 2, 1, SampleType::u8}},
      {{Operation::median}, {.radius = 8, .border = Border::zero}, {}, {9, 2, 1, SampleType::u16}},
      {{Operation::sobel}, {.mode = SobelMode::gradients}, {}, {136, 19, 1, SampleType::u8}},
  };
  // Only a GPU's tuned kernels have loops in a network, or depack for themselves.
  if (!device->info().dialect.is_cpu && GetParam().variant == "tuned") {
    works.insert(
        works.end(),
        {{{Operation::median}, {.radius = 7}, {}, {70, 4, 1, SampleType::u16}},
         {{Operation::depack, Operation::median}, {}, PackedFrame{catalog.find("mipi-raw10"), {41, 3}, {}}},
         {{Operation::depack, Operation::sobel}, {}, PackedFrame{catalog.find("nv12"), {70, 4}, {}}}});
  }
  for (const Work& work : works) {
    const Bytes input = generate_input(work, Content::noise, 6);
    EXPECT_TRUE(agrees(work, input, {.guard_bytes = 0}));
    EXPECT_TRUE(agrees(work, input, {.input = {1, 2, 1}, .output = {3, 2, 1}, .guard_bytes = 0}));
  }
}

}  // namespace
}  // namespace pixparity
