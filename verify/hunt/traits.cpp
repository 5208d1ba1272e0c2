#include "verify/hunt/traits.h"

#include <algorithm>
#include <map>
#include <set>

namespace pixparity::hunt {
namespace {

using Code = std::uint32_t;

/// Those of one operator are below this. A link has two.
constexpr Code code_count = 1 << 12;

Code code_for(Op op, Type type) { return 16 * static_cast<Code>(op) + static_cast<Code>(type); }

Code exact_code(const Node& node) {
  constexpr std::array signless{Op::add,       Op::sub,    Op::neg,     Op::mul,      Op::mad,
                                Op::bit_and,   Op::bit_or, Op::bit_xor, Op::bit_not,  Op::shl,
                                Op::shl_clamp, Op::select, Op::equal,   Op::not_equal};
  const bool has_no_sign = lane_bits(node.type) >= 32 && std::ranges::count(signless, node.op) != 0;
  return code_for(is_loop(node.op) ? Op::loop_up : node.op, node.type) | (has_no_sign ? 1 : 0);
}

Op coarse_op(const Node& node) {
  // clang-format off
  static const std::map<Op, Op> kin{
      {Op::sub, Op::add}, {Op::abs, Op::neg}, {Op::abs_sat, Op::neg}, {Op::neg_sat, Op::neg},
      {Op::min, Op::max}, {Op::clamp, Op::max}, {Op::max_relu, Op::max}, {Op::min_relu, Op::max},
      {Op::mad, Op::mul}, {Op::mad_hi, Op::mul_hi}, {Op::mad_wide, Op::mul_wide}, {Op::mad24, Op::mul24},
      {Op::mad24_hi, Op::mul24_hi}, {Op::shl_clamp, Op::shl}, {Op::shr_clamp, Op::shl},
      {Op::shr, Op::shl},
      {Op::funnel_left, Op::funnel}, {Op::funnel_clamp, Op::funnel}, {Op::funnel_left_clamp, Op::funnel},
      {Op::permute, Op::byte_perm}, {Op::permute_mode, Op::byte_perm}, {Op::bit_or, Op::bit_and},
      {Op::saturate_unsigned, Op::saturate}, {Op::saturate_long, Op::saturate}, {Op::sub_sat, Op::add_sat},
      {Op::find_shift, Op::find_top}, {Op::bit_mask_clamp, Op::bit_mask}, {Op::extend_clamp, Op::extend},
      {Op::dot_hi, Op::dot_lo}, {Op::guard, Op::branch}, {Op::loop_down, Op::loop_up}, {Op::loop_do, Op::loop_up}};
  // clang-format on
  const auto is_negative = [&](const Node& one) {
    return one.op == Op::constant && low_value(one.value, lane_bits(node.type), true) < 0;
  };
  if (node.op == Op::mul && std::ranges::any_of(node.operands, is_negative)) return Op::neg;
  return is_comparison(node.op) ? Op::less : kin.contains(node.op) ? kin.at(node.op) : node.op;
}

template <class Codes>
bool intersect(const Codes& some, const Codes& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

}  // namespace

class TraitFinder {
 public:
  TraitFinder(const Routine& routine, bool is_coarse, Traits& found)
      : routine_(routine), is_coarse_(is_coarse), found_(found) {
    if (routine.load != Load::words) found.details_.push_back(static_cast<Code>(routine.load));
    visit(routine.body);
    for (Traits::Codes* codes : {&found.operators_, &found.links_, &found.parts_, &found.details_}) {
      std::ranges::sort(*codes);
      codes->erase(std::unique(codes->begin(), codes->end()), codes->end());
    }
  }

 private:
  /// The codes of what may have made a value, each with whether it is an operator.
  using Makers = std::set<std::pair<Code, bool>>;

  [[nodiscard]] Code code_of(const Node& node) const {
    if (!is_coarse_) return exact_code(node);
    const Op op = coarse_op(node);
    return code_for(op, op == Op::max && is_signed(node.type) ? Type::s32 : Type::u32);
  }

  Makers operand(const Node& node, std::size_t index) {
    const Node& from = node.operands[index];
    Makers makers = visit(from);
    if (from.is_statement() || from.op == Op::constant) return makers;
    const Type own = is_comparison(from.op) && !is_packed(from.type) ? Type::pred : from.result_type();
    const Type wanted = node.operand_type(index);
    const bool widens = lane_bits(wanted) > lane_bits(own) && (own != Type::pred || lane_bits(wanted) == 64);
    if (widens || (own == Type::f32) != (wanted == Type::f32))
      found_.parts_.push_back(code_for(Op::constant, is_coarse_ && is_integer(own) ? Type::u32 : own) +
                              code_count * lane_bits(wanted));
    return makers;
  }

  Makers visit(const Node& node) {
    if (node.op == Op::variable) return variables_[node.value];
    if (node.op == Op::sample) return routine_.samples[node.value].is_uniform ? Makers{{0, false}} : Makers{};
    if (node.op == Op::set) {
      Makers makers = operand(node, 0);
      if (depth_ != 0) makers.merge(variables_[node.value]);
      variables_[node.value] = makers;
      return {};
    }
    const Code code = code_of(node);
    const bool is_operator = !node.is_statement() && node.family() != Family::leaf;
    if (is_operator) found_.operators_.push_back(code);
    if (is_coarse_ && is_packed(node.type)) found_.operators_.push_back(code_for(Op::sample, node.type) | 1);
    const bool is_plain = node.op == Op::block || node.op == Op::constant ||
                          (node.op == Op::store && lane_bits(node.type) >= 32);
    if (!is_operator && !is_plain) found_.parts_.push_back(code);
    link(node, code, is_operator);
    return node.is_statement() ? Makers{} : Makers{{code, is_operator}};
  }

  void link(const Node& node, Code code, bool is_operator) {
    const int nests = node.is_statement() && node.op != Op::block && node.op != Op::chain ? 1 : 0;
    depth_ += nests;
    // One arm of a branch does not see what the other sets.
    std::map<Word, Makers> other_arm;
    if (node.op == Op::branch) other_arm = variables_;
    // The second time round, a loop reads what it set.
    for (int turn = is_loop(node.op) ? 2 : 1; turn > 0; --turn) {
      for (std::size_t i = 0; i < node.operands.size(); ++i) {
        if (node.op == Op::branch && i == 2) std::swap(variables_, other_arm);
        for (const auto& [maker, is_made] : operand(node, i)) {
          if (node.op != Op::store)
            (is_operator && is_made ? found_.links_ : found_.details_).push_back(code * code_count + maker);
        }
      }
    }
    for (auto& [number, makers] : other_arm) variables_[number].merge(makers);
    depth_ -= nests;
  }

  const Routine& routine_;
  bool is_coarse_;
  Traits& found_;
  std::map<Word, Makers> variables_;
  int depth_ = 0;
};

Traits::Traits(const Routine& routine, bool is_coarse) { TraitFinder(routine, is_coarse, *this); }

bool Traits::includes(const Traits& pattern) const {
  return std::ranges::includes(operators_, pattern.operators_) &&
         std::ranges::includes(links_, pattern.links_) && std::ranges::includes(parts_, pattern.parts_) &&
         std::ranges::includes(details_, pattern.details_);
}

bool Traits::shares_operator(const Traits& other) const { return intersect(operators_, other.operators_); }

bool Traits::shares_link(const Traits& other) const { return intersect(links_, other.links_); }

bool Traits::has_same_operators(const Traits& other) const {
  return operators_ == other.operators_ && parts_ == other.parts_;
}

}  // namespace pixparity::hunt
