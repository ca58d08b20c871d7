// What a click measures, and what two do.
#pragma once

#include "analysis/snapping.hpp"

namespace kerf {

/// What `snap` finds, or else the point that was hit. On a cylinder, a cone or a sphere it is that primitive.
std::optional<Landmark> landmark_along(const NodePtr& tree, const Inspection& inspection, const Bounds& subject,
                                       const Sightline& line);

struct Measurement {
  /// The shortest segment between the planes, the lines or the centers. Where those meet, it is between the two points.
  std::array<glm::dvec3, 2> ends;
  std::optional<double> degrees;  ///< Between faces, edges or axes that are not parallel.

  [[nodiscard]] double distance() const { return glm::distance(ends[0], ends[1]); }
};

Measurement measure(const Landmark& from, const Landmark& to);

}  // namespace kerf
