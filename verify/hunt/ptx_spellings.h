// The PTX instruction for each operator.
#pragma once

#include "verify/hunt/operators.h"

namespace pixparity::hunt {

struct PtxSpelling {
  Op op;
  /// A bit for each Type that it serves.
  unsigned types;
  /// {t} is the type, {w} its bits, {s} its sign's letter and {n} its lanes.
  std::string_view opcode;
  /// The operands after the destination, by position. One with a ! must be a register, and one after = is
  /// written as it is. One that the operator lacks is 0. Empty for all of them in order.
  std::string_view operands;
  /// 90 for sm_90.
  int architecture = oldest_architecture;

  static constexpr int oldest_architecture = 75;
};

/// Null if there is none.
const PtxSpelling* ptx_spelling(Op op, Type type);

/// Whether a program in PTX may have such a node.
bool has_ptx(Op op, Type type);

}  // namespace pixparity::hunt
