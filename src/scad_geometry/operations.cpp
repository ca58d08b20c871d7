#include <algorithm>

#include "modeling/ear_clipping.hpp"
#include "modeling/hull.hpp"
#include "modeling/minkowski.hpp"
#include "modeling/operands.hpp"
#include "modeling/projection.hpp"
#include "modeling/roof/roof.hpp"
#include "modeling/sweeps.hpp"
#include "scad_geometry/geometry.hpp"
#include "scad_geometry/imports.hpp"
#include "scad_geometry/meshes.hpp"
#include "scad_geometry/revolve.hpp"
#include "scad_geometry/slices.hpp"

namespace kerf::scad {
using namespace modeling;
namespace {

Triangles surface_of_polyhedron(const op::Polyhedron& polyhedron, const std::stop_token& stop) {
  Triangles surface;
  for (const auto& face : polyhedron.loops) {
    Points corners;
    for (const auto index : face) corners.push_back(polyhedron.points[index]);
    add_face(std::move(corners), surface, stop);
  }
  return surface;
}

[[gnu::noinline]] bool is_flat(const Node& node) {
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  if (mesh == nullptr || !(*mesh)->is_regular) return is_singular(node.transform);
  const auto& bounds = (*mesh)->bounds;
  return !(std::abs(signed_volume(**mesh)) > 1e-14 * bounds.area() * max_component(bounds.size()));
}

/// An operand may have parts with no volume, which cannot be shown.
NodePtr without_flat_parts(const NodePtr& node, const NodePtr& nothing) {
  if (is_flat(*node)) return nothing;
  return replace_children(node, [&](const NodePtr& child) { return without_flat_parts(child, nothing); });
}

}  // namespace

auto Geometry::read_own_file(const Element& element, const auto& read) {
  std::vector<std::string> warnings;
  auto result = read(warnings);
  for (const auto& warning : warnings) warn(element.description() + ": " + warning);
  return result;
}

NodePtr Geometry::shown_mesh_of(const Element& element) {
  const Use use{.is_smooth = options_.smooth && element.as<op::RotateExtrude>() != nullptr};
  return cached(Result::shown, element, use, [&] {
    if (element.dimension == 3) return without_flat_parts(operand_of(element, use), nothing_);
    const auto* polygon = element.as<op::Polygon>();
    return sheet_of(
        polygon != nullptr ? outlines_of(*polygon) : region_of(*operand_of(element, use), Grid::fine, options_.stop),
        element.description(), options_.stop);
  });
}

NodePtr Geometry::operand_of(const Element& element, Use use) {
  return cached(Result::operand, element, use, [&] {
    return element.dimension == 2 ? make_outline_node(make_region(element, use.grid))
                                  : make_solid(element, use.is_smooth);
  });
}

Region Geometry::profile_of(const Element& element, Grid grid) {
  return region_of(*convert_children(element, {.grid = grid}), grid, options_.stop);
}

[[gnu::noinline]] Region Geometry::make_region(const Element& element, Grid grid) {
  const auto& stop = options_.stop;
  if (const auto* polygon = element.as<op::Polygon>()) {
    const auto outlines = outlines_of(*polygon);
    require_few_crossings(outlines, stop);
    return filled(outlines, FillRule::even_odd, grid);
  }
  if (const auto* import = element.as<op::Import>())
    return read_own_file(element, [&](auto& warnings) { return read_drawing(*import, grid, stop, warnings); });
  if (const auto* text = element.as<op::Text>()) {
    const int segments = std::max(text->resolution.sides(text->style->size) / 8 + 1, 2);
    require_few_points(50.0 * segments * static_cast<double>(text->text.size()));
    return filled(text_outlines(text->text, *text->style, segments), FillRule::nonzero, grid);
  }
  if (const auto* by = element.as<op::Offset>()) {
    return offset(profile_of(element, grid), by->distance,
                  by->is_round  ? Join::round
                  : by->chamfer ? Join::chamfer
                                : Join::miter,
                  {by->resolution.sides(std::abs(by->distance)), rules_.rounds_arcs_up}, grid);
  }
  if (const auto* projection = element.as<op::Projection>())
    return (projection->cut ? cut_at_zero : silhouette)(*convert_children(element, {}), grid, stop);
  if (element.is(op::Plain::fill)) return without_holes(profile_of(element, grid), grid);
  if (element.is(op::Plain::hull)) {
    const auto corners = corners_of_sheet(*convert_children(element, {.grid = grid}), grid, stop);
    return convex_hull({corners.begin(), corners.end()});
  }
  Region sum;
  for (const auto& child : element.children) {
    auto operand = region_of(*convert(child, {.grid = grid}), grid, stop);
    if (operand.empty() && rules_.sums_empty_outlines) return {};
    if (!operand.empty()) sum = sum.empty() ? std::move(operand) : minkowski_sum(sum, operand, grid, stop);
  }
  return sum;
}

[[gnu::noinline]] NodePtr Geometry::make_solid(const Element& element, bool is_smooth) {
  const auto& stop = options_.stop;
  const auto source = element.file() != nullptr ? *element.file() : element.description();
  if (const auto* polyhedron = element.as<op::Polyhedron>())
    return make_operand_node(surface_of_polyhedron(*polyhedron, stop), {.source = source});
  if (const auto* rotation = element.as<op::RotateExtrude>()) {
    const auto solid = revolved(*convert_children(element, {.is_smooth = is_smooth}), *rotation, is_smooth, stop);
    if (!solid) warn(element.description() + std::string(kCrossesAxis));
    return solid ? solid : nothing_;
  }
  if (element.is(op::Plain::hull))
    return make_operand_node(any_hull_surface(corners_of(*convert_children(element, {}), stop)),
                             {.source = source, .is_regular = true});
  if (element.is(op::Plain::minkowski)) {
    NodePtr sum;
    for (const auto& child : element.children)
      sum = sum ? minkowski_sum(sum, convert(child, {}), stop) : convert(child, {});
    return sum;
  }
  if (const auto* extrusion = element.as<op::LinearExtrude>()) return make_extrusion(element, *extrusion);
  if (const auto* roof = element.as<op::Roof>()) return make_roof(element, *roof);
  const auto surface = read_own_file(element, [&](auto& warnings) {
    return element.as<op::Surface>() != nullptr ? read_height_map(*element.as<op::Surface>(), warnings)
                                                : read_mesh(*element.as<op::Import>(), stop, warnings);
  });
  return make_operand_node(surface, {.source = source});
}

NodePtr Geometry::make_extrusion(const Element& element, const op::LinearExtrude& extrusion) {
  const bool has_flat_sides = extrusion.twist == 0 && extrusion.scale.x == extrusion.scale.y;
  // Where two diagonals are nearly equal, the corners must be OpenSCAD's own for the choice to be its choice.
  const auto profile =
      profile_of(element, extrusion.twist != 0 && rules_.truncates_outlines ? Grid::openscad : Grid::fine);
  const auto surface = extrusion.is_prism()
                           ? modeling::extrusion(tessellate(profile, options_.stop))
                           : twisted_extrusion(divide_edges(extrusion, profile), extrusion.twist, extrusion.scale,
                                               slice_count(extrusion, profile), options_.stop);
  return make_operand_node(transformed(surface, extrusion.stretch()),
                           {.source = element.description(), .is_regular = has_flat_sides && extrusion.scale.x > 0});
}

NodePtr Geometry::make_roof(const Element& element, const op::Roof& roof) {
  const auto profile = profile_of(element);
  const auto sides = [&](double radius) { return roof.resolution.sides(radius); };
  return make_operand_node(
      roof.method == "straight" ? straight_roof(profile, options_.stop) : voronoi_roof(profile, sides, options_.stop),
      {.source = element.description(), .is_regular = true});
}

/// An automatic axis is scaled like the one that is given the largest size.
glm::dmat4 Geometry::resize_matrix(const Element& element, const op::Resize& resize) {
  const auto operand = convert_children(element, {});
  const auto bounds = bounds_of(element.dimension == 2 ? corners_of_sheet(*operand, Grid::fine, options_.stop)
                                                       : corners_of(*operand, options_.stop));
  glm::dmat4 matrix(1);
  int largest = 0;
  for (int i = 0; i < element.dimension && !bounds.empty(); ++i) {
    if (resize.size[i] > 0 && bounds.size()[i] > 0) matrix[i][i] = resize.size[i] / bounds.size()[i];
    if (resize.size[i] > resize.size[largest]) largest = i;
  }
  for (int i = 0; i < element.dimension; ++i) {
    if (resize.automatic[i] != 0 && !(resize.size[i] > 0)) matrix[i][i] = matrix[largest][largest];
  }
  return matrix;
}

}  // namespace kerf::scad
