// The control panel's sections for the section plane, the lights and the camera.
#pragma once

#include "viewer/context.hpp"

namespace kerf::viewer {

void draw_cut_section(const ViewerContext& context);
void draw_light_section(const ViewerContext& context);
void draw_camera_section(const ViewerContext& context);

}  // namespace kerf::viewer
