#include <algorithm>

#include "modeling/ear_clipping.hpp"
#include "modeling/sweeps.hpp"
#include "scad_geometry/geometry.hpp"
#include "scad_geometry/imports.hpp"
#include "scad_geometry/meshes.hpp"
#include "scad_geometry/revolve.hpp"
#include "scad_geometry/slices.hpp"
#include "scene/degrees.hpp"
#include "util/files.hpp"

namespace kerf::scad {
using namespace modeling;
namespace {

Points corners_of_shape(const Node::Shape& shape) {
  const auto loft = loft_of(shape);
  require_few_points(1.0 * static_cast<double>(loft.rings.size() * loft.directions.size()));
  Points corners;
  for (size_t ring = 0; ring < loft.rings.size(); ++ring) {
    for (size_t side = 0; side < loft.directions.size(); ++side) corners.push_back(loft.corner(ring, side));
  }
  return corners;
}

Triangles surface_of_polyhedron(const op::Polyhedron& polyhedron, const std::stop_token& stop) {
  Triangles surface;
  for (const auto& face : polyhedron.loops) {
    Points corners;
    for (const auto index : face) corners.push_back(polyhedron.points[index]);
    add_face(std::move(corners), surface, stop);
  }
  return surface;
}

/// Whether it is a frustum over each convex part of its profile.
bool has_flat_sides(const op::LinearExtrude& extrusion) {
  return extrusion.twist == 0 && extrusion.scale.x == extrusion.scale.y;
}

Points frustum(const Outline& outline, const op::LinearExtrude& extrusion) {
  Points corners;
  for (const auto& point : outline) corners.insert(corners.end(), {{point, 0}, {point * extrusion.scale, 1}});
  return transformed(std::move(corners), extrusion.stretch());
}

}  // namespace

Triangles Geometry::surface_of(const Element& element) {
  return cached(Result::surface, element, 0, [&] { return make_surface(element); });
}

Triangles Geometry::make_surface(const Element& element) {
  const auto& stop = options_.stop;
  if (const auto* polyhedron = element.as<op::Polyhedron>()) return surface_of_polyhedron(*polyhedron, stop);
  if (const auto* linear = element.as<op::LinearExtrude>();
      linear != nullptr && (!linear->segments || has_flat_sides(*linear))) {
    // Where two diagonals are nearly equal, the corners must be OpenSCAD's own for the choice to be its choice.
    const auto profile = profile_of(element, linear->twist == 0 ? Grid::fine : Grid::openscad);
    return transformed(twisted_extrusion(profile, linear->twist, linear->scale, slice_count(*linear, profile), stop),
                       linear->stretch());
  }
  if (const auto* rotation = element.as<op::RotateExtrude>()) {
    const auto revolved = revolved_region(profile_of(element), *rotation);
    if (!revolved) warn(element.description() + std::string(kCrossesAxis));
    return revolved ? revolved->surface(stop) : Triangles();
  }
  const auto extension = element.as<op::Import>() != nullptr ? extension_of(*element.file()) : "";
  if (element.file() == nullptr || extension == ".amf" || extension == ".nef3") return ask_openscad(element).triangles;
  std::vector<std::string> warnings;
  auto surface = element.as<op::Surface>() != nullptr ? read_height_map(*element.as<op::Surface>(), warnings)
                                                      : read_mesh(*element.file(), options_, warnings);
  for (const auto& warning : warnings) warn(element.description() + ": " + warning);
  return surface;
}

std::vector<Triangles> Geometry::shells_of(const Element& element) {
  const bool is_made_of_pieces = element.as<op::Plain>() != nullptr || shape_of(element.operation, false);
  const auto pieces = is_made_of_pieces ? pieces_of(element) : std::nullopt;
  if (!pieces) return {surface_of(element)};
  std::vector<Triangles> shells;
  for (const auto& piece : *pieces) shells.push_back(hull_surface(piece));
  return shells;
}

Points Geometry::corners_of(const Element& element) {
  if (!element.is(op::Plain::hull) && (!is_structural(element) || element.combination() != CsgOp::unite))
    return make_corners(element);
  Points corners;
  for (const auto& child : element.children) {
    append(corners, corners_of(child));
    require_few_points(static_cast<double>(corners.size()));
  }
  return placed(std::move(corners), element);
}

[[gnu::noinline]] Points Geometry::make_corners(const Element& element) {
  return cached(Result::corners, element, 0, [&] {
    const auto shape = shape_of(element.operation, false);
    if (shape && element.dimension == 3) return corners_of_shape(*shape);
    Pieces pieces;
    if (element.dimension == 2) {
      for (const auto& outline : region_of(element, Grid::fine)) {
        for (auto& piece = pieces.emplace_back(); const auto& point : outline) piece.emplace_back(point, 0);
      }
    } else if (const auto* linear = element.as<op::LinearExtrude>(); linear != nullptr && has_flat_sides(*linear)) {
      for (const auto& outline : profile_of(element)) pieces.push_back(frustum(outline, *linear));
    } else if (element.is(op::Plain::minkowski)) {
      // The hull of a sum is the sum of the hulls.
      for (const auto& child : element.children) {
        const auto corners = hull_corners(corners_of(child));
        if (!corners.empty())
          pieces = pieces.empty() ? Pieces{corners} : minkowski_sum(pieces, {corners}, options_.stop).value();
      }
    } else {
      const auto split = element.as<op::Plain>() != nullptr ? pieces_of(element) : std::nullopt;
      pieces = split ? *split : Pieces{surface_of(element)};
    }
    Points corners;
    for (const auto& piece : pieces) append(corners, piece);
    return corners;
  });
}

std::optional<Pieces> Geometry::pieces_of(const Element& element) {
  if (!is_structural(element) || element.combination() != CsgOp::unite) return make_pieces(element);
  Pieces all;
  for (const auto& child : element.children) {
    auto pieces = pieces_of(child);
    if (!pieces) return std::nullopt;
    for (auto& piece : *pieces) all.push_back(placed(std::move(piece), element));
  }
  return all;
}

std::optional<Pieces> Geometry::combine_pieces(const Element& element) {
  const bool sums = element.is(op::Plain::minkowski);
  std::optional<Pieces> result = Pieces();
  for (const auto& child : element.children) {
    auto operand = pieces_of(child);
    if (!operand) return std::nullopt;
    if (&child == element.children.data() || (sums && result->empty())) {
      result = std::move(operand);
    } else if (!sums) {
      result = combined(element.combination(), std::move(*result), *operand, options_.stop);
    } else if (!operand->empty()) {
      result = minkowski_sum(*result, *operand, options_.stop);
    }
    if (!result) break;
  }
  return result;
}

[[gnu::noinline]] std::optional<Pieces> Geometry::make_pieces(const Element& element) {
  return cached(Result::pieces, element, 0, [&]() -> std::optional<Pieces> {
    const auto alone = [](Points points) { return points.empty() ? Pieces() : Pieces{std::move(points)}; };
    if (element.is(op::Plain::hull) || shape_of(element.operation, false)) return alone(corners_of(element));
    if (element.as<op::Plain>() != nullptr) return combine_pieces(element);
    if (const auto* linear = element.as<op::LinearExtrude>(); linear != nullptr && has_flat_sides(*linear)) {
      Pieces pieces;
      for (const auto& part : convex_parts(profile_of(element), options_.stop))
        pieces.push_back(frustum(part, *linear));
      return pieces;
    }
    if (auto surface = surface_of(element); is_convex(surface)) return alone(std::move(surface));
    const auto* rotation = element.as<op::RotateExtrude>();
    if (rotation == nullptr) return std::nullopt;
    return revolved_region(profile_of(element), *rotation).value().pieces(options_.stop);
  });
}

}  // namespace kerf::scad
