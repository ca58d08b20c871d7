#include "render/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace kerf {
namespace {

using std::ranges::any_of;

template <gpu::uint... kKinds>
bool has_surface(const FlatScene& flat) {
  return any_of(flat.surfaces, [](const gpu::Surface& surface) { return ((surface.kind == kKinds) || ...); });
}

bool has_haze(const FlatScene& flat) {
  return any_of(flat.materials,
                [](const gpu::Material& m) { return m.transmission > 0 && m.scattering != glm::vec4(0); });
}

bool has_veils(const FlatScene& flat) {
  return flat.has_sheets || flat.has_nesting || has_haze(flat) || any_of(flat.materials, [&](const gpu::Material& m) {
           return m.alpha < 1 || (m.transmission > 0 && m.ior == 1) ||
                  (m.first_texture != NO_INDEX && flat.textures[m.first_texture + gpu::MAP_ALPHA].width > 0);
         });
}

struct Feature {
  const char* name;
  bool (*is_used)(const FlatScene&);
};

constexpr std::array<Feature, 17> kFeatures{{
    {"HAS_TRIANGLES", [](const FlatScene& flat) { return flat.has_mesh_objects; }},
    {"HAS_SOLIDS", [](const FlatScene& flat) { return !flat.cells.empty(); }},
    {"HAS_QUADRICS", has_surface<gpu::SURFACE_QUADRIC>},
    {"HAS_FACETS", has_surface<gpu::SURFACE_PYRAMID, gpu::SURFACE_FACETED_SPHERE>},
    {"HAS_TORI", has_surface<gpu::SURFACE_TORUS>},
    {"HAS_MESH_OPERANDS", has_surface<gpu::SURFACE_MESH>},
    {"HAS_MANY_INSTANCES", [](const FlatScene& flat) { return flat.instances.size() > 1; }},
    {"HAS_CLIPPING", [](const FlatScene& flat) { return any_of(flat.instances, &gpu::Instance::is_clipped); }},
    {"HAS_GLASS", [](const FlatScene& flat) { return !flat.translucent.empty(); }},
    {"HAS_NESTING", [](const FlatScene& flat) { return flat.has_nesting; }},
    {"HAS_TOUCHING", [](const FlatScene& flat) { return flat.has_touching; }},
    {"HAS_HAZE", has_haze},
    {"HAS_VEILS", has_veils},
    {"HAS_EMITTERS",
     [](const FlatScene& flat) {
       return any_of(flat.materials, [](const auto& m) { return m.emission != glm::vec4(0); });
     }},
    {"HAS_TEXTURES", [](const FlatScene& flat) { return !flat.corner_places.empty() || !flat.corner_colors.empty(); }},
    {"HAS_SUN_DISCS", [](const FlatScene& flat) { return any_of(flat.lights, is_sun_disc); }},
    {"HAS_GLARE", [](const FlatScene& flat) { return !flat.environments->bright_texels.empty(); }},
}};

}  // namespace

Features features_of(const FlatScene& flat) {
  Features features = 0;
  for (size_t i = 0; i < kFeatures.size(); ++i) features |= kFeatures[i].is_used(flat) ? 1U << i : 0;
  return features;
}

std::string build_options(Features features) {
  std::string options;
  for (size_t i = 0; i < kFeatures.size(); ++i)
    options += fmt::format("-D{}={} ", kFeatures[i].name, features >> i & 1);
  return options;
}

}  // namespace kerf
