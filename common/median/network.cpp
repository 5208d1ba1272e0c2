// Hierarchical tiling. The pixels that all of a tile's windows share (its core) are sorted once. Halving
// the tile widens each half's core by some sorted rows or columns, which are merged in; ranks that can no
// longer be the median are dropped. Equal nodes are shared, and nodes that no output needs are never emitted.
#include "common/median/network.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace pixparity {
namespace {

using Kind = NetworkNode::Kind;
/// Nodes whose values are in ascending order.
using Run = std::vector<int>;

/// Positions [begin, end) along one axis.
struct Span {
  int begin = 0;
  int end = 0;
  [[nodiscard]] int size() const { return end - begin; }
};

/// Index 0 is x and index 1 is y.
using Box = std::array<Span, 2>;

class Graph {
 public:
  int node(Kind kind, int a, int b) {
    if (kind != Kind::load && a > b) std::swap(a, b);
    const auto [entry, is_new] = known_.try_emplace({kind, a, b}, static_cast<int>(nodes_.size()));
    if (is_new) nodes_.push_back({kind, a, b});
    return entry->second;
  }

  /// Batcher's odd-even merge, for any two lengths.
  Run merge(const Run& a, const Run& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    if (a.size() == 1 && b.size() == 1) return {node(Kind::min, a[0], b[0]), node(Kind::max, a[0], b[0])};
    const Run even = merge(every_other(a, 0), every_other(b, 0));
    const Run odd = merge(every_other(a, 1), every_other(b, 1));
    Run merged{even[0]};
    for (std::size_t i = 0; i < odd.size() || i + 1 < even.size(); ++i) {
      if (i < odd.size() && i + 1 < even.size()) {
        merged.push_back(node(Kind::min, odd[i], even[i + 1]));
        merged.push_back(node(Kind::max, odd[i], even[i + 1]));
      } else {
        merged.push_back(i < odd.size() ? odd[i] : even[i + 1]);
      }
    }
    return merged;
  }

  /// Merges pairwise, so that equal neighbours in another tile give equal nodes.
  Run merge_all(std::vector<Run> runs) {
    while (runs.size() > 1) {
      std::vector<Run> fewer;
      for (std::size_t i = 0; i < runs.size(); i += 2) {
        fewer.push_back(i + 1 < runs.size() ? merge(runs[i], runs[i + 1]) : runs[i]);
      }
      runs = std::move(fewer);
    }
    return runs.empty() ? Run{} : runs[0];
  }

  [[nodiscard]] const std::vector<NetworkNode>& nodes() const { return nodes_; }

 private:
  static Run every_other(const Run& run, std::size_t first) {
    Run picked;
    for (std::size_t i = first; i < run.size(); i += 2) picked.push_back(run[i]);
    return picked;
  }

  std::vector<NetworkNode> nodes_;
  std::map<std::tuple<Kind, int, int>, int> known_;
};

/// The choices that change a network's cost and not its result.
struct Strategy {
  Size root;       ///< The tile is cut into roots of this size, which share only equal nodes.
  int core_axis;   ///< A root's core is sorted in lines along this axis first.
  int split_axis;  ///< Halved first where a tile is square.
  int loops;       ///< With any, the tile is one root.
};

class Builder {
 public:
  Builder(int radius, Size tile, Strategy strategy)
      : side_(2 * radius + 1),
        tile_(tile),
        strategy_(strategy),
        outputs_(static_cast<std::size_t>(tile.width) * tile.height) {
    for (int y = 0; y < tile.height; y += strategy.root.height) {
      for (int x = 0; x < tile.width; x += strategy.root.width) {
        start({Span{x, std::min(x + strategy.root.width, tile.width)},
               Span{y, std::min(y + strategy.root.height, tile.height)}});
      }
    }
  }

  /// Keeps the nodes that the outputs need, each load just before its first use.
  [[nodiscard]] MedianNetwork finish() const {
    const std::vector<NetworkNode>& nodes = graph_.nodes();
    std::vector<bool> needed(nodes.size());
    for (const int output : outputs_) needed[output] = true;
    for (std::size_t i = nodes.size(); i-- > 0;) {
      if (needed[i] && nodes[i].kind != Kind::load) needed[nodes[i].a] = needed[nodes[i].b] = true;
    }
    MedianNetwork network{side_ / 2, tile_, {}, {}, loops_};
    std::vector<int> position(nodes.size(), -1);
    const auto place = [&](int index, NetworkNode node) {
      if (position[index] < 0) {
        position[index] = static_cast<int>(network.nodes.size());
        network.nodes.push_back(node);
      }
      return position[index];
    };
    std::vector<int> placed_before(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      placed_before[i] = static_cast<int>(network.nodes.size());
      if (!needed[i] || nodes[i].kind == Kind::load) continue;
      const int a = place(nodes[i].a, nodes[nodes[i].a]);
      const int b = place(nodes[i].b, nodes[nodes[i].b]);
      place(static_cast<int>(i), {nodes[i].kind, a, b});
    }
    for (const int output : outputs_) network.outputs.push_back(position[output]);
    for (NetworkLoop& loop : network.loops) {
      loop.first_node = placed_before[loop.first_node];
      loop.lines_end = placed_before[loop.lines_end];
    }
    return network;
  }

 private:
  /// The candidates for the median among a tile's core.
  struct Core {
    Run run;
    int dropped_below = 0;
    int seen = 0;
  };
  /// The cores that led to a tile, from its root down: the order in which a line grows.
  using Ancestry = std::vector<Box>;

  [[nodiscard]] Box core_of(const Box& tile) const {
    return {Span{tile[0].end - 1, tile[0].begin + side_}, Span{tile[1].end - 1, tile[1].begin + side_}};
  }

  Run sort_line(int axis, int across, Span span) {
    if (span.size() <= 0) return {};
    if (span.size() == 1)
      return {axis == 0 ? graph_.node(Kind::load, span.begin, across)
                        : graph_.node(Kind::load, across, span.begin)};
    const int middle = span.begin + (span.size() + 1) / 2;
    const Run first = sort_line(axis, across, {span.begin, middle});
    return graph_.merge(first, sort_line(axis, across, {middle, span.end}));
  }

  static Span gained(Span before, Span after) {
    return after.begin < before.begin ? Span{after.begin, before.begin} : Span{before.end, after.end};
  }

  /// The lines along `axis` at each position of `across`, as long as the last core, merged.
  Run sort_lines(int axis, Span across, const Ancestry& cores) {
    std::vector<Run> lines;
    for (int at = across.begin; at < across.end; ++at) {
      Run line = sort_line(axis, at, cores[0][axis]);
      for (std::size_t i = 1; i < cores.size(); ++i) {
        line = graph_.merge(line, sort_line(axis, at, gained(cores[i - 1][axis], cores[i][axis])));
      }
      lines.push_back(std::move(line));
    }
    return graph_.merge_all(std::move(lines));
  }

  /// With u pixels of a window unseen, only ranks m - u to m of those seen can be its median m.
  Core widen(const Core& core, const Run& more) {
    const Run merged = graph_.merge(core.run, more);
    const int seen = core.seen + static_cast<int>(more.size());
    const int median = side_ * side_ / 2 - core.dropped_below;
    const int first = std::max(0, median - (side_ * side_ - seen));
    const int last = std::min(median, static_cast<int>(merged.size()) - 1);
    return {Run(merged.begin() + first, merged.begin() + last + 1), core.dropped_below + first, seen};
  }

  [[nodiscard]] int axis_to_halve(const Box& tile) const {
    if (tile[0].size() == tile[1].size()) return strategy_.split_axis;
    return tile[0].size() > tile[1].size() ? 0 : 1;
  }

  void start(Box tile) {
    Box shared = core_of(tile);
    Core core = widen({}, sort_lines(strategy_.core_axis, shared[1 - strategy_.core_axis], {shared}));
    while (std::ssize(loops_) < strategy_.loops) {
      const int axis = axis_to_halve(tile);
      tile[axis].end /= 2;
      const int first_node = static_cast<int>(graph_.nodes().size());
      const Run lines = sort_lines(1 - axis, gained(shared[axis], core_of(tile)[axis]), {shared});
      loops_.push_back({axis, tile[axis].end, first_node, static_cast<int>(graph_.nodes().size())});
      core = widen(core, lines);
      shared = core_of(tile);
      tile_ = {tile[0].end, tile[1].end};
      outputs_.resize(outputs_.size() / 2);
    }
    descend(tile, core, {shared});
  }

  void descend(const Box& tile, const Core& core, const Ancestry& cores) {
    if (tile[0].size() == 1 && tile[1].size() == 1) {
      outputs_[tile[1].begin * tile_.width + tile[0].begin] = core.run.at(0);
      return;
    }
    const int axis = axis_to_halve(tile);
    const int middle = tile[axis].begin + tile[axis].size() / 2;
    for (const Span half : {Span{tile[axis].begin, middle}, Span{middle, tile[axis].end}}) {
      Box child = tile;
      child[axis] = half;
      Ancestry longer_cores = cores;
      longer_cores.push_back(core_of(child));
      const Span added = gained(cores.back()[axis], longer_cores.back()[axis]);
      descend(child, widen(core, sort_lines(1 - axis, added, cores)), longer_cores);
    }
  }

  int side_;
  Size tile_;
  Strategy strategy_;
  Graph graph_;
  std::vector<int> outputs_;
  std::vector<NetworkLoop> loops_;
};

std::vector<int> root_sides(int tile_side, int radius, int loops) {
  if (loops > 0) return {tile_side};
  std::vector<int> sides;
  for (int side = tile_side; side >= std::max(1, std::min(tile_side, radius / 2)); side /= 2) {
    if (side <= 2 * radius + 1) sides.push_back(side);
  }
  return sides;
}

/// A minimum that only one minimum uses, or such a maximum, is free where an instruction takes three.
std::vector<bool> fused_nodes(const std::vector<NetworkNode>& nodes) {
  std::vector<int> uses(nodes.size());
  std::vector<bool> is_fused(nodes.size());
  for (const NetworkNode& node : nodes) {
    if (node.kind == Kind::load) continue;
    for (const int used : {node.a, node.b})
      is_fused[used] = ++uses[used] == 1 && nodes[used].kind == node.kind;
  }
  return is_fused;
}

std::string loop_opening(const NetworkLoop& loop, int depth) {
  return fmt::format(
      "#pragma unroll 1\nfor (int turn{0} = 0; turn{0} < 2; ++turn{0}) {{\nconst int half{0} = turn{0}{1};\n",
      depth, loop.axis == 0 ? fmt::format(" ^ FIRST_HALF({})", loop.half_px) : "");
}

/// Writes a position as it is within the first `depth` loops. With `in_lines`, see NetworkLoop::lines_end.
std::string looped_position(const MedianNetwork& network, std::array<int, 2> position, int depth,
                            bool in_lines) {
  std::array terms{std::to_string(position[0]), std::to_string(position[1])};
  for (int i = 0; i < depth; ++i) {
    const NetworkLoop& loop = network.loops[i];
    const int distance = in_lines && i + 1 == depth ? 2 * network.radius + 2 - loop.half_px : loop.half_px;
    terms.at(loop.axis) += fmt::format(" + {} * half{}", distance, i);
  }
  return fmt::format("{}, {}", terms[0], terms[1]);
}

}  // namespace

int MedianNetwork::comparisons() const {
  int count = 0;
  for (int i = 0; i < std::ssize(nodes); ++i) {
    if (nodes[i].kind != Kind::load)
      count +=
          1 << std::ranges::count_if(loops, [&](const NetworkLoop& loop) { return loop.first_node <= i; });
  }
  return count;
}

MedianNetwork make_median_network(int radius, Size tile, int loops) {
  std::optional<MedianNetwork> best;
  for (const int width : root_sides(tile.width, radius, loops)) {
    for (const int height : root_sides(tile.height, radius, loops)) {
      for (const int axes : {0, 1, 2, 3}) {
        MedianNetwork network = Builder(radius, tile, {{width, height}, axes / 2, axes % 2, loops}).finish();
        if (!best || network.comparisons() < best->comparisons()) best = std::move(network);
      }
    }
  }
  return best.value();
}

std::string network_source(const MedianNetwork& network) {
  std::string text =
      fmt::format("// Generated: the median of radius {} for {} outputs, in {} comparisons.\n",
                  network.radius, network.outputs.size() << network.loops.size(), network.comparisons());
  const std::vector<bool> is_fused = fused_nodes(network.nodes);
  int exchanges = 0;
  int depth = 0;
  for (int i = 0; i < static_cast<int>(network.nodes.size()); ++i) {
    if (depth < std::ssize(network.loops) && network.loops[depth].first_node == i) {
      text += loop_opening(network.loops[depth], depth);
      ++depth;
    }
    const NetworkNode& node = network.nodes[i];
    if (node.kind == Kind::load) {
      const bool in_lines = depth > 0 && i < network.loops[depth - 1].lines_end;
      text += fmt::format("const Lanes n{} = LOAD({});\n", i,
                          looped_position(network, {node.a, node.b}, depth, in_lines));
    } else if (node.kind == Kind::max && network.nodes[i - 1] == NetworkNode{Kind::min, node.a, node.b} &&
               !is_fused[i - 1] && !is_fused[i] && depth + 1 >= std::ssize(network.loops)) {
      text +=
          fmt::format("const Lanes n{} = OTHER({}, n{}, n{}, n{});\n", i, exchanges++, node.a, node.b, i - 1);
    } else {
      text += fmt::format("const Lanes n{} = {}(n{}, n{});\n", i, node.kind == Kind::min ? "MIN" : "MAX",
                          node.a, node.b);
    }
    for (int k = 0; k < static_cast<int>(network.outputs.size()); ++k) {
      if (network.outputs[k] != i) continue;
      text += fmt::format(
          "STORE({}, n{});\n",
          looped_position(network, {k % network.tile.width, k / network.tile.width}, depth, false), i);
    }
  }
  for (; depth > 0; --depth) text += "}\n";
  return text;
}

}  // namespace pixparity
