#include "cli/arguments.h"
#include "common/error.h"

#ifdef PIXPARITY_HAS_BENCH

#include <fmt/format.h>

#include <algorithm>

#include "bench/google.h"
#include "bench/peers/peers.h"
#include "bench/table.h"
#include "cli/bench/choices.h"
#include "cli/kernels.h"
#include "cli/options.h"
#include "cli/run_output.h"
#include "common/cancel.h"
#include "common/text.h"
#include "report/progress.h"
#include "report/terminal.h"
#include "verify/check.h"
#include "verify/kernel/fair.h"

namespace pixparity::cli {
namespace {

// Gives whether there are any.
bool take_google_flags(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.bench.google_flags;
  if (words.empty()) return false;
  if (arguments.json == "-")
    throw InputError("Google Benchmark writes to standard output, so --json needs a file");
  bench::start_google_benchmark(words, !arguments.bench.google_output.value_or("").empty());
  return true;
}

void measure_all(bench::Session& session, std::vector<bench::Row> rows, ProgressBar& bar) {
  session.prepare(rows);
  for (std::size_t done = 0; const bench::Row& row : rows) {
    bar.update(done++, rows.size(), row.workload->example.name);
    session.measure(row);
  }
}

// About a megapixel of the row's frame: enough for `check` to meet the fault, and quick for the reference.
Batch check_like(const bench::Row& row) {
  Case example = row.workload->example;
  example.placement = row.subject.placement;
  if (example.input) return {{example}, {row.subject.target}};
  const Size size = example.work.size();
  const auto& kernel = row.subject.target.kernel;
  const int wanted = std::max(64, (1 << 20) / size.width);
  const int rows = kernel ? fair_size(*kernel, example.work, {size.width, wanted}).height : wanted;
  example.work = resized(example.work, {size.width, std::min(size.height, rows)});
  example.name = case_name(example.work);
  return {{example}, {row.subject.target}};
}

// Has `check` explain, shrink and save each different failure of a kernel.
void explain_failures(Judging& judging, std::span<const bench::Row> rows) {
  std::vector<Result>& results = judging.run().results;
  std::vector<std::size_t> failed;
  std::vector<Batch> batches;
  for (const std::size_t index : telling_failures(results)) {
    const Result& result = results[index];
    if (result.verdict != Verdict::mismatch || result.variant == copy_variant ||
        bench::find_peer(result.variant))
      continue;
    const auto is_its_row = [&](const bench::Row& row) {
      const Result blank = bench::blank_result(row);
      return blank.case_name == result.case_name && target_of(blank) == target_of(result) &&
             blank.threads == result.threads;
    };
    failed.push_back(index);
    batches.push_back(check_like(*std::ranges::find_if(rows, is_its_row)));
  }
  if (batches.empty()) return;
  Run timed = judging.run();
  judging.judge(batches);
  for (std::size_t i = 0; i < failed.size(); ++i) {
    const Result& checked = results.at(i);
    Result& result = timed.results[failed[i]];
    if (!checked.diff) continue;
    if (checked.case_name != result.case_name) result.reason = "as explained on " + checked.case_name + ":";
    result.diff = checked.diff;
    result.smallest = checked.smallest;
    result.saved_folder = checked.saved_folder;
  }
  judging.run() = std::move(timed);
}

// Notes each kernel or variant that was asked for and has no row.
void note_idle(Judging& judging, const bench::Choices& choices) {
  std::vector<std::string> names = choices.axes.variants;
  for (const Selection& selection : choices.kernels) {
    if (selection.kernel->source.empty() &&
        !(selection.reference && selection.reference->target.kernel == selection.kernel))
      names.push_back(selection.kernel->label);
  }
  for (const std::string& name : names) {
    if (!ran_somewhere(judging.run(), name)) judging.note_idle(name);
  }
}

}  // namespace

Exit bench_command(const Arguments& arguments) {
  const bool uses_google = take_google_flags(arguments);
  const Catalog catalog = load_catalog(arguments);
  const CaseSource source = parse_case_source(arguments, catalog);
  bench::Choices choices = parse_choices(arguments, catalog, source);
  bench::SessionOptions options = parse_session_options(arguments);
  RunOutput output(arguments);
  Judging judging(output.options(), catalog, choices.selection.seed);
  Run& run = judging.run();
  const Inventory inventory = choose_timed_devices(arguments);
  fit_workers(options, inventory.devices);
  run.environment.devices = inventory.devices;
  run.environment.absent = inventory.absent;
  choices.adjust = [&](std::vector<Batch>& batches) {
    if (arguments.matrix || !arguments.toolchains.empty())
      add_compilers(batches, judging.setups(inventory.devices), arguments.matrix, output.options().toolchains,
                    choices.selection.level);
    keep_shard(batches, parse_shard(arguments));
  };
  const std::vector<bench::Row> rows = bench::plan_rows(choices, catalog, inventory.devices);
  const auto is_packed = [](const bench::Row& row) { return row.subject.work.packed.has_value(); };
  if (choices.picture == bench::Picture::photo && std::ranges::any_of(rows, is_packed))
    run.notes.emplace_back("--content photo does not apply to packed frames, which were timed on noise.");

  try {
    ProgressBar bar;
    if (!uses_google)
      options.on_progress = [&](std::size_t done, std::size_t total, std::string_view name) {
        bar.update(done, total, name);
      };
    bench::Session session(run, options);
    if (!uses_google) {
      measure_all(session, rows, bar);
    } else if (!bench::run_google_benchmark(session, run, rows)) {
      return Exit::agree;
    }
  } catch (const Interrupted&) {
    run.notes.emplace_back("The run was interrupted, and the rows that are missing were not timed.");
  }
  if (!interrupted()) explain_failures(judging, rows);
  if (!interrupted()) note_idle(judging, choices);
  if (uses_google) {
    for (const std::string& note : run.notes) warn("note", note);
  }
  return output.publish(judging.conclude(!arguments.memories.empty()), [&](const Run& whole) {
    return uses_google ? "" : bench::timings_text(whole) + run_text(whole);
  });
}

}  // namespace pixparity::cli

#else

pixparity::cli::Exit pixparity::cli::bench_command(const Arguments& /*arguments*/) {
  throw Unavailable("this build has no benchmark; configure it with -DPIXPARITY_BENCH=ON");
}

#endif
