#include "verify/hunt/palette.h"

#include <algorithm>

#include "verify/hunt/ptx_spellings.h"

namespace pixparity::hunt {
namespace {

// Optimisers have most rules for what programs do most.
int weight_of(const Operator& entry) { return entry.weight + 2; }

std::vector<Node> operations_on(std::span<const Type> types, bool is_ptx, bool are_collective) {
  std::vector<Node> all;
  for (const Operator& entry : operators()) {
    const bool computes = entry.family != Family::leaf && entry.family != Family::statement;
    if (!computes || (entry.family == Family::collective) != are_collective) continue;
    std::vector<Type> taken;
    for (const Type type : types) {
      if (entry.takes(type) && (!is_ptx || has_ptx(entry.op, type))) taken.push_back(type);
    }
    for (int i = 0; !taken.empty() && i < weight_of(entry); ++i)
      all.push_back({entry.op, taken[i % taken.size()]});
  }
  return all;
}

std::vector<Type> operand_types(Random& random) {
  constexpr std::array others{Type::s16, Type::s16, Type::s64,  Type::s64,   Type::s64,
                              Type::s8,  Type::f32, Type::pred, Type::s16x2, Type::s8x4};
  std::vector<Type> types;
  const auto add = [&](Type type) { types.insert(types.end(), {type, with_other_sign(type)}); };
  for (int count = random.pick(std::array{0, 0, 0, 1, 1, 2, 4}); count > 0; --count) add(random.pick(others));
  if (types.empty() || !random.one_in(3)) add(Type::s32);
  return types;
}

}  // namespace

Palette::Palette(Random& random, bool is_ptx)
    : construct_percent(random.pick(std::array{5, 10, 20, 30})),
      constant_percent(random.pick(std::array{10, 25, 40, 60})),
      uniform_percent(random.pick(std::array{0, 0, 50, 100})) {
  std::vector<Type> taken = operand_types(random);
  for (const Type type : taken) types.push_back(lane_bits(carrier(type)) == 8 ? Type::s32 : carrier(type));
  for (int count = random.pick(std::array{2, 3, 4, 6, 8, 12, 24}); count > 0; --count) {
    std::ranges::rotate(taken, taken.begin() + random.between(0, static_cast<int>(taken.size()) - 1));
    operations.push_back(random.pick(operations_on(taken, is_ptx, false)));
  }
  if (random.one_in(8)) {
    taken.insert(taken.end(), {Type::u32, Type::s32});
    for (int count = 0; count < 2; ++count)
      collectives.push_back(random.pick(operations_on(taken, is_ptx, true)));
  }
  for (const auto& [op, rarity] : {std::pair{Op::branch, 2},
                                   {Op::branch, 4},
                                   {Op::guard, 3},
                                   {Op::loop_up, 5},
                                   {Op::loop_down, 5},
                                   {Op::loop_do, 5},
                                   {Op::leave, 4},
                                   {Op::chain, 6},
                                   {Op::store, 6}}) {
    if (random.one_in(rarity)) constructs.push_back(op);
  }
  for (int count = random.between(2, 4); count > 0; --count)
    sources.push_back(random.pick(std::array{Op::sample, Op::sample, Op::thread, Op::constant}));
}

}  // namespace pixparity::hunt
