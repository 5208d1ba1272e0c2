#pragma once

#include <functional>

#include "cli/arguments.h"
#include "common/io/file.h"

namespace pixparity::cli {

/// Standard output and the --json file. Made first, so that a bad path fails before any work is done.
class Reporter {
 public:
  explicit Reporter(const Arguments& arguments);
  void publish(std::string_view text, const std::function<std::string()>& json);

 private:
  std::optional<OutputFile> json_file_;
  bool json_replaces_text_ = false;
  bool compresses_ = false;
};

}  // namespace pixparity::cli
