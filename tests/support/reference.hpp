#pragma once

#include <vector>

#include "kerf/cast.hpp"
#include "scene/scene.hpp"

namespace kerf::test {

/// Casts the rays with kerf and with a brute-force evaluator in doubles that shares no code with it, and fails the
/// test where they differ. A ray whose true answer changes when it is moved by a hair, or that first meets a sliver,
/// has no right answer, and is left out. `scale` is the size of the scene's coordinates. A mesh stands for the box that
/// bounds it. Returns how many rays were compared that hit something.
int expect_reference_hits(const Scene& scene, const std::vector<Ray>& rays, double scale, double time = 0,
                          const DeviceOptions& device = {});

/// By that evaluator alone: the distance to the first surface of a tree, or at least `kReferenceMiss`.
double reference_distance(const Node& tree, const glm::dvec3& origin, const glm::dvec3& direction);
constexpr double kReferenceMiss = 1e4;

}  // namespace kerf::test
