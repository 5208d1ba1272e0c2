// Run by the build: writes the source file that holds the median networks of one radius.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "common/error.h"
#include "common/median/network.h"
#include "common/text.h"
#include "common/work.h"

namespace pixparity::openmp {
namespace {

/// From 7x7, loops over runs are as fast as one network for a tile, in a third of the code.
constexpr int max_tiled_radius = 2;

/// Sorts and merges as statements like those of network_source. A value is the position of its statement.
class RunProgram {
 public:
  using Values = std::vector<int>;

  Values load(int run, int length) {
    Values values;
    for (int i = 0; i < length; ++i) values.push_back(add({"LOAD", i, run, true}));
    return values;
  }

  Values sort(const Values& values) {
    if (values.size() == 1) return {values[0]};
    const auto middle = values.begin() + std::ssize(values) / 2;
    const Values first = sort({values.begin(), middle});
    return merge(first, sort({middle, values.end()}));
  }

  /// Batcher's odd-even merge. Its depth-first order keeps few values live.
  Values merge(const Values& a, const Values& b) {
    Values merged = a;
    merged.insert(merged.end(), b.begin(), b.end());
    if (a.empty() || b.empty()) return merged;
    if (merged.size() == 2) {
      exchange(merged[0], merged[1]);
      return merged;
    }
    const Values evens = merge(alternate(a, 0), alternate(b, 0));
    const Values odds = merge(alternate(a, 1), alternate(b, 1));
    merged.clear();
    for (std::size_t i = 0; i < evens.size(); ++i) {
      merged.push_back(evens[i]);
      if (i > 0 && i <= odds.size()) exchange(merged[2 * i - 1], merged[2 * i]);
      if (i < odds.size()) merged.push_back(odds[i]);
    }
    return merged;
  }

  /// Only the statements that `outputs` need, each load just before its first use.
  [[nodiscard]] std::string source(const Values& outputs) const {
    std::vector<State> states(statements_.size(), State::unused);
    for (const int value : outputs) states[value] = State::pending;
    for (std::size_t i = statements_.size(); i-- > 0;) {
      const Statement& statement = statements_[i];
      if (states[i] == State::pending && !statement.is_load)
        states[statement.a] = states[statement.b] = State::pending;
    }
    std::string text;
    for (int i = 0; i < std::ssize(statements_); ++i) {
      if (!statements_[i].is_load) text += emit(i, outputs, states);
    }
    return text;
  }

 private:
  enum class State { unused, pending, written };

  struct Statement {
    std::string_view macro;
    int a;
    int b;
    bool is_load = false;
  };

  static Values alternate(const Values& values, std::size_t first) {
    Values picked;
    for (; first < values.size(); first += 2) picked.push_back(values[first]);
    return picked;
  }

  int add(const Statement& statement) {
    statements_.push_back(statement);
    return static_cast<int>(statements_.size()) - 1;
  }

  void exchange(int& low, int& high) {
    const int least = add({"MIN", low, high});
    high = add({"MAX", low, high});
    low = least;
  }

  std::string emit(int value, const Values& outputs, std::vector<State>& states) const {
    if (states[value] != State::pending) return "";
    states[value] = State::written;
    const auto& [macro, a, b, is_load] = statements_[value];
    if (is_load) return fmt::format("const Lanes n{} = {}({}, {});\n", value, macro, a, b);
    std::string text = emit(a, outputs, states);
    text += emit(b, outputs, states);
    text += macro == "MAX" && states[value - 1] == State::written
                ? fmt::format("const Lanes n{} = OTHER(0, n{}, n{}, n{});\n", value, a, b, value - 1)
                : fmt::format("const Lanes n{} = {}(n{}, n{});\n", value, macro, a, b);
    const auto output = std::ranges::find(outputs, value);
    if (output != outputs.end()) text += fmt::format("STORE({}, 0, n{});\n", output - outputs.begin(), value);
    return text;
  }

  std::vector<Statement> statements_;
};

/// A run of the samples of some window rows, which lacks `dropped` ranks below its first.
struct Candidates {
  int rows = 0;
  int dropped = 0;
  int length = 0;
};

/// The members of RunNetworks for one radius.
class RunSource {
 public:
  explicit RunSource(int radius) : side_(2 * radius + 1) {
    RunProgram program;
    text_ = fmt::format(
        "#define LOAD(i, run) toggle_key(load_once(Tag(), first + (i) * step_bytes))\n"
        "#define STORE(i, run, value) store(value, result + (i) * bytes_of(Tag()))\n"
        "static void sort_row(const std::uint8_t* first, std::size_t step_bytes, std::uint8_t* result) "
        "{{\n{}}}\n"
        "#undef LOAD\n"
        "#define LOAD(i, run) load(Tag(), run_##run + (i) * bytes_of(Tag()))\n",
        program.source(program.sort(program.load(0, side_))));
    add_merge("make_pair", whole(1), whole(1), false);
    add_merge("make_quad", whole(2), whole(2), false);
    Candidates core = whole(4);
    std::string grow_core;
    while (core.rows < side_ - 3) {
      const std::string name = fmt::format("grow_core_from_{}", core.rows);
      core = add_merge(name, core, whole(std::min(4, side_ - 3 - core.rows)), true);
      grow_core += name + ", ";
    }
    const Candidates shared = add_merge("add_pair", core, whole(2), true);
    text_ += "#undef STORE\n#define STORE(i, run, value) store(toggle_key(value), result)\n";
    add_merge("add_row", shared, whole(1), true);
    text_ += fmt::format(
        "static MedianNetworks table() {{\n"
        "return {{.runs = {{sort_row, make_pair, make_quad, {{{}}}, add_pair, add_row}}}};\n}}\n",
        grow_core);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] Candidates whole(int rows) const { return {rows, 0, rows * side_}; }

  /// With u samples of a window unseen, only ranks m - u to m of those seen can be its median m.
  Candidates add_merge(const std::string& name, const Candidates& a, const Candidates& b, bool trims) {
    RunProgram program;
    const RunProgram::Values run_a = program.load(0, a.length);
    const RunProgram::Values merged = program.merge(run_a, program.load(1, b.length));
    const int rows = a.rows + b.rows;
    const int median = side_ * side_ / 2 - a.dropped;
    const int begin = trims ? std::max(0, median - (side_ - rows) * side_) : 0;
    const int end = std::min(trims ? median + 1 : side_ * side_, a.length + b.length);
    text_ += fmt::format(
        "static void {}(const std::uint8_t* run_0, const std::uint8_t* run_1, std::uint8_t* result) "
        "{{\n{}}}\n",
        name, program.source({merged.begin() + begin, merged.begin() + end}));
    return {rows, a.dropped + begin, end - begin};
  }

  int side_;
  std::string text_;
};

std::string tile_source(int radius) {
  constexpr int tile_height = 8;
  return fmt::format(
      "#define LOAD(x, y) toggle_key(load_once(Tag(), input.row(y) + (x) * pixel_bytes))\n"
      "#define STORE(x, y, value) store(toggle_key(value), output.row(y), streams)\n"
      "static constexpr int radius = {};\n"
      "static constexpr int height = {};\n"
      "static HWY_INLINE void apply(InputRows input, std::size_t pixel_bytes, OutputRows output, bool "
      "streams) {{\n{}}}\n"
      "static MedianNetworks table() {{ return {{.tiled = apply_tiles<Networks>}}; }}\n",
      radius, tile_height, network_source(make_median_network(radius, {1, tile_height})));
}

constexpr const char* file_pattern =
    R"(// Generated by generate_median.cpp: the median networks of radius {radius}.
#include "backends/openmp/highway_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "{name}"
#include <hwy/foreach_target.h>

#include "backends/openmp/network-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixparity::openmp::HWY_NAMESPACE {{
namespace {{

template <class T, bool by_logic>
struct Networks {{
using Tag = hn::ScalableTag<T>;
using Lanes = hn::Vec<Tag>;
#define MIN hn::Min
#define MAX hn::Max
#define OTHER(count, a, b, least) other_of<by_logic>(a, b, least)
{members}#undef MIN
#undef MAX
#undef OTHER
#undef LOAD
#undef STORE
}};

}}  // namespace

template <>
MedianNetworks networks_of_radius<{radius}>(SampleType type) {{ return networks_for_this_cpu<Networks>(type); }}

}}  // namespace pixparity::openmp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
)";

void generate(int radius, const std::filesystem::path& path) {
  const std::string members = radius <= max_tiled_radius ? tile_source(radius) : RunSource(radius).text();
  std::ofstream file(path);
  file << fmt::format(fmt::runtime(file_pattern), fmt::arg("radius", radius),
                      fmt::arg("name", path.filename().string()), fmt::arg("members", members));
  if (!file.flush()) throw InputError(fmt::format("cannot write {}", path.string()));
}

}  // namespace
}  // namespace pixparity::openmp

int main(int argc, char** argv) try {
  using namespace pixparity;
  if (argc != 3) throw InputError("usage: pixparity_generate_median RADIUS FILE");
  openmp::generate(static_cast<int>(parse_integer("radius", argv[1], 1, max_network_radius)), argv[2]);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return EXIT_FAILURE;
}
