#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pixparity::cli {

struct BenchArguments {
  std::vector<std::string> threads, timings;
  std::optional<std::string> content;
  /// The words that begin with --benchmark_.
  std::vector<std::string> google_flags;
  /// The file that Google Benchmark is to write.
  std::optional<std::string> google_output;
};

}  // namespace pixparity::cli
