#pragma once

#include <algorithm>
#include <array>
#include <glm/glm.hpp>
#include <memory>

#include "scene/bitmap.hpp"

namespace kerf {

/// Coefficients are per scene unit.
struct Medium {
  glm::vec3 absorption{0};
  glm::vec3 scattering{0};
  float anisotropy = 0;  ///< The Henyey-Greenstein g: the mean cosine of the scattering angle.
};

struct Texture {
  /// Beyond a border the texture is transparent.
  enum class Wrap { repeat, clamp, mirror, border };
  enum Channel { kRed, kGreen, kBlue, kAlpha };

  std::shared_ptr<const Bitmap> bitmap;  ///< Null for no texture.
  int channel = kRed;                    ///< That holds a single number.
  int uv_set = 0;                        ///< Which of `Mesh::uvs` it uses: 0 or 1.
  glm::mat3x2 transform{1};              ///< The UV transform. (0, 0) is the bitmap's top left corner.
  std::array<Wrap, 2> wrap{};
  bool nearest = false;  ///< When it is magnified.
  bool covers = false;   ///< Of `color` and `decal`: it is laid over the color by its alpha, and does not multiply it.
};

/// Each texture multiplies the factor of the same name. `decal` is a second color texture. Color textures are sRGB.
struct MaterialTextures {
  Texture color, alpha, metallic, roughness, transmission, emission, normal;
  Texture decal, specular, specular_color, clearcoat, clearcoat_roughness, clearcoat_normal, sheen, sheen_roughness;
  Texture occlusion;  ///< Only `preview` uses it: `path` traces occlusion itself.

  /// In the order of the device's `MAP_COLOR` and the rest.
  [[nodiscard]] auto all() const {
    return std::array{
        &color,           &alpha,    &metallic,       &roughness, &transmission,        &emission,         &normal,
        &decal,           &specular, &specular_color, &clearcoat, &clearcoat_roughness, &clearcoat_normal, &sheen,
        &sheen_roughness, &occlusion};
  }
  [[nodiscard]] bool is_srgb(const Texture* map) const {
    return map == &color || map == &emission || map == &decal || map == &specular_color || map == &sheen;
  }
};

/// glTF's metallic-roughness model, under a layer of sheen and a clearcoat.
struct Material {
  glm::vec3 color{1};
  float metallic = 0;
  float roughness = 0.5F;
  float specular = 1;
  float transmission = 0;
  float ior = 1.5F;
  float alpha = 1;  ///< Opacity, for alpha blending.
  glm::vec3 emission{0};
  Medium medium;
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  glm::vec3 sheen{0};
  float sheen_roughness = 0.5F;

  // Only materials from mesh files have the rest.
  std::shared_ptr<const MaterialTextures> maps;
  glm::vec3 specular_color{1};  ///< Multiplies an opaque dielectric's reflectance at normal incidence.
  float alpha_cutoff = 0;       ///< If not zero, the threshold for alpha masking.
  float normal_scale = 1;
  float clearcoat_normal_scale = 1;
  float occlusion_strength = 1;
  bool vertex_colors = false;
  bool vertex_alpha = false;
  bool unlit = false;      ///< Vertex colors multiply its emission too.
  bool thin = false;       ///< Thin-walled: transmitted light is not refracted, and the mesh has no interior.
  bool one_sided = false;  ///< The camera sees through the back faces of its meshes.

  [[nodiscard]] bool emits() const { return emission != glm::vec3(0); }
  [[nodiscard]] bool transmits() const { return transmission > 0; }

  /// Leaves `maps` null if none has a bitmap.
  void set_maps(MaterialTextures textures) {
    const bool has_any = std::ranges::any_of(textures.all(), [](const Texture* map) { return map->bitmap != nullptr; });
    maps = has_any ? std::make_shared<MaterialTextures>(std::move(textures)) : nullptr;
  }
};

inline float luminance(const glm::vec3& color) { return glm::dot(color, {0.2126F, 0.7152F, 0.0722F}); }

}  // namespace kerf
