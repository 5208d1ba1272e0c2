pixparity_library(device
  argument.cpp compile_cache.cpp device.cpp fenced_memory.cpp launch_list.cpp program.cpp shared_library.cpp
  transfers.cpp cuda/ptx.cpp cuda/toolkit.cpp)
target_link_libraries(pixparity_device PUBLIC pixparity_common pixparity_embedded pixparity_io ${CMAKE_DL_LIBS})

add_subdirectory(openmp)

pixparity_library(gpu gpu/depack_source.cpp gpu/fusion.cpp gpu/recipe.cpp gpu/source_device.cpp)
target_link_libraries(pixparity_gpu PUBLIC pixparity_device)

# A backend's language is known even to a build that lacks its driver's headers.
find_package(OpenMP REQUIRED COMPONENTS CXX)
pixparity_library(backends
  device_plane.cpp execute.cpp executor.cpp frame_stream.cpp registry.cpp sanitizer.cpp toolchains.cpp
  cuda/harness.cpp cuda/host_part.cpp cuda/language.cpp cuda/sass.cpp cuda/sanitizer.cpp
  opencl/harness.cpp opencl/language.cpp opencl/sanitizer.cpp
  openmp/harness.cpp openmp/language.cpp openmp/sanitizer.cpp)
target_link_libraries(pixparity_backends PUBLIC pixparity_gpu pixparity_openmp PRIVATE OpenMP::OpenMP_CXX)
target_compile_definitions(pixparity_backends PUBLIC PIXPARITY_VERSION="${PROJECT_VERSION}")

# Drivers are loaded at run time, so a backend needs only its headers.
function(pixparity_driver_backend name title include_folder)
  string(TOUPPER ${name} macro)
  if(NOT PIXPARITY_${macro} OR NOT include_folder)
    message(STATUS "pixparity: building without ${title}: it is turned off, or its headers were not found")
    return()
  endif()
  list(TRANSFORM ARGN PREPEND ${name}/)
  pixparity_library(${name} ${ARGN})
  target_include_directories(pixparity_${name} SYSTEM PUBLIC ${include_folder})
  target_compile_definitions(pixparity_${name} PUBLIC PIXPARITY_HAS_${macro})
  target_link_libraries(pixparity_${name} PUBLIC pixparity_gpu)
  target_link_libraries(pixparity_backends PUBLIC pixparity_${name})
endfunction()

find_path(PIXPARITY_CUDA_INCLUDE nvrtc.h
          HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES include)
pixparity_driver_backend(cuda CUDA "${PIXPARITY_CUDA_INCLUDE}"
  adapter.cpp backend.cpp buffer.cpp context.cpp driver.cpp module.cpp nvcc.cpp nvrtc.cpp ptxas.cpp
  texture.cpp toolchain.cpp transfers.cpp)

find_path(PIXPARITY_OPENCL_INCLUDE CL/cl.h PATHS ${PIXPARITY_CUDA_INCLUDE})
pixparity_driver_backend(opencl OpenCL "${PIXPARITY_OPENCL_INCLUDE}"
  adapter.cpp api.cpp backend.cpp buffer.cpp drivers.cpp image.cpp module.cpp platforms.cpp queue.cpp
  transfers.cpp)

if(PIXPARITY_PROGRAM AND NOT PIXPARITY_SANITIZE AND (TARGET pixparity_cuda OR TARGET pixparity_opencl))
  add_subdirectory(recorder)
endif()
