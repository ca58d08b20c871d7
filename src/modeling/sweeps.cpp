#include "modeling/sweeps.hpp"

#include "scene/degrees.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {

/// `place` maps a point and a step to space, and moves the region along its normal.
void add_ends(const Tessellation& region, int steps, const auto& place, Triangles& surface) {
  for (const auto& [a, b, c] : region.triangles)
    surface.insert(surface.end(),
                   {place(c, 0), place(b, 0), place(a, 0), place(a, steps), place(b, steps), place(c, steps)});
}

/// The quadrilateral that an edge sweeps in one step. Its diagonal starts at the edge's first corner, or else its
/// second.
void add_side(const std::array<glm::dvec3, 2>& from, const std::array<glm::dvec3, 2>& to, bool from_first,
              Triangles& surface) {
  surface.insert(surface.end(), {from[0], from[1], to[from_first ? 1 : 0], from[from_first ? 0 : 1], to[1], to[0]});
}

Triangles swept(const Tessellation& region, int steps, bool has_ends, const auto& place) {
  require_few_points(6.0 * steps * static_cast<double>(region.boundary.size()));
  Triangles surface;
  for (const auto& [a, b] : region.boundary) {
    for (int step = 0; step < steps; ++step)
      add_side({place(a, step), place(b, step)}, {place(a, step + 1), place(b, step + 1)}, true, surface);
  }
  if (has_ends) add_ends(region, steps, place, surface);
  return surface;
}

}  // namespace

Triangles extrusion(const Tessellation& region) {
  return swept(region, 1, true, [](const glm::dvec2& point, int step) { return glm::dvec3(point, step); });
}

std::vector<glm::dmat2> twisted_layers(double twist, const glm::dvec2& scale, int slices) {
  std::vector<glm::dmat2> layers;
  for (int step = 0; step <= slices; ++step) {
    const auto turn = direction_at(-twist * step / slices);
    const auto factor = 1.0 - (1.0 - scale) * (1.0 * step) / (1.0 * slices);
    layers.emplace_back(turn * factor, glm::dvec2(-turn.y, turn.x) * factor);
  }
  return layers;
}

/// OpenSCAD takes the shorter diagonal as seen from above, but the longer one where the outline closes to a line.
Triangles twisted_extrusion(const Region& region, double twist, const glm::dvec2& scale, int slices,
                            const std::stop_token& stop) {
  constexpr double kTie = 5e-6;
  size_t corners = 0;
  for (const auto& outline : region) corners += outline.size();
  require_few_points(6.0 * slices * static_cast<double>(corners + 1));
  const auto layers = twisted_layers(twist, scale, slices);
  const auto place = [&](const glm::dvec2& point, int step) {
    return glm::dvec3(layers[step] * point, 1.0 * step / slices);
  };
  const bool closes = scale.x == 0 || scale.y == 0;

  Triangles surface;
  for (const auto& outline : region) {
    throw_if_stopped(stop);
    const bool first_on_tie = (signed_area(outline) > 0) != (twist <= 0);
    for (size_t i = 0; i < outline.size(); ++i) {
      const auto& next = outline[(i + 1) % outline.size()];
      for (int step = 0; step < slices; ++step) {
        const std::array from{place(outline[i], step), place(next, step)};
        const std::array to{place(outline[i], step + 1), place(next, step + 1)};
        const double first = glm::length(glm::dvec2(to[1] - from[0]));
        const double second = glm::length(glm::dvec2(to[0] - from[1]));
        const bool from_first = std::abs(first - second) > kTie * (first + second) ? first < second : first_on_tie;
        add_side(from, to, from_first != (closes && step + 1 == slices), surface);
      }
    }
  }
  add_ends(tessellate(region, stop), slices, place, surface);
  return surface;
}

Triangles revolution(const Tessellation& profile, Facets facets) {
  // The profile's normal points clockwise, so the sweep runs from the last angle to the first.
  Outline directions;
  for (int i = facets.count; i >= 0; --i) directions.push_back(facet_direction(facets, i));
  return swept(profile, facets.count, facets.degrees != 360,
               [&](const glm::dvec2& point, int step) { return glm::dvec3(point.x * directions[step], point.y); });
}

}  // namespace kerf::modeling
