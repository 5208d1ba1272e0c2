// All that the rest of the project knows of a kind of device and its language. See docs/architecture.md.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/adapter.h"
#include "backends/harness.h"
#include "backends/sanitizer.h"

namespace pixparity {

/// A compiler option that may put a wrong kernel right, and the finding if it does.
struct Remedy {
  std::string option, kind, text;
};

/// How `watch` records a language's launches, and builds them again.
struct Watching {
  /// Names the recorder to the driver or loader. Empty if this build of the recorder lacks the language.
  std::string hook_variable;
  /// For the program, unless the user has set them.
  std::vector<std::string> variables;
  /// Of Program::source.
  std::string extension;
  /// The first builds it as the program did. `paths` are the user's --toolchain.
  std::vector<CompilerInfo> (*compilers)(const DeviceInfo&, const Program&,
                                         std::span<const std::string> paths) = nullptr;
  /// A source has atomics if it has one of these.
  std::vector<std::string> atomics;
  /// The source, changed so that no compiler may fuse its multiplies with its adds.
  std::string (*unfused)(std::string source) = nullptr;
  /// How a user asks for that.
  std::string unfusing_advice;
  /// What to change in a build that leaves no source.
  std::string advice;
};

/// What a language lacks stays empty or null.
struct Language {
  /// With its article: "a CUDA".
  std::string name;
  /// The usual one first.
  std::vector<std::string> extensions;
  /// The Build::toolchain of a user's kernel.
  std::string toolchain;
  /// The Build::options that a matrix tries. People ship with the first, and the second turns optimisation
  /// off.
  std::vector<std::string> levels{""};
  /// Where a level reaches only an assembler, its name.
  std::string assembler;
  /// Its kernels run once for each work-item of a grid, and not as one call.
  bool has_grid = false;
  /// The kind of memory that `in_tex` binds.
  std::optional<Memory> texture;
  bool has_samplers = false;
  /// Local memory is an argument, and not a part of the launch.
  bool has_local_arguments = false;
  /// Whether code reads its texture, or else writes its output image, as floats.
  std::optional<bool> (*takes_floats)(std::string_view code, bool is_written) = nullptr;
  /// The words that make a function a kernel. With none, any function can be called.
  std::vector<std::string> kernel_marks;
  /// Where a file can have host code too: that as C++, with the same line numbers, and the options that it
  /// needs.
  Program (*host_part)(const std::string& source) = nullptr;
  /// Compiler options for the files that end so.
  std::map<std::string, std::string> extension_options;
  /// A pointer may be less aligned than a buffer is.
  bool has_unaligned_pointers = true;
  std::vector<Sanitizer> sanitizers;
  /// The faults that none of them sees.
  std::string blind_spot;
  /// An option that must change nothing, with which a user's kernel is built a second time.
  std::string second_build;
  std::vector<Remedy> (*remedies)(const Build&) = nullptr;
  /// Whether a source runs on LaunchList::threads.
  bool (*uses_threads)(std::string_view source) = nullptr;
  /// What the text of a user's file gives reason to warn of, a paragraph each.
  std::vector<std::string> (*warnings)(const Program&) = nullptr;
  /// A compiler's short name, from a DeviceInfo::id and a CompilerInfo.
  std::string (*compiler_name)(const std::string& device, const CompilerInfo&) = nullptr;
  /// Of a file that holds BuildRecord::cubin; empty where no tool is installed.
  std::string (*disassemble)(const std::filesystem::path&) = nullptr;
  /// The names of those in such a listing that compute what is stored, as against moving it.
  std::vector<std::string> (*instructions)(const std::string& listing) = nullptr;
  std::optional<Harness> harness;
  std::optional<Watching> watching;
};

/// One kind of device: an entry in the registry.
struct Backend {
  std::string kind;
  /// May throw Unavailable or DeviceFault, which the registry reports as an absence.
  Inventory (*discover)() = nullptr;
  /// `id` is one that discover gave.
  std::unique_ptr<Device> (*open)(const std::string& id) = nullptr;
  /// For the library. Without it, every frame is copied to the device and back.
  std::unique_ptr<Adapter> (*adapt)(const std::string& id) = nullptr;
  /// Its devices are the instruction sets of this CPU. They differ only in the project's own kernels, which
  /// are compiled with the program, so the first stands for all where source is built.
  bool is_host = false;
  /// Its devices come from several vendors' drivers, and are told apart by DeviceInfo::platform.
  bool has_platforms = false;
  /// It has portable_variant.
  bool has_portable_kernels = false;
  Language language;
};

}  // namespace pixparity
