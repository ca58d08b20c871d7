#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kerf/scene.hpp"
#include "scene/camera.hpp"
#include "scene/environment.hpp"
#include "scene/node.hpp"

namespace kerf {

/// Coefficients are per scene unit.
struct Medium {
  glm::vec3 absorption{0};
  glm::vec3 scattering{0};
  float anisotropy = 0;
};

/// glTF's metallic-roughness model.
struct Material {
  glm::vec3 color{1};
  float metallic = 0;
  float roughness = 0.5F;
  float specular = 1;
  float transmission = 0;
  float ior = 1.5F;
  float alpha = 1;  ///< The share of light that the surface stops at all.
  glm::vec3 emission{0};
  Medium medium;

  [[nodiscard]] bool emits() const { return emission != glm::vec3(0); }
};

struct PointLight {
  glm::dvec3 position;
  glm::vec3 intensity;
};
struct Sun {
  glm::dvec3 direction;  ///< The way its light travels; of length 1.
  glm::vec3 irradiance;
  double diameter = 0;  ///< In degrees. It softens shadows in `path`.
};
using Light = std::variant<PointLight, Sun>;

constexpr MaterialId kDefaultMaterial = 0;

/// What a bare model is made of where it names no material.
inline const Material kModelMaterial{.color = {0.80F, 0.42F, 0.16F}, .roughness = 0.4F};

/// What the user described, and nothing else: see `staged` for the defaults that make it presentable.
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
  std::vector<std::string> warnings;

  // Set by `staged`.
  Bounds subject;                ///< What is worth framing.
  std::optional<double> ground;  ///< The height of the last object, if that is a ground that only shows from above.

  MaterialId add_material(const Material& material) {
    materials.push_back(material);
    return static_cast<MaterialId>(materials.size() - 1);
  }
};

}  // namespace kerf
