// What slicers keep beside the model: the names of objects, and which of their volumes are not printed.
#pragma once

#include <map>

#include "io/mesh/threemf/package.hpp"

namespace kerf::meshes {

struct SlicerVolume {
  enum class Role { part, negative, helper };  ///< A helper is a modifier, or blocks or enforces supports.

  Role role = Role::part;
  std::string name;
};

struct SlicerObject {
  std::string name;
  std::map<size_t, SlicerVolume> by_component;       ///< Bambu Studio's and OrcaSlicer's, by the id of the component.
  std::map<size_t, SlicerVolume> by_first_triangle;  ///< PrusaSlicer's, which are ranges of one mesh.
};

/// By the ids of the root model's objects.
std::map<size_t, SlicerObject> read_slicer_settings(Package& package);

}  // namespace kerf::meshes
