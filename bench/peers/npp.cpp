// NVIDIA's NPP. It runs on the default stream, which the device's own stream, and so its clock, waits for.
#include "bench/peers/peers.h"
#include "common/error.h"

#ifdef PIXPARITY_NPP_FOLDER
#include <fmt/format.h>
#include <npp.h>

#include <algorithm>

#include "backends/cuda/driver.h"
#include "backends/cuda/toolchain.h"
#endif

namespace pixparity::bench {
namespace {

int npp_ways(const Work& work, const DeviceInfo& device, int /*threads*/) {
  if (device.kind != "cuda") return 0;
  const Shape& image = work.image;
  // At 7x7, NPP 13.0's median with its own border wins on no type, and faults on f32.
  const int median_ways = work.settings.radius <= 2 ? 2 : 1;
  if (is_bare(work, Operation::median)) return image.channels == 2 ? 0 : median_ways;
  if (is_bare(work, Operation::sobel))
    return work.settings.mode == SobelMode::gradients && image.type == SampleType::u8 && image.channels == 1
               ? 2
               : 0;
  const std::string format = bare_format(work);
  const bool is_known = format == "yuyv" || format == "uyvy" || format == "rgb24" || format == "rgba";
  return is_known && work.packed->stride.bytes % 4 == 0 ? 1 : 0;
}

#ifdef PIXPARITY_NPP_FOLDER

SharedLibrary load_npp(const char* part) {
  const std::string name = fmt::format("lib{}.so.{}", part, NPP_VER_MAJOR);
  std::vector<std::string> names{name, PIXPARITY_NPP_FOLDER "/" + name};
  for (const std::string& folder : cuda::toolkit_folders())
    names.push_back(fmt::format("{}/lib64/{}", folder, name));
  return {names, "NPP is part of the CUDA Toolkit"};
}

// Loads the core library, which the others then find already there.
std::string npp_version() {
  const NppLibraryVersion* version =
      load_npp("nppc").symbol<decltype(&nppGetLibVersion)>("nppGetLibVersion")();
  return fmt::format("NPP {}.{}.{}", version->major, version->minor, version->build);
}

/// Throws DeviceFault for any status but success.
template <class Function>
auto npp_function(const char* part, const std::string& name) {
  return [function = load_npp(part).symbol<Function>(name.c_str()), name](auto... arguments) {
    if (const NppStatus status = function(arguments...); status != NPP_SUCCESS)
      throw DeviceFault(fmt::format("{} gave status {}", name, static_cast<int>(status)));
  };
}

#define PIXPARITY_NPP(part, name) npp_function<decltype(&(name))>(part, #name)

NppStreamContext stream_context(const Device& device) {
  NppStreamContext context{};
  context.nCudaDeviceId = std::stoi(device.info().id.substr(device.info().kind.size() + 1));
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    PIXPARITY_CU(cuDeviceGetAttribute, &value, which, context.nCudaDeviceId);
    return value;
  };
  context.nMultiProcessorCount = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  context.nMaxThreadsPerMultiProcessor = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  context.nMaxThreadsPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  context.nSharedMemPerBlock = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  context.nCudaDevAttrComputeCapabilityMajor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  context.nCudaDevAttrComputeCapabilityMinor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  return context;
}

template <class Sample>
Sample* samples_at(const Pitched& rows) {
  return reinterpret_cast<Sample*>(rows.first);
}

class NppCalls {
 public:
  NppCalls(Device& device, const Frame& frame)
      : device_(device),
        frame_(frame),
        version_(npp_version()),
        context_(stream_context(device)),
        size_{frame.work.size().width, frame.work.size().height} {}

  [[nodiscard]] DeviceWork median() const {
    const std::string suffix = median_suffix();
    const int radius = frame_.work.settings.radius;
    const NppiSize window{2 * radius + 1, 2 * radius + 1};
    Npp32u scratch_bytes = 0;
    npp_function<decltype(&nppiFilterMedianGetBufferSize_8u_C1R_Ctx)>(
        "nppif", "nppiFilterMedianGetBufferSize_" + suffix)(size_, window, &scratch_bytes, context_);
    const std::shared_ptr<Buffer> scratch = device_.allocate(scratch_bytes + std::size_t{1});
    const auto filter =
        npp_function<decltype(&nppiFilterMedian_8u_C1R_Ctx)>("nppif", "nppiFilterMedian_" + suffix);
    return with_border("nppiFilterMedian_" + suffix,
                       [=, *this](std::span<const Pitched> in, std::span<const Pitched> out) {
                         filter(in[0].first, in[0].stride_bytes, out[0].first, out[0].stride_bytes, size_,
                                window, NppiPoint{radius, radius}, pitched({scratch.get()}).first, context_);
                       });
  }

  [[nodiscard]] DeviceWork median_with_own_border() const {
    const std::string suffix = median_suffix();
    const int radius = frame_.work.settings.radius;
    const NppiSize window{2 * radius + 1, 2 * radius + 1};
    Npp32u scratch_bytes = 0;
    npp_function<decltype(&nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx)>(
        "nppif", "nppiFilterMedianBorderGetBufferSize_" + suffix)(size_, window, &scratch_bytes,
                                                                  NPP_BORDER_REPLICATE, context_);
    const std::shared_ptr<Buffer> scratch = device_.allocate(scratch_bytes + std::size_t{1});
    const auto filter = npp_function<decltype(&nppiFilterMedianBorder_8u_C1R_Ctx)>(
        "nppif", "nppiFilterMedianBorder_" + suffix);
    return timed("nppiFilterMedianBorder_" + suffix,
                 [=, *this](std::span<const Pitched> in, std::span<const Pitched> out) {
                   filter(in[0].first, in[0].stride_bytes, size_, NppiPoint{0, 0}, out[0].first,
                          out[0].stride_bytes, size_, window, NppiPoint{radius, radius},
                          pitched({scratch.get()}).first, NPP_BORDER_REPLICATE, context_);
                 });
  }

  [[nodiscard]] DeviceWork gradients_apart() const {
    const auto across = PIXPARITY_NPP("nppif", nppiFilterSobelVert_8u16s_C1R_Ctx);
    const auto down = PIXPARITY_NPP("nppif", nppiFilterSobelHoriz_8u16s_C1R_Ctx);
    return with_border("nppiFilterSobelVert_8u16s_C1R_Ctx and nppiFilterSobelHoriz_8u16s_C1R_Ctx",
                       [=, *this](std::span<const Pitched> in, std::span<const Pitched> out) {
                         across(in[0].first, in[0].stride_bytes, samples_at<Npp16s>(out[0]),
                                out[0].stride_bytes, size_, NPP_MASK_SIZE_3_X_3, context_);
                         down(in[0].first, in[0].stride_bytes, samples_at<Npp16s>(out[1]),
                              out[1].stride_bytes, size_, NPP_MASK_SIZE_3_X_3, context_);
                       });
  }

  [[nodiscard]] DeviceWork gradients_together() const {
    const auto both = PIXPARITY_NPP("nppif", nppiGradientVectorSobelBorder_8u16s_C1R_Ctx);
    return timed("nppiGradientVectorSobelBorder_8u16s_C1R_Ctx",
                 [=, *this](std::span<const Pitched> in, std::span<const Pitched> out) {
                   both(in[0].first, in[0].stride_bytes, size_, NppiPoint{0, 0}, samples_at<Npp16s>(out[0]),
                        out[0].stride_bytes, samples_at<Npp16s>(out[1]), out[1].stride_bytes, nullptr, 0,
                        nullptr, 0, size_, NPP_MASK_SIZE_3_X_3, nppiNormL1, NPP_BORDER_REPLICATE, context_);
                 });
  }

  [[nodiscard]] DeviceWork split_422(const std::string& name) const {
    const auto split = npp_function<decltype(&nppiYCbCr422_8u_C2P3R_Ctx)>("nppicc", name);
    return timed(name, [=, *this](std::span<const Pitched> in, std::span<const Pitched> out) {
      PlaneArrays planes(out);
      split(in[0].first, in[0].stride_bytes, planes.firsts.data(), planes.strides_bytes.data(), size_,
            context_);
    });
  }

  [[nodiscard]] DeviceWork split_channels(const std::string& name) const {
    const auto split = npp_function<decltype(&nppiCopy_8u_C4P4R_Ctx)>("nppidei", name);
    return timed(name, [=, *this](std::span<const Pitched> in, std::span<const Pitched> out) {
      split(in[0].first, in[0].stride_bytes, PlaneArrays(out).firsts.data(), out[0].stride_bytes, size_,
            context_);
    });
  }

 private:
  // The medians differ only in the type of their samples.
  [[nodiscard]] std::string median_suffix() const {
    const Shape& image = frame_.work.image;
    return fmt::format("{}{}_C{}R_Ctx", 8 * sample_bytes(image.type),
                       image.type == SampleType::f32 ? 'f' : 'u', image.channels);
  }

  [[nodiscard]] DeviceWork timed(const std::string& function, PitchedCall call) const {
    DeviceWork made =
        peer_work(frame_, fmt::format("{}, {}: every sample", version_, function), std::move(call));
    made.may_negate = contains(frame_.work.chain, Operation::sobel);
    return made;
  }

  // NPP's fastest filters read beyond the frame, so they get a border at no cost to their time.
  [[nodiscard]] DeviceWork with_border(const std::string& function, const PitchedCall& call) const {
    const std::size_t pixel_bytes = frame_.work.image.row_bytes() / size_.width;
    DeviceWork made =
        timed(function + " on an input whose border was replicated beforehand",
              [=](std::span<const Pitched> in, std::span<const Pitched> out) {
                const Pitched inner{in[0].first + border_px * (in[0].stride_bytes + pixel_bytes),
                                    in[0].stride_bytes};
                call({&inner, 1}, out);
              });
    add_border(made, frame_);
    return made;
  }

  Device& device_;
  const Frame& frame_;
  std::string version_;
  NppStreamContext context_;
  NppiSize size_;
};

DeviceWork npp_work(Device& device, const Frame& frame, int way) {
  // NPP uses the context that is current.
  device.finish();
  const NppCalls npp(device, frame);
  if (frame.work.chain[0] == Operation::median) return way == 0 ? npp.median() : npp.median_with_own_border();
  if (frame.work.chain[0] == Operation::sobel)
    return way == 0 ? npp.gradients_apart() : npp.gradients_together();
  const std::string& format = frame.work.packed->format.name;
  if (format == "yuyv") return npp.split_422("nppiYCbCr422_8u_C2P3R_Ctx");
  if (format == "uyvy") return npp.split_422("nppiCbYCr422ToYCbCr422_8u_C2P3R_Ctx");
  return npp.split_channels(format == "rgba" ? "nppiCopy_8u_C4P4R_Ctx" : "nppiCopy_8u_C3P3R_Ctx");
}

#else

DeviceWork npp_work(Device& /*device*/, const Frame& /*frame*/, int /*way*/) {
  throw Unavailable("this build did not find NPP; give CMake -DPIXPARITY_NPP_ROOT");
}

#endif

}  // namespace

Peer npp_peer() { return {"npp", npp_ways, npp_work}; }

}  // namespace pixparity::bench
