#include "verify/hunt/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "verify/hunt/ptx_source.h"
#include "verify/hunt/statement_source.h"

namespace pixparity::hunt {
namespace {

std::string_view prelude(Syntax syntax) {
  if (syntax == Syntax::opencl) {
    return "#pragma OPENCL FP_CONTRACT OFF\ntypedef char s8;\ntypedef uchar u8;\ntypedef short s16;\ntypedef "
           "ushort u16;\n"
           "typedef int s32;\ntypedef uint u32;\ntypedef long s64;\ntypedef ulong u64;\ntypedef float "
           "f32;\ntypedef bool pred;\n\n";
  }
  return "typedef signed char s8;\ntypedef unsigned char u8;\ntypedef short s16;\ntypedef unsigned short "
         "u16;\n"
         "typedef int s32;\ntypedef unsigned u32;\ntypedef long long s64;\ntypedef unsigned long long "
         "u64;\ntypedef float f32;\ntypedef bool pred;\n\n";
}

constexpr std::string_view cpp_memory_prelude = R"(struct alignas(8) uint2 { u32 x, y; };
struct alignas(4) ushort2 { u16 x, y; };
struct alignas(4) uchar4 { u8 x, y, z, w; };

template <class T>
static T load(const u8* from, int index) {
  T value;
  __builtin_memcpy(&value, from + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
static void store(u8* to, int index, T value) {
  __builtin_memcpy(to + index * sizeof(T), &value, sizeof(T));
}

)";

std::string parameters_of(Syntax syntax) {
  return syntax == Syntax::opencl ? "__global const u8* restrict in, __global u8* restrict out, int count"
                                  : "const u8* __restrict__ in, u8* __restrict__ out, int count";
}

std::string indented(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += "  " + line + "\n";
  return text;
}

std::string function_text(std::size_t number, const Routine& routine, const Dialect& dialect,
                          ExpressionWriter& writer) {
  std::string parameters = parameters_of(dialect.syntax);
  for (std::size_t i = 0; i < routine.samples.size(); ++i) {
    if (is_parameter(routine.samples[i], dialect))
      parameters += fmt::format(", {} x{}", name_of(routine.samples[i].type()), i);
  }
  const std::string_view mark = is_dispatched(routine, dialect)  ? "static"
                                : dialect.syntax == Syntax::cuda ? "extern \"C\" __global__"
                                                                 : "__kernel";
  return fmt::format("{} void k{}({}) {{\n{}}}\n\n", mark, number, parameters,
                     indented(function_body(routine, dialect, writer)));
}

std::string dispatch_text(std::span<const Specimen> specimens, const Dialect& dialect) {
  std::string cases;
  for (std::size_t i = 0; i < specimens.size(); ++i) {
    if (is_dispatched(specimens[i].routine, dialect))
      cases += fmt::format("    case {0}: k{0}(in, out, count); break;\n", i);
  }
  if (cases.empty()) return "";
  return fmt::format("{}void {}({}, int number) {{\n  switch (number) {{\n{}  }}\n}}\n",
                     dialect.syntax == Syntax::opencl ? "__kernel " : "", dispatch_entry,
                     parameters_of(dialect.syntax), cases);
}

std::string sample_list(const Routine& routine) {
  std::vector<std::string> samples;
  for (const Field& field : routine.samples) {
    samples.push_back(fmt::format("{}{}{} x{}", field.is_uniform ? "uniform " : "",
                                  field.has_sign ? 's' : 'u', field.bits(), samples.size()));
  }
  return fmt::format("{}{}", fmt::join(samples, ", "),
                     routine.load == Load::words ? "" : " loaded as " + name_of(routine.load));
}

}  // namespace

// A barrier changes how OpenCL on a CPU compiles all of its kernel.
bool is_dispatched(const Routine& routine, const Dialect& dialect) {
  return dialect.is_cpu && (dialect.syntax == Syntax::cpp || !has_collective(routine.body));
}

std::string batch_source(std::span<const Specimen> specimens, const Dialect& dialect) {
  if (specimens[0].routine.is_ptx) return ptx_source(specimens, dialect.ptx_architecture);
  ExpressionWriter writer(dialect.syntax);
  std::string functions;
  for (std::size_t i = 0; i < specimens.size(); ++i)
    functions += function_text(i, specimens[i].routine, dialect, writer);
  return fmt::format("{}{}{}{}{}", prelude(dialect.syntax),
                     dialect.syntax == Syntax::cpp ? cpp_memory_prelude : "", writer.definitions(), functions,
                     dispatch_text(specimens, dialect));
}

std::string describe(const Routine& routine, Syntax syntax) {
  if (routine.is_ptx) return fmt::format("{}", fmt::join(ptx_listing(routine), "\n"));
  ExpressionWriter writer(syntax);
  writer.scope.samples = routine.samples;
  const std::string samples = sample_list(routine);
  if (routine.is_expression())
    return writer.operand(routine.body.operands[0], 0) + (samples.empty() ? "" : ", with " + samples);
  return fmt::format("{}{}", samples.empty() ? "" : "// With " + samples + "\n",
                     fmt::join(c_listing(routine, writer), "\n"));
}

}  // namespace pixparity::hunt
