#include "backends/opencl/platforms.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "backends/opencl/backend.h"
#include "backends/opencl/drivers.h"
#include "common/error.h"
#include "common/text.h"

namespace pixparity::opencl {
namespace {

std::string platform_tag(const std::string& platform_name) {
  const std::string name = lower_case(platform_name);
  return name.starts_with("portable computing") ? "pocl" : name.substr(0, name.find_first_of(" ("));
}

std::string device_text(cl_device_id device, cl_device_info property) {
  return std::string(trim(query_text(api().clGetDeviceInfo, device, property)));
}

Limits limits_of(cl_device_id device) {
  constexpr cl_ulong plenty = 1 << 30;
  const auto has = [&](cl_device_info property, const char* text) {
    return device_text(device, property).find(text) != std::string::npos;
  };
  const cl_ulong threads =
      std::min(device_value<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
               device_value<std::array<std::size_t, 8>>(device, CL_DEVICE_MAX_WORK_ITEM_SIZES)[0]);
  Limits limits{
      .block_threads = static_cast<int>(std::min(threads, plenty)),
      .local_bytes =
          static_cast<int>(std::min(device_value<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE), plenty)),
      .has_64_bit_integers =
          has(CL_DEVICE_PROFILE, "FULL_PROFILE") || has(CL_DEVICE_EXTENSIONS, "cles_khr_int64"),
      .has_denormals =
          (device_value<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0};
  // No query tells of these. On an AMD EPYC, Rusticl 22.3 builds radius 4 in 3 s, and radius 7 in 29.
  if (has(CL_DEVICE_NAME, "llvmpipe")) {
    limits.loop_iterations = 65535;
    limits.u8_network_radius = 4;
  }
  return limits;
}

std::string why_unfit(cl_device_id device) {
  const auto lacks = [&](cl_device_info property) {
    return device_value<cl_bool>(device, property) == CL_FALSE;
  };
  if (lacks(CL_DEVICE_AVAILABLE)) return "its driver reports it as not available";
  if (lacks(CL_DEVICE_COMPILER_AVAILABLE)) return "its driver has no compiler";
  if (lacks(CL_DEVICE_ENDIAN_LITTLE)) return "it is big-endian";
  if (device_text(device, CL_DEVICE_VERSION) < "OpenCL 1.1")
    return "it has OpenCL 1.0, and the kernels need 1.1";
  return "";
}

DeviceInfo describe_device(cl_platform_id platform, cl_device_id device, std::size_t number) {
  const bool is_cpu = (device_value<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
  const std::string platform_version(
      trim(query_text(api().clGetPlatformInfo, platform, CL_PLATFORM_VERSION)));
  const std::string tag = platform_tag(query_text(api().clGetPlatformInfo, platform, CL_PLATFORM_NAME));
  const std::string driver = device_text(device, CL_DRIVER_VERSION);
  // Earlier drivers hold an assembler of CUDA 12.2 or before: see MISJOINS_HALVES in
  // kernels_cuda/dialect.cuh.
  const bool has_packed_min_max = tag == "nvidia" &&
                                  device_value<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 9 &&
                                  strverscmp(driver.c_str(), "545") >= 0;
  return {
      .id = fmt::format("opencl:{}", number),
      .kind = "opencl",
      .name = device_text(device, CL_DEVICE_NAME),
      .platform = tag,
      .driver = driver,
      .compilers = {{"driver", platform_version}},
      .speed_rank = is_cpu ? 5 : 50,
      // A simulator claims every type, and gets the GPU's kernels.
      .dialect = {Syntax::opencl, device_value<cl_device_type>(device, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU,
                  has_packed_min_max, limits_of(device), is_cpu && tag == "intel"},
      .memories = {Memory::device, Memory::mapped, Memory::host_pointer, Memory::image},
      // These two run kernels on a host pointer where it lies. Another driver may work on a copy.
      .fences = is_cpu && (tag == "pocl" || tag == "intel")};
}

// A loader without drivers, and a platform without devices, both answer with an error.
template <class Handle, class Get, class... Arguments>
std::vector<Handle> list(Get get, Arguments... arguments) {
  cl_uint count = 0;
  if (get(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Handle> handles(count);
  check(get(arguments..., count, handles.data(), nullptr), "an OpenCL query");
  return handles;
}

std::string why_no_device() {
  std::vector<std::string> names;
  for (cl_platform_id platform : list<cl_platform_id>(api().clGetPlatformIDs))
    names.push_back(query_text(api().clGetPlatformInfo, platform, CL_PLATFORM_NAME));
  if (!names.empty()) {
    return fmt::format("no platform has a device: {}{}", fmt::join(names, ", "),
                       std::ranges::count(names, "rusticl") != 0 ? "; Rusticl needs RUSTICL_ENABLE" : "");
  }
  return "the ICD loader found no device; install a driver, such as pocl-opencl-icd";
}

}  // namespace

std::vector<FoundDevice> find_devices() {
  std::vector<FoundDevice> found;
  for (cl_platform_id platform : list<cl_platform_id>(api().clGetPlatformIDs)) {
    for (cl_device_id device : list<cl_device_id>(api().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      found.push_back({device, describe_device(platform, device, found.size()), why_unfit(device)});
    }
  }
  return found;
}

FoundDevice find_device(const std::string& id) {
  for (const FoundDevice& found : find_devices()) {
    if (found.info.id == id) return found;
  }
  throw Unavailable(fmt::format("there is no device {}", id));
}

Inventory discover() {
  std::vector<FoundDevice> found = find_devices();
  Inventory inventory{{}, broken_drivers()};
  for (FoundDevice& device : found) {
    if (device.unfit.empty()) {
      inventory.devices.push_back(std::move(device.info));
    } else {
      inventory.absent.push_back({device.info.id, fmt::format("{}: {}", device.info.name, device.unfit)});
    }
  }
  if (inventory.devices.empty() && inventory.absent.empty())
    inventory.absent.push_back({"opencl", why_no_device()});
  const auto is_nvidia = [](const DeviceInfo& device) { return device.platform == "nvidia"; };
  if (std::ranges::none_of(inventory.devices, is_nvidia) && SharedLibrary::loads("libnvidia-opencl.so.1")) {
    inventory.absent.push_back(
        {"opencl:nvidia",
         "libnvidia-opencl.so.1 is installed, and the ICD loader does not list it. Write that name to a file "
         "nvidia.icd, in a folder with copies of /etc/OpenCL/vendors/*, and set OCL_ICD_VENDORS to the "
         "folder"});
  }
  return inventory;
}

}  // namespace pixparity::opencl
