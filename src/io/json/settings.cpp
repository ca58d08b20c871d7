#include "io/json/settings.hpp"

#include <fmt/core.h>

#include "io/image/images.hpp"
#include "kerf/error.hpp"
#include "scene/skies.hpp"

namespace kerf {
namespace {

constexpr Range kShare{0, 1};

constexpr Range kAmount{0, limits::kMagnitude};

void read_into(float& field, const JsonValue& object, const std::string& key, Range range) {
  if (const auto value = object.find(key)) field = static_cast<float>(value->number(range));
}

void read_into(glm::vec3& field, const JsonValue& object, const std::string& key, Range range) {
  if (const auto value = object.find(key)) field = value->vector_or_number(range);
}

Spot read_spot(const JsonValue& value) {
  value.allow_only({"direction", "inner_angle", "outer_angle"});
  Spot spot{value["direction"].direction()};
  if (const auto outer = value.find("outer_angle")) spot.outer_angle = outer->number({0.5, 180});
  if (const auto inner = value.find("inner_angle")) spot.inner_angle = inner->number({0, spot.outer_angle});
  return spot;
}

Light read_light(const JsonValue& value) {
  if (const auto name = value.find("name"); name && !name->is_string()) name->fail("expected a string");
  if (value["type"].choice("light type", {"point", "sun"}) == 0) {
    value.allow_only({"type", "name", "position", "intensity", "spot"});
    PointLight point{value["position"].vector(), value["intensity"].vector_or_number({0, 1e18})};
    if (const auto spot = value.find("spot")) point.spot = read_spot(*spot);
    return point;
  }
  value.allow_only({"type", "name", "direction", "irradiance", "diameter"});
  const auto diameter = value.find("diameter");
  return Sun{value["direction"].direction(), value["irradiance"].vector_or_number(kAmount),
             diameter ? diameter->number({0, 90}) : 0};
}

Image read_image_at(const JsonValue& value, const OnFile& on_file) {
  const auto path = value.path();
  if (on_file) on_file(path);
  try {
    return read_image(path);
  } catch (const Error& error) {
    value.fail(error.what());
  }
}

Image read_cubemap(const JsonValue& value, const OnFile& on_file) {
  Image stack;
  for (const auto& item : value.items(6)) {
    const auto face = read_image_at(item, on_file);
    if (stack.width == 0) stack.width = face.width;
    if (face.width != stack.width || face.height != stack.width) {
      item.fail(fmt::format("the face is {}x{}; expected {}x{}", face.width, face.height, stack.width, stack.width));
    }
    stack.height += face.height;
    stack.texels.insert(stack.texels.end(), face.texels.begin(), face.texels.end());
  }
  return stack;
}

}  // namespace

Camera read_camera(const JsonValue& value) {
  value.allow_only({"eye", "target", "up", "fov", "projection", "height", "aperture", "focus_distance"});
  Camera camera{.eye = value["eye"].vector()};
  if (const auto target = value.find("target")) camera.target = target->vector();
  if (const auto up = value.find("up")) camera.up = up->direction();
  if (const auto fov = value.find("fov")) camera.fov = fov->number({0.001, 179});
  const double distance = glm::distance(camera.eye, camera.target);
  if (distance < kLength.low) value.fail("the eye is at the target");
  if (const auto projection = value.find("projection")) {
    camera.orthographic = projection->choice("projection", {"perspective", "orthographic"}) == 1;
  }
  if (const auto height = value.find("height")) {
    if (value.find("fov")) height->fail(R"(give either "height" or "fov")");
    camera.fov = fov_showing(height->number(kLength), distance);
  }
  if (const auto aperture = value.find("aperture")) camera.aperture = aperture->number(kAmount);
  if (const auto focus = value.find("focus_distance")) camera.focus_distance = focus->number(kLength);
  return camera;
}

Environment read_environment(const std::string& name, const JsonValue& value, const OnFile& on_file) {
  value.allow_only({"color", "cubemap", "image"});
  if (value.members().size() != 1) value.fail(R"(expected exactly one of "color", "cubemap" and "image")");
  if (const auto color = value.find("color")) return plain_environment(name, color->vector_or_number(kAmount));
  if (const auto image = value.find("image")) {
    return {name, Environment::Layout::panorama, std::make_shared<Image>(read_image_at(*image, on_file))};
  }
  const auto cubemap = value["cubemap"];
  return {name, Environment::Layout::cubemap,
          cubemap.is_string() ? procedural_sky(sky_names()[cubemap.choice("built-in cubemap", sky_names())]).image
                              : std::make_shared<Image>(read_cubemap(cubemap, on_file))};
}

Material read_material(const JsonValue& value) {
  value.allow_only(
      {"color", "metallic", "roughness", "specular", "transmission", "ior", "alpha", "emission", "medium"});
  Material material;
  read_into(material.color, value, "color", kShare);
  read_into(material.metallic, value, "metallic", kShare);
  read_into(material.roughness, value, "roughness", kShare);
  read_into(material.specular, value, "specular", kShare);
  read_into(material.transmission, value, "transmission", kShare);
  read_into(material.ior, value, "ior", {0.1, 10});
  read_into(material.alpha, value, "alpha", kShare);
  read_into(material.emission, value, "emission", kAmount);
  if (const auto medium = value.find("medium")) {
    medium->allow_only({"absorption", "scattering", "anisotropy"});
    read_into(material.medium.absorption, *medium, "absorption", kAmount);
    read_into(material.medium.scattering, *medium, "scattering", kAmount);
    read_into(material.medium.anisotropy, *medium, "anisotropy", {-1, 1});
  }
  return material;
}

void read_settings(const JsonValue& document, Scene& scene, const EnvironmentReader& environment_of) {
  if (const auto ground = document.find("ground"); ground && ground->boolean()) scene.kind = Scene::Kind::z_up_model;
  if (const auto camera = document.find("camera")) scene.camera = read_camera(*camera);
  if (const auto lights = document.find("lights")) {
    for (const auto& light : lights->items()) scene.lights.push_back(read_light(light));
  }
  std::vector<std::string> names;
  if (const auto environments = document.find("environments")) {
    for (const auto& [name, value] : environments->members()) {
      scene.environments.push_back(environment_of(name, value));
      names.push_back(name);
    }
  }
  if (const auto chosen = document.find("environment")) scene.environment = chosen->choice("environment", names);
}

}  // namespace kerf
