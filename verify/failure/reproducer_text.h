// What the reproducers of `check` and of `hunt` write alike.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "backends/program.h"

namespace pixparity {

/// "reproducer.cu" or "reproducer.cpp".
std::string reproducer_name(Language language);

/// The toolchain if it is an nvcc. For the other CUDA toolchains, the installed nvcc stands in.
std::string nvcc_for(const std::string& toolchain);

/// Users' text cannot end it, nor join the next line to it.
std::string comment_line(std::string_view text);

/// A file of kernels_reproducer/, less its opening comment and the parts that are not needed.
std::string harness_part(std::string_view name, const std::set<std::string>& needs = {});

std::string string_literal(std::string_view text);

inline constexpr std::string_view opencl_includes =
    "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n";

/// The call of kernels_reproducer/opencl_device.h, from DeviceInfo::platform and DeviceInfo::name.
std::string opencl_opening(const std::string& platform, const std::string& device_name);

}  // namespace pixparity
