// Intel's IPP, whose functions each run on the calling thread.
#include "bench/peers/peers.h"
#include "common/error.h"

#ifdef PIXPARITY_IPP_FOLDER
#include <fmt/format.h>
#include <ipp/ippi.h>
#include <ipp/ippversion.h>

#include <cstring>

#include "backends/shared_library.h"
#include "common/process.h"
#endif

namespace pixparity::bench {
namespace {

int ipp_ways(const Work& work, const DeviceInfo& device, int threads) {
  if (device.kind != "openmp" || threads != 1) return 0;
  const Shape& image = work.image;
  if (is_bare(work, Operation::median))
    return image.channels == 1 || (image.channels > 2 && image.type != SampleType::f32) ? 1 : 0;
  if (!is_integer_gradients(work) || image.channels != 1) return 0;
  return image.type == SampleType::u8 ? 2 : 1;
}

#ifdef PIXPARITY_IPP_FOLDER

// As it loads, libippi seeks the code for this CPU in its own folder, by a name that ends in the minor
// version. Intel's Python package has no such names, so the library is loaded from a folder of links that do.
SharedLibrary load_ipp() {
  constexpr const char* remedy = "IPP is in Intel's Python package ipp";
  const std::string suffix = fmt::format(".so.{}", IPP_INTERFACE_VERSION_MAJOR);
  const std::string minor = fmt::format(".{}", IPP_INTERFACE_VERSION_MINOR);
  const SharedLibrary core({PIXPARITY_IPP_FOLDER "/libippcore" + suffix, "libippcore" + suffix}, remedy);
  const TemporaryFolder links;
  for (const auto& file : std::filesystem::directory_iterator(core.real_path().parent_path())) {
    const std::string name = file.path().filename();
    if (name.starts_with("libippi") && name.ends_with(suffix))
      std::filesystem::create_symlink(file.path(), links.path() / (name + minor));
  }
  return {{links.path() / ("libippi" + suffix + minor)}, remedy};
}

template <class Function>
Function ipp_symbol(const char* name) {
  static const SharedLibrary library = load_ipp();
  return library.symbol<Function>(name);
}

std::string ipp_version() {
  const IppLibraryVersion* version = ipp_symbol<decltype(&ippiGetLibVersion)>("ippiGetLibVersion")();
  return fmt::format("IPP {}.{}.{} ({})", version->major, version->minor, version->patch, version->Name);
}

/// Throws DeviceFault for any status but success.
template <class Function>
auto ipp_function(const std::string& name) {
  return [function = ipp_symbol<Function>(name.c_str()), name](auto... arguments) {
    if (const IppStatus status = function(arguments...); status != ippStsNoErr)
      throw DeviceFault(fmt::format("{} gave status {}", name, status));
  };
}

#define PIXPARITY_IPP(name) ipp_function<decltype(&(name))>(#name)

/// In place. The samples are whole numbers, which both types hold exactly.
void floats_to_integers(const Pitched& rows, IppiSize size, int sign) {
  for (std::ptrdiff_t y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      std::uint8_t* sample = rows.first + y * rows.stride_bytes + x * sizeof(float);
      float value = 0;
      std::memcpy(&value, sample, sizeof(value));
      const auto whole = sign * static_cast<std::int32_t>(value);
      std::memcpy(sample, &whole, sizeof(whole));
    }
  }
}

class IppCalls {
 public:
  IppCalls(Device& device, const Frame& frame)
      : device_(device),
        frame_(frame),
        version_(ipp_version()),
        size_{frame.work.size().width, frame.work.size().height} {}

  [[nodiscard]] DeviceWork median() const {
    const Shape& image = frame_.work.image;
    if (image.type == SampleType::u8) return median_of<Ipp8u>("8u", ipp8u);
    return image.type == SampleType::u16 ? median_of<Ipp16u>("16u", ipp16u)
                                         : median_of<Ipp32f>("32f", ipp32f);
  }

  [[nodiscard]] DeviceWork gradients_together() const {
    if (frame_.work.image.type == SampleType::u8) return gradients_of<Ipp8u, Ipp16s>("8u16s", ipp8u);
    DeviceWork made = gradients_of<Ipp16u, Ipp32f>("16u32f", ipp16u);
    made.compared += fmt::format("{}, with the sign of gx reversed", floats_note);
    made.deliver = [size = size_](std::span<const View> outputs) {
      floats_to_integers(pitched(outputs[0]), size, -1);
      floats_to_integers(pitched(outputs[1]), size, 1);
    };
    return made;
  }

  [[nodiscard]] DeviceWork gradients_apart() const {
    int across_bytes = 0;
    int down_bytes = 0;
    PIXPARITY_IPP(ippiFilterSobelNegVertBorderGetBufferSize)
    (size_, ippMskSize3x3, ipp8u, ipp16s, 1, &across_bytes);
    PIXPARITY_IPP(ippiFilterSobelHorizBorderGetBufferSize)
    (size_, ippMskSize3x3, ipp8u, ipp16s, 1, &down_bytes);
    const std::shared_ptr<Buffer> scratch = allocate(std::max(across_bytes, down_bytes));
    const std::array filters{PIXPARITY_IPP(ippiFilterSobelNegVertBorder_8u16s_C1R),
                             PIXPARITY_IPP(ippiFilterSobelHorizBorder_8u16s_C1R)};
    return timed("ippiFilterSobelNegVertBorder_8u16s_C1R and ippiFilterSobelHorizBorder_8u16s_C1R",
                 [=, size = size_](std::span<const Pitched> in, std::span<const Pitched> out) {
                   for (std::size_t i = 0; i < filters.size(); ++i) {
                     filters[i](in[0].first, in[0].stride_bytes, out[i].samples<Ipp16s>(),
                                out[i].stride_bytes, size, ippMskSize3x3, ippBorderRepl, Ipp8u{},
                                pitched({scratch.get()}).first);
                   }
                 });
  }

 private:
  // The constant for a border is a sample for one channel, and a pointer for more.
  template <class Sample>
  [[nodiscard]] DeviceWork median_of(const char* type_name, IppDataType type) const {
    const int channels = frame_.work.image.channels;
    const int side = 2 * frame_.work.settings.radius + 1;
    const IppiSize window{side, side};
    int scratch_bytes = 0;
    PIXPARITY_IPP(ippiFilterMedianBorderGetBufferSize)(size_, window, type, channels, &scratch_bytes);
    const std::shared_ptr<Buffer> scratch = allocate(scratch_bytes);
    const std::string name = fmt::format("ippiFilterMedianBorder_{}_C{}R", type_name, channels);
    const auto with_constant = [&]<class Constant>(Constant unused) {
      const auto filter = ipp_function<IppStatus (*)(const Sample*, int, Sample*, int, IppiSize, IppiSize,
                                                     IppiBorderType, Constant, Ipp8u*)>(name);
      return timed(name, [=, size = size_](std::span<const Pitched> in, std::span<const Pitched> out) {
        filter(in[0].samples<Sample>(), in[0].stride_bytes, out[0].samples<Sample>(), out[0].stride_bytes,
               size, window, ippBorderRepl, unused, pitched({scratch.get()}).first);
      });
    };
    static constexpr std::array<Sample, 4> zeros{};
    return channels == 1 ? with_constant(Sample{}) : with_constant(zeros.data());
  }

  template <class Sample, class Gradient>
  [[nodiscard]] DeviceWork gradients_of(const char* type_names, IppDataType type) const {
    int scratch_bytes = 0;
    PIXPARITY_IPP(ippiGradientVectorGetBufferSize)(size_, ippMskSize3x3, type, 1, &scratch_bytes);
    const std::shared_ptr<Buffer> scratch = allocate(scratch_bytes);
    const std::string name = fmt::format("ippiGradientVectorSobel_{}_C1R", type_names);
    const auto both = ipp_function<IppStatus (*)(const Sample*, int, Gradient*, int, Gradient*, int,
                                                 Gradient*, int, Ipp32f*, int, IppiSize, IppiMaskSize,
                                                 IppNormType, IppiBorderType, Sample, Ipp8u*)>(name);
    return timed(name, [=, size = size_](std::span<const Pitched> in, std::span<const Pitched> out) {
      both(in[0].samples<Sample>(), in[0].stride_bytes, out[0].samples<Gradient>(), out[0].stride_bytes,
           out[1].samples<Gradient>(), out[1].stride_bytes, nullptr, 0, nullptr, 0, size, ippMskSize3x3,
           ippNormL1, ippBorderRepl, Sample{}, pitched({scratch.get()}).first);
    });
  }

  [[nodiscard]] std::shared_ptr<Buffer> allocate(int scratch_bytes) const {
    return device_.allocate(scratch_bytes + std::size_t{1});
  }

  [[nodiscard]] DeviceWork timed(const std::string& function, PitchedCall call) const {
    DeviceWork made =
        peer_work(frame_, fmt::format("{}, {}: every sample", version_, function), std::move(call));
    made.may_negate =
        contains(frame_.work.chain, Operation::sobel) && frame_.work.image.type == SampleType::u8;
    return made;
  }

  Device& device_;
  const Frame& frame_;
  std::string version_;
  IppiSize size_;
};

DeviceWork ipp_work(Device& device, const Frame& frame, int way) {
  const IppCalls ipp(device, frame);
  if (frame.work.chain[0] == Operation::median) return ipp.median();
  return way == 0 ? ipp.gradients_together() : ipp.gradients_apart();
}

#else

DeviceWork ipp_work(Device& /*device*/, const Frame& /*frame*/, int /*way*/) {
  throw Unavailable("this build did not find IPP; give CMake -DPIXPARITY_IPP_ROOT");
}

#endif

}  // namespace

Peer ipp_peer() { return {"ipp", ipp_ways, ipp_work}; }

}  // namespace pixparity::bench
