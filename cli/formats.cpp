#include "cli/options.h"
#include "cli/reporter.h"
#include "common/format/diagram.h"
#include "common/text.h"
#include "report/json.h"
#include "report/terminal.h"

namespace pixparity::cli {

Exit formats_command(const Arguments& arguments) {
  Reporter reporter(arguments);
  const Catalog catalog = load_catalog(arguments);
  if (arguments.name) {
    const Format& format = catalog.find(*arguments.name);
    reporter.publish(printable(bit_diagram(format)), [&] { return formats_json({&format, 1}); });
  } else {
    reporter.publish(formats_text(catalog.formats()), [&] { return formats_json(catalog.formats()); });
  }
  return Exit::agree;
}

}  // namespace pixparity::cli
