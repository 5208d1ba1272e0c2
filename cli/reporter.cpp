#include "cli/reporter.h"

#include "common/text.h"
#include "report/gzip.h"

namespace pixparity::cli {

Reporter::Reporter(const Arguments& arguments)
    : json_replaces_text_(is_standard_output(arguments.json.value_or(""))),
      compresses_(lower_case(arguments.json.value_or("")).ends_with(".gz")) {
  if (arguments.json) json_file_.emplace(*arguments.json);
}

void Reporter::publish(std::string_view text, const std::function<std::string()>& json) {
  if (!json_replaces_text_ && !text.empty()) write_text_file("-", text);
  if (json_file_) {
    json_file_->write(compresses_ ? gzip(json()) : json());
    json_file_->commit();
  }
}

}  // namespace pixparity::cli
