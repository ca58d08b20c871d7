#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kerf/scene.hpp"
#include "scene/camera.hpp"
#include "scene/environment.hpp"
#include "scene/material.hpp"
#include "scene/node.hpp"
#include "util/message.hpp"

namespace kerf {

/// The spot's falloff lies between two angles from its axis, in degrees.
struct Spot {
  glm::dvec3 direction;  ///< Of length 1.
  double inner_angle = 0;
  double outer_angle = 45;
};
struct PointLight {
  glm::dvec3 position;
  glm::vec3 intensity;
  std::optional<Spot> spot;
};
struct Sun {
  glm::dvec3 direction;  ///< The unit direction in which its light travels.
  glm::vec3 irradiance;
  double diameter = 0;  ///< Of its disc, in degrees.
};
using Light = std::variant<PointLight, Sun>;

inline const glm::dmat3 kYUpToZUp{1, 0, 0, 0, 0, 1, 0, -1, 0};

constexpr MaterialId kDefaultMaterial = 0;

/// The default material of a bare model.
inline const Material kModelMaterial{.color = {0.80F, 0.34F, 0.06F}, .roughness = 0.4F};

/// What the user described, and nothing else: see `with_defaults` for the defaults that make it presentable.
struct Scene {
  /// A bare model gets a ground to stand on, and is turned if its Y is up.
  enum class Kind { composed, z_up_model, y_up_model };

  Kind kind = Kind::composed;
  Node root;  ///< A group of the objects.
  std::vector<Material> materials{Material{}};
  std::vector<Light> lights;
  std::vector<Environment> environments;
  size_t environment = 0;  ///< The one that is shown first.
  std::optional<Camera> camera;
  Messages warnings;
  std::vector<std::string> public_warnings;  ///< Their texts, which `kerf::warnings` lends to a client.
  bool is_studio = false;   ///< It has the backdrop, exposure and tone curve of a bare model in the default lights.
  bool reads_time = false;  ///< One of its OpenSCAD models depends on `$t`.
  bool reads_rands_seed = false;  ///< One of them calls `rands` with no seed of its own.
  /// What a bare mesh file says of its lengths. A kerf scene has no unit, and takes such a file's numbers as they are.
  double millimeters_per_unit = 1;

  // Set by `with_defaults`, which keeps a subject that it is given, and a ground that is low enough.
  Bounds subject;                ///< What is worth framing.
  std::optional<double> ground;  ///< The height of the last object, if that is a ground that only shows from above.

  /// Set by `apply_section`.
  struct Section {
    glm::dvec4 plane;  ///< A unit normal and an offset, in the world.
    MaterialId cap;
    bool by_part = false;  ///< Each object is capped in its own material, and `cap` is for where they overlap.
  };
  std::optional<Section> section;
  /// Set by `with_inspection`, where sheets of this material and the next lie on the model as a map of its faults.
  std::optional<MaterialId> first_map_material;

  MaterialId add_material(const Material& material) {
    materials.push_back(material);
    return static_cast<MaterialId>(materials.size() - 1);
  }
};

}  // namespace kerf
