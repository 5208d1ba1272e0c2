#include "verify/hunt/statement_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "verify/hunt/dataflow.h"

namespace pixparity::hunt {
namespace {

/// {0} is the operand that picks an item.
std::string_view source_item_pattern(Op op) {
  if (op == Op::shuffle) return "(i & ~31) + ({0} & 31)";
  if (op == Op::shuffle_xor) return "i ^ ({0} & 31)";
  if (op == Op::shuffle_up) return "(s32)({0} & 31) <= (i & 31) ? i - ({0} & 31) : i";
  return op == Op::shuffle_down ? "(i & 31) + ({0} & 31) < 32 ? i + ({0} & 31) : i" : "{0} & 63";
}

std::string_view cuda_collective(Op op) {
  if (op == Op::shuffle) return "__shfl_sync(~0u, {0}, {1} & 31)";
  if (op == Op::shuffle_xor) return "__shfl_xor_sync(~0u, {0}, {1} & 31)";
  if (op == Op::shuffle_up) return "__shfl_up_sync(~0u, {0}, {1} & 31)";
  if (op == Op::shuffle_down) return "__shfl_down_sync(~0u, {0}, {1} & 31)";
  return op == Op::ballot ? "__ballot_sync(~0u, {0})" : "";
}

/// C++ has no items that run side by side. Where they must meet, each statement gets a loop over all of them.
class StatementWriter {
 public:
  /// With no dialect, it writes a listing.
  StatementWriter(const Routine& routine, const Dialect* dialect, ExpressionWriter& writer)
      : routine_(routine), record_(routine), dialect_(dialect), writer_(writer) {
    writer.scope = {routine.samples,
                    dialect != nullptr && syntax_ == Syntax::cpp && has_collective(routine.body)};
  }

  Lines whole() {
    if (!dialect_) {
      statements(routine_.body, true);
    } else if (writer_.scope.has_arrays) {
      std::set<Word> known;
      for (const Node* node : nodes_of(routine_.body)) {
        if ((node->op == Op::set || node->op == Op::variable) && known.insert(node->value).second)
          add("{} v{}[{}] = {{}};", name_of(node->type), node->value, block_items);
      }
      add("u64 lanes[{}];", block_items);
      together(routine_.body);
    } else {
      for_each_item([&] { statements(routine_.body, true); });
    }
    return std::move(lines_);
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
    lines_.push_back(std::string(2 * depth_, ' ') +
                     fmt::format(pattern, std::forward<Arguments>(arguments)...));
  }

  template <class Write>
  void braced(const std::string& head, const Write& write, const std::string& tail = "") {
    add("{}{{", head);
    ++depth_;
    write();
    --depth_;
    add("}}{}", tail);
  }

  template <class Write>
  void for_each_item(const Write& write) {
    const auto loaded = [&] {
      for (const std::string& line : load_lines(routine_, *dialect_)) add("{}", line);
      write();
    };
    if (syntax_ == Syntax::cpp) return braced("for (int i = 0; i < count; ++i) ", loaded);
    const bool is_cuda = syntax_ == Syntax::cuda;
    add("const int i = {};", is_cuda ? "blockIdx.x * blockDim.x + threadIdx.x" : "get_global_id(0)");
    if (!has_collective(routine_.body)) {
      add("if (i >= count) return;");
    } else {
      add("{} u64 lanes[{}];", is_cuda ? "__shared__" : "__local", block_items);
    }
    if (has_fuel()) add("f32 fuel = {}.0f;", max_iterations);
    loaded();
  }

  [[nodiscard]] bool has_fuel() const {
    return dialect_ != nullptr && !dialect_->is_cpu && has_loop(routine_.body);
  }

  void together(const Node& block) {
    for (const Node& node : block.operands) {
      if (!has_collective(node)) {
        for_each_item([&] { statement(node); });
      } else if (is_loop(node.op)) {
        loop(node, [&] { together(node.operands[1]); });
      } else {
        for_each_item([&] { offer(node.operands[0]); });
        for_each_item([&] { gather(node); });
      }
    }
  }

  void statements(const Node& block, bool declares = false) {
    std::set<Word> known;
    for (const Node& node : block.operands) {
      if (!declares) {
        statement(node);
        continue;
      }
      const bool can_declare = node.op == Op::set && !has_collective(node);
      for (const Node* unset : variables_to_clear(node, can_declare, known))
        add("{} v{} = 0;", name_of(unset->type), unset->value);
      if (can_declare && known.insert(node.value).second) {
        add("{} v{} = {};", name_of(node.type), node.value, writer_.operand(node, 0));
      } else {
        statement(node);
      }
    }
  }

  void statement(const Node& node) {
    if (node.op == Op::store) return store(node);
    if (node.op == Op::chain) return braced("", [&] { chain(node); });
    if (is_loop(node.op)) return loop(node, [&] { statements(node.operands[1]); });
    if (node.op == Op::set && has_collective(node)) return collective(node);
    const std::string first = writer_.operand(node, 0);
    if (node.op == Op::set) return add("{} = {};", writer_.variable(node.value), first);
    if (node.op == Op::leave) return add("if ({}) break;", first);
    braced(fmt::format("if ({}) ", first), [&] { statements(node.operands[1]); });
    if (node.op == Op::guard || node.operands[2].operands.empty()) return;
    lines_.pop_back();
    braced("} else ", [&] { statements(node.operands[2]); });
  }

  void assign(const Node& set, const std::string& text) {
    add("{} = {};", writer_.variable(set.value),
        writer_.converted(set.type, set.operands[0].result_type(), text));
  }

  void store(const Node& node) {
    const Record::Place& place = record_.place_of(node);
    const std::string value = writer_.operand(node, 0);
    if (!dialect_) return add("out{} = {};", &place - record_.places.data(), value);
    const std::string index = record_.places.size() == 1
                                  ? "i"
                                  : fmt::format("i * {} + {}", record_.size_bytes / place.size_bytes,
                                                place.offset_bytes / place.size_bytes);
    if (syntax_ == Syntax::cpp) return add("store<{}>(out, {}, {});", name_of(node.type), index, value);
    add("(({}{}*)out)[{}] = {};", syntax_ == Syntax::opencl ? "__global " : "", name_of(node.type), index,
        value);
  }

  // The fuel ends a GPU's loop whose counter is miscompiled. No compiler merges a float with that counter,
  // and one that unrolls the loop folds the fuel away.
  template <class Write>
  void loop(const Node& node, const Write& write) {
    const Node& count = node.operands[0];
    const int number = loops_++;
    const std::string counter = fmt::format("n{}", number);
    std::string trips = std::to_string(count.value & low_mask(32)) + "u";
    if (count.op != Op::constant) {
      trips = fmt::format("trips{}", number);
      add("const u32 {} = {} & {};", trips, writer_.operand(node, 0), trip_mask);
    }
    const std::string outer = std::exchange(writer_.scope.counter, counter);
    const auto body = [&] {
      if (has_fuel()) add("if (--fuel < 0.0f) return;");
      write();
    };
    if (node.op == Op::loop_up) {
      braced(fmt::format("for (u32 {0} = 0; {0} < {1}; ++{0}) ", counter, trips), body);
    } else if (node.op == Op::loop_down) {
      braced(fmt::format("for (u32 {0} = {1}; {0}-- != 0;) ", counter, trips), body);
    } else {
      add("u32 {} = 0;", counter);
      braced("do ", body, fmt::format(" while (++{} < {});", counter, trips));
    }
    writer_.scope.counter = outer;
  }

  void chain(const Node& node) {
    add("pred carry = 0;");
    for (const Node& limb : node.operands) {
      const Node& sum = limb.operands[0];
      const char sign = sum.op == Op::add ? '+' : '-';
      braced("", [&] {
        add("const {0} a = {1}, b = {2}, sum = a {3} b {3} carry;", name_of(sum.type),
            writer_.operand(sum, 0), writer_.operand(sum, 1), sign);
        add("carry = carry ? sum {0}= a : sum {0} a;", sum.op == Op::add ? '<' : '>');
        assign(limb, "sum");
      });
    }
  }

  void collective(const Node& set) {
    const Node& node = set.operands[0];
    if (const std::string_view pattern = cuda_collective(node.op);
        syntax_ == Syntax::cuda && !pattern.empty())
      return assign(set, fmt::format(fmt::runtime(pattern), writer_.operand(node, 0),
                                     writer_.operand(node, node.operands.size() - 1)));
    const std::string_view barrier = syntax_ == Syntax::cuda     ? "__syncthreads();"
                                     : syntax_ == Syntax::opencl ? "barrier(CLK_LOCAL_MEM_FENCE);"
                                                                 : "// All items wait.";
    offer(node);
    add("{}", barrier);
    gather(set);
    add("{}", barrier);
  }

  void offer(const Node& node) { add("lanes[i] = {};", writer_.operand(node, 0)); }

  void gather(const Node& set) {
    const Node& node = set.operands[0];
    const std::string type = name_of(node.type);
    if (node.operands.size() == 2) {
      return assign(set, fmt::format("({})lanes[{}]", type,
                                     fmt::format(fmt::runtime(source_item_pattern(node.op)),
                                                 writer_.operand(node, 1))));
    }
    braced("", [&] {
      add("{0} all = ({0})lanes[i & ~31];", type);
      braced("for (int lane = 1; lane < 32; ++lane) ", [&] {
        add("const {0} one = ({0})lanes[(i & ~31) + lane];", type);
        add("all = {};", node.op == Op::ballot     ? "all | one << lane"
                         : node.op == Op::warp_sum ? "all + one"
                                                   : "one > all ? one : all");
      });
      assign(set, "all");
    });
  }

  const Routine& routine_;
  Record record_;
  const Dialect* dialect_;
  ExpressionWriter& writer_;
  Syntax syntax_ = writer_.syntax();
  Lines lines_;
  std::size_t depth_ = 0;
  int loops_ = 0;
};

}  // namespace

Lines function_body(const Routine& routine, const Dialect& dialect, ExpressionWriter& writer) {
  return StatementWriter(routine, &dialect, writer).whole();
}

Lines c_listing(const Routine& routine, ExpressionWriter& writer) {
  return StatementWriter(routine, nullptr, writer).whole();
}

}  // namespace pixparity::hunt
