#pragma once

#include <optional>
#include <stop_token>

#include "modeling/roof/faces.hpp"

namespace kerf::modeling {

/// The faces that a region's edges sweep as they move inwards and upwards. No edges touch. Each corner is first moved
/// by up to `jitter` times its shorter edge. None, or faces that overlap, if rounding has put events out of order;
/// another jitter then helps.
std::optional<RoofFaces> straight_skeleton_faces(const std::vector<RoofCorner>& corners, double jitter,
                                                 const std::stop_token& stop);

}  // namespace kerf::modeling
