#include "render/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace kerf {
namespace {

using std::ranges::any_of;

template <gpu::uint... kKinds>
bool has_surface(const CompiledScene& compiled) {
  return (compiled.surface_kinds & ((1U << kKinds) | ...)) != 0;
}

bool has_map(const gpu::Material& material, int map) { return (material.maps >> map & 1) != 0; }

bool has_scattering(const CompiledScene& compiled) {
  return any_of(compiled.materials,
                [](const gpu::Material& m) { return m.transmission > 0 && m.scattering != glm::vec4(0); });
}

bool has_transparent_shadows(const CompiledScene& compiled) {
  return compiled.has_thin_glass || compiled.has_nesting || has_scattering(compiled) ||
         any_of(compiled.materials, [&](const gpu::Material& m) {
           return m.alpha < 1 || (m.transmission > 0 && m.ior == 1) || has_map(m, gpu::MAP_ALPHA) ||
                  (m.vertex_colors & gpu::VERTEX_ALPHA) != 0;
         });
}

bool has_decals(const CompiledScene& compiled) {
  return any_of(compiled.materials, [](const auto& m) { return has_map(m, gpu::MAP_DECAL); }) ||
         any_of(compiled.textures, [](const gpu::Texture& map) {
           return map.covers != 0 || map.wrap_u == gpu::WRAP_BORDER || map.wrap_v == gpu::WRAP_BORDER;
         });
}

bool has_specular_color(const CompiledScene& compiled) {
  return any_of(compiled.materials, [](const gpu::Material& m) {
    return glm::vec3(m.specular_color) != glm::vec3(1) || has_map(m, gpu::MAP_SPECULAR) ||
           has_map(m, gpu::MAP_SPECULAR_COLOR);
  });
}

struct Feature {
  const char* name;
  bool (*is_used)(const CompiledScene&);
  bool affects_traversal = false;
};

constexpr auto kFeatures = std::to_array<Feature>({
    {"HAS_TRIANGLES", [](const CompiledScene& compiled) { return compiled.has_mesh_objects; }, true},
    {"HAS_SOLIDS", [](const CompiledScene& compiled) { return compiled.has_solids; }, true},
    {"HAS_FLOOR", [](const CompiledScene& compiled) { return compiled.floor.instance != NO_INDEX; }, true},
    {"HAS_QUADRICS", has_surface<gpu::SURFACE_QUADRIC>, true},
    {"HAS_FACETS", has_surface<gpu::SURFACE_FACETED_CONE, gpu::SURFACE_FACETED_SPHERE>, true},
    {"HAS_TORI", has_surface<gpu::SURFACE_TORUS>, true},
    {"HAS_MESH_OPERANDS", has_surface<gpu::SURFACE_MESH>, true},
    {"HAS_MANY_INSTANCES", [](const CompiledScene& compiled) { return compiled.has_many_instances; }, true},
    {"HAS_MERGED_INSTANCES",
     [](const CompiledScene& compiled) { return any_of(compiled.members, &gpu::InstanceMembers::member_count); }, true},
    {"HAS_SECTION",
     [](const CompiledScene& compiled) { return any_of(compiled.instances, &gpu::Instance::is_clipped); }, true},
    {"HAS_MOTION", [](const CompiledScene& compiled) { return compiled.moves(); }, true},
    {"HAS_GLASS", [](const CompiledScene& compiled) { return !compiled.translucent.empty(); }},
    {"HAS_NESTING", [](const CompiledScene& compiled) { return compiled.has_nesting; }},
    {"HAS_TOUCHING", [](const CompiledScene& compiled) { return compiled.has_touching; }},
    {"HAS_SCATTERING", has_scattering},
    {"HAS_TRANSPARENT_SHADOWS", has_transparent_shadows},
    {"HAS_EMITTERS",
     [](const CompiledScene& compiled) {
       return any_of(compiled.materials, [](const auto& m) { return m.emission != glm::vec4(0); });
     }},
    {"HAS_TEXTURES",
     [](const CompiledScene& compiled) { return !compiled.vertex_uvs.empty() || !compiled.vertex_colors.empty(); }},
    {"HAS_SUN_DISCS", [](const CompiledScene& compiled) { return any_of(compiled.lights, is_sun_disc); }},
    {"HAS_ENVMAP_SAMPLING", [](const CompiledScene& compiled) { return !compiled.environments->envmap_cdf.empty(); }},
    {"HAS_ONE_SIDED",
     [](const CompiledScene& compiled) {
       return std::ranges::count(compiled.instances, gpu::FACES_ONE_SIDED, &gpu::Instance::faces) > 0;
     }},
    {"HAS_DECALS", has_decals},
    {"HAS_SPECULAR_COLOR", has_specular_color},
    {"HAS_CLEARCOAT",
     [](const CompiledScene& compiled) {
       return any_of(compiled.materials, [](const auto& m) { return m.clearcoat > 0; });
     }},
    {"HAS_SHEEN",
     [](const CompiledScene& compiled) {
       return any_of(compiled.materials, [](const auto& m) { return m.sheen != glm::vec4(0); });
     }},
});

Features feature_named(std::string_view macro) {
  return 1U << (std::ranges::find(kFeatures, macro, &Feature::name) - kFeatures.begin());
}

}  // namespace

Features features_of(const CompiledScene& compiled) {
  Features features = 0;
  for (size_t i = 0; i < kFeatures.size(); ++i) features |= kFeatures[i].is_used(compiled) ? 1U << i : 0;
  return features;
}

Features geometry_features(Features features) {
  for (size_t i = 0; i < kFeatures.size(); ++i) features &= kFeatures[i].affects_traversal ? ~0U : ~(1U << i);
  return features;
}

Features picking_features(Features features) {
  return geometry_features(features) | (features & feature_named("HAS_ONE_SIDED"));
}

bool has_feature(Features features, std::string_view macro) { return (features & feature_named(macro)) != 0; }

std::string build_options(Features features) {
  std::string options;
  for (size_t i = 0; i < kFeatures.size(); ++i)
    options += fmt::format("-D{}={} ", kFeatures[i].name, features >> i & 1);
  return options;
}

}  // namespace kerf
