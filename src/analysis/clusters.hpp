// Lines that cover a whole model miss parts that are small beside the space between them, and floats cannot resolve a
// part that is far from the origin. So a check measures each cluster of parts by itself, about an origin of its own.
#pragma once

#include "kerf/check.hpp"
#include "scene/node.hpp"

namespace kerf {

struct PlacedPart {
  NodePtr solid;
  Bounds bounds;
};

struct Cluster {
  std::vector<size_t> parts;  ///< Their positions in the model's report, in order.
  Bounds bounds;              ///< In the model's frame. All below is measured from `origin`.
  glm::dvec3 origin{0};
  bool is_rounded = false;  ///< To six digits.
  std::vector<NodePtr> solids;
  NodePtr whole;  ///< Their union.
  CheckReport report;
};

/// No two parts of different clusters are near each other.
std::vector<Cluster> form_clusters(const std::vector<PlacedPart>& parts);

/// Sums the clusters' measurements into a report that has only its list of parts.
void merge_reports(const std::vector<Cluster>& clusters, CheckReport& report);

inline CheckReport::Point as_point(const glm::dvec3& v) { return {v.x, v.y, v.z}; }
inline glm::dvec3 as_vector(const CheckReport::Point& p) { return {p[0], p[1], p[2]}; }
inline Bounds bounds_of(const CheckReport& report) { return {as_vector(report.low), as_vector(report.high)}; }

}  // namespace kerf
