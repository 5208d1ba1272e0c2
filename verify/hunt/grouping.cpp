#include "verify/hunt/grouping.h"

namespace pixparity::hunt {

std::vector<std::vector<const Evidence*>> group_by_cause(std::span<const Evidence> all) {
  std::vector<std::vector<const Evidence*>> groups;
  for (const Evidence& one : all) groups.push_back({&one});
  return groups;
}

}  // namespace pixparity::hunt
