#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

/// What was picked, and the distance or the angle between.
void draw_measure_section(const ViewerContext& context);

/// A length in the scene's units, as the window gives it.
std::string length_text(double length, const ViewerContext& context);

}  // namespace kerf::viewer
