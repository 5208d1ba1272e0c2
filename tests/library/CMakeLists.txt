pixparity_test(library
  SOURCES allocations.cpp cuda_test.cpp job_test.cpp opencl_test.cpp pipeline_test.cpp
  LIBRARIES pixparity::pixparity pixparity_test_kinds)

if(NOT PIXPARITY_INSTALL OR PIXPARITY_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

# pixparity as its users get it: each of these is a function of installed.sh.
function(installed_test name step)
  add_test(NAME Installed.${name}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR} ${step})
  set_tests_properties(Installed.${name} PROPERTIES
    LABELS library TIMEOUT 600 SKIP_RETURN_CODE 77
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND};OMP_WAIT_POLICY=passive" ${ARGN})
endfunction()

installed_test(InstallsAndCanBeMoved install_and_move FIXTURES_SETUP installed)
installed_test(ProgramChecksFromAnyFolder program FIXTURES_REQUIRED installed)
installed_test(ManualHasEveryFlag manual FIXTURES_REQUIRED installed)
installed_test(DocsLinkOnlyToInstalledFiles links FIXTURES_REQUIRED installed)
installed_test(BashCompletes completion FIXTURES_REQUIRED installed)
installed_test(LibraryShowsOnlyItsInterface symbols FIXTURES_REQUIRED installed)
installed_test(PackagesHoldAWorkingProgram packages)
installed_test(SubdirectoryNeedsOnlyTheLibrarysDependencies subdirectory)
installed_test(ExamplesBuild build_examples FIXTURES_REQUIRED installed FIXTURES_SETUP examples)
foreach(example host_frames camera_threads)
  installed_test(Example.${example} "example;${example}" FIXTURES_REQUIRED examples)
endforeach()
if(TARGET pixparity_opencl)
  installed_test(ProgramWatches watching FIXTURES_REQUIRED installed)
  installed_test(Example.opencl_queue "example;opencl_queue" FIXTURES_REQUIRED examples)
endif()
if(TARGET pixparity_cuda)
  installed_test(Example.cuda_stream "example;cuda_stream" FIXTURES_REQUIRED examples)
endif()
installed_test(Example.unpack_test matcher FIXTURES_REQUIRED examples)
