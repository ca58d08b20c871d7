#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "modeling/roof/faces.hpp"

namespace kerf::modeling {

/// The graph of the distance to a region's boundary. The corners are whole numbers of 31 bits, no three in a row are
/// collinear, and no edges touch. None if they do after all.
std::optional<RoofFaces> medial_axis_faces(const std::vector<RoofCorner>& corners,
                                           const std::function<int(double radius)>& sides, const std::stop_token& stop);

}  // namespace kerf::modeling
