#pragma once

#include <cstddef>

namespace kerf::limits {

/// Of nodes within nodes, through included files too. Walking a tree recurses, so this protects the stack.
constexpr int kDepth = 4000;
/// With each included file counted as often as it is placed.
constexpr size_t kNodes = 10'000'000;
/// Of a faceted circle. Beyond that a float cannot tell its facets apart.
constexpr int kSides = 1'000'000;
/// Of the user's. kerf adds a few of its own, such as the default, the ground's and a section's.
constexpr size_t kMaterials = 32'767;
constexpr size_t kSceneFileBytes = size_t{1} << 30;
constexpr size_t kImageTexels = size_t{1} << 28;
/// Of any number, and the reciprocal of the smallest length or scale. Beyond that their products leave a float's range.
constexpr double kMagnitude = 1e9;

}  // namespace kerf::limits
