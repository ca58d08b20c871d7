#pragma once

#include <filesystem>

#include "io/drawing/drawing.hpp"

namespace kerf::drawings {

struct DxfOptions {
  Fineness fineness;
  std::string layer;     ///< Empty for all.
  glm::dvec2 origin{0};  ///< It is moved to zero before the drawing is scaled.
  double scale = 1;
  std::stop_token stop;
};

/// One shape, of the loops that the file's lines and curves form when seen from above. As in OpenSCAD, the unit that
/// the file states is ignored.
Drawing read_dxf(const std::filesystem::path& file, const DxfOptions& options);

}  // namespace kerf::drawings
