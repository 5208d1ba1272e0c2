// Rows as benchmarks of Google Benchmark, for its filter, repetitions and reporters.
#pragma once

#include "bench/session.h"

namespace pixparity::bench {

/// Takes its --benchmark_ flags, and whether they or the environment name a file for it to write. Throws
/// InputError, or Unavailable in a build without it.
void start_google_benchmark(std::vector<std::string> flags, bool writes_file);

/// Prepares and measures the rows that the filter leaves, and prints them. Gives false if it only listed
/// them.
bool run_google_benchmark(Session& session, const Run& run, std::vector<Row> rows);

}  // namespace pixparity::bench
