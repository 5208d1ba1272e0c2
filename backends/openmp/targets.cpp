#include "backends/openmp/targets.h"

#include "backends/openmp/highway_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/openmp/targets.cpp"
#include <hwy/foreach_target.h>

#include "backends/openmp/depack-inl.h"
#include "backends/openmp/large_median-inl.h"
#include "backends/openmp/median-inl.h"
#include "backends/openmp/ranked_median-inl.h"
#include "backends/openmp/sobel-inl.h"

// Outside HWY_BEFORE_NAMESPACE, because it also runs on a CPU that lacks the instruction set.
namespace pixparity::openmp::HWY_NAMESPACE {

InstructionSet make_target(const char* name) {
  return {
    .name = name, .is_supported = HWY_TARGET == HWY_SCALAR || (hwy::SupportedTargets() & HWY_TARGET) != 0,
#if HWY_TARGET != HWY_SCALAR
    .vector_bytes = HWY_LANES(std::uint8_t),
#if HWY_TARGET == HWY_AVX3
    .shuffles_across = __builtin_cpu_supports("avx512vbmi") != 0,
#endif
    .shuffle_function = shuffle_function,
#endif
    .median_networks = median_networks, .median_bytes = median_bytes, .median_ranks = median_ranks,
    .toggle_float_keys = toggle_float_keys, .write_residual = write_residual, .apply_overlay = apply_overlay,
    .sobel_function = sobel_function
  };
}

}  // namespace pixparity::openmp::HWY_NAMESPACE

#if HWY_ONCE
namespace pixparity::openmp {

std::vector<InstructionSet> built_targets() {
  std::vector<InstructionSet> targets;
#if HWY_TARGETS & HWY_AVX3
  targets.push_back(N_AVX3::make_target("avx512"));
#endif
#if HWY_TARGETS & HWY_AVX2
  targets.push_back(N_AVX2::make_target("avx2"));
#endif
#if HWY_TARGETS & HWY_SSE4
  targets.push_back(N_SSE4::make_target("sse4"));
#endif
#if HWY_ARCH_ARM_A64
  targets.push_back(HWY_STATIC_DISPATCH(make_target)("neon"));
#endif
#if HWY_TARGETS & HWY_SCALAR
  targets.push_back(N_SCALAR::make_target("scalar"));
#endif
  return targets;
}

std::string highway_version() { return HWY_STR(HWY_MAJOR) "." HWY_STR(HWY_MINOR) "." HWY_STR(HWY_PATCH); }

}  // namespace pixparity::openmp
#endif
