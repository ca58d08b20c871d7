#pragma once

#include <array>
#include <stop_token>

#include "modeling/shapes.hpp"

namespace kerf::modeling {

/// The triangles of one face, which may be concave or bent, as indices of its corners. They turn as it does.
std::vector<std::array<std::uint32_t, 3>> triangulate_face(const Points& corners, const std::stop_token& stop);

/// Adds the triangles of one face. Its corners run clockwise from outside, as OpenSCAD's do.
void add_face(Points corners, Triangles& triangles, const std::stop_token& stop);

}  // namespace kerf::modeling
