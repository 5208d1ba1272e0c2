#include "cli/reporter.h"

namespace pixparity::cli {

Reporter::Reporter(const Arguments& arguments)
    : json_replaces_text_(is_standard_output(arguments.json.value_or(""))) {
  if (arguments.json) json_file_.emplace(*arguments.json);
}

void Reporter::publish(std::string_view text, const std::function<std::string()>& json) {
  if (!json_replaces_text_ && !text.empty()) write_text_file("-", text);
  if (json_file_) {
    json_file_->write(json());
    json_file_->commit();
  }
}

}  // namespace pixparity::cli
