#include "verify/hunt/saved.h"

#include <fmt/format.h>

#include "common/text.h"
#include "verify/failure/bug_report.h"
#include "verify/failure/case_file.h"
#include "verify/failure/save.h"
#include "verify/hunt/case_file.h"
#include "verify/hunt/interpreter.h"
#include "verify/hunt/source.h"

namespace pixparity::hunt {
namespace {

namespace fs = std::filesystem;

std::string what_differs(const ReducedFault& fault) {
  const auto& [specimen, observation] = fault.smallest;
  const Result result = result_of(fault.case_name, fault.setup, specimen, observation);
  if (!result.diff) return observation.reason;
  const bool has_one = Record(specimen.routine).places.size() == 1;
  return fmt::format("{}Item {} gives {:#x} in place of {:#x}; {}.",
                     has_one ? "" : fmt::format("Store {}, counted from 0: ", observation.store),
                     observation.wrong_items[0], observation.actual, observation.expected,
                     result.diff->statistics);
}

std::string report_text(const ReducedFault& fault, const Reproducer& reproducer,
                        const Environment& environment) {
  const Cause& cause = fault.cause;
  const std::string compiler = compiler_of(fault.setup).version;
  std::string text = fmt::format(
      "# {} from a small {} program\n\n## What happens\n\nEach item, a thread on a GPU, runs this:\n\n{}{}",
      trouble_of(fault.smallest.observation.verdict),
      fault.smallest.specimen.routine.is_ptx ? "PTX"
                                             : split(language_of(fault.setup.device).name, ' ').back(),
      fenced(cause.subject), fenced(what_differs(fault)));
  const Observation& seen = fault.smallest.observation;
  if ((seen.actual & 0xff) == output_fill || (seen.expected & 0xff) == output_fill)
    text += fmt::format("An output that is not stored to keeps its bytes of {:#x}.\n\n", output_fill);
  text += "With other compilers and options it is:\n\n" + fenced(cause.attribution);
  if (!cause.instructions.empty())
    text += "The machine code is in `wrong.sass` and `right.sass`:\n\n" + fenced(cause.instructions);
  text += how_to_reproduce(reproducer, "");
  if (fault.smallest.specimen.routine.is_ptx)
    text +=
        "`LEVEL` is the level of optimisation, where 4 stands for `-O3`. `PTXAS=PATH ./reproducer` tries "
        "another release of ptxas. `kernel.ptx` has the kernel alone.\n\n";
  text += "## Environment\n\n" + fenced(environment_text(fault.setup.device, compiler, environment));
  return text.substr(0, text.size() - 1);
}

}  // namespace

Reproducer reproducer_of(const ReducedFault& fault) {
  const auto& [specimen, observation] = fault.smallest;
  std::vector<std::string> lines = split(fault.cause.subject, '\n');
  if (!observation.wrong_items.empty()) lines.push_back(what_differs(fault));
  lines.push_back(fmt::format("Found by pixparity as a {} in {}, on {}, built by {}.",
                              name_of(observation.verdict), fault.case_name, fault.setup.device.name,
                              compiler_of(fault.setup).version));
  lines.push_back(fmt::format("Verdict: {}.", fault.cause.attribution));

  const std::size_t record_bytes = Record(specimen.routine).size_bytes;
  const std::size_t unit = record_bytes % 4 == 0 ? 4 : record_bytes % 2 == 0 ? 2 : 1;
  const SampleType type = std::array{SampleType::u8, SampleType::u16, SampleType::s32}.at(unit / 2);
  const Plane expected{"out",
                       {static_cast<int>(specimen.items * record_bytes / unit), 1, 1, type},
                       answer_of(specimen).records};
  Bytes input;
  LaunchList list = launches_for({&specimen, 1}, fault.setup, input);
  list.outputs[0].shape = expected.shape;
  return make_reproducer(
      {fault.setup, std::move(list), {input}, {&expected, 1}, observation.verdict, std::move(lines)});
}

fs::path save_program(const fs::path& root, const ReducedFault& fault, const Evidence& evidence,
                      const Environment& environment) {
  return save_folder(root, fault.case_name, fault.setup.device.id, [&](const fs::path& folder) {
    write_text_file(folder / case_file_name,
                    case_yaml({fault.case_name, fault.smallest.specimen, selector_of(fault.setup.device),
                               fault.setup.build.toolchain}));
    const Reproducer reproducer = reproducer_of(fault);
    write_text_file(folder / reproducer.file_name, reproducer.source);
    write_text_file(folder / "report.md", report_text(fault, reproducer, environment));
    if (fault.smallest.specimen.routine.is_ptx)
      write_text_file(folder / "kernel.ptx",
                      batch_source({&fault.smallest.specimen, 1}, fault.setup.device.dialect).substr(1));
    if (evidence.right_code.empty()) return;
    write_text_file(folder / "wrong.sass", evidence.wrong_code);
    write_text_file(folder / "right.sass", evidence.right_code);
  });
}

}  // namespace pixparity::hunt
