find_package(OpenMP REQUIRED COMPONENTS CXX)

pixparity_library(timing
  contents.cpp device_work.cpp google.cpp measurer.cpp resident.cpp rows.cpp picture.cpp session.cpp
  streamed.cpp workloads.cpp table.cpp workbench.cpp worker.cpp
  peers/ffmpeg.cpp peers/ipp.cpp peers/libyuv.cpp peers/npp.cpp peers/peers.cpp peers/python.cpp)
target_link_libraries(pixparity_timing PUBLIC pixparity_report PRIVATE pixparity_views OpenMP::OpenMP_CXX)

# NPP is loaded at run time, so only its headers and its place are needed.
set(PIXPARITY_NPP_ROOT "" CACHE PATH "A prefix that holds NPP, where the CUDA Toolkit does not")
set(npp_roots ${PIXPARITY_NPP_ROOT}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux ${PIXPARITY_NPP_ROOT}
              ${PIXPARITY_CUDA_INCLUDE}/..)
find_path(PIXPARITY_NPP_INCLUDE nppcore.h HINTS ${npp_roots} PATH_SUFFIXES include)
find_library(PIXPARITY_NPP_CORE nppc HINTS ${npp_roots} PATH_SUFFIXES lib64 lib)
if(TARGET pixparity_cuda AND PIXPARITY_NPP_INCLUDE AND PIXPARITY_NPP_CORE)
  cmake_path(GET PIXPARITY_NPP_CORE PARENT_PATH npp_folder)
  target_include_directories(pixparity_timing SYSTEM PRIVATE ${PIXPARITY_NPP_INCLUDE})
  target_compile_definitions(pixparity_timing PRIVATE PIXPARITY_NPP_FOLDER="${npp_folder}")
else()
  message(STATUS "pixparity: the benchmark has no NPP rows: NPP was not found")
endif()

# So is IPP. Intel's Python packages have no library without a version in its name.
set(PIXPARITY_IPP_ROOT "" CACHE PATH "A prefix that holds Intel's IPP")
find_path(PIXPARITY_IPP_INCLUDE ipp/ippi.h HINTS ${PIXPARITY_IPP_ROOT} PATH_SUFFIXES include)
find_library(PIXPARITY_IPP_CORE NAMES ippcore libippcore.so.12 HINTS ${PIXPARITY_IPP_ROOT} PATH_SUFFIXES lib)
if(PIXPARITY_IPP_INCLUDE AND PIXPARITY_IPP_CORE)
  cmake_path(GET PIXPARITY_IPP_CORE PARENT_PATH ipp_folder)
  target_include_directories(pixparity_timing SYSTEM PRIVATE ${PIXPARITY_IPP_INCLUDE})
  target_compile_definitions(pixparity_timing PRIVATE PIXPARITY_IPP_FOLDER="${ipp_folder}")
else()
  message(STATUS "pixparity: the benchmark has no IPP rows: IPP was not found")
endif()

find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "pixparity: no pixparity_bench and no --benchmark_ flags: Google Benchmark was not found")
  return()
endif()
target_link_libraries(pixparity_timing PRIVATE benchmark::benchmark)
target_compile_definitions(pixparity_timing PUBLIC PIXPARITY_HAS_GOOGLE_BENCHMARK)
add_executable(pixparity_bench main.cpp)
pixparity_configure(pixparity_bench)
add_dependencies(pixparity_bench pixparity)
