// A random program: for each item, it loads samples from a group of bytes, computes, and stores.
#pragma once

#include <string>
#include <vector>

#include "verify/hunt/operators.h"

namespace pixparity::hunt {

/// An expression or a statement. Operands are converted to the type that the operator wants as by a C cast,
/// so any expression can stand for any other. A float becomes an integer by way of s32, which saturates.
struct Node {
  Op op = Op::constant;
  Type type = Type::u32;
  /// A constant's bits, a sample's position in Routine::samples, or the number of the variable that is read
  /// or set. Variables start at 0.
  Word value = 0;
  std::vector<Node> operands;

  bool operator==(const Node&) const = default;
  [[nodiscard]] Family family() const { return operator_of(op).family; }
  [[nodiscard]] bool is_statement() const { return family() == Family::statement; }
  [[nodiscard]] Type operand_type(std::size_t index) const {
    return type_of_letter(operator_of(op).operands[index], type);
  }
  [[nodiscard]] Type result_type() const {
    return is_comparison(op) && type == Type::f32 ? Type::s32 : type_of_letter(operator_of(op).result, type);
  }
};

inline Node block_of(std::vector<Node> statements) {
  return {Op::block, Type::u32, 0, std::move(statements)};
}

/// Keeps all of its bits.
Node store_of(Node value);

/// `root` and everything below it, parents first.
template <class MaybeConstNode>
std::vector<MaybeConstNode*> nodes_of(MaybeConstNode& root) {
  std::vector<MaybeConstNode*> nodes{&root};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (MaybeConstNode& operand : nodes[i]->operands) nodes.push_back(&operand);
  }
  return nodes;
}

/// Whether items pass values to each other, anywhere below `node`.
bool has_collective(const Node& node);
bool has_float(const Node& node);
bool has_loop(const Node& node);

/// A loop's count is a constant, or is masked with this.
inline constexpr Word trip_mask = 7;
/// Of all of an item's loops together.
inline constexpr int max_iterations = 1024;
inline constexpr Word max_variables = 64;
/// A routine with collectives runs as one block of two warps.
inline constexpr std::size_t block_items = 64;
inline constexpr std::size_t warp_items = 32;

/// Bits of a group, counted from the lowest bit of its first byte.
struct BitRun {
  int offset_bits = 0;
  int bits = 0;
};

struct Field {
  /// Most significant first.
  std::vector<BitRun> runs;
  bool has_sign = false;
  /// It is the same in every item, and a GPU gets it as a kernel's parameter.
  bool is_uniform = false;

  [[nodiscard]] int bits() const;
  [[nodiscard]] Type type() const { return scalar_type(bits(), has_sign); }
  /// One aligned load gives it.
  [[nodiscard]] bool is_whole() const {
    return runs.size() == 1 && runs[0].bits == lane_bits(type()) && runs[0].offset_bits % runs[0].bits == 0;
  }
  [[nodiscard]] bool is_word() const { return is_whole() && bits() == 32; }
};

/// How C reads a group. Simplest first.
enum class Load { words, halves, bytes, word_vectors, half_vectors, byte_vectors, structure, bit_fields };

/// Groups are multiples of this.
constexpr int align_bytes(Load load) { return std::array{4, 2, 1, 8, 4, 4, 4, 4}.at(static_cast<int>(load)); }

inline constexpr int max_group_bytes = 128;

struct Routine {
  Load load = Load::words;
  int group_bytes = 4;
  std::vector<Field> samples;
  Node body = block_of({});
  /// It is written in PTX, and not in a language of the C family.
  bool is_ptx = false;

  /// All that it does is one store.
  [[nodiscard]] bool is_expression() const {
    return body.operands.size() == 1 && body.operands[0].op == Op::store;
  }
  /// A new whole sample's place, after the others.
  Field extend_group(int bits);
};

/// Each item stores into a record of its own, in which each store has a place.
struct Record {
  struct Place {
    const Node* store = nullptr;
    std::size_t offset_bytes = 0;
    std::size_t size_bytes = 0;
  };

  explicit Record(const Routine& routine);
  [[nodiscard]] const Place& place_of(const Node& store) const;

  /// In the order of the source.
  std::vector<Place> places;
  std::size_t size_bytes = 0;
};

/// A value for each item.
using Column = std::vector<Word>;

/// A routine with its input.
struct Specimen {
  Routine routine;
  /// One for each sample.
  std::vector<Column> columns;
  std::size_t items = 1;
};

/// Numbers the samples and the variables in order of use, drops the other samples, and gives the nodes their
/// samples' types.
void renumber(Specimen& specimen);

}  // namespace pixparity::hunt

template <>
struct pixparity::Names<pixparity::hunt::Load> {
  static constexpr std::string_view what = "load";
  static constexpr std::array<std::string_view, 8> names{
      "words", "halves", "bytes", "word-vectors", "half-vectors", "byte-vectors", "struct", "bit-fields"};
};
