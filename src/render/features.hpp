#pragma once

#include <string>

#include "compile/compiled_scene.hpp"

namespace kerf {

/// One bit for each part of the kernels that is compiled out unless a scene uses it.
using Features = unsigned;
constexpr Features kAllFeatures = ~0U;

/// Those of the features that traversal depends on.
Features geometry_features(Features features);
/// Those, and what else decides which surface the camera sees.
Features picking_features(Features features);

/// `macro` is the name that the kernels have for it.
bool has_feature(Features features, std::string_view macro);

Features features_of(const CompiledScene& compiled);

std::string build_options(Features features);

}  // namespace kerf
