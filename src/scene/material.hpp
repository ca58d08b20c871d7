#pragma once

#include <array>
#include <glm/glm.hpp>
#include <glm/gtc/type_precision.hpp>
#include <memory>
#include <vector>

namespace kerf {

/// Coefficients are per scene unit.
struct Medium {
  glm::vec3 absorption{0};
  glm::vec3 scattering{0};
  float anisotropy = 0;  ///< The Henyey-Greenstein g: the mean cosine of the scattering angle.
};

/// RGBA as its file has it, rows from the top.
struct Bitmap {
  int width = 0;
  int height = 0;
  std::vector<glm::u8vec4> texels;
};

struct Texture {
  enum class Wrap { repeat, clamp, mirror };

  std::shared_ptr<const Bitmap> bitmap;  ///< Null for no texture.
  int channel = 0;                       ///< That holds a single number.
  int uv_set = 0;                        ///< Which of `Mesh::uvs` it uses: 0 or 1.
  glm::mat3x2 transform{1};              ///< The UV transform. (0, 0) is the bitmap's top left corner.
  std::array<Wrap, 2> wrap{};
  bool nearest = false;
};

/// Each texture multiplies the factor of the same name. Color textures are sRGB.
struct MaterialTextures {
  Texture color, alpha, metallic, roughness, transmission, emission, normal;

  [[nodiscard]] std::array<const Texture*, 7> all() const {
    return {&color, &alpha, &metallic, &roughness, &transmission, &emission, &normal};
  }
};

/// glTF's metallic-roughness model.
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

  // Only materials from mesh files have textures.
  std::shared_ptr<const MaterialTextures> maps;
  float alpha_cutoff = 0;  ///< If not zero, the threshold for alpha masking.
  float normal_scale = 1;
  bool vertex_colors = false;
  bool thin = false;  ///< Thin-walled: transmitted light is not refracted, and the mesh has no interior.

  [[nodiscard]] bool emits() const { return emission != glm::vec3(0); }
  [[nodiscard]] bool transmits() const { return transmission > 0; }
};

inline float luminance(const glm::vec3& color) { return glm::dot(color, {0.2126F, 0.7152F, 0.0722F}); }

}  // namespace kerf
