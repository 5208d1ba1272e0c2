// An expression as CUDA, OpenCL or C++ text, free of undefined behaviour.
#pragma once

#include <map>

#include "backends/device.h"
#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// Samples are named x0, x1, ..., variables v0, v1, ..., and the item i.
class ExpressionWriter {
 public:
  explicit ExpressionWriter(Syntax syntax) : syntax_(syntax) {}

  /// Of the type that `node` wants.
  std::string operand(const Node& node, std::size_t index);
  std::string converted(Type to, Type from, const std::string& text);
  [[nodiscard]] std::string variable(Word number) const;

  /// The functions that the texts so far call, where the language has none of its own.
  [[nodiscard]] std::string definitions() const;
  [[nodiscard]] Syntax syntax() const { return syntax_; }

  /// Where the next text will stand.
  struct Scope {
    std::span<const Field> samples;
    /// Each variable has an element for each item.
    bool has_arrays = false;
    std::string counter = "0u";
  } scope;

 private:
  using Texts = std::vector<std::string>;

  std::string text(const Node& node);
  void define(const std::string& name, std::string_view definition);
  std::string float_call(std::string_view pattern, const Texts& operands);
  std::string call_of_portable(const Node& node, const Texts& operands);

  Syntax syntax_;
  std::map<std::string, std::string> functions_;
};

}  // namespace pixparity::hunt
