#pragma once

#include <glm/glm.hpp>
#include <memory>
#include <string>
#include <vector>

namespace kerf {

/// Linear RGB, rows from the top.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<glm::vec3> texels;
  std::vector<std::string> warnings;  ///< Of what was mended as it was read.
};

/// The light from infinitely far away. Its image is made for Y up: world (x, y, z) looks up (x, z, -y).
struct Environment {
  enum class Layout {
    panorama,  ///< Equirectangular, centered on world +Y. A plain color is a panorama of one texel.
    cubemap,   ///< Six square faces stacked downwards: +X, -X, +Y, -Y, +Z, -Z, by OpenGL's rules.
  };

  std::string name;
  Layout layout = Layout::panorama;
  std::shared_ptr<const Image> image;
};

Environment plain_environment(std::string name, const glm::vec3& color);

/// The world direction through the center of a texel, and the solid angle that the texel covers.
struct TexelCone {
  glm::vec3 direction;
  float solid_angle;
};
TexelCone texel_cone(Environment::Layout layout, const Image& image, int column, int row);

}  // namespace kerf
