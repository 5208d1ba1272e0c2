#include <algorithm>
#include <bit>

#include "common/image.h"
#include "verify/hunt/flaws.h"
#include "verify/hunt/generator.h"
#include "verify/hunt/inputs.h"
#include "verify/hunt/palette.h"

namespace pixparity::hunt {
namespace {

constexpr std::array comparisons{Op::less,    Op::less_equal,    Op::equal,
                                 Op::greater, Op::greater_equal, Op::not_equal};

/// A few variables are set again and again. A value that nothing has read is stored before it is lost, so
/// little is dead, and a value with one reader keeps only that.
class Composer {
 public:
  Composer(Random& random, bool is_ptx)
      : random_(random), palette_(random, is_ptx), routine_{.is_ptx = is_ptx} {}

  Routine routine() {
    add_samples();
    std::vector<Node> body;
    for (int count = random_.between(2, 7); count > 0; --count) {
      const Type type = random_.pick(palette_.types);
      body.push_back({Op::set, type, variables_.size(), {source(type)}});
      variables_.push_back({type});
    }
    // A front end costs several times what an assembler does.
    left_ = random_.between(4, routine_.is_ptx ? 32 : 20);
    while (left_ > 0) add_statement(body, {});
    for (Word number = 0; number < variables_.size(); ++number) {
      if (variables_[number].is_unread || random_.one_in(2)) body.push_back(store(number));
    }
    routine_.body = block_of(std::move(body));
    return std::move(routine_);
  }

 private:
  struct Variable {
    Type type;
    bool is_unread = false;
  };

  struct Place {
    int depth = 0;
    int loops = 0;
    /// Not every item need come here.
    bool diverges = false;
    bool can_leave = false;
  };

  bool percent(int chance) { return random_.between(1, 100) <= chance; }

  void add_samples() {
    const int count = random_.between(2, 4);
    if (!routine_.is_ptx && random_.one_in(3)) return lay_out(routine_, random_, count, Type::s32);
    routine_.group_bytes = 0;
    for (int i = 0; i < count; ++i) {
      const Type type = random_.pick(palette_.types);
      const int bits = random_.one_in(8) ? 8 << random_.between(0, 1) : std::max(8, lane_bits(type));
      Field& field = routine_.samples.emplace_back(routine_.extend_group(bits));
      field.has_sign = random_.one_in(2);
      field.is_uniform = percent(palette_.uniform_percent);
    }
    routine_.group_bytes = static_cast<int>(round_up(routine_.group_bytes, 8));
  }

  Node constant(Type type) {
    if (type == Type::f32) {
      const auto whole = static_cast<float>(static_cast<std::int32_t>(edge_value(random_, 32)));
      return {.value = std::bit_cast<std::uint32_t>(random_.one_in(2) ? whole : whole / 8)};
    }
    if (!constants_.empty() && random_.one_in(8))
      return {.value = random_.pick(constants_) + random_.between(-1, 1)};
    const int bits = lane_bits(type);
    Word word = bits == 64        ? edge_long(random_)
                : is_packed(type) ? edge_word(random_, bits)
                                  : edge_value(random_, bits);
    if (random_.one_in(4)) word = random_.pick(std::array<Word, 4>{0, 1, ~Word{0}, Word{1} << (bits - 1)});
    constants_.push_back(word);
    return {.value = word};
  }

  Node source(Type type) {
    const Op op = random_.pick(palette_.sources);
    if (op == Op::constant) return constant(type);
    return {op, Type::u32, op == Op::sample ? random_.bits() % routine_.samples.size() : 0};
  }

  Node read(Word number) {
    variables_[number].is_unread = false;
    return {Op::variable, variables_[number].type, number};
  }

  Node store(Word number) {
    Node whole = store_of(read(number));
    if (random_.one_in(12)) whole.type = random_.one_in(2) ? Type::u8 : Type::u16;
    return whole;
  }

  /// Mostly of that width, and otherwise any.
  template <class Wanted>
  Word variable_for(Type type, const Wanted& is_wanted) {
    Word number = 0;
    for (int tries = 0; tries < 4; ++tries) {
      number = random_.bits() % variables_.size();
      const Variable& one = variables_[number];
      if (with_other_sign(one.type) != type && one.type != type) continue;
      if (is_wanted(one) || tries >= 2) break;
    }
    return number;
  }

  Node operand(Type type, const Place& place, bool may_be_constant = true) {
    if (may_be_constant && percent(palette_.constant_percent)) return constant(type);
    if (place.loops > 0 && random_.one_in(8)) return {Op::counter};
    if (random_.one_in(8)) return source(carrier(type));
    if (random_.one_in(3)) return read(last_set_);
    return read(variable_for(carrier(type), [](const Variable& one) { return one.is_unread; }));
  }

  Node condition(const Place& place) {
    if (std::ranges::count(palette_.types, Type::pred) != 0 && random_.one_in(2))
      return operand(Type::pred, place, false);
    if (random_.one_in(8)) {
      const Op op = random_.pick(std::array{Op::bit_and, Op::bit_or, Op::bit_xor});
      return {op, Type::pred, 0, {condition(place), condition(place)}};
    }
    const Type type = random_.pick(palette_.types);
    Node test{random_.pick(comparisons), type == Type::pred ? Type::u32 : type};
    if (random_.one_in(6) && type != Type::f32) {
      test.operands = {{Op::thread}, {.value = random_.bits() % block_items}};
    } else {
      test.operands = {operand(test.type, place, random_.one_in(4)),
                       random_.one_in(3) ? constant(test.type) : operand(test.type, place)};
    }
    return test;
  }

  /// A shift's count, or a bit's position.
  static bool is_count(const Node& node, std::size_t index) {
    if (node.op == Op::shl || node.op == Op::shr) return index == 1;
    return (node.op == Op::funnel && index == 2) ||
           (operator_of(node.op).operands[index] == 'u' && node.op != Op::saturate_unsigned);
  }

  Node operand_of(const Node& node, std::size_t index, const Place& place, bool may_be_constant) {
    const char letter = operator_of(node.op).operands[index];
    const Type type = letter == 'T' ? node.type : node.operand_type(index);
    if (letter == 'K') return {.value = random_.bits() & 255};
    if (letter == 'k') return constant(type);
    if (letter == 'p' || (node.op == Op::select && index == 0) || (type == Type::pred && random_.one_in(2)))
      return condition(place);
    if (is_count(node, index) && !random_.one_in(4)) {
      const int bits = lane_bits(node.type);
      return {.value = static_cast<Word>(random_.one_in(4)
                                             ? random_.pick(std::array{0, 1, 8, 16, bits - 1, bits, bits + 1})
                                             : random_.between(0, bits))};
    }
    if ((node.op == Op::byte_perm || node.op == Op::permute) && index == 2 && !random_.one_in(4))
      return {.value = random_.bits() & 0xffff};
    if (random_.one_in(8)) return operation(random_.pick(palette_.operations), place);
    return operand(type, place, may_be_constant);
  }

  Node operation(Node node, const Place& place) {
    const Operator& entry = operator_of(node.op);
    if (!is_packed(node.type) && entry.takes(with_other_sign(node.type)) && random_.one_in(4))
      node.type = with_other_sign(node.type);
    const std::size_t variable_at = random_.one_in(8)   ? entry.operands.size()
                                    : random_.one_in(4) ? random_.bits() % entry.operands.size()
                                                        : 0;
    for (std::size_t i = 0; i < entry.operands.size(); ++i)
      node.operands.push_back(operand_of(node, i, place, i != variable_at));
    const auto fixed = [&](int index) { return value_as(node.type, node.operands[index].value); };
    if ((node.op == Op::div || node.op == Op::rem) && (fixed(1) == 0 || fixed(1) == -1))
      node.operands[1].value = random_.between(2, 9);
    if (node.op == Op::clamp && fixed(1) > fixed(2)) std::swap(node.operands[1], node.operands[2]);
    return node;
  }

  void add_set(std::vector<Node>& block, Node value, bool keeps_unread) {
    --left_;
    const Type type = is_comparison(value.op) && random_.one_in(2) ? Type::pred : value.result_type();
    last_set_ = variable_for(type, [](const Variable& one) { return !one.is_unread; });
    if (keeps_unread && variables_[last_set_].is_unread) block.push_back(store(last_set_));
    variables_[last_set_].is_unread = true;
    block.push_back({Op::set, variables_[last_set_].type, last_set_, {std::move(value)}});
  }

  Node plain_value(const Place& place) {
    if (random_.one_in(12))
      return operand(variables_[last_set_].type == Type::f32 ? Type::s32 : variables_[last_set_].type, place);
    return operation(random_.pick(palette_.operations), place);
  }

  void add_statement(std::vector<Node>& block, const Place& place) {
    if (!place.diverges && !palette_.collectives.empty() && random_.one_in(6))
      return add_set(block, operation(random_.pick(palette_.collectives), place), place.depth == 0);
    const bool is_construct =
        !palette_.constructs.empty() && place.depth < 3 && percent(palette_.construct_percent);
    const Op op = is_construct ? random_.pick(palette_.constructs) : Op::set;
    if (op == Op::set || (op == Op::leave && !place.can_leave) || (is_loop(op) && place.loops == 2))
      return add_set(block, plain_value(place), place.depth == 0);
    --left_;
    block.push_back(op == Op::store   ? store(last_set_)
                    : op == Op::chain ? chain(place)
                    : is_loop(op)     ? loop(op, place)
                                      : choice(op, place));
  }

  Node inner_block(Place place, int statements) {
    ++place.depth;
    std::vector<Node> block;
    for (int i = 0; i < statements; ++i) add_statement(block, place);
    return block_of(std::move(block));
  }

  Node choice(Op op, Place place) {
    Node node{op, Type::u32, 0, {condition(place)}};
    place.diverges = true;
    if (op == Op::guard) {
      node.operands.push_back(block_of({}));
      for (int count = random_.between(1, 2); count > 0; --count)
        add_set(node.operands[1].operands, plain_value(place), false);
    } else if (op == Op::branch) {
      node.operands.push_back(inner_block(place, random_.between(1, 3)));
      node.operands.push_back(inner_block(place, random_.between(0, 3)));
    }
    return node;
  }

  Node loop(Op op, Place place) {
    const int most = place.loops == 0 && random_.one_in(4) ? 33 : 6;
    Node trips = random_.one_in(4) ? operand(Type::u32, place, false)
                                   : Node{.value = static_cast<Word>(random_.between(1, most))};
    if (trips.op == Op::constant) trips.value %= 34;
    ++place.loops;
    place.can_leave = place.diverges =
        place.diverges || trips.op != Op::constant || palette_.collectives.empty();
    return {op, Type::u32, 0, {std::move(trips), inner_block(place, random_.between(1, 5))}};
  }

  Node chain(const Place& place) {
    Node node{Op::chain};
    const Op op = random_.one_in(2) ? Op::add : Op::sub;
    const Type type = lane_bits(random_.pick(palette_.types)) == 64 ? Type::u64 : Type::u32;
    for (int count = random_.between(2, 3); count > 0; --count) {
      Node sum{op, type, 0, {operand(type, place), operand(type, place)}};
      if (op == Op::add && random_.one_in(4))
        sum.operands[0] = {
            random_.one_in(2) ? Op::mul : Op::mul_hi, type, 0, {sum.operands[0], operand(type, place)}};
      add_set(node.operands, std::move(sum), false);
    }
    return node;
  }

  Random& random_;
  Palette palette_;
  Routine routine_;
  std::vector<Variable> variables_;
  Column constants_;
  Word last_set_ = 0;
  int left_ = 0;
};

}  // namespace

// A few come out with a flaw, such as a constant that is no normal float.
Specimen generate_statements(Random& random, bool is_ptx) {
  for (;;) {
    Specimen specimen{Composer(random, is_ptx).routine(), {}, block_items};
    renumber(specimen);
    if (!flaw_of(specimen).empty()) continue;
    fill_columns(specimen, random);
    return specimen;
  }
}

}  // namespace pixparity::hunt
