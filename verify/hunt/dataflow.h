// Which statements feed which.
#pragma once

#include <set>

#include "verify/hunt/routine.h"

namespace pixparity::hunt {

/// For each statement of a routine in turn: a node for each variable that must be set to 0 before it. Those
/// join `known`. If `spares_target`, the variable that it sets is not among them unless it also reads that.
std::vector<const Node*> variables_to_clear(const Node& statement, bool spares_target, std::set<Word>& known);

/// Removes what cannot reach a store. Gives whether there was any.
bool remove_dead_code(Node& body);

}  // namespace pixparity::hunt
