// Depacking straight into a filter's tile, so that the depacked planes never pass through memory.
#pragma once

#include <vector>

#include "backends/launch_list.h"

namespace pixparity {

/// Without the depack passes that the filters after them can do more cheaply on such a device. The buffers
/// between those keep their positions, and shrink to a byte.
LaunchList fused(LaunchList list, const Dialect& dialect);

/// The steps that such a device runs for a work.
std::vector<Step> fused_steps(const Work& work, const Build& build, const Dialect& dialect);

}  // namespace pixparity
