pixparity_library(matrix attribution.cpp baseline.cpp causes.cpp export.cpp probing.cpp releases.cpp setup.cpp spelling_batches.cpp spread.cpp)
target_link_libraries(pixparity_matrix PUBLIC pixparity_follow_up pixparity_spelling)
