// Things that are far apart for their size. What would be too coarse for them all is done for each group by itself.
#pragma once

#include <vector>

#include "scene/bounds.hpp"

namespace kerf {

struct DistanceGroup {
  std::vector<size_t> members;  ///< Their positions in the list, in order.
  Bounds bounds;
};

/// Any two groups are eight times the smaller one's diagonal apart. If that would make more than 16, there is one.
std::vector<DistanceGroup> group_by_distance(const std::vector<Bounds>& things);

}  // namespace kerf
