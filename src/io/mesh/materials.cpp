#include "io/mesh/materials.hpp"

#include <assimp/GltfMaterial.h>
#include <assimp/ObjMaterial.h>
#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>
#include <utility>

#include "scene/limits.hpp"

namespace kerf::meshes {
namespace {

constexpr auto kLargest = static_cast<float>(limits::kMagnitude);
constexpr int kRed = 0;
constexpr int kGreen = 1;
constexpr int kBlue = 2;
constexpr int kAlpha = 3;

/// A NaN becomes 0.
float within(float value, float most) { return value > 0 ? std::min(value, most) : 0; }

template <class... Key>
float number_or(float otherwise, float most, const aiMaterial& material, Key... key) {
  material.Get(key..., otherwise);
  return within(otherwise, most);
}

template <class... Key>
glm::vec3 color_or(float otherwise, float most, const aiMaterial& material, Key... key) {
  aiColor3D color(otherwise);
  material.Get(key..., color);
  return {within(color.r, most), within(color.g, most), within(color.b, most)};
}

template <class... Key>
std::string text_of(const aiMaterial& material, Key... key) {
  aiString text;
  material.Get(key..., text);
  return text.C_Str();
}

bool is_gltf2(const aiMaterial& material) { return !text_of(material, AI_MATKEY_GLTF_ALPHAMODE).empty(); }

bool has_holes(const Texture& texture) {
  return texture.bitmap && std::ranges::any_of(texture.bitmap->texels, [](const auto& texel) { return texel.a < 255; });
}

Texture alpha_of(Texture texture) {
  texture.channel = kAlpha;
  return has_holes(texture) ? texture : Texture{};
}

}  // namespace

std::optional<MaterialId> MaterialReader::material_of(const aiMesh& part) {
  const unsigned index = part.mMaterialIndex;
  // Some programs write a color of their own choosing into every STL header.
  const bool colored = part.HasVertexColors(0) && source_.extension != ".stl";
  if (is_default(index) && !colored) return std::nullopt;
  const auto [known, is_new] = known_.try_emplace({index, colored, part.HasTextureCoords(0)});
  if (!is_new) return known->second;

  auto material = is_default(index) ? Material{} : read(*imported_.mMaterials[index]);
  material.vertex_colors = colored;
  if (material.maps && !part.HasTextureCoords(0)) {
    source_.warn(
        fmt::format("mesh \"{}\" has no texture coordinates, so its textures are not drawn", part.mName.C_Str()));
    material.maps = nullptr;
  }
  return known->second = source_.scene.add_material(material);
}

/// Assimp adds a default material to every file: by that name, or for glTF 2 as the last one.
bool MaterialReader::is_default(unsigned index) const {
  if (index >= imported_.mNumMaterials) return true;
  const aiMaterial& source_value = *imported_.mMaterials[index];
  if (is_gltf2(source_value)) return index + 1 == imported_.mNumMaterials;
  const auto name = text_of(source_value, AI_MATKEY_NAME);
  return (name.empty() || name == AI_DEFAULT_MATERIAL_NAME) && source_value.GetTextureCount(aiTextureType_DIFFUSE) == 0;
}

Material MaterialReader::read(const aiMaterial& source_value) {
  Material material{.color = color_or(1, 1, source_value, AI_MATKEY_COLOR_DIFFUSE),
                    .metallic = number_or(0, 1, source_value, AI_MATKEY_METALLIC_FACTOR),
                    .roughness = number_or(0.5F, 1, source_value, AI_MATKEY_ROUGHNESS_FACTOR),
                    .emission = color_or(0, kLargest, source_value, AI_MATKEY_COLOR_EMISSIVE)};
  MaterialTextures maps;
  maps.color = textures_.read(source_value, aiTextureType_DIFFUSE);
  maps.emission = textures_.read(source_value, aiTextureType_EMISSIVE);
  maps.normal = textures_.read(source_value, aiTextureType_NORMALS);
  // OBJ exporters and glTF 1 leave the factor of a texture black.
  if (!is_gltf2(source_value) && maps.color.bitmap && material.color == glm::vec3(0)) material.color = glm::vec3(1);
  if (source_.is_gltf()) read_gltf(source_value, material, maps);
  if (source_.extension == ".obj") read_mtl(source_value, material, maps);
  if (source_.extension == ".3mf") material.color = glm::convertSRGBToLinear(material.color);

  // Without its emission texture, the whole part would emit.
  if (source_value.GetTextureCount(aiTextureType_EMISSIVE) > 0 && !maps.emission.bitmap)
    material.emission = glm::vec3(0);
  if (material.alpha == 0)
    source_.warn(fmt::format("material \"{}\" is fully transparent", text_of(source_value, AI_MATKEY_NAME)));
  if (std::ranges::any_of(maps.all(), [](const Texture* map) { return map->bitmap != nullptr; })) {
    material.maps = std::make_shared<MaterialTextures>(std::move(maps));
  }
  return material;
}

void MaterialReader::read_gltf(const aiMaterial& source_value, Material& material, MaterialTextures& maps) {
  extras_.complete(text_of(source_value, AI_MATKEY_NAME), material);
  maps.metallic = textures_.read(source_value, aiTextureType_UNKNOWN, kBlue);
  maps.roughness = textures_.read(source_value, aiTextureType_UNKNOWN, kGreen);
  source_value.Get(AI_MATKEY_GLTF_TEXTURE_SCALE(aiTextureType_NORMALS, 0), material.normal_scale);
  if (float gloss = 0; source_value.Get(AI_MATKEY_GLOSSINESS_FACTOR, gloss) == AI_SUCCESS) {
    material.metallic = 0;
    material.roughness = 1 - within(gloss, 1);
  }

  if (const auto mode = text_of(source_value, AI_MATKEY_GLTF_ALPHAMODE); mode == "MASK" || mode == "BLEND") {
    const float cutoff = number_or(0.5F, kLargest, source_value, AI_MATKEY_GLTF_ALPHACUTOFF);
    if (mode == "MASK") material.alpha_cutoff = cutoff;
    if (mode == "BLEND" || cutoff > 0) {
      material.alpha = number_or(1, 1, source_value, AI_MATKEY_OPACITY);
      maps.alpha = alpha_of(maps.color);
    }
  }

  material.ior = std::max(number_or(material.ior, 10, source_value, AI_MATKEY_REFRACTI), 1.0F);
  material.transmission = number_or(0, 1, source_value, AI_MATKEY_TRANSMISSION_FACTOR);
  maps.transmission = textures_.read(source_value, aiTextureType_TRANSMISSION, kRed);
  material.thin = number_or(0, 1, source_value, AI_MATKEY_VOLUME_THICKNESS_FACTOR) == 0;
  const float distance = number_or(kLargest, kLargest, source_value, AI_MATKEY_VOLUME_ATTENUATION_DISTANCE);
  const auto left = glm::max(color_or(1, 1, source_value, AI_MATKEY_VOLUME_ATTENUATION_COLOR), 1e-6F);
  if (distance > 0) material.medium.absorption = -glm::log(left) / distance;
}

void MaterialReader::read_mtl(const aiMaterial& source_value, Material& material, MaterialTextures& maps) {
  if (maps.emission.bitmap && !material.emits()) material.emission = glm::vec3(1);

  // A Phong exponent n is about a GGX width of sqrt(2 / (n + 2)).
  const float exponent = number_or(0, kLargest, source_value, AI_MATKEY_SHININESS);
  material.roughness = number_or(std::pow(2 / (exponent + 2), 0.25F), 1, source_value, AI_MATKEY_ROUGHNESS_FACTOR);
  if (color_or(0, 1, source_value, AI_MATKEY_COLOR_SPECULAR) == glm::vec3(0)) material.specular = 0;
  maps.metallic = textures_.read(source_value, aiTextureType_METALNESS);
  maps.roughness = textures_.read(source_value, aiTextureType_DIFFUSE_ROUGHNESS);
  if (maps.metallic.bitmap) material.metallic = 1;
  if (maps.roughness.bitmap) material.roughness = 1;

  maps.alpha = textures_.read(source_value, aiTextureType_OPACITY);
  if (has_holes(maps.alpha)) maps.alpha.channel = kAlpha;
  material.alpha = number_or(1, 1, source_value, AI_MATKEY_OPACITY);
  int model = 0;
  source_value.Get(AI_MATKEY_OBJ_ILLUM, model);
  if (material.alpha < 1 && (model == 4 || model == 6 || model == 7)) {
    material.transmission = 1 - std::exchange(material.alpha, 1.0F);
    material.specular = 1;
    material.ior = std::max(number_or(1, 10, source_value, AI_MATKEY_REFRACTI), 1.0F);
  }
}

}  // namespace kerf::meshes
