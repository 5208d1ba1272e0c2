// Expressions as PTX instructions.
#pragma once

#include <map>

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// Or a label, which has only an opcode.
struct Instruction {
  std::string opcode;
  /// The destination first.
  std::vector<std::string> operands;
  /// "@%p1 ", or empty.
  std::string guard;
};

/// Adds to `code` whatever gives the values that it is asked for.
class PtxValues {
 public:
  /// A register or an immediate. The 8-bit types are held extended in 32 bits.
  struct Value {
    std::string text;
    Type type = Type::u32;
  };

  std::vector<Instruction> code;
  /// The registers of the leaves.
  std::vector<Value> samples;
  std::string thread;
  std::string counter;

  std::string fresh(Type type);
  std::string variable(const Node& node);
  /// Gives the instruction's destination, which is new.
  Value emit(std::string opcode, Type result, std::vector<std::string> operands);
  /// Of the type that `node` wants.
  std::string operand(const Node& node, std::size_t index);
  std::string converted(Type to, const Value& value);
  std::string in_register(Type type, const std::string& text);
  [[nodiscard]] std::string declarations() const;

 private:
  Value value(const Node& node);
  Value spelled(const Node& node);
  std::string spelled_operand(const Node& node, std::size_t index);
  Value fused_comparison(const Node& node);
  Value exchange(const Node& node);
  Value halves(const Node& node);

  std::map<char, int> counts_;
  std::map<Word, std::string> variables_;
};

/// The type of the register that holds one of this type.
Type register_type(Type type);

/// "mov.b32" or "mov.pred".
std::string move_opcode(Type type);

}  // namespace pixparity::hunt
