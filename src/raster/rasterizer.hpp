// A z-buffer on the host, for flat-colored polygons. It takes one sample at each pixel's center.
#pragma once

#include <array>
#include <span>

#include "kerf/picture.hpp"
#include "scene/camera.hpp"

namespace kerf::raster {

/// sRGB and alpha, from 0 to 255. Shading and blending work on these numbers, as OpenGL's fixed pipeline does.
using Color = glm::u8vec4;

struct Face {
  std::array<glm::dvec3, 3> corners;
  Color color;
};

struct Line {
  std::array<glm::dvec3, 2> ends;
  Color color;
  double width = 1;  ///< In pixels.
  bool is_dashed = false;
};

/// Draws in the order given, faces first. Of two that are equally near, the later shows. A translucent one is blended,
/// and hides nothing. A perspective camera sees nothing that is nearer than a tenth of the way to its target.
Picture rasterize(std::span<const Face> faces, std::span<const Line> lines, const Camera& camera, Size size,
                  Color background);

}  // namespace kerf::raster
