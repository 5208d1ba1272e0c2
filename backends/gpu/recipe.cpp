#include "backends/gpu/recipe.h"

#include <fmt/format.h>

#include <bit>

#include "backends/gpu/depack_source.h"
#include "common/embedded.h"
#include "common/error.h"
#include "common/median/network.h"
#include "common/polar.h"
#include "common/text.h"

namespace pixparity {
namespace {

// A warp to a row, so that its accesses are contiguous.
constexpr Size default_block{32, 4};
constexpr int max_blocks_y = 65535;
constexpr int least_tuned_width = 16;
constexpr int chunk_bytes = 16;

std::string define(std::string_view name, int value) { return fmt::format("#define {} {}\n", name, value); }

std::string block_defines(Size block) {
  return define("BLOCK_WIDTH", block.width) + define("BLOCK_HEIGHT", block.height);
}

Grid grid_for(Size block, int threads_x, int threads_y) {
  const int blocks_y = divide_up(threads_y, block.height);
  const int layers = divide_up(blocks_y, max_blocks_y);
  return {{static_cast<std::size_t>(divide_up(threads_x, block.width)),
           static_cast<std::size_t>(divide_up(blocks_y, layers)), static_cast<std::size_t>(layers)},
          block};
}

// STAGED_CHUNKS of common/kernels/tile.h.
int staged_bytes(Size block, int thread_rows, int radius, SampleType type) {
  const int row_chunks = ((4 * block.width + 8 * radius) * sample_bytes(type) + 30) / chunk_bytes;
  return (block.height * thread_rows + 2 * radius) * row_chunks * chunk_bytes;
}

Recipe recipe_for(const DepackStep& step, bool tuned, Size block, const Dialect& dialect) {
  // Half of what a full OpenCL device promises, so that several blocks fit a multiprocessor.
  const int shared_bytes = std::min(16 << 10, dialect.limits.local_bytes - chunk_bytes);
  const StoredPlane& plane = step.plane;
  const int thread_px = plane.pixels * (tuned ? unit_groups(plane) : 1);
  const int lead_px = step.layout.run_px != 0 ? plane.pixels - 1 : 0;
  const std::string group = group_source(step);
  // Each plane of the step has whole blocks, beside those of the one before.
  int threads_x = divide_up(step.size.width + lead_px, thread_px);
  for (const PlacedPlane& later : step.later_planes)
    threads_x = round_up(threads_x, block.width) + divide_up(step.size.width, later.plane.pixels * thread_px);
  return {.entry = "depack",
          .defines = step.later_planes.empty() ? "" : define("PLANAR_THREAD_SAMPLES", thread_px),
          .generators = {{"generated/group.h", [group] { return std::string(group); }},
                         {"generated/unit.h", [=] { return unit_source(plane, block, shared_bytes); }}},
          .key = group,
          .grid = grid_for(block, threads_x, step.layout.rows),
          .local_bytes = tuned ? shared_bytes + chunk_bytes : 0};
}

// Taller networks share more comparisons and need more registers. Measured on an H100.
int network_rows(const MedianStep& step, const Dialect& dialect) {
  if (dialect.is_cpu) return step.radius <= 2 ? 2 : 1;
  return 4;
}

// An H100 fetches the straight code of the largest networks more slowly than it could run it.
int network_loops(const MedianStep& step, const Dialect& dialect) {
  constexpr std::array<int, max_network_radius> by_radius{0, 0, 0, 0, 0, 1, 4};
  return dialect.is_cpu ? 0 : by_radius.at(step.radius - 1);
}

// See hidden_minus_one in common/kernels/median_rules.h.
bool uses_multiplier(const Dialect& dialect) {
  return dialect.syntax == Syntax::cuda || dialect.ptx_packed_min_max;
}

// The share of a network's exchanges that use the multiplier. Measured on an H100.
int summed_sixths(const MedianStep& step, const Dialect& dialect) {
  if (!uses_multiplier(dialect)) return 0;
  if (step.shape.type == SampleType::f32 && step.radius == 2) return 5;
  constexpr std::array<int, max_network_radius> by_radius{0, 4, 4, 4, 3, 4, 5};
  return by_radius.at(step.radius - 1);
}

// Elsewhere one program serves every channel count, which saves compiling.
bool is_built_for_one_channel(const MedianStep& step, const Dialect& dialect) {
  // NVIDIA's OpenCL is slower with it here.
  if (dialect.syntax == Syntax::opencl && step.shape.type == SampleType::u16 && step.radius == 2)
    return false;
  return !dialect.is_cpu && step.shape.channels == 1 && step.shape.type != SampleType::u8 && step.radius <= 3;
}

// A block takes one channel of a tile.
Grid grid_of_tiles(const Shape& shape, Size tile, Size block) {
  return grid_for(block, divide_up(shape.width, tile.width) * shape.channels * block.width,
                  divide_up(shape.height, tile.height) * block.height);
}

bool takes_histograms(const MedianStep& step, const Dialect& dialect) {
  return step.shape.type == SampleType::u8 && step.radius > dialect.limits.u8_network_radius;
}

// A smaller tile has fewer bins to sweep, and a larger one less border. Measured on an H100.
bool suits_small_histogram_tile(const MedianStep& step) { return step.radius <= 25; }

void use_histogram_kernel(Recipe& recipe, const MedianStep& step, Size block, const Dialect& dialect) {
  const int threads = block.width * block.height;
  const int thread_columns = step.radius > 36 || 4 * threads < 5 * step.radius ? 8 : 4;
  const Size tile{threads * thread_columns - 2 * step.radius, suits_small_histogram_tile(step) ? 32 : 64};
  recipe.variant = "HISTOGRAM";
  // Its Scratch.
  recipe.local_bytes = threads * (chunk_bytes * (thread_columns + 2) + 4 * thread_columns) +
                       tile.height * divide_up(threads, 32) + 256;
  recipe.defines += define("THREAD_COLUMNS", thread_columns) + define("TILE_ROWS", tile.height) +
                    define("ROWS_AT_ONCE", dialect.is_cpu ? 3 : 5) +
                    define("USES_MULTIPLIER", uses_multiplier(dialect) ? 1 : 0);
  recipe.grid = grid_of_tiles(step.shape, tile, block);
}

// The constants were measured on an H100.
void use_ranks_kernel(Recipe& recipe, const MedianStep& step, Size block, const Dialect& dialect) {
  constexpr int columns = 32;
  const int side = 2 * step.radius + 1;
  const int sort_bits = dialect.is_cpu || (step.shape.type == SampleType::f32 && step.radius <= 40) ? 3 : 4;
  const bool finds_bounds = step.radius > 16;
  const auto entries = [&](int rows) {
    return round_up((columns + side - 1) * (rows + side - 1) - (finds_bounds ? side * side : 0),
                    1 << sort_bits);
  };
  const auto scratch_bytes = [&](int rows) {
    return (entries(rows) + (entries(rows) >> sort_bits)) * (sample_bytes(step.shape.type) + 2) +
           std::max(80 * (columns + rows), 36 * (columns + side - 1)) + 2 * columns * rows + 48;
  };
  // A few rows fewer can save the sort a level.
  const int sort_limit = static_cast<int>(std::bit_ceil(static_cast<unsigned>(entries(24))));
  const int most_bytes = std::min(dialect.limits.local_bytes, Limits{}.local_bytes);
  int rows = 32;
  while (rows > 8 && (entries(rows) > sort_limit || scratch_bytes(rows) > most_bytes)) --rows;
  recipe.variant = "RANKS";
  recipe.local_bytes = scratch_bytes(rows);
  recipe.defines += define("TILE_ROWS", rows) + define("SORT_BITS", sort_bits) +
                    define("FINDS_BOUNDS", finds_bounds ? 1 : 0);
  recipe.grid = grid_of_tiles(step.shape, {columns, rows}, block);
}

// Whether common/kernels/median_plain.h sorts the window or counts it. One program serves every channel
// count.
bool plain_median_sorts(const MedianStep& step, int loop_iterations) {
  const int samples = (2 * step.radius + 1) * (2 * step.radius + 1);
  if (step.radius <= max_network_radius && max_channels * samples * (samples + 7) / 2 <= loop_iterations)
    return true;
  const int counting = step.shape.channels * 2 * sample_bytes(step.shape.type) * (samples + 40);
  if (counting <= loop_iterations) return false;
  throw Unavailable(
      fmt::format("the driver ends a work-item's loops after {} iterations, and the plain median of this "
                  "window takes more",
                  loop_iterations));
}

// Large windows seldom ask for a border, so one program serves every rule.
template <class Filter>
Recipe filter_recipe(const char* entry, const Filter& step, Size block, bool has_large_window = false) {
  const std::string symmetry = has_large_window
                                   ? "#define IS_SYMMETRIC (border == border_symmetric)\n"
                                   : define("IS_SYMMETRIC", step.border == Border::symmetric ? 1 : 0);
  const std::string piece = step.packed ? piece_source(*step.packed) : "";
  return {.entry = entry,
          .defines = define("SAMPLE_BYTES", sample_bytes(step.shape.type)) + symmetry +
                     define("IS_PACKED", step.packed ? 1 : 0),
          .generators = {{"generated/piece.h", [piece] { return std::string(piece); }}},
          .key = piece,
          .grid = grid_for(block, step.shape.width, step.shape.height)};
}

Recipe recipe_for(const MedianStep& step, bool tuned, Size block, const Dialect& dialect) {
  const Shape& shape = step.shape;
  Recipe recipe = filter_recipe("median", step, block, tuned && step.radius > max_network_radius);
  recipe.defines += define("RADIUS", step.radius) + define("INTEL_CPU", dialect.is_intel_cpu ? 1 : 0);
  if (!tuned) {
    recipe.defines +=
        define("SORTS_WINDOW", plain_median_sorts(step, dialect.limits.loop_iterations) ? 1 : 0);
    return recipe;
  }
  if (takes_histograms(step, dialect)) {
    use_histogram_kernel(recipe, step, block, dialect);
    return recipe;
  }
  if (step.radius > max_network_radius) {
    use_ranks_kernel(recipe, step, block, dialect);
    return recipe;
  }
  if (step.radius == 1 && shape.type == SampleType::u8) {
    const int thread_rows = dialect.is_cpu ? 2 : 16;
    recipe.variant = "3X3";
    recipe.local_bytes = staged_bytes(block, thread_rows, 1, shape.type);
    recipe.defines +=
        define("THREAD_ROWS", thread_rows) + define("USES_MULTIPLIER", uses_multiplier(dialect) ? 1 : 0);
    recipe.grid = grid_for(block, divide_up(shape.row_samples(), 4), divide_up(shape.height, thread_rows));
    return recipe;
  }
  const Size tile{4, network_rows(step, dialect)};
  const int block_px = block.width / shape.channels * tile.width;
  const int thread_rows = tile.height * (shape.type == SampleType::f32 ? 1 : 2);
  recipe.local_bytes = staged_bytes(block, thread_rows, step.radius, shape.type) +
                       block.width * block.height * tile.width * thread_rows * sample_bytes(shape.type);
  recipe.defines += define("NETWORK_ROWS", tile.height) +
                    define("SUMMED_SIXTHS", summed_sixths(step, dialect)) +
                    define("ONE_CHANNEL", is_built_for_one_channel(step, dialect) ? 1 : 0);
  const int loops = network_loops(step, dialect);
  recipe.generators["generated/network.h"] = [tile, loops, radius = step.radius] {
    return network_source(make_median_network(radius, tile, loops));
  };
  recipe.grid =
      grid_for(block, divide_up(shape.width, block_px) * block.width, divide_up(shape.height, thread_rows));
  return recipe;
}

std::string tangents_source() {
  return fmt::format("// Generated: see common/polar.h.\nTABLE u32 polar_tangents[] = {{{}U}};\n",
                     fmt::join(polar_tangents(), "U, "));
}

Recipe recipe_for(const SobelStep& step, bool tuned, Size block, const Dialect& dialect) {
  const Shape& shape = step.shape;
  Recipe recipe = filter_recipe("sobel", step, block);
  recipe.defines += define("MODE", static_cast<int>(step.mode)) +
                    define("HAS_DENORMALS", dialect.limits.has_denormals ? 1 : 0);
  recipe.generators["generated/tangents.h"] = tangents_source;
  if (!tuned) return recipe;
  // Short tiles suit the gradients, which mostly write.
  const int thread_rows = dialect.is_cpu ? 2 : step.mode == SobelMode::gradients ? 4 : 8;
  recipe.defines += define("THREAD_ROWS", thread_rows);
  recipe.local_bytes =
      staged_bytes(block, thread_rows, 1, shape.type) + static_cast<int>(4 * polar_tangents().size());
  recipe.grid = grid_for(block, is_rgb(step.mode) ? shape.width : divide_up(shape.row_samples(), 4),
                         divide_up(shape.height, thread_rows));
  return recipe;
}

Size usual_block(const Step& step, bool tuned, const Dialect& dialect) {
  const auto* median = std::get_if<MedianStep>(&step);
  if (!tuned || !median) return default_block;
  if (takes_histograms(*median, dialect) && suits_small_histogram_tile(*median)) return {32, 2};
  // The 3x3 median of integers is bound by memory, which gives longer rows sooner.
  return median->radius == 1 && median->shape.type != SampleType::f32 ? Size{64, 2} : default_block;
}

Recipe recipe_with_block(const Step& step, bool tuned, Size block, const Dialect& dialect) {
  return std::visit([&](const auto& kind) { return recipe_for(kind, tuned, block, dialect); }, step);
}

/// Why the device cannot run it; empty if it can.
std::string excess_of(const Recipe& recipe, const Limits& limits) {
  const int threads = recipe.grid.block.width * recipe.grid.block.height;
  if (threads > limits.block_threads) {
    return fmt::format("the kernel needs {} work-items in a group, and the device allows {}", threads,
                       limits.block_threads);
  }
  if (recipe.local_bytes <= limits.local_bytes) return "";
  return fmt::format("the kernel needs {} bytes of local memory, and the device has {}", recipe.local_bytes,
                     limits.local_bytes);
}

Size largest_block(const Step& step, bool tuned, const Dialect& dialect) {
  Size block = usual_block(step, tuned, dialect);
  const Size least{tuned ? least_tuned_width : 1, 1};
  while (block != least && !excess_of(recipe_with_block(step, tuned, block, dialect), dialect.limits).empty())
    (block.height > 1 ? block.height : block.width) /= 2;
  return block;
}

// Follows #if only for the VARIANT_ macros, so that a program holds just its own variant.
void expand(std::string_view text, const Recipe& recipe, std::string& source) {
  constexpr std::string_view include = "#include \"";
  bool in_other_variant = false;
  for (const std::string& line : split(text, '\n')) {
    if (const std::size_t at = line.find("defined(VARIANT_"); at != std::string::npos) {
      const std::size_t name = line.find('(', at) + 1;
      in_other_variant =
          recipe.defines.find(line.substr(name, line.find(')', at) - name) + " ") == std::string::npos;
    }
    if (!line.starts_with(include)) {
      source += line + "\n";
    } else if (!in_other_variant) {
      const std::string path = line.substr(include.size(), line.rfind('"') - include.size());
      const auto generator = recipe.generators.find(path);
      expand(generator != recipe.generators.end() ? generator->second() : std::string(embedded_file(path)),
             recipe, source);
    }
  }
}

}  // namespace

Recipe fetch_recipe(Size size) {
  return {.entry = "fetch",
          .defines = block_defines(default_block),
          .grid = grid_for(default_block, size.width, size.height)};
}

Recipe make_recipe(const Step& step, const Build& build, const Dialect& dialect) {
  const bool tuned = build.variant == "tuned";
  if (!tuned && build.variant != "plain")
    throw Unavailable(fmt::format("there is no '{}' kernel", build.variant));
  if (!dialect.limits.has_64_bit_integers)
    throw Unavailable("the kernels need 64-bit integers, which the device lacks");
  const Size block = build.block == Size{} ? largest_block(step, tuned, dialect) : build.block;
  // Other shapes would outgrow shared memory or split a pixel's channels.
  if (tuned &&
      (block.width % least_tuned_width != 0 || block.width > 64 || block.width * block.height > 128)) {
    throw Unavailable("tuned kernels take blocks that are 16, 32, 48 or 64 wide, of at most 128 threads");
  }
  Recipe recipe = recipe_with_block(step, tuned, block, dialect);
  if (const std::string excess = excess_of(recipe, dialect.limits); !excess.empty())
    throw Unavailable(excess);
  recipe.defines += define("VARIANT_" + (tuned ? recipe.variant : "PLAIN"), 1) + block_defines(block);
  if (dialect.syntax == Syntax::opencl)
    recipe.defines += define("PTX_PACKED_MIN_MAX", dialect.ptx_packed_min_max ? 1 : 0);
  recipe.key += recipe.entry + recipe.defines;
  return recipe;
}

Program assemble(const Recipe& recipe, const Dialect& dialect) {
  const bool cuda = dialect.syntax == Syntax::cuda;
  if (!cuda && dialect.syntax != Syntax::opencl)
    throw Unavailable("pixparity has no source of its own kernels in this device's language");
  Program program{recipe.entry + (cuda ? ".cu" : ".cl"), recipe.defines};
  expand(embedded_file((cuda ? "kernels_cuda/" : "kernels_cl/") + program.name), recipe, program.source);
  return program;
}

}  // namespace pixparity
