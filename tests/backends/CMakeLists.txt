find_package(OpenMP REQUIRED COMPONENTS CXX)
pixparity_test(backends
  SOURCES compile_cache_test.cpp cuda_compile_test.cpp fusion_test.cpp limits_test.cpp on_device.cpp
          openmp_depack_test.cpp property_test.cpp sobel_limits_test.cpp streaming_test.cpp
  LIBRARIES pixparity_verify pixparity_test_support OpenMP::OpenMP_CXX)

# Oclgrind simulates a GPU, so the OpenCL kernels take their GPU shape, and it checks every access.
find_library(PIXPARITY_OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
# Optimising and inlining give LLVM intrinsics that Oclgrind 21.10 cannot run.
set(oclgrind_environment OCL_ICD_VENDORS=${PIXPARITY_OCLGRIND_ICD} PIXPARITY_TEST_DEVICES=opencl:oclgrind
                         OCLGRIND_DATA_RACES=1 "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable -Dalways_inline=unused")
add_test(NAME Oclgrind.StaysInsideUnguardedBuffers
         COMMAND backends_tests --gtest_filter=*StaysInsideUnguardedBuffers*)
set_tests_properties(Oclgrind.StaysInsideUnguardedBuffers PROPERTIES
  LABELS backends TIMEOUT 600
  ENVIRONMENT "${oclgrind_environment}"
  FAIL_REGULAR_EXPRESSION "Invalid (read|write|memory)|data race|divergence detected|OCLGRIND FATAL|Running 0 tests")
if(NOT PIXPARITY_OCLGRIND_ICD OR NOT TARGET pixparity_opencl)
  set_tests_properties(Oclgrind.StaysInsideUnguardedBuffers PROPERTIES DISABLED ON)
endif()
