// The closed surfaces that regions sweep.
#pragma once

#include "modeling/tessellation.hpp"
#include "scene/facets.hpp"

namespace kerf::modeling {

/// From z = 0 to 1.
Triangles extrusion(const Tessellation& region);

/// What a twisted extrusion does to its region, at the bottom of each slice and at the top.
std::vector<glm::dmat2> twisted_layers(double twist, const glm::dvec2& scale, int slices);

/// An extrusion, turned clockwise by `twist` degrees and then scaled, both by degrees on the way up.
Triangles twisted_extrusion(const Region& region, double twist, const glm::dvec2& scale, int slices,
                            const std::stop_token& stop);

/// The region, which has no negative x, turned about its y axis from +X. That axis becomes Z.
Triangles revolution(const Tessellation& profile, Facets facets);

}  // namespace kerf::modeling
