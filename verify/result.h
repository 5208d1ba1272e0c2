// The one result model, of which every report is a view. docs/results.md describes its JSON.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/device.h"
#include "common/verdict.h"

namespace pixparity {

struct WrongSample {
  std::string plane;
  int x = 0;
  int y = 0;
  int channel = 0;
  SampleType type = SampleType::u8;
  /// For f32, the bits.
  std::int64_t expected = 0;
  std::int64_t actual = 0;
};

struct Finding {
  std::string kind;
  std::string text;
  /// Of the wrong samples, from 0 to 1, that it accounts for.
  double share = 0;
};

/// Of a finding that names a choice, which the user may declare, and not a fault.
inline constexpr std::string_view convention_kind = "convention";

struct Diff {
  std::size_t samples = 0;
  std::size_t total_samples = 0;
  /// Absent where only bytes outside the samples changed.
  std::optional<WrongSample> first;
  std::vector<Finding> findings;
  /// A sentence on the errors' sizes and places, whether or not a finding fits.
  std::string statistics;
  /// A small picture in text of where samples differ, with its legend.
  std::vector<std::string> map;
  /// The wrong samples that no finding accounts for, and the first of them in reading order.
  std::size_t unexplained = 0;
  std::optional<WrongSample> first_unexplained;
  /// Whether those two rest on a sample of the frame.
  bool unexplained_by_sampling = false;
  /// Whether the frame is too narrow or too flat to tell one fault from another.
  bool plain_frame = false;
  /// The command-line words that would declare the conventions that were recognised.
  std::vector<std::string> accept;
};

/// A window on the first plane that has a wrong sample.
struct Excerpt {
  /// Of the whole plane, in which the window's corner is at x, y.
  Size frame;
  int x = 0;
  int y = 0;
  Plane expected;
  Plane actual;
  /// The whole plane in square cells: '#' for one with a wrong sample, else '.'.
  int cell_px = 1;
  std::vector<std::string> overview;
};

/// How long one run of a benchmark row took. Only a row that passed has one.
struct Speed {
  /// The median of the samples.
  double seconds = 0;
  double gpx_per_s = 0;
  /// Of the bytes read plus the bytes written.
  double gb_per_s = 0;
  /// The samples' interquartile range over their median.
  double spread = 0;
  /// gb_per_s over that of the copy row with the same case, device, timing and threads; 0 if there is none.
  double of_copy = 0;
  /// Building the kernel with every cache off; 0 where that was not measured, or nothing is built.
  double compile_seconds = 0;
  int samples = 0;
  /// Where a slow row was timed on a smaller frame than its case names. The rates above are of this frame.
  std::optional<Size> frame;
};

/// The variant of a benchmark row that is the device's own copy of as many bytes as the case moves.
inline constexpr std::string_view copy_variant = "copy";
/// The variants of benchmark rows that are other libraries.
inline constexpr std::array<std::string_view, 7> peer_variants{"npp", "opencv", "opencv-opencl", "cupy",
                                                               "ipp", "libyuv", "ffmpeg"};

/// How an output may differ from the reference's and still be right.
enum class Leeway {
  none,
  off_by_one,  ///< The length and angle of rgb-polar, in the one spelling with hypotf and atanf.
  sum_order,   ///< An f32 Sobel may add its terms in any order.
  tolerance,   ///< The user declared one.
  unjudged,    ///< A sanitizer ran only part of the launch.
};

template <>
struct Names<Leeway> {
  static constexpr std::string_view what = "leeway";
  static constexpr std::array<std::string_view, 5> names{"none", "off_by_one", "sum_order", "tolerance",
                                                         "unjudged"};
};

/// Of the samples that had a leeway, how many used it.
struct Tolerated {
  Leeway leeway = Leeway::none;
  std::size_t samples = 0;
  std::size_t total_samples = 0;
  /// Under a tolerance, in its unit.
  double largest_error = 0;
};

struct Result {
  // The key: rows with the same one pair up across runs.
  std::string case_name;
  std::string device;
  std::string variant;
  std::string toolchain;
  std::string options;
  std::string memory;

  Verdict verdict = Verdict::skipped;
  std::string reason;
  std::optional<Diff> diff;
  /// Of a pass with a leeway.
  std::optional<Tolerated> tolerated;
  /// The one under which the case ran, if any. The case's name ends in it.
  std::string sanitizer;
  /// Of the failures that were chosen to be shrunk and saved.
  std::optional<Size> smallest;
  std::string saved_folder;
  /// The Cause::id that this failure is counted under, if any.
  std::string cause;
  /// A failure that the baseline knows, and that therefore leaves the exit status alone.
  bool accepted = false;

  // Benchmark rows only. The first two are part of the key.
  /// "cold", "warm" or "transfers".
  std::string timing;
  /// On a CPU; 0 on other devices.
  int threads = 0;
  std::optional<Speed> speed;
  /// For a peer: the function called, and exactly what was compared with the reference.
  std::string compared;

  /// Of the failures that were chosen to be shown. Held apart, since few rows have one.
  std::shared_ptr<const Excerpt> excerpt;
};

/// Whether it is of a kernel that was built again, for a sanitizer or with the other sign of char.
bool is_second_look(const Result& result);

/// "median" or "depack,sobel".
std::string operation_of(const Result& result);
/// "cuda:0 (tuned, nvrtc, -O3)", with the memory kind unless that is plain.
std::string target_of(const Result& result);
inline std::string operation_and_target(const Result& result) {
  return operation_of(result) + " on " + target_of(result);
}

/// How a user's kernel was built for one device.
struct KernelNote {
  std::string variant;
  std::string device;
  std::string toolchain;
  std::string compiler;
  std::string warnings;
  auto operator<=>(const KernelNote&) const = default;
};

/// What one way of building gave for a cause's smallest case.
struct Probe {
  std::string device;
  std::string toolchain;
  /// Of the compiler, such as "ptxas 12.9.86".
  std::string version;
  std::string options;
  Verdict verdict = Verdict::skipped;
};

/// Short, for sentences and tables: "ptxas 12.9.86", "the driver's JIT" or "PoCL 3.1".
std::string compiler_name(const Probe& probe);

/// One fault behind any number of failing results, and what it depends on.
struct Cause {
  /// The same in every run that meets this fault, whatever the seed.
  std::string id;
  /// What is wrong: a spelling, a user's kernel or a reduced expression.
  std::string subject;
  /// Such as "wrong from -O1 up in ...; right at -O0 and on ...: likely the assembler".
  std::string attribution;
  std::vector<Probe> probes;
  /// Spellings of the same work that are right wherever this one is wrong.
  std::vector<std::string> right_spellings;
  std::string saved_folder;
  /// Of a hunt: the ids that its other reduced programs would have had alone. Another run may know it by one.
  std::vector<std::string> other_shapes;
  /// Of a hunt: how the nearest wrong and right machine code differ.
  std::string instructions;

  /// Its id and those.
  [[nodiscard]] std::vector<std::string> names() const;
};

struct Environment {
  std::vector<DeviceInfo> devices;
  std::vector<Absence> absent;
  /// Beyond the devices' own.
  std::vector<CompilerInfo> compilers;
  std::uint64_t seed = 1;
  std::string command;
  std::string system;
  /// UTC, ISO 8601.
  std::string started;
  double seconds = 0;
  /// Of the program that made the run.
  std::string release;
};

/// One of the runs that were merged into another.
struct RunOrigin {
  /// Of its file.
  std::string name;
  std::string release;
  std::string command;
  std::uint64_t seed = 1;
  std::string system;
  std::string started;
  double seconds = 0;
  /// By their ids in the merged run.
  std::vector<std::string> devices;
  std::vector<std::string> causes;
  std::vector<std::string> notes;
};

struct Run {
  Environment environment;
  std::vector<Result> results;
  std::vector<KernelNote> kernels;
  std::vector<Cause> causes;
  /// What else the reader should know, a paragraph each.
  std::vector<std::string> notes;
  /// Empty unless it was merged.
  std::vector<RunOrigin> origins;
  /// What was asked for and not checked, so that the run must not count as a pass; empty if nothing.
  std::string missing;
  /// Of a run with no failure: one line on how far its passes reach.
  std::string coverage;

  [[nodiscard]] std::size_t count(Verdict verdict) const;
  /// Accepted failures do not count.
  [[nodiscard]] bool diverged() const;
};

/// Whether a row of this variant or label, in any block shape, was not skipped.
bool ran_somewhere(const Run& run, const std::string& variant);

/// Fills in the system and the time.
Environment start_environment(std::string command, std::uint64_t seed);

}  // namespace pixparity
