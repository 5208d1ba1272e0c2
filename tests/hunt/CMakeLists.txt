pixparity_test(hunt
  SOURCES command_test.cpp compilers_test.cpp grouping_test.cpp interpreter_test.cpp reduction_test.cpp reproducer_test.cpp
          statements_test.cpp
  LIBRARIES pixparity_hunt)
target_compile_definitions(hunt_tests PRIVATE PIXPARITY_PROGRAM="$<TARGET_FILE:pixparity>")
add_dependencies(hunt_tests pixparity)

# Optimising gives LLVM intrinsics that Oclgrind 21.10 cannot run.
find_library(PIXPARITY_OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
add_test(NAME Oclgrind.RunsRandomPrograms COMMAND hunt_tests --gtest_filter=HuntSource.OpenCl*)
set_tests_properties(Oclgrind.RunsRandomPrograms PROPERTIES
  LABELS hunt TIMEOUT 600
  ENVIRONMENT "OCL_ICD_VENDORS=${PIXPARITY_OCLGRIND_ICD};OCLGRIND_BUILD_OPTIONS=-cl-opt-disable;OCLGRIND_DATA_RACES=1"
  FAIL_REGULAR_EXPRESSION "Invalid (read|write|memory)|naligned|data race|divergence|OCLGRIND FATAL|SKIPPED|Running 0 tests")
if(NOT PIXPARITY_OCLGRIND_ICD OR NOT TARGET pixparity_opencl)
  set_tests_properties(Oclgrind.RunsRandomPrograms PROPERTIES DISABLED ON)
endif()
