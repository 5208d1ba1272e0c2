#include "verify/hunt/load_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace pixparity::hunt {
namespace {

class LoadWriter {
 public:
  // OpenCL C has no bit fields.
  LoadWriter(const Routine& routine, const Dialect& dialect)
      : routine_(routine),
        dialect_(dialect),
        load_(routine.load == Load::bit_fields && syntax_ == Syntax::opencl ? Load::words : routine.load),
        unit_bits_(std::array{32, 16, 8, 32, 16, 8, 8, 32}.at(static_cast<int>(load_))) {}

  std::vector<std::string> lines() {
    std::vector<std::string> samples;
    for (std::size_t i = 0; i < routine_.samples.size(); ++i) {
      const Field& field = routine_.samples[i];
      if (!is_parameter(field, dialect_))
        samples.push_back(fmt::format("const {} x{} = {};", name_of(field.type()), i, value(field)));
    }
    if (samples.empty()) return {};
    std::vector<std::string> all = declarations();
    all.insert(all.begin(), fmt::format("{}const u8* p = in + i * {};",
                                        syntax_ == Syntax::opencl ? "__global " : "", routine_.group_bytes));
    all.insert(all.end(), samples.begin(), samples.end());
    return all;
  }

 private:
  [[nodiscard]] std::string element(std::string_view type, int index) const {
    if (syntax_ == Syntax::cpp) return fmt::format("load<{}>(p, {})", type, index);
    return fmt::format("(({}const {}*)p)[{}]", syntax_ == Syntax::opencl ? "__global " : "", type, index);
  }

  std::string unit(int index) {
    if (load_ == Load::bytes) return fmt::format("p[{}]", index);
    if (load_ == Load::structure) return fmt::format("g.bytes[{}]", index);
    if (load_ < Load::bytes) return element(fmt::format("u{}", unit_bits_), index);
    const int lanes = 8 * align_bytes(load_) / unit_bits_;
    const char* type = unit_bits_ == 32 ? "uint2" : unit_bits_ == 16 ? "ushort2" : "uchar4";
    vectors_[index / lanes] =
        fmt::format("const {} w{} = {};", type, index / lanes, element(type, index / lanes));
    return fmt::format("w{}.{}", index / lanes, "xyzw"[index % lanes]);
  }

  /// `run` lies within one unit.
  std::string piece(BitRun run) {
    if (load_ == Load::bit_fields) {
      bit_fields_[run.offset_bits] = run.bits;
      return fmt::format("g.at{}", run.offset_bits);
    }
    const int shift = run.offset_bits % unit_bits_;
    std::string text = unit(run.offset_bits / unit_bits_);
    if (shift != 0) text = fmt::format("({} >> {})", text, shift);
    return shift + run.bits == unit_bits_ ? text : fmt::format("({} & {:#x})", text, low_mask(run.bits));
  }

  std::string value(const Field& field) {
    std::vector<std::string> pieces;
    int position = field.bits();
    for (const BitRun& run : field.runs) {
      for (int end = run.offset_bits + run.bits; end > run.offset_bits;) {
        const int start = std::max(run.offset_bits, (end - 1) / unit_bits_ * unit_bits_);
        const std::string text = piece({start, end - start});
        position -= end - start;
        pieces.push_back(
            position == 0 ? text
                          : fmt::format("({}){} << {}", field.bits() > 32 ? "u64" : "u32", text, position));
        end = start;
      }
    }
    const std::string raw = pieces.size() == 1 ? pieces[0] : fmt::format("({})", fmt::join(pieces, " | "));
    if (!field.has_sign || field.bits() == lane_bits(field.type()))
      return fmt::format("({}){}", name_of(field.type()), raw);
    return fmt::format("({0})((s32)((u32){1} << {2}) >> {2})", name_of(field.type()), raw, 32 - field.bits());
  }

  [[nodiscard]] std::string bit_field_members() const {
    std::string members;
    int at = 0;
    for (const auto& [offset_bits, bits] : bit_fields_) {
      while (at < offset_bits) {
        const int gap_bits = std::min(offset_bits - at, 32 - at % 32);
        members += fmt::format("u32 : {}; ", gap_bits);
        at += gap_bits;
      }
      members += fmt::format("u32 at{} : {}; ", offset_bits, bits);
      at += bits;
    }
    return members;
  }

  [[nodiscard]] std::vector<std::string> declarations() const {
    std::vector<std::string> all;
    for (const auto& [index, line] : vectors_) all.push_back(line);
    if (load_ < Load::structure) return all;
    return {fmt::format("struct {} Group {{ {}}};",
                        syntax_ == Syntax::opencl ? "__attribute__((aligned(4)))" : "alignas(4)",
                        load_ == Load::structure ? fmt::format("u8 bytes[{}]; ", routine_.group_bytes)
                                                 : bit_field_members()),
            fmt::format("const struct Group g = {};", element("struct Group", 0))};
  }

  const Routine& routine_;
  const Dialect& dialect_;
  Syntax syntax_ = dialect_.syntax;
  Load load_;
  int unit_bits_;
  std::map<int, std::string> vectors_;
  std::map<int, int> bit_fields_;
};

}  // namespace

Lines load_lines(const Routine& routine, const Dialect& dialect) {
  return LoadWriter(routine, dialect).lines();
}

}  // namespace pixparity::hunt
