// A picture that looks as OpenSCAD's do: flat shading by two lights that follow the camera, on a plain background.
#pragma once

#include "kerf/picture.hpp"
#include "raster/color_schemes.hpp"
#include "raster/display_list.hpp"

namespace kerf::raster {

struct PictureStyle {
  Size size{512, 512};
  Drawing drawing = Drawing::preview;
  ColorScheme scheme = kColorSchemes[0];
  bool has_axes = false, has_edges = false;
};

/// `materials` are those of the scene that the list was made of.
Picture draw_flat_picture(const DisplayList& list, const std::vector<Material>& materials, const Camera& camera,
                          const PictureStyle& style);

}  // namespace kerf::raster
