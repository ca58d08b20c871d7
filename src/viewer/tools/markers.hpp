#pragma once

#include "kerf/check.hpp"
#include "viewer/context.hpp"
#include "viewer/tools/projection.hpp"

namespace kerf::viewer {

/// What is drawn over the picture: the selection's outline, the handles, a measurement, clashes, the size, the axes and
/// the scale.
class Markers {
 public:
  /// Without panels there is only the measurement. `report` may be null.
  void draw(const ViewerContext& context, const Projection& projection, double time, bool has_panels,
            const CheckReport* report);

 private:
  /// The outline in the node's own frame, which takes long to find for a large tree.
  std::vector<std::array<glm::dvec3, 2>> outline_;
  const Node* outlined_ = nullptr;
  NodePtr tree_;
};

}  // namespace kerf::viewer
