#include "cli/grammar/grammar.h"

namespace pixparity::cli {
namespace {

void add_own_work(CLI::App& command, Arguments& arguments) {
  add_kernel_flags(
      {command, "Your own kernels (each flag belongs to the --kernel before it; before the first, to all)"},
      arguments);
  add_foreign_work(command, arguments);
  Section dumps(command, "Output made elsewhere");
  dumps.text("--actual", "FILE", arguments.actual, "Judge this output of INPUT, with no device");
  dumps.text("--actual-stride", "BYTES", arguments.actual_stride, "Of the rows of a raw --actual");
  dumps.text("--emit", "DIR", arguments.emit, "Write revealing inputs to run elsewhere");
}

void add_diff(CLI::App& command, Arguments& arguments) {
  Section files(command, "Positionals");
  files.text("EXPECTED", "", arguments.input, "An image, .npy or raw file that is taken as right")
      ->required();
  files.text("ACTUAL", "", arguments.actual, "The file to explain")->required();
  Section raw(command, "Raw files");
  raw.text("--format", "NAME", arguments.format, "Of both, from `pixparity formats`");
  raw.text("--size", "WxH", arguments.size, "In pixels");
  add_storage(raw, arguments);
  raw.text("--actual-stride", "BYTES", arguments.actual_stride,
           "Of the rows of a raw ACTUAL, beside an image");
  add_format_files(command, arguments);
  add_comparison_flags(command, arguments);
  Section(command, "Conventions").text("--radius", "R", arguments.radius, "Of the edge (default 1)");
  add_report_files(command, arguments);
}

void add_watch(CLI::App& command, Arguments& arguments) {
  command.add_option("PROGRAM", arguments.program, "Your command and its arguments, after --")
      ->required()
      ->type_name("");
  Section launches(command, "Launches");
  launches.text("--only", "REGEX", arguments.only, "Record only the kernels whose names match");
  launches.text("--launches", "N", arguments.launches, "Of each kernel (default 2)");
  Section devices(command, "Devices");
  devices
      .list("--device", "ID", arguments.devices,
            "Where to replay, beside the program's own; default: every OpenCL device")
      ->delimiter(',');
  devices
      .list("--require", "ID,...", arguments.required, "Exit 3 unless a launch was judged on each of these")
      ->delimiter(',');
  devices.list("--toolchain", "PATH", arguments.toolchains, "Also assemble the PTX with this ptxas");
  Section runs(command, "Running");
  runs.text("--timeout", "SECONDS", arguments.timeout,
            "For each replay (default 60, and 15 under a sanitizer)");
  runs.text("--jobs", "N", arguments.jobs, "Worker processes (default: one for each core, up to 8)");
  runs.text("--save", "DIR", arguments.save,
            "Keep the recordings, which hold your data, with a reproducer for each failure");
  runs.text("--baseline", "FILE", arguments.baseline, "Accept the failures that this earlier --json holds");
  add_report_files(command, arguments);
  command.footer("Example:\n  pixparity watch -- ./camera --frames 10");
}

void add_replay(CLI::App& command, Arguments& arguments) {
  Section(command, "Positionals")
      .text("CASE", "", arguments.input,
            "A case.yaml, its folder, or a folder of cases from hunt. This runs the code that it names")
      ->required();
  Section(command, "Devices")
      .list("--device", "ID", arguments.devices, "Default: the sort of device that the case names")
      ->delimiter(',');
  add_kernel_flags({command, "Changes to the case's kernel"}, arguments);
  add_toolchains(command, arguments);
  add_running(command, arguments);
}

void add_selftest(CLI::App& command, Arguments& arguments) {
  Section devices(command, "Devices");
  devices.list("--device", "ID", arguments.devices, "As for check; default: all")->delimiter(',');
  devices.list("--require", "ID,...", arguments.required, "Exit 3 if one of these is absent")->delimiter(',');
  Section runs(command, "Running");
  runs.text("--seed", "N", arguments.seed, "Of the generated contents (default 1)");
  runs.text("--jobs", "N", arguments.jobs, "Worker processes (default: one for each core)");
  command.footer("Exits 1 if a planted fault is missed, or a right kernel is flagged.");
}

void add_hunt(CLI::App& command, Arguments& arguments) {
  Section programs(command, "Programs");
  programs.text("--count", "N", arguments.count,
                "Run N programs of each kind with every compiler (default 500)");
  programs.list("--programs", "KIND,...", arguments.programs, "expressions, statements or ptx; default: all")
      ->delimiter(',');
  programs.text("--for", "SECONDS", arguments.for_seconds,
                "Search by the clock, each compiler at its own pace");
  programs.text("--seed", "N", arguments.seed, "Of the programs and their inputs (default 1)");
  programs.text("--shard", "I/N", arguments.shard, "Run part I of N, counted from 1");
  Section devices(command, "Devices");
  devices
      .list("--device", "ID", arguments.devices,
            "cuda, opencl, openmp (the C++ compilers), or one device; default: all")
      ->delimiter(',');
  devices.list("--require", "ID,...", arguments.required, "Exit 3 if one of these is absent")->delimiter(',');
  add_toolchains(command, arguments);
  Section(command, "Compilers")
      .list("--only", "NAME", arguments.searched,
            "Search with this alone: nvrtc, jit, nvcc, driver, g++, clang++ or a path");
  add_running(command, arguments);
  add_report_files(command, arguments);
  command.footer(
      "Examples:\n  pixparity hunt\n  pixparity hunt --for 180 --seed 2 --device cuda --save found");
}

void add_check(CLI::App& command, Arguments& arguments) {
  add_work(command, arguments, false);
  add_devices(command, arguments, "all",
              "tuned, plain or a spelling; default: the first two, and with --matrix all");
  add_cases(command, arguments, "full adds more radii and three times the cases");
  add_axes(command, arguments)
      .text("--repeat", "N", arguments.repeat, "Run each case N times, with fresh input in used buffers");
  Section compilers(command, "Compilers");
  compilers.flag(
      "--matrix", arguments.matrix,
      "Cross spellings with optimisation levels and toolchains, and say what each failure depends on");
  add_toolchains(command, arguments);
  compilers.text("--compile-for", "sm_NN", arguments.compile_for,
                 "Run nothing: fill the cache with CUDA builds for a machine that lacks these compilers");
  add_own_work(command, arguments);
  add_running(command, arguments);
  add_report_files(command, arguments);
  command.footer(
      "Examples:\n  pixparity check\n  pixparity check median --type u16 --radius 1..7 --require cuda\n"
      "  pixparity check depack frame.raw --format mipi-raw10 --size 1920x1080 --stride 2432\n"
      "  pixparity check sobel --kernel edge.cu --entry sobel --args in,out,width,height --global "
      "width,height --local 16,16\n"
      "  pixparity check custom --output u8x3 --reference cpu.cpp --args in,out,width,height --kernel gpu.cl "
      "--args in,out,width,height --global width,height");
}

}  // namespace

void add_checking_commands(const AddCommand& add, Arguments& arguments) {
  add_check(add("check", check_command, "Check every device against the reference"), arguments);
  add_watch(add("watch", watch_command, "Judge the CUDA and OpenCL launches of a whole program, unchanged"),
            arguments);
  add_diff(add("diff", diff_command, "Explain how two files differ"), arguments);
  add_replay(add("replay", replay_command, "Run a saved case again"), arguments);
  add_selftest(add("selftest", selftest_command, "Plant faults, and see that check catches them"), arguments);
  add_hunt(add("hunt", hunt_command, "Try random programs against the compilers"), arguments);
}

}  // namespace pixparity::cli
