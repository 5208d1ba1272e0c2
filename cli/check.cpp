#include "verify/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "backends/compile_cache.h"
#include "backends/toolchains.h"
#include "cli/kernels.h"
#include "cli/options.h"
#include "cli/reporter.h"
#include "cli/run_output.h"
#include "cli/selection.h"
#include "common/cancel.h"
#include "common/error.h"
#include "common/text.h"
#include "report/json.h"
#include "verify/coverage.h"
#include "verify/elsewhere.h"
#include "verify/kernel/call.h"

namespace pixparity::cli {
namespace {

Exit emit(const Arguments& arguments, const Selection& selection) {
  if (arguments.input) throw InputError("--emit makes inputs, so it takes no INPUT");
  Reporter reporter(arguments);
  const auto files = emit_inputs(*arguments.emit, selection, arguments.format_files);
  reporter.publish(printable(fmt::format("wrote {} files; {} says what to do with them\n", files.size(),
                                         files.back().string())),
                   [&] { return files_json(files); });
  return Exit::agree;
}

Exit check_dump(const Arguments& arguments, const Selection& selection, const Catalog& catalog) {
  if (!arguments.input) throw InputError("--actual needs the INPUT from which that output was made");
  if (selection.radii.size() > 1) throw InputError("--actual takes one --radius");
  const Dump dump{*arguments.actual, parse_actual_stride(arguments), arguments.residual.value_or("")};
  RunOutput output(arguments);
  Judging judging(output.options(), catalog, selection.seed);
  const Case subject = parse_case_source(arguments, catalog).families(selection).at(0).at(0);
  judging.run().environment.devices = {
      {.id = std::string(dump_device_id), .kind = std::string(dump_device_id), .name = *arguments.actual}};
  judging.run().results = {judge_dump(subject, dump, catalog.formats())};
  const Size size = subject.work.size();
  judging.run().coverage = fmt::format(
      "covered: the samples of this one {}x{} frame; not covered: other frames, and how the code uses memory "
      "(--kernel judges those)",
      size.width, size.height);
  for (const std::string& part : unjudged_parts(subject.work)) judging.run().coverage += "; " + part;
  return output.publish(judging.conclude());
}

Exit export_builds(const Arguments& arguments, const CheckRequest& request) {
  Reporter reporter(arguments);
  const DeviceInfo distant = distant_cuda_device(*arguments.compile_for);
  const Exports exports = compile_for(
      distant, request,
      {.lanes = parse_lane_options(arguments), .toolchains = with_folders_opened(arguments.toolchains)});

  std::vector<std::string> notes;
  for (const auto& [reason, count] : exports.refusals)
    notes.push_back(fmt::format("{} builds were left out: {}", count, reason));
  for (const std::string& error : exports.errors) notes.push_back("build-error: " + error);
  std::string text;
  for (const std::string& note : notes) text += fmt::format("note: {}\n", note);
  text += fmt::format("{} builds for {} are in {}\n", exports.builds, distant.name, cache_folder().string());
  reporter.publish(printable(text), [&] { return exports_json(exports.builds, cache_folder(), notes); });
  if (interrupted()) return Exit::interrupted;
  if (!exports.errors.empty()) return Exit::divergence;
  return exports.builds == 0 ? Exit::missing : Exit::agree;
}

void refuse_idle_flags(const Arguments& arguments, std::span<const UserKernel> kernels) {
  if (arguments.emit || arguments.actual) {
    refuse_flags(
        arguments,
        {"--matrix", "--toolchain", "--compile-for", "--device", "--require", "--variant", "--memory",
         "--block", "--repeat", "--shard", "--level", "--timeout", "--jobs", "--save"},
        fmt::format("has no effect with {}, which runs no device", arguments.emit ? "--emit" : "--actual"));
  }
  if (arguments.emit)
    refuse_flags(arguments, {"--baseline", "--html", "--junit", "--offset"},
                 "has no effect with --emit, which judges nothing");
  if (arguments.compile_for)
    refuse_flags(arguments, {"--baseline", "--html", "--junit", "--save", "--shard"},
                 "has no effect with --compile-for, which judges nothing");
  if (arguments.input && !arguments.matrix)
    refuse_flags(arguments, {"--level"}, "chooses generated cases, and an INPUT takes their place");
  if (arguments.input && !arguments.repeat)
    refuse_flags(arguments, {"--seed"}, "chooses generated contents, and an INPUT takes their place");
  if (kernels.empty()) return;
  const auto any = [&](const auto& holds) { return std::ranges::any_of(kernels, holds); };
  if (!any([](const UserKernel& kernel) { return parse_call(kernel).takes_blocks(); }))
    refuse_flags(arguments, {"--block"},
                 "needs a CUDA or OpenCL kernel that is launched with --global, and whose shared memory has "
                 "no size to give");
  const bool names_device = std::ranges::count(parse_axes(arguments).memories, Memory::device) != 0;
  if (!names_device && !any([](const UserKernel& kernel) { return !backend_of_file(kernel.path).is_host; }))
    refuse_flags(arguments, {"--memory"},
                 "needs a CUDA or OpenCL kernel: a C++ function has only the host's memory");
}

}  // namespace

Exit check_command(const Arguments& arguments) {
  const Catalog catalog = load_catalog(arguments);
  Selection selection = parse_selection(arguments, catalog);
  const std::vector<UserKernel> kernels = parse_kernels(arguments, selection);
  if (static_cast<int>(arguments.emit.has_value()) + static_cast<int>(arguments.actual.has_value()) +
          static_cast<int>(!kernels.empty()) >
      1) {
    throw InputError("--kernel, --actual and --emit exclude each other");
  }
  if (arguments.actual_stride && !arguments.actual) throw InputError("--actual-stride needs --actual");
  refuse_idle_flags(arguments, kernels);
  if (arguments.emit) return emit(arguments, selection);
  if (arguments.actual) return check_dump(arguments, selection, catalog);

  const CheckRequest request{parse_case_source(arguments, catalog),
                             selection,
                             parse_axes(arguments),
                             !arguments.variants.empty(),
                             kernels,
                             arguments.matrix,
                             parse_shard(arguments)};
  if (arguments.compile_for) return export_builds(arguments, request);
  RunOutput output(arguments);
  return output.publish(check(request, output.options()));
}

}  // namespace pixparity::cli
