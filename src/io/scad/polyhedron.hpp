#pragma once

#include <glm/glm.hpp>
#include <stop_token>
#include <vector>

#include "scene/mesh.hpp"

namespace kerf::scad {

/// Adds the triangles of one face, which may be concave. Its corners run clockwise from outside, as OpenSCAD's do.
void add_face(std::vector<glm::dvec3> corners, Mesh& mesh, const std::stop_token& stop);

}  // namespace kerf::scad
