#include "cli/run_output.h"

#include "backends/toolchains.h"
#include "cli/selection.h"
#include "cli/signals.h"
#include "common/io/file.h"
#include "report/json.h"

namespace pixparity::cli {

RunOutput::RunOutput(const Arguments& arguments)
    : arguments_(arguments),
      options_{.lanes = parse_lane_options(arguments),
               .devices = {arguments.devices, arguments.required},
               .toolchains = with_folders_opened(arguments.toolchains),
               .shrinks = !arguments.no_shrink,
               .save_folder = arguments.save.value_or(""),
               .command = arguments.command_line,
               .on_progress = [this](std::size_t done, std::size_t total,
                                     std::string_view text) { bar_->update(done, total, text); },
               .cancel = CancelScope::current},
      files_(arguments),
      reporter_(arguments) {
  if (arguments.save == "") throw InputError("--save needs a folder");
  catch_interrupts();
  if (arguments.baseline) options_.baseline = load_run(*arguments.baseline);
}

Exit RunOutput::publish(const Run& run, const std::function<std::string(const Run&)>& text) {
  bar_.reset();
  // Files come before streams, and a stream that is closed or broken changes no verdict.
  const bool is_json_a_stream = is_stream(arguments_.json.value_or(""));
  if (!is_json_a_stream) reporter_.write_json([&] { return run_json(run); });
  files_.write(run);
  if (is_json_a_stream) reporter_.write_json([&] { return run_json(run); });
  try {
    if (!files_.takes_standard_output()) reporter_.write_text(text(run));
  } catch (const InputError& error) {
    warn("pixparity", error.what());
  }
  if (interrupted()) return Exit::interrupted;
  if (run.diverged()) return Exit::divergence;
  return run.missing.empty() ? Exit::agree : exit_missing(run.missing);
}

}  // namespace pixparity::cli
