// The programs that pixel kernels are made of. A stored baseline knows each by its seed and number, so the
// order in which they draw random numbers must not change.
#include "verify/hunt/generator.h"

#include <algorithm>

#include "verify/hunt/inputs.h"

namespace pixparity::hunt {
namespace {

/// Not a whole number of vectors or blocks.
constexpr std::size_t generated_items = 125;

/// C promotes narrow samples to int, so most pixel arithmetic is done in that.
constexpr std::array common_types{Type::s32,   Type::s32,   Type::s32,  Type::s32, Type::s32, Type::s32,
                                  Type::u32,   Type::u32,   Type::s16,  Type::u16, Type::s8,  Type::u8,
                                  Type::s16x2, Type::u16x2, Type::s8x4, Type::u8x4};

/// Each program draws on a few operators and types of its own, so that particular combinations, which
/// would be rare in the whole grammar, are common in some programs.
class Grower {
 public:
  explicit Grower(Random& random)
      : random_(random), type_(random.pick(common_types)), constant_percent_(15 * random.between(0, 3)) {
    other_type_ = random_.one_in(2) ? type_ : random_.pick(common_types);
    for (int count = random_.between(2, 5); count > 0; --count) {
      const bool stays_near = !palette_.empty() && random_.one_in(3);
      const Type type = random_.one_in(4) ? other_type_ : type_;
      palette_.push_back(
          pick_operator(type, stays_near ? operator_of(palette_.back()).family : Family::leaf));
    }
  }

  Routine routine() {
    Routine made;
    sample_count_ = random_.between(2, 4);
    lay_out(made, random_, sample_count_, carrier(type_));
    const int size = random_.between(1, random_.one_in(4) ? 12 : 6);
    Node expression = grow(size, random_.pick(palette_), type_);
    const Type store = random_.pick(std::array{Type::u32, Type::u32, Type::u16, Type::u8});
    made.body = block_of({{Op::store, store, 0, {std::move(expression)}}});
    return made;
  }

 private:
  /// By weight, among those that take the type with either sign. Family::leaf stands for any family.
  Op pick_operator(Type type, Family family) {
    std::vector<Op> choices;
    for (const Operator& entry : operators()) {
      const bool narrows = !is_packed(type) && (entry.op == Op::convert || entry.op == Op::saturate);
      const bool fits = entry.takes(type) || entry.takes(with_other_sign(type)) || narrows;
      if (fits && (family == Family::leaf || entry.family == family))
        choices.insert(choices.end(), entry.weight, entry.op);
    }
    return choices.empty() ? pick_operator(type, Family::leaf) : random_.pick(choices);
  }

  Type type_for(Op op, Type wanted) {
    for (const Type type : {wanted, with_other_sign(wanted), other_type_, carrier(wanted)}) {
      if (operator_of(op).takes(type)) return type;
    }
    return type_for(op, random_.pick(common_types));
  }

  /// With about `size` operators.
  Node grow(int size, Op op, Type wanted) {
    Node node{op, type_for(op, wanted)};
    const std::vector<Node> fixed = fixed_operands(node);
    const int free = operator_of(op).arity() - static_cast<int>(fixed.size());
    std::vector<int> sizes(free);
    for (int left = size - 1; left > 0; --left) ++sizes[random_.between(0, free - 1)];
    bool has_constant = false;
    for (int i = 0; i < free; ++i) {
      if (op == Op::select && i == 0) {
        const Op test = random_.pick(std::array{Op::less, Op::less_equal, Op::equal});
        node.operands.push_back(grow(sizes[i] + 1, test, node.type));
      } else if (sizes[i] > 0) {
        const Op next = random_.one_in(4) ? op : random_.pick(palette_);
        const Type type = random_.one_in(4) ? random_.pick(std::array{type_, other_type_}) : wanted;
        node.operands.push_back(grow(sizes[i], next, type));
      } else if (free > 1 && !has_constant && random_.between(1, 100) <= constant_percent_) {
        has_constant = true;
        node.operands.push_back(constant(node.type));
      } else {
        node.operands.push_back(sample());
      }
    }
    node.operands.insert(node.operands.end(), fixed.begin(), fixed.end());
    return node;
  }

  /// The last operands, where those must be constants or usually are.
  std::vector<Node> fixed_operands(const Node& node) {
    const auto number = [](std::uint64_t value) { return Node{.value = static_cast<std::uint32_t>(value)}; };
    const auto value_of = [&](const Node& one) { return value_as(node.type, one.value); };
    if (node.op == Op::div || node.op == Op::rem) {
      const Node divisor = constant(node.type);
      return {value_of(divisor) == 0 || value_of(divisor) == -1 ? number(random_.between(2, 9)) : divisor};
    }
    if (node.op == Op::clamp) {
      std::vector<Node> limits{random_.one_in(2) ? number(0) : constant(node.type), constant(node.type)};
      if (value_of(limits[0]) > value_of(limits[1])) std::swap(limits[0], limits[1]);
      return limits;
    }
    if (random_.one_in(5)) return {};
    if (node.op == Op::shl || node.op == Op::shr || node.op == Op::funnel)
      return {number(random_.between(1, lane_bits(node.type) - 1))};
    if (node.op == Op::byte_perm) return {number(random_.bits() & 0x7777)};
    if (node.op == Op::mul) return {constant(node.type)};
    return {};
  }

  Node constant(Type type) {
    const int bits = lane_bits(type);
    return {.value = is_packed(type) ? edge_word(random_, bits) : edge_value(random_, bits)};
  }

  /// Mostly in turn, since an operator with the same sample on both sides folds away.
  Node sample() {
    last_sample_ = (last_sample_ + (random_.one_in(5) ? random_.between(0, 3) : 1)) % sample_count_;
    return {Op::sample, Type::u32, static_cast<std::uint32_t>(last_sample_)};
  }

  Random& random_;
  Type type_;
  Type other_type_;
  int constant_percent_;
  std::vector<Op> palette_;
  int sample_count_ = 0;
  int last_sample_ = 0;
};

}  // namespace

Specimen generate_expression(Random& random) {
  Specimen specimen{Grower(random).routine(), {}, generated_items};
  renumber(specimen);
  fill_columns(specimen, random);
  return specimen;
}

}  // namespace pixparity::hunt
