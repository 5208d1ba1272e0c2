// The command line as typed. grammar/ fills it in; each command's file gives it meaning.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/bench/arguments.h"
#include "cli/dumps/arguments.h"
#include "cli/reports/arguments.h"

namespace pixparity::cli {

enum class Exit { agree = 0, divergence = 1, bad_input = 2, missing = 3, interrupted = 130 };

using Text = std::optional<std::string>;

struct Arguments {
  /// For results.
  std::string command_line;
  /// The flags that were typed, such as "--stride".
  std::set<std::string> flags;
  Text json;
  std::vector<std::string> format_files;
  Text name;

  // What to compute.
  Text operation, input, format, size, stride, rows, offset, radius, mode, border;
  bool opaque = false;
  /// Empty text where the flag has no value.
  Text residual;

  // Where.
  std::vector<std::string> devices, required, variants;
  Text output, frames;

  // Which cases, and how to run them.
  Text type, channels, level, seed, shard, timeout, jobs, repeat;
  std::vector<std::string> memories, blocks;
  bool matrix = false;
  std::vector<std::string> toolchains;
  std::vector<std::string> programs, searched;
  Text compile_for;

  // A user's own work. The flags of kernels are in the order typed, since each belongs to the --kernel before
  // it.
  std::vector<std::pair<std::string, std::string>> kernel_flags;
  Text actual, actual_stride, emit;
  /// In the order typed.
  std::vector<std::pair<std::string, std::string>> conventions;
  std::vector<std::string> outputs;

  // What to watch.
  std::vector<std::string> program;
  Text only, launches;

  // How long to hunt.
  Text count, for_seconds;

  // Failures.
  Text save, baseline;
  bool no_shrink = false;

  BenchArguments bench;
  ReportArguments reports;
  DumpArguments dumps;
};

using Command = Exit (*)(const Arguments&);

/// The whole program, as a command or as a worker. Gives its exit status.
int program_main(int argc, char** argv);

/// Gives the command to run, or null after printing help or the version. Throws InputError.
Command parse_command_line(int argc, char** argv, Arguments& arguments);

Exit devices_command(const Arguments& arguments);
Exit formats_command(const Arguments& arguments);
Exit run_command(const Arguments& arguments);
Exit check_command(const Arguments& arguments);
Exit diff_command(const Arguments& arguments);
Exit replay_command(const Arguments& arguments);
Exit selftest_command(const Arguments& arguments);
Exit bench_command(const Arguments& arguments);
Exit hunt_command(const Arguments& arguments);
Exit watch_command(const Arguments& arguments);
/// `replay`, if its case is one that `watch` saved.
std::optional<Exit> replay_recording(const Arguments& arguments);
/// `replay`, for a case that `hunt` saved.
/// Nothing if the case is not from `hunt`.
std::optional<Exit> replay_hunt(const Arguments& arguments);

}  // namespace pixparity::cli
