// What every backend provides. A device is used by one thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/memory.h"
#include "backends/program.h"
#include "backends/transfers.h"
#include "common/plan.h"

namespace pixparity {

struct CompilerInfo {
  std::string id;  ///< As Build::toolchain spells it.
  std::string version;
  std::string default_options;
};

/// What the project's own kernels have to keep within. The defaults are those of every CUDA GPU.
struct Limits {
  int block_threads = 1024;
  /// Shared or local memory, for one block.
  int local_bytes = 48 << 10;
  bool has_64_bit_integers = true;
  /// Otherwise arithmetic may take a denormal float for zero.
  bool has_denormals = true;
  /// Of all of a thread's loops together. Past it, the driver leaves them early and says nothing.
  int loop_iterations = std::numeric_limits<int>::max();
  /// Beyond this, the compiler takes too long over a network of u8, and histograms take its place.
  int u8_network_radius = max_network_radius;
};

/// The languages in which the project can generate kernels.
enum class Syntax { none, cuda, opencl, cpp };

/// What generated source is written in for a device, and may depend on.
struct Dialect {
  Syntax syntax = Syntax::none;
  /// Compilers for CPUs are slow on large networks and gain nothing from them.
  bool is_cpu = false;
  /// OpenCL source may hold the inline PTX of sm_90.
  bool ptx_packed_min_max = false;
  Limits limits;
  /// Intel's runtime for CPUs, which crashes on two medians as they are written for the others.
  bool is_intel_cpu = false;
  /// 90 for sm_90, where the device takes PTX; else 0.
  int ptx_architecture = 0;
};

struct DeviceInfo {
  std::string id;        ///< "openmp:avx2", "cuda:0" or "opencl:1".
  std::string kind;      ///< The part of `id` before the colon.
  std::string name;      ///< Of the hardware.
  std::string platform;  ///< Also selects the device: "nvidia" for "opencl:nvidia".
  std::string driver;
  /// What builds this device's kernels in a plain `check`; the first is the default.
  std::vector<CompilerInfo> compilers;
  /// The device with the highest rank is the default for `run`.
  int speed_rank = 0;
  Dialect dialect{.is_cpu = true};
  std::vector<Memory> memories{Memory::device};
  /// Whether it has Device::allocate_fenced.
  bool fences = false;
  /// Only one process at a time may have it open.
  bool is_exclusive = false;

  /// Within a run, an id is one device.
  bool operator==(const DeviceInfo& other) const { return id == other.id; }
  auto operator<=>(const DeviceInfo& other) const { return id <=> other.id; }
};

/// The Build::toolchain that takes Program::binary as it is.
inline constexpr std::string_view recorded_toolchain = "recorded";

/// How a step becomes a kernel. Empty strings choose the device's defaults.
struct Build {
  std::string variant = "tuned";
  std::string toolchain;
  std::string options;
  /// Of a GPU kernel; 0x0 for the kernel's own.
  Size block;
  auto operator<=>(const Build&) const = default;
};

std::vector<std::string> option_words(const Build& build);

/// A step ready to run any number of times. It must not outlive its device.
class Kernel {
 public:
  virtual ~Kernel() = default;
  /// Reads nothing outside the input's first and last bytes, and writes only the outputs' samples.
  /// May return before the work is done; work runs in the order given.
  virtual void enqueue(const View& input, std::span<const View> outputs) = 0;
  /// Null for a kernel that was compiled with the program.
  [[nodiscard]] virtual const BuildRecord* record() const { return nullptr; }
};

/// Methods throw the errors of common/error.h.
class Device {
 public:
  virtual ~Device() = default;
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  /// `memory` is one of DeviceInfo::memories, and not a sampled kind.
  virtual std::unique_ptr<Buffer> allocate(std::size_t size_bytes, Memory memory = Memory::device) = 0;
  /// Memory::device between unmapped pages.
  virtual std::unique_ptr<Buffer> allocate_fenced(std::size_t size_bytes, Fence fence);
  /// A point-sampled texture or image, addressed in pixels. It is written and read whole, with tight rows.
  virtual std::unique_ptr<Buffer> allocate_texture(const Shape& shape, const Sampling& sampling);
  /// The device keeps the module, and gives it again for the same program and build.
  virtual Module& build_program(const Program& program, const Build& build);
  /// Drops the modules that the device has kept. Kernels made from them must be gone.
  virtual void unload_modules() {}
  virtual std::unique_ptr<Kernel> prepare(const Step& step, const Build& build) = 0;
  /// Enqueues the device's own copy: the limit that memory-bound kernels are measured against.
  virtual void copy(Buffer& from, Buffer& to, std::size_t size_bytes) = 0;
  virtual std::unique_ptr<Transfers> open_transfers() { return std::make_unique<Transfers>(); }
  /// Waits for all enqueued work.
  virtual void finish() = 0;
  /// The time that the device spends on what `enqueue` gives it, by the device's own clock.
  virtual double time_seconds(const std::function<void()>& enqueue) = 0;
};

/// Throws Unavailable for what no texture unit can do.
void require_sampling(const Shape& shape, const Sampling& sampling);

/// Something that was looked for and cannot be used.
struct Absence {
  std::string id;  ///< "cuda" or "opencl:nvidia".
  std::string reason;
};

struct Inventory {
  std::vector<DeviceInfo> devices;
  std::vector<Absence> absent;
};

}  // namespace pixparity
