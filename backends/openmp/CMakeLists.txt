find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy 1.0.3 REQUIRED)

if(PIXPARITY_MEDIAN_GENERATOR)
  add_executable(pixparity_generate_median IMPORTED)
  set_target_properties(pixparity_generate_median PROPERTIES IMPORTED_LOCATION ${PIXPARITY_MEDIAN_GENERATOR})
elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(FATAL_ERROR "A cross build runs a generator. Set CMAKE_CROSSCOMPILING_EMULATOR, or "
                      "PIXPARITY_MEDIAN_GENERATOR to backends/openmp/pixparity_generate_median of a native build.")
else()
  add_executable(pixparity_generate_median generate_median.cpp)
  pixparity_configure(pixparity_generate_median)
  target_link_libraries(pixparity_generate_median PRIVATE pixparity_common)
  set_target_properties(pixparity_generate_median PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()

set(networks)
foreach(radius RANGE 1 7)
  add_custom_command(
    OUTPUT median_radius_${radius}.cpp
    COMMAND pixparity_generate_median ${radius} median_radius_${radius}.cpp
    DEPENDS pixparity_generate_median
    VERBATIM)
  list(APPEND networks ${CMAKE_CURRENT_BINARY_DIR}/median_radius_${radius}.cpp)
endforeach()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # A pointer of its own for each load would spill, and so would the order that Arm's scheduler chooses.
  set_property(SOURCE ${networks} APPEND PROPERTY COMPILE_OPTIONS -fno-ivopts -fno-schedule-insns)
endif()
if(PIXPARITY_SANITIZE)
  # The networks only load, compare and store. Their addresses stay checked; tracking each of their
  # thousands of temporaries would take minutes to build.
  set_property(SOURCE ${networks} APPEND PROPERTY COMPILE_OPTIONS
               -O1 -g1 -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
endif()

pixparity_library(openmp
  adapter.cpp backend.cpp blocks.cpp buffer.cpp depack.cpp gathers.cpp host_module.cpp large_median.cpp
  median.cpp plain.cpp shuffle_table.cpp sobel.cpp streaming.cpp targets.cpp ${networks})
# Highway compiles a file once per instruction set by having it include itself.
target_include_directories(pixparity_openmp PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pixparity_openmp PUBLIC pixparity_device PRIVATE OpenMP::OpenMP_CXX hwy::hwy)
