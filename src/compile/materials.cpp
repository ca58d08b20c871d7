#include "compile/materials.hpp"

#include <algorithm>
#include <map>

#include "scene/fields.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Includes kerf's built-in materials. The reader enforces the limit on the user's.
constexpr size_t kMaxMaterials = gpu::TERMINAL_EMPTY - gpu::TERMINAL;
/// At |g| = 1 the phase function is a delta distribution.
constexpr float kMaxAnisotropy = 0.9999F;

float widened(float value) { return value; }
glm::vec4 widened(const glm::vec3& value) { return {value, 0}; }

gpu::Material device_material(const Material& material) {
  gpu::Material device{.alpha_cutoff = material.alpha_cutoff,
                       .normal_scale = material.normal_scale,
                       .first_texture = NO_INDEX,
                       .specular_color = {material.specular_color, material.occlusion_strength},
                       .clearcoat_normal_scale = material.clearcoat_normal_scale};
  if (material.vertex_colors) device.vertex_colors = material.unlit ? gpu::VERTEX_EMISSION : gpu::VERTEX_COLOR;
  if (material.vertex_alpha) device.vertex_colors |= gpu::VERTEX_ALPHA;
  const auto copy = [&](const Field& /*field*/, const auto& value, auto member) { device.*member = widened(value); };
  for_each_field(material, copy);
  for_each_medium_field(material.medium, copy);
  device.anisotropy = std::clamp(device.anisotropy, -kMaxAnisotropy, kMaxAnisotropy);
  return device;
}

gpu::Texture device_texture(const Texture& texture, bool is_srgb, std::uint32_t first_texel,
                            std::uint32_t first_mipmap_texel) {
  const auto row = [&](int i) {
    const glm::vec2 weights(texture.transform[0][i], texture.transform[1][i]);
    return texture.uv_set == 0 ? glm::vec4(weights, 0, 0) : glm::vec4(0, 0, weights);
  };
  return {.u_row = row(0),
          .v_row = row(1),
          .offset = texture.transform[2],
          .first_texel = first_texel,
          .width = static_cast<gpu::uint>(texture.bitmap->width),
          .height = static_cast<gpu::uint>(texture.bitmap->height),
          .wrap_u = static_cast<gpu::uchar>(texture.wrap[0]),
          .wrap_v = static_cast<gpu::uchar>(texture.wrap[1]),
          .is_nearest = static_cast<gpu::uchar>(texture.nearest),
          .channel = static_cast<gpu::uchar>(texture.channel),
          .first_mipmap_texel = first_mipmap_texel,
          .is_srgb = static_cast<gpu::uchar>(is_srgb),
          .covers = static_cast<gpu::uchar>(texture.covers)};
}

}  // namespace

void add_materials(const std::vector<Material>& materials, CompiledScene& compiled) {
  if (materials.size() > kMaxMaterials) {
    fail("the scene has {} materials; the limit is {}", materials.size(), kMaxMaterials);
  }
  std::map<const Bitmap::Texels*, std::uint32_t> first_texels;
  const auto add_once = [&](const std::shared_ptr<const Bitmap::Texels>& texels) {
    const auto [known, is_new] = first_texels.try_emplace(texels.get(), next_index(compiled.bitmaps));
    if (is_new && compiled.bitmaps.size() + texels->size() > NO_INDEX)
      fail("the textures have over {} texels", NO_INDEX);
    if (is_new) compiled.bitmaps.append(texels);
    return known->second;
  };
  for (const auto& material : materials) {
    auto& added = compiled.materials.emplace_back(device_material(material));
    if (!material.maps) continue;
    added.first_texture = next_index(compiled.textures);
    for (const Texture* texture : material.maps->all()) {
      auto& entry = compiled.textures.emplace_back();
      const auto& bitmap = texture->bitmap;
      if (!bitmap) continue;
      added.maps |= 1U << (next_index(compiled.textures) - 1 - added.first_texture);
      const bool is_srgb = material.maps->is_srgb(texture);
      const auto first_texel = add_once(member_of(bitmap, bitmap->texels));
      // Alpha is the same in both kinds of mipmap, and usually comes with a color.
      entry = device_texture(*texture, is_srgb, first_texel,
                             add_once(bitmap->mipmaps(is_srgb || texture->channel == Texture::kAlpha)));
    }
  }
}

}  // namespace kerf
