#include "cli/grammar/grammar.h"

namespace pixparity::cli {

void add_json(CLI::App& command, Arguments& arguments) {
  Section(command, "Output")
      .text("--json", "FILE", arguments.json, "Write JSON; with - it replaces the text on standard output");
}

void add_format_files(CLI::App& command, Arguments& arguments) {
  Section(command, "Packed input")
      .list("--formats", "FILE", arguments.format_files, "Add the formats of a YAML file");
}

void add_storage(Section& section, Arguments& arguments) {
  section.text("--stride", "BYTES|A,B,C|none", arguments.stride,
               "From row to row, in the first plane or in each (default: whole groups); none is one run of "
               "groups");
  section.text("--rows", "N", arguments.rows, "The stored height, where planes are taller than the picture");
}

void add_work(CLI::App& command, Arguments& arguments, bool required) {
  Section main(command, "Positionals");
  main.text("OP", "", arguments.operation,
            required ? "depack, median, sobel, or a chain such as depack,median,sobel"
                     : "depack, median, sobel, a chain such as depack,median,sobel, or custom")
      ->required(required);
  main.text("INPUT", "", arguments.input,
            "PNG, PGM, PPM, PAM, TIFF, .npy, or packed bytes; - is standard input")
      ->required(required);

  Section packed(command, "Packed input");
  packed.text("--format", "NAME", arguments.format, "A name or alias from `pixparity formats`");
  packed.text("--size", "WxH", arguments.size, "In pixels");
  add_storage(packed, arguments);
  packed.text("--offset", "BYTES", arguments.offset, "Skip a header");
  add_format_files(command, arguments);

  Section filters(command, "Filters");
  filters.text("--radius", required ? "R" : "R|A..B", arguments.radius,
               "Of the median's window, or how far a custom output looks; up to 50 (default 1)");
  filters.text("--mode", "MODE", arguments.mode,
               "Sobel: l1 (default), l2, max, gradients, rgb-mean or rgb-polar");
  filters.text(
      "--border", "RULE", arguments.border,
      required ? "replicate (default), reflect101, symmetric or zero"
               : "replicate (default), reflect101, symmetric or zero; padded if your kernel reads a margin");
  filters.flag("--opaque", arguments.opaque, "Median: set alpha to its maximum");
  if (required) {
    filters.text("--residual", "FILE", arguments.residual,
                 "Median of u8: also write 127 + (median - input) / 2");
  } else {
    filters
        .text("--residual", "", arguments.residual,
              "Median of u8: also check the residual (no file is written)")
        ->expected(0, 1);
  }
}

void add_devices(CLI::App& command, Arguments& arguments, const std::string& device_default,
                 const std::string& variant_help) {
  Section section(command, "Devices");
  section
      .list("--device", "ID", arguments.devices,
            "A kind (openmp, cuda, opencl, reference) or one device (openmp:avx2, cuda:1, opencl:nvidia); "
            "default: " +
                device_default)
      ->delimiter(',');
  section.list("--require", "ID,...", arguments.required, "Exit 3 if one of these is absent")->delimiter(',');
  section.list("--variant", "NAME", arguments.variants, variant_help)->delimiter(',');
}

Section add_cases(CLI::App& command, Arguments& arguments, const std::string& level_help) {
  Section cases(command, "Generated cases (without INPUT; the options above narrow them too)");
  cases.text("--type", "u8|u16|f32", arguments.type,
             "Only this sample type; a median or custom kernel of yours may take s16 or s32");
  cases.text("--channels", "N", arguments.channels, "Only this many interleaved channels, from 1 to 4");
  cases.text("--level", "quick|full", arguments.level, level_help);
  cases.text("--seed", "N", arguments.seed, "Of the generated contents (default 1)");
  cases.text("--shard", "I/N", arguments.shard, "Run part I of N, counted from 1");
  return cases;
}

Section add_axes(CLI::App& command, Arguments& arguments) {
  Section axes(command, "Axes");
  axes.list("--memory", "KIND,...", arguments.memories,
            "all, device; CUDA: pitched, pinned, managed, managed-stream, managed-host, texture; OpenCL: "
            "buffer, mapped, host-pointer, image")
      ->delimiter(',');
  axes.list("--block", "WxH,...", arguments.blocks, "Block shapes for GPU kernels, or all")->delimiter(',');
  return axes;
}

void add_kernel_flags(Section kernels, Arguments& arguments) {
  const auto add = [&](const char* name, const char* kind, const char* help) {
    kernels.in_order(name, kind, arguments.kernel_flags, help);
  };
  add("--kernel", "FILE", "Judge a CUDA, OpenCL, C++ or C file, unchanged. This runs its code");
  add("--entry", "NAME", "The kernel or function to call (default: the file's only one)");
  add("--args", "LIST",
      "Its parameters: in, in0, in_tex, sampler, out, out0, out_tex, inout, return, tmp0, null, file:PATH, "
      "local:EXPR, EXPR, i64:EXPR, f32:EXPR, {a,struct} or [an,array]. EXPR has + - * / ( ) over width, "
      "height, radius, channels, in_stride, out_stride, out_width and out_height. Leave it out for a "
      "proposal");
  add("--global", "X[,Y[,Z]]", "Work-items, rounded up to whole blocks");
  add("--grid", "X[,Y[,Z]]", "Exact block counts, in place of --global");
  add("--local", "X[,Y]", "The block's shape");
  add("--shared", "EXPR", "Bytes of CUDA's dynamic shared memory");
  add("--then", "ENTRY",
      "Start another pass, with --args of its own; it keeps the launch unless that is given too");
  add("--scratch", "EXPR", "Bytes of the next of tmp0, tmp1, ...");
  add("--label", "TEXT", "Its name in results");
  add("--flag", "TEXT", "An option for its compiler");
  add("-D", "NAME[=VALUE]", "Define a macro");
  add("-I", "DIR", "Search for headers");
  add("--include", "FILE", "Include a header first");
  add("--align", "N", "Of bases and named strides (default: 256 and 16)");
  add("--multiple", "WxH", "Generated sizes are multiples of this (default: one packing group)");
}

void add_comparison_flags(CLI::App& command, Arguments& arguments) {
  Section section(command, "Conventions");
  section.in_order(
      "--edge", "ignore|copy|VALUE", arguments.conventions,
      "Output within one radius of the edge is not judged, equals the input, or is that constant");
  section.in_order("--ignore-channel", "N", arguments.conventions, "It is not judged");
  section.in_order("--tolerance", "N|Nulp", arguments.conventions, "Samples may be off by this much");
}

void add_foreign_work(CLI::App& command, Arguments& arguments) {
  Section custom(command, "Your own operation (OP is custom)");
  custom.in_order("--reference", "FILE", arguments.kernel_flags,
                  "Its output is the expected one. It takes the flags of --kernel");
  custom.list("--output", "TYPE[xC][@W,H]", arguments.outputs,
              "One output plane, such as u8x3 or u16@width/2,height/2 (default: one like the input)");
  add_comparison_flags(command, arguments);
  const auto add = [&](const char* name, const char* kind, const char* help) {
    Section(command, "Conventions").in_order(name, kind, arguments.conventions, help);
  };
  add("--scale", "N/D", "Multiplies a Sobel's result before it saturates");
  add("--offset-by", "N", "Is added after that");
  add("--round", "down|nearest|zero", "Of a Sobel's result (default: down)");
  add("--justify", "left|right", "Where depacked samples sit in their words (default: right)");
  add("--out-type", "u8|f32", "A depack keeps its top 8 bits; a Sobel saturates at 255, or gives floats");
  add("--plane", "NAME", "The one output that the kernel writes, such as gy or Y");
  add("--min-size", "WxH", "The least picture that the kernel is meant for");
  add("--max-size", "WxH", "And the largest");
}

void add_running(CLI::App& command, Arguments& arguments) {
  Section runs(command, "Running");
  runs.text("--timeout", "SECONDS", arguments.timeout,
            "For each case, not counting its build (default: 60, more for large cases)");
  runs.text("--jobs", "N", arguments.jobs, "Worker processes (default: one for each core)");
  runs.text("--save", "DIR", arguments.save,
            "Write a folder for each distinct failure, with a report and a reproducer");
  runs.flag("--no-shrink", arguments.no_shrink, "Leave failures at the size at which they were found");
  runs.text("--baseline", "FILE", arguments.baseline,
            "Accept the failures that this earlier --json holds: they are listed, and exit 0");
}

void add_toolchains(CLI::App& command, Arguments& arguments) {
  Section(command, "Compilers")
      .list("--toolchain", "PATH", arguments.toolchains,
            "Also build with this nvcc, libnvrtc, ptxas or C++ compiler, or each ptxas in this folder");
}

}  // namespace pixparity::cli
