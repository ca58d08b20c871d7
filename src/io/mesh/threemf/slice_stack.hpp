// The slice extension of 3MF, which gives an object as layers of polygons.
#pragma once

#include <functional>

#include "io/mesh/source.hpp"
#include "io/mesh/threemf/package.hpp"
#include "modeling/shapes.hpp"

namespace kerf::meshes {

/// Gives the model part of that name.
using PartFinder = std::function<const XmlPart&(const std::string&)>;

/// The slices that the object names, each extruded from the one below it.
Triangles extrude_slice_stack(const Source& source, const XmlPart& xml, pugi::xml_node object,
                              const PartFinder& find_part);

}  // namespace kerf::meshes
