// The slice extension of 3MF, which gives an object as layers of polygons.
#pragma once

#include <functional>

#include "io/mesh/archive.hpp"
#include "io/mesh/source.hpp"
#include "modeling/shapes.hpp"

namespace kerf::meshes {

/// Gives the model part of that name.
using PartFinder = std::function<const XmlFile&(const std::string&)>;

/// The slices that the object names, each extruded from the one below it.
Triangles extrude_slice_stack(const Source& source, const XmlFile& xml, pugi::xml_node object,
                              const PartFinder& find_part);

}  // namespace kerf::meshes
