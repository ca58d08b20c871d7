#pragma once

#include "exporting/export.hpp"
#include "modeling/shapes.hpp"

namespace kerf {

inline constexpr std::array<std::string_view, 2> kOutlineFormats{".svg", ".dxf"};

/// The union of a scene's 2D models, in millimeters. Throws if there is none, or if one is tilted.
modeling::Region outlines_to_export(const Scene& scene, const ExportRequest& request);

/// The bytes of a file in one of `kOutlineFormats`.
std::string write_outlines(const modeling::Region& region, const std::string& extension);

}  // namespace kerf
