#include "backends/registry.h"
#include "cli/reporter.h"
#include "report/json.h"
#include "report/terminal.h"

namespace pixparity::cli {

Exit devices_command(const Arguments& arguments) {
  Reporter reporter(arguments);
  const Inventory inventory = discover_devices();
  reporter.publish(devices_text(inventory), [&] { return devices_json(inventory); });
  return Exit::agree;
}

}  // namespace pixparity::cli
