// What one program with statements is made of. Each draws on few operators and constructs, so that
// combinations that would be rare in the whole grammar are common in some programs.
#pragma once

#include "common/random.h"
#include "verify/hunt/routine.h"

namespace pixparity::hunt {

struct Palette {
  Palette(Random& random, bool is_ptx);

  /// Those of its variables. There may be repeats.
  std::vector<Type> types;
  /// Without operands.
  std::vector<Node> operations;
  std::vector<Node> collectives;
  /// What a statement may be besides a `set`.
  std::vector<Op> constructs;
  /// Where values first come from: Op::sample, Op::thread or Op::constant.
  std::vector<Op> sources;
  int construct_percent = 0;
  int constant_percent = 0;
  int uniform_percent = 0;
};

}  // namespace pixparity::hunt
