#pragma once

#include "viewer/panels/check_panel.hpp"
#include "viewer/tools/projection.hpp"

namespace kerf::viewer {

/// What is drawn over the picture: the selection's outline, the handles, a measurement, findings, the bed's numbers,
/// the axes and the scale.
class Markers {
 public:
  /// Without panels there are only the measurement and the numbers.
  void draw(const ViewerContext& context, const Projection& projection, const View& shown, bool has_panels,
            const CheckPanel& check);

 private:
  /// The outline in the node's own frame, which takes long to find for a large tree.
  std::vector<std::array<glm::dvec3, 2>> outline_;
  const Node* outlined_ = nullptr;
  NodePtr tree_;
};

}  // namespace kerf::viewer
