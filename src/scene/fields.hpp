// The description of a key of the scene format, and the table of a material's.
#pragma once

#include <string>
#include <vector>

#include "scene/limits.hpp"
#include "scene/material.hpp"
#include "types.h"

namespace kerf {

/// The numbers that are allowed somewhere, both ends included.
struct Range {
  double low = -limits::kMagnitude;
  double high = limits::kMagnitude;
};
constexpr Range kLength{1 / limits::kMagnitude, limits::kMagnitude};
constexpr Range kNonNegative{0, limits::kMagnitude};
constexpr Range kFraction{0, 1};

/// One key. The reader, the JSON Schema and the window's panels all follow these.
struct Field {
  enum class Type {
    number,
    triple,  ///< Three numbers, or one for all three.
    color,   ///< Likewise.
    vector,
    direction,  ///< A vector that is not zero.
    object,     ///< With `members`.
    other,      ///< As `schema` says.
  };

  std::string key;
  Type type = Type::number;
  Range range;
  std::string description;
  glm::dvec3 fallback{0};
  bool is_required = false;
  bool is_advanced = false;  ///< The panel shows it only on request.
  std::vector<Field> members;
  std::string schema;

  [[nodiscard]] bool is_numeric() const { return type < Type::object; }
};
using Fields = std::vector<Field>;

/// Calls `visit(field, member of the material, member of the device's struct)`. The defaults are those of `Material`.
void for_each_field(auto& material, auto visit) {
  using enum Field::Type;
  using D = gpu::Material;
  const auto advanced = [](Field field) {
    field.is_advanced = true;
    return field;
  };
  visit({"color", color, kFraction, "It tints glass at each crossing"}, material.color, &D::color);
  visit({"metallic", number, kFraction}, material.metallic, &D::metallic);
  visit({"roughness", number, kFraction}, material.roughness, &D::roughness);
  visit(advanced({"specular", number, kFraction, "0 is pure Lambert"}), material.specular, &D::specular);
  visit({"transmission", number, kFraction, "1 is glass"}, material.transmission, &D::transmission);
  visit(advanced({"ior", number, {0.1, 10}, "The index of refraction, against air"}), material.ior, &D::ior);
  visit(advanced({"alpha", number, kFraction, "The share of light that the surface stops"}), material.alpha, &D::alpha);
  visit({"emission", triple, kNonNegative, "Radiance"}, material.emission, &D::emission);
  visit(advanced({"clearcoat", number, kFraction, "The strength of a varnish over the rest"}), material.clearcoat,
        &D::clearcoat);
  visit(advanced({"clearcoat_roughness", number, kFraction}), material.clearcoat_roughness, &D::clearcoat_roughness);
  visit(advanced({"sheen", color, kFraction, "The color of the fibers of cloth, which shows at grazing angles"}),
        material.sheen, &D::sheen);
  visit(advanced({"sheen_roughness", number, kFraction}), material.sheen_roughness, &D::sheen_roughness);
}

/// Likewise, for a `Medium`.
void for_each_medium_field(auto& medium, auto visit) {
  using enum Field::Type;
  using D = gpu::Material;
  visit({"absorption", triple, kNonNegative, "Per scene unit"}, medium.absorption, &D::absorption);
  visit({"scattering", triple, kNonNegative, "Per scene unit"}, medium.scattering, &D::scattering);
  visit({"anisotropy", number, {-1, 1}, "Henyey and Greenstein's g"}, medium.anisotropy, &D::anisotropy);
}

}  // namespace kerf
