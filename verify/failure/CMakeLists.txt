pixparity_library(failure
  binaries.cpp bug_report.cpp case_reader.cpp case_writer.cpp crop.cpp pictures.cpp reproducer.cpp
  reproducer_steps.cpp reproducer_text.cpp save.cpp search.cpp shrink.cpp trace.cpp)
target_link_libraries(pixparity_failure PUBLIC pixparity_verify)
