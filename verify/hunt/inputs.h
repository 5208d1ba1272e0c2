// The constants, layouts and inputs of random programs.
#pragma once

#include "common/random.h"
#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// Small, next to a power of two, or anything.
std::uint32_t edge_value(Random& random, int bits);
/// With an edge in each lane, often the same one.
std::uint32_t edge_word(Random& random, int bits);
Word edge_long(Random& random);

/// Gives the routine samples as cameras pack them, most of them of about `type`, and a way to load them.
void lay_out(Routine& made, Random& random, int sample_count, Type type);

/// Besides the edges of each width: ties between samples, and values next to the program's own constants.
void fill_columns(Specimen& specimen, Random& random);

}  // namespace pixparity::hunt
