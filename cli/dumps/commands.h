// The commands for packed frames that run on no device.
#pragma once

#include "cli/arguments.h"

namespace pixparity::cli {

Exit identify_command(const Arguments& arguments);
Exit pack_command(const Arguments& arguments);

}  // namespace pixparity::cli
