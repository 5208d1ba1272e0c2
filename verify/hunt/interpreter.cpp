#include "verify/hunt/interpreter.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "common/image.h"
#include "verify/hunt/arithmetic.h"

namespace pixparity::hunt {
namespace {

/// The item whose value `item` gets. A shuffle from beyond the warp gives an item its own.
std::size_t source_item(Op op, std::size_t item, Word operand) {
  const std::size_t lane = item % warp_items;
  const std::size_t step = operand % warp_items;
  if (op == Op::shuffle) return item - lane + step;
  if (op == Op::shuffle_xor) return item ^ step;
  if (op == Op::shuffle_up) return step <= lane ? item - step : item;
  if (op == Op::shuffle_down) return lane + step < warp_items ? item + step : item;
  return operand % block_items;
}

Word warp_result(const Node& node, std::span<const Word> warp) {
  if (node.op == Op::warp_max)
    return std::ranges::max(warp, {}, [](Word word) { return static_cast<std::int64_t>(word); });
  Word sum = 0;
  for (std::size_t lane = 0; lane < warp.size(); ++lane)
    sum += warp[lane] << (node.op == Op::ballot ? lane : 0);
  return sum & low_mask(32);
}

/// Runs all items in step, as a GPU does.
class Machine {
 public:
  Machine(const Specimen& specimen, bool traces)
      : specimen_(specimen), record_(specimen.routine), traces_(traces) {
    answer.records.assign(specimen.items * record_.size_bytes, output_fill);
    run(specimen.routine.body);
  }

  Answer answer;
  std::map<const Node*, Column> firsts;

 private:
  [[nodiscard]] Column filled(Word word) const {
    Column column(specimen_.items, word);
    return column;
  }

  template <class Action>
  void for_active(const Action& action) {
    for (std::size_t item = 0; item < active_.size(); ++item) {
      if (active_[item] != 0) action(item);
    }
  }

  Column& variable(Word number) { return variables_.try_emplace(number, specimen_.items).first->second; }

  Column operand(const Node& node, std::size_t index) {
    const Node& from = node.operands[index];
    const Type wanted = node.operand_type(index);
    if (from.op == Op::constant) return filled(constant_as(wanted, from.value));
    Column values = evaluate(from);
    if (traces_) trace(from, values);
    const Type own = from.result_type();
    for (Word& value : values) value = converted(wanted, own, value);
    return values;
  }

  void trace(const Node& node, const Column& values) {
    Column& first = firsts.try_emplace(&node, specimen_.items).first->second;
    Column& is_known = known_.try_emplace(&node, specimen_.items).first->second;
    for_active([&](std::size_t item) {
      if (std::exchange(is_known[item], 1) == 0) first[item] = values[item];
    });
  }

  Column evaluate(const Node& node) {
    if (node.op == Op::sample) return specimen_.columns[node.value];
    if (node.op == Op::variable) return variable(node.value);
    if (node.op == Op::counter) return counter_;
    std::array<Column, 4> operands;
    for (std::size_t i = 0; i < node.operands.size(); ++i) operands[i] = operand(node, i);
    Column results = filled(0);
    for_active([&](std::size_t item) { results[item] = item_result(node, operands, item); });
    if (node.result_type() == Type::f32) {
      answer.has_denormals |= std::ranges::any_of(
          results, [](Word word) { return std::fpclassify(float_of(word)) == FP_SUBNORMAL; });
    }
    return results;
  }

  static Word item_result(const Node& node, const std::array<Column, 4>& operands, std::size_t item) {
    if (node.op == Op::thread) return item;
    Operands words{};
    for (std::size_t i = 0; i < node.operands.size(); ++i) words[i] = operands[i][item];
    if (node.family() != Family::collective) return result_of(node, words);
    if (node.operands.size() == 2) return operands[0][source_item(node.op, item, words[1])];
    return warp_result(node, std::span(operands[0]).subspan(item - item % warp_items, warp_items));
  }

  void run(const Node& statement) {
    if (std::ranges::count(active_, 0) == std::ssize(active_)) return;
    if (statement.op == Op::block) {
      for (const Node& inner : statement.operands) run(inner);
    } else if (statement.op == Op::chain) {
      run_chain(statement);
    } else if (is_loop(statement.op)) {
      run_loop(statement, operand(statement, 0));
    } else if (statement.op == Op::set) {
      assign(statement, operand(statement, 0));
    } else if (statement.op == Op::store) {
      store(record_.place_of(statement), operand(statement, 0));
    } else {
      run_choice(statement, operand(statement, 0));
    }
  }

  void assign(const Node& statement, const Column& values) {
    Column& target = variable(statement.value);
    for_active([&](std::size_t item) { target[item] = values[item]; });
  }

  void store(const Record::Place& place, const Column& values) {
    for_active([&](std::size_t item) {
      std::memcpy(&answer.records[item * record_.size_bytes + place.offset_bytes], &values[item],
                  place.size_bytes);
    });
  }

  // An item that leaves stays inactive to the end of its loop.
  void run_choice(const Node& statement, const Column& holds) {
    Column others = filled(0);
    for_active([&](std::size_t item) { others[item] = 1 - (active_[item] = holds[item]); });
    if (statement.op != Op::leave) run(statement.operands[1]);
    std::swap(active_, others);
    if (statement.op == Op::branch) run(statement.operands[2]);
    if (statement.op == Op::leave) return;
    for (std::size_t item = 0; item < others.size(); ++item) active_[item] |= others[item];
  }

  void run_loop(const Node& loop, Column trips) {
    for (Word& count : trips) {
      if (loop.operands[0].op != Op::constant) count &= trip_mask;
      if (loop.op == Op::loop_do) count = std::max<Word>(count, 1);
    }
    const Column entered = active_;
    const Column outer_counter = counter_;
    const Word longest = std::ranges::max(trips);
    for (Word trip = 0; trip < longest; ++trip) {
      for_active([&](std::size_t item) {
        active_[item] = static_cast<Word>(trip < trips[item]);
        counter_[item] = loop.op == Op::loop_down ? trips[item] - 1 - trip : trip;
      });
      run(loop.operands[1]);
    }
    active_ = entered;
    counter_ = outer_counter;
  }

  void run_chain(const Node& chain) {
    Column carries = filled(0);
    for (const Node& limb : chain.operands) {
      const Node& sum = limb.operands[0];
      Column values = operand(sum, 0);
      const Column others = operand(sum, 1);
      for (std::size_t item = 0; item < values.size(); ++item) {
        __extension__ const __int128 more = static_cast<__int128>(others[item]) + carries[item];
        const auto whole = sum.op == Op::add ? values[item] + more : values[item] - more;
        carries[item] = static_cast<Word>(whole >> lane_bits(sum.type) != 0);
        values[item] = converted(limb.type, sum.type, value_as(sum.type, static_cast<Word>(whole)));
      }
      assign(limb, values);
    }
  }

  const Specimen& specimen_;
  Record record_;
  bool traces_;
  /// 0 or 1 for each item.
  Column active_ = filled(1);
  /// Of the innermost loop, and 0 outside any.
  Column counter_ = filled(0);
  std::map<Word, Column> variables_;
  std::map<const Node*, Column> known_;
};

void put_field(std::uint8_t* group, const Field& field, Word value) {
  int position = field.bits();
  for (const BitRun& run : field.runs) {
    position -= run.bits;
    for (int bit = 0; bit < run.bits; ++bit) {
      const int at = run.offset_bits + bit;
      group[at / 8] = (group[at / 8] & ~(1 << at % 8)) | ((value >> (position + bit)) & 1) << at % 8;
    }
  }
}

}  // namespace

Answer answer_of(const Specimen& specimen) { return Machine(specimen, false).answer; }

std::map<const Node*, Column> first_values(const Specimen& specimen) {
  return Machine(specimen, true).firsts;
}

Bytes packed_input(const Specimen& specimen) {
  const Routine& routine = specimen.routine;
  Bytes bytes(specimen.items * routine.group_bytes);
  for (std::size_t item = 0; item < specimen.items; ++item) {
    std::uint8_t* group = &bytes[item * routine.group_bytes];
    std::uint32_t noise = 1;
    const auto stir = [&](std::uint32_t more) { return noise = (noise + more) * 0x9e3779b1U; };
    for (const Column& column : specimen.columns) stir(column[item]);
    std::generate_n(group, routine.group_bytes, [&] { return stir(1) >> 24; });
    for (std::size_t i = 0; i < routine.samples.size(); ++i)
      put_field(group, routine.samples[i], specimen.columns[i][item]);
  }
  return bytes;
}

}  // namespace pixparity::hunt
