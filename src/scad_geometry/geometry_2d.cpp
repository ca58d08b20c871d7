#include <algorithm>

#include "modeling/projection.hpp"
#include "modeling/tessellation.hpp"
#include "scad_geometry/geometry.hpp"
#include "scad_geometry/meshes.hpp"
#include "scad_geometry/trapezoids.hpp"

namespace kerf::scad {
using namespace modeling;

Region Geometry::region_of(const Element& element, Grid grid) {
  if (element.dimension == 0) return {};
  if (!is_structural(element)) return make_region(element, grid);
  return placed(profile_of(element, grid), element);
}

std::vector<Region> Geometry::regions_of_children(const Element& element, Grid grid) {
  std::vector<Region> regions;
  regions.reserve(element.children.size());
  for (const auto& child : element.children) regions.push_back(region_of(child, grid));
  return regions;
}

Region Geometry::profile_of(const Element& element, Grid grid) {
  return combined(element.combination(), regions_of_children(element, grid), grid, options_.stop);
}

[[gnu::noinline]] Region Geometry::make_region(const Element& element, Grid grid) {
  if (const auto shape = shape_of(element.operation, false)) return outlines_of(*shape);
  return cached(Result::region, element, static_cast<int>(grid), [&]() -> Region {
    if (const auto* polygon = element.as<op::Polygon>()) {
      const auto outlines = outlines_of(*polygon);
      require_few_crossings(outlines, options_.stop);
      return filled(outlines, FillRule::even_odd, grid);
    }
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
                    by->resolution.sides(std::abs(by->distance)), grid);
    }
    if (const auto* projection = element.as<op::Projection>()) return projection_of(element, projection->cut, grid);
    if (element.is(op::Plain::fill)) return without_holes(profile_of(element, grid), grid);
    if (element.as<op::Import>() != nullptr) return filled(ask_openscad(element).outlines, FillRule::even_odd, grid);

    if (element.is(op::Plain::hull)) {
      const auto corners = corners_of(element);
      return convex_hull({corners.begin(), corners.end()});
    }
    auto operands = regions_of_children(element, grid);
    std::erase(operands, Region());
    for (size_t i = 1; i < operands.size(); ++i)
      operands[0] = minkowski_sum(operands[0], operands[i], grid, options_.stop);
    return operands.empty() ? Region() : operands[0];
  });
}

/// A cut includes the faces that lie in its plane, so it is the union of the slices just above and just below.
Region Geometry::projection_of(const Element& element, bool cuts, Grid grid) {
  constexpr double kBeside = 1e-8;
  std::vector<Region> parts;
  for (const auto& child : element.children) {
    parts.push_back(flattened(child, glm::dmat4(1), cuts ? std::optional(kBeside) : std::nullopt, grid));
    if (cuts) parts.push_back(flattened(child, glm::dmat4(1), -kBeside, grid));
  }
  return combined(CsgOp::unite, std::move(parts), grid, options_.stop);
}

/// Slicing commutes with every boolean, and a silhouette only with a union.
Region Geometry::flattened(const Element& element, const glm::dmat4& outer, std::optional<double> z, Grid grid) {
  std::vector<Region> parts;
  if (!is_structural(element) || (!z && element.combination() != CsgOp::unite)) {
    for (const auto& shell : shells_of(element)) {
      const auto surface = transformed(shell, outer);
      parts.push_back(z ? slice(surface, *z, grid) : silhouette(surface, grid));
    }
    return combined(CsgOp::unite, std::move(parts), grid, options_.stop);
  }
  const auto inner = std::make_unique<glm::dmat4>(outer * matrix_of(element));
  for (const auto& child : element.children) parts.push_back(flattened(child, *inner, z, grid));
  return combined(element.combination(), std::move(parts), grid, options_.stop);
}

}  // namespace kerf::scad
