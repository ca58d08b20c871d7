#include "modeling/operands.hpp"

#include <deque>

#include "modeling/meshing.hpp"
#include "scene/facets.hpp"
#include "scene/mesh_node.hpp"
#include "scene/mesh_repair.hpp"
#include "util/overloaded.hpp"

namespace kerf::modeling {
namespace {

/// The number of segments of a true circle, where it must be a polygon.
constexpr int kSidesOfACircle = 360;

/// The transforms are on the heap, as trees nest deep.
void visit_united(const Node& node, std::deque<glm::dmat4>& frames,
                  const std::function<void(const Node&, const glm::dmat4&)>& visit) {
  frames.push_back(frames.back() * node.transform);
  if (node.unites() || node.children.size() == 1) {
    for (const auto& child : node.children) visit_united(*child, frames, visit);
  } else {
    visit(node, frames.back());
  }
  frames.pop_back();
}

Loft checked_loft(const Node::Shape& shape) {
  auto loft = loft_of(shape);
  require_few_points(1.0 * static_cast<double>(loft.rings.size() * loft.directions.size()));
  return loft;
}

Points own_corners(const Node& node, const std::stop_token& stop) {
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) return triangles_of(**mesh);
  if (!facet_count(node.shape)) return mesh_solid(node, 0, {stop}).vertices;
  const auto loft = checked_loft(node.shape);
  Points corners;
  for (size_t ring = 0; ring < loft.rings.size(); ++ring) {
    for (size_t side = 0; side < loft.directions.size(); ++side) corners.push_back(loft.corner(ring, side));
  }
  return corners;
}

Region own_region(const Node& sheet, Grid grid, const std::stop_token& stop) {
  // The outlines of one that is shown are as the user gave them.
  if (const auto* mesh = std::get_if<MeshPtr>(&sheet.shape); mesh != nullptr && !(*mesh)->corners.empty())
    return filled((*mesh)->outlines, FillRule::even_odd, grid);
  if (sheet.children.empty()) return outlines_of(sheet.shape);
  std::vector<Region> operands;
  operands.reserve(sheet.children.size());
  for (const auto& child : sheet.children) operands.push_back(region_of(*child, grid, stop));
  return combined(std::get<CsgOp>(sheet.shape), std::move(operands), grid, stop);
}

}  // namespace

NodePtr make_operand_node(const Triangles& surface, const Mesh& mesh) {
  if (auto node = make_mesh_node(surface, mesh); !node->is(CsgOp::unite) || surface.empty()) return node;
  return make_node({.shape = std::make_shared<const Mesh>(
                        Mesh{.bounds = bounds_of(surface), .is_regular = true, .unrounded = surface})});
}

NodePtr make_outline_node(Region region) {
  if (region.empty()) return make_node({.shape = CsgOp::unite});
  auto bounds = bounds_of(region);
  bounds.high.z = 1;
  return make_node({.shape = std::make_shared<const Mesh>(
                        Mesh{.bounds = bounds, .is_regular = true, .outlines = std::move(region)})});
}

void for_each_united(const Node& tree, const std::function<void(const Node&, const glm::dmat4&)>& visit) {
  std::deque<glm::dmat4> frames{glm::dmat4(1)};
  visit_united(tree, frames, visit);
}

std::vector<Member> members_of(const Node& tree) {
  std::vector<Member> members;
  for_each_united(tree, [&](const Node& node, const glm::dmat4& transform) { members.push_back({&node, transform}); });
  return members;
}

Triangles surface_of(const Node& node, const std::stop_token& stop) {
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape))
    return as_solid(*mesh).mesh ? solid_surface(*mesh) : triangles_of(**mesh);
  return facet_count(node.shape) ? checked_loft(node.shape).surface() : solid::corners_of(mesh_solid(node, 0, {stop}));
}

Points corners_of(const Node& solid, const std::stop_token& stop) {
  Points corners;
  for_each_united(solid, [&](const Node& node, const glm::dmat4& transform) {
    throw_if_stopped(stop);
    append(corners, transformed(own_corners(node, stop), transform));
    require_few_points(static_cast<double>(corners.size()));
  });
  return corners;
}

Points corners_of_sheet(const Node& sheet, Grid grid, const std::stop_token& stop) {
  Points corners;
  for_each_united(sheet, [&](const Node& node, const glm::dmat4& transform) {
    for (const auto& outline : own_region(node, grid, stop)) {
      for (const auto& point : outline) corners.emplace_back(transform * glm::dvec4(point, 0, 1));
    }
  });
  return corners;
}

std::vector<Outline> outlines_of(const Node::Shape& shape) {
  using Outlines = std::vector<Outline>;
  return std::visit(Overloaded{[](const Box& box) { return Outlines{loft_of(box).directions}; },
                               [](Cone circle) {
                                 if (circle.facets.count == 0) circle.facets.count = kSidesOfACircle;
                                 Outlines outlines{loft_of(circle).directions};
                                 for (auto& corner : outlines[0]) corner *= circle.radius;
                                 return outlines;
                               },
                               [](const MeshPtr& sheet) { return sheet->outlines; },
                               [](const auto& /*other*/) { return Outlines{}; }},
                    shape);
}

Region region_of(const Node& sheet, Grid grid, const std::stop_token& stop) {
  auto region = own_region(sheet, grid, stop);
  if (sheet.transform == glm::dmat4(1)) return region;
  return transformed(std::move(region), sheet.transform);
}

}  // namespace kerf::modeling
