#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cli/grammar/grammar.h"
#include "common/error.h"

namespace pixparity::cli {
namespace {

constexpr std::array<std::string_view, 11> google_flags_with_values{
    "--benchmark_color",       "--benchmark_context",    "--benchmark_filter",
    "--benchmark_format",      "--benchmark_min_time",   "--benchmark_min_warmup_time",
    "--benchmark_out",         "--benchmark_out_format", "--benchmark_perf_counters",
    "--benchmark_repetitions", "--benchmark_time_unit"};

void keep_google_flags(BenchArguments& bench, std::vector<std::string> words) {
  if (words.empty()) return;
  if (const char* preset = std::getenv("BENCHMARK_OUT")) bench.google_output = preset;
  for (const std::string& word : words) {
    if (!word.starts_with("--benchmark_")) throw CLI::ExtrasError({word});
    if (std::ranges::count(google_flags_with_values, word) != 0)
      throw InputError(fmt::format("{0} needs '=' before its value: {0}=VALUE", word));
    if (word.starts_with("--benchmark_out=")) bench.google_output = word.substr(word.find('=') + 1);
  }
  bench.google_flags = std::move(words);
}

}  // namespace

void add_bench_command(const AddCommand& add, Arguments& arguments) {
  CLI::App& command = add("bench", bench_command, "Time verified kernels beside a copy and other libraries");
  add_work(command, arguments, false);
  add_devices(
      command, arguments, "all, but only the two best instruction sets",
      "tuned, plain, portable, copy, npp, opencv, opencv-opencl, cupy, ipp, libyuv, ffmpeg or a spelling; "
      "default: all that apply, but for the spellings");
  BenchArguments& bench = arguments.bench;
  Section timing(command, "Timing");
  timing
      .list("--threads", "N,...", bench.threads, "Of OpenMP and OpenCV (default: 1, and one for each core)")
      ->delimiter(',');
  timing
      .list("--timing", "KIND,...", bench.timings,
            "warm, cold, transfers or compile; without compile, cached builds are used")
      ->delimiter(',');
  timing.text("--repeat", "N", arguments.repeat, "Take N times as many samples");
  add_cases(command, arguments, "full adds radii, and every size and content for every case")
      .text("--content", "noise|photo", bench.content,
            "Only this (default: noise, and for some medians a photograph)");
  add_axes(command, arguments);
  Section(command, "Compilers")
      .flag("--matrix", arguments.matrix,
            "Time the spellings too, across optimisation levels and toolchains");
  add_toolchains(command, arguments);
  add_foreign_work(command, arguments);
  add_kernel_flags(
      {command, "Your own kernels, timed beside ours (each flag belongs to the --kernel before it)"},
      arguments);
  add_running(command, arguments);
  add_report_files(command, arguments);
  command.get_option("--radius")
      ->description("Of the median's window, from 1 to 50 (default: 1 to 8, 12, 25 and 50; 2 in a chain)");
  command.get_option("--mode")->description(
      "Sobel: l1, l2, max, gradients, rgb-mean or rgb-polar (default: each; l1 in a chain)");
  command.get_option("--timeout")
      ->description("For each row, not counting its build (default: 120 times --repeat)");
  command.allow_extras()->parse_complete_callback([&] { keep_google_flags(bench, command.remaining()); });
  command.footer(
      "Any flag of Google Benchmark, such as --benchmark_filter=REGEX, runs the rows through it.\n\n"
      "Examples:\n  pixparity bench --device cuda --json speeds.json\n"
      "  pixparity bench median --type u8 --radius 1..3 --size 1920x1080 --threads 1\n"
      "  pixparity bench sobel --kernel edge.cu --entry sobel --args in,out,width,height --global "
      "width,height --local 16,16");
}

}  // namespace pixparity::cli
