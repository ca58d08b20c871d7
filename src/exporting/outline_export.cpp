#include "exporting/outline_export.hpp"

#include "io/drawing/writers.hpp"
#include "modeling/meshing.hpp"
#include "modeling/operands.hpp"
#include "modeling/primitive_surfaces.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Makes polygons of true circles. `sagitta` is in the space of the node's parent.
NodePtr facet_circles(const NodePtr& node, double sagitta) {
  sagitta /= std::max(glm::length(node->transform[0]), glm::length(node->transform[1]));
  const auto* circle = std::get_if<Cone>(&node->shape);
  if (circle == nullptr || circle->facets.count != 0)
    return replace_children(node, [&](const NodePtr& child) { return facet_circles(child, sagitta); });
  const auto faceted = std::make_shared<Node>(*node);
  std::get<Cone>(faceted->shape).facets.count = modeling::sides_within(sagitta, circle->radius);
  return faceted;
}

bool has_2d_model(const NodePtr& node) { return node->is_2d || std::ranges::any_of(node->children, has_2d_model); }

/// Takes out the solids, which are counted.
NodePtr keep_2d_models(const NodePtr& node, size_t& solids) {
  if (!has_2d_model(node)) {
    solids += finite_bounds(*node).empty() ? 0 : 1;
    return make_node({.shape = CsgOp::unite});
  }
  constexpr double kMostTilt = 1e-9;
  for (int axis = 0; axis < 2; ++axis) {
    if (std::abs(node->transform[axis].z) > kMostTilt * glm::length(node->transform[axis]))
      fail("the 2D model is turned out of the XY plane, so it has no outlines of true size");
  }
  if (node->is_2d) return node;
  return replace_children(node, [&](const NodePtr& child) { return keep_2d_models(child, solids); });
}

}  // namespace

modeling::Region outlines_to_export(const Scene& scene, const ExportRequest& request) {
  size_t solids = 0;
  const auto sheet = keep_2d_models(
      make_node({.shape = CsgOp::unite, .children = {scene.root.children.at(0)}, .transform = request.transform}),
      solids);
  if (!has_2d_model(sheet) && solids > 0)
    fail("it is 3D, and only a 2D model has outlines to export; in OpenSCAD, projection() makes one");
  if (solids > 0) request.on_message("what is 3D in the scene is left out of the outlines");
  modeling::Region region;
  if (has_2d_model(sheet)) {
    const double sagitta = request.tolerance ? *request.tolerance
                                             : modeling::default_sagitta({.shape = CsgOp::unite, .children = {sheet}});
    region = modeling::region_of(*facet_circles(sheet, sagitta), modeling::Grid::fine, request.options.stop);
  }
  if (region.empty()) throw NothingToExport("it is empty, so there are no outlines to export");
  return region;
}

std::string write_outlines(const modeling::Region& region, const std::string& extension) {
  return extension == ".svg" ? drawings::write_svg(region) : drawings::write_dxf(region);
}

}  // namespace kerf
