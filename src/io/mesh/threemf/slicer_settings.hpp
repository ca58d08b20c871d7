// What slicers keep beside the model: the names of objects, the roles of their volumes, and the filaments' colors.
#pragma once

#include <map>

#include "io/mesh/archive.hpp"
#include "io/mesh/source.hpp"

namespace kerf::meshes {

struct SlicerVolume {
  enum class Role { part, negative, helper };  ///< A helper is a modifier, or blocks or enforces supports.

  Role role = Role::part;
  std::string name;
  size_t filament = 0;  ///< From 1. Zero is the object's.
};

struct SlicerObject {
  std::string name;
  size_t filament = 1;
  /// Bambu Studio's and OrcaSlicer's, by the id of the component's object. Parts that share a mesh have the same id,
  /// and are in the order of their components.
  std::map<size_t, std::vector<SlicerVolume>> by_component;
  std::map<size_t, SlicerVolume> by_first_triangle;  ///< PrusaSlicer's, which are ranges of one mesh.
};

struct SlicerProject {
  std::map<size_t, SlicerObject> objects;       ///< By the ids of the root model's objects.
  std::map<size_t, glm::vec4> filament_colors;  ///< Linear, by number from 1.
};

/// Empty for a file that no slicer wrote.
SlicerProject read_slicer_project(const Source& source, Archive& package);

}  // namespace kerf::meshes
