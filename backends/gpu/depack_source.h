// The format-specific functions that the depack kernels and fused filters include. CUDA and OpenCL get the
// same text.
#pragma once

#include <string>

#include "common/plan.h"

namespace pixparity {

/// depack_group(), which reads one group byte by byte, and the group's constants.
std::string group_source(const DepackStep& step);

/// How many groups one thread of the tuned kernel takes.
int unit_groups(const StoredPlane& plane);

/// depack_unit(), which turns a unit's input words into output words, and its companions.
/// A block's outputs take at most `most_bytes` of shared memory.
std::string unit_source(const StoredPlane& plane, Size block, int most_bytes);

/// How many groups give whole 16-byte chunks of this channel: a piece, as a filter's tile takes them.
int piece_groups(const Channel& channel);

/// depack_piece(), which turns a piece's input words into sample words, and a table of each sample's gathers.
std::string piece_source(const PackedChannel& packed);

}  // namespace pixparity
