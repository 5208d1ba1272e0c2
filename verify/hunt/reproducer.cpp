#include "verify/hunt/reproducer.h"

#include <fmt/format.h>

#include "common/embedded.h"
#include "common/text.h"
#include "verify/failure/reproducer_text.h"
#include "verify/hunt/interpreter.h"
#include "verify/hunt/source.h"

namespace pixparity::hunt {
namespace {

struct Commands {
  std::string failing;
  std::string unoptimised;
};

Commands cuda_commands(const Station& station) {
  const std::string& id = station.compiler.id;
  const std::size_t at = station.hardware.rfind("(sm_");
  const std::string number = station.hardware.substr(at + 4, station.hardware.size() - at - 5);
  const auto command = [&](const std::string& options) {
    return fmt::format("{} {} reproducer.cu -o reproducer && ./reproducer", shell_quoted(nvcc_for(id)),
                       options);
  };
  // With PTX alone in the program, the driver assembles it.
  return {command(fmt::format("-arch={}_{}", id == "jit" ? "compute" : "sm", number)),
          command(fmt::format("-arch=sm_{} -Xptxas -O0", number))};
}

Commands commands_for(const Station& station) {
  if (station.language == Language::cuda) return cuda_commands(station);
  if (station.language == Language::opencl) {
    const std::string command = "c++ reproducer.cpp -lOpenCL -o reproducer && ./reproducer";
    return {command, command + " -cl-opt-disable"};
  }
  const auto command = [&](const std::string& options) {
    return fmt::format("{} {} reproducer.cpp -o reproducer && ./reproducer",
                       shell_quoted(station.compiler.id), options);
  };
  return {command(station.options), command("-O0")};
}

std::string header_of(const Trophy& trophy) {
  const Station& station = trophy.station;
  const Commands commands = commands_for(station);
  const Result result =
      result_of(trophy.case_name, station, trophy.smallest.specimen, trophy.smallest.sighting);
  std::vector<std::string> lines{trophy.cause.subject};
  if (result.diff) {
    lines.push_back(fmt::format("Item {} gives {:#x} in place of {:#x}; {}.", result.diff->first->x,
                                trophy.smallest.sighting.actual, trophy.smallest.sighting.expected,
                                result.diff->statistics));
  }
  lines.insert(
      lines.end(),
      {fmt::format("Found by pixparity as a {} in {}, on {}, built by {}.", name_of(result.verdict),
                   trophy.case_name, station.hardware, station.compiler.version),
       fmt::format("Verdict: {}.", trophy.cause.attribution), "",
       result.verdict == Verdict::mismatch
           ? "This exits with 1 while the fault is there, 0 once it has gone, and 2 if it cannot run:"
           : "This fails to build, crashes or hangs while the fault is there:",
       "  " + commands.failing, "With optimisation off:", "  " + commands.unoptimised});
  std::string text;
  for (const std::string& line : lines) text += comment_line(line);
  return text;
}

template <class Values>
std::string array_text(std::string_view declaration, const Values& values) {
  constexpr std::size_t per_line = 8;
  std::string text = fmt::format("{}[] = {{", declaration);
  for (std::size_t i = 0; i < values.size(); ++i)
    text += fmt::format("{}{:#x},", i % per_line == 0 ? "\n    " : " ", values[i]);
  return text + "\n};\n";
}

std::string kernel_text(const Specimen& specimen, const Station& station) {
  std::string source = batch_source({&specimen, 1}, station.dialect);
  if (station.language != Language::opencl) return source;
  return fmt::format("static const char* source = R\"(\n{})\";\nstatic const bool on_cpu = {};\n", source,
                     station.dialect.is_cpu);
}

/// What kernels_hunt/opencl.h calls.
std::string opencl_support(const Trophy& trophy) {
  const Station& station = trophy.station;
  const bool builds = trophy.smallest.sighting.verdict != Verdict::build_error;
  return fmt::format(
      "#include <vector>\n\n{}\nnamespace {{\n\n{}{}"
      "cl_kernel open_kernel(const char* options) {{\n  {}\n  return build(source, options, \"{}\");\n}}\n\n"
      "}}  // namespace\n\n",
      opencl_includes, harness_part("statuses"),
      harness_part("opencl_device", {builds ? "builds" : "build-error"}),
      opencl_opening(station.platform, station.hardware), station.dialect.is_cpu ? dispatch_entry : "k0");
}

}  // namespace

std::string reproducer_source(const Trophy& trophy) {
  const Specimen& specimen = trophy.smallest.specimen;
  const std::array<std::string_view, 3> runners{"cuda", "opencl", "cpp"};
  const int bits = lane_bits(specimen.routine.store);
  return fmt::format(
      "{}\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\n{}\n"
      "{}{}static const int item_count = {};\n\n{}{}\n{}",
      header_of(trophy), trim(kernel_text(specimen, trophy.station)),
      array_text("\nalignas(16) uint8_t input", packed_input(specimen)),
      array_text(fmt::format("static const uint{}_t expected", bits), expected_values(specimen)),
      specimen.items(), trophy.station.language == Language::opencl ? opencl_support(trophy) : "",
      embedded_file(fmt::format("kernels_hunt/{}.h", runners.at(static_cast<int>(trophy.station.language)))),
      embedded_file("kernels_hunt/main.h"));
}

}  // namespace pixparity::hunt
