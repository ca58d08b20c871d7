#pragma once

#include <filesystem>
#include <optional>

#include "io/drawing/drawing.hpp"

namespace kerf::drawings {

struct SvgOptions {
  Fineness fineness;
  std::optional<std::string> id, layer;  ///< Only that element, and only what is in the Inkscape layer of that name.
  double dpi = 72;
  bool center = false;
  /// As OpenSCAD's snapshots do, it leaves out what is not displayed, sizes a page in percent by `dpi`, and ends a
  /// stroke that names no cap where its path ends.
  bool as_snapshot = false;
  std::stop_token stop;
};

/// In millimeters, as OpenSCAD imports it: closed paths are filled and open ones stroked, whatever their paint.
Drawing read_svg(const std::filesystem::path& file, const SvgOptions& options);

}  // namespace kerf::drawings
