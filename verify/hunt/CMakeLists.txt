pixparity_library(hunt_programs
  arithmetic.cpp dataflow.cpp flaws.cpp interpreter.cpp notation.cpp operators.cpp routine.cpp shape.cpp simplify.cpp
  traits.cpp
  expression_generator.cpp generator.cpp inputs.cpp palette.cpp statement_generator.cpp
  c_spellings.cpp expression_source.cpp load_source.cpp source.cpp statement_source.cpp
  ptx_source.cpp ptx_spellings.cpp ptx_values.cpp)
target_link_libraries(pixparity_hunt_programs PUBLIC pixparity_common)

pixparity_library(hunt case_file.cpp causes.cpp evidence.cpp examiner.cpp grouping.cpp reduce.cpp saved.cpp search.cpp sorter.cpp tracks.cpp)
target_link_libraries(pixparity_hunt PUBLIC pixparity_hunt_programs pixparity_matrix)
