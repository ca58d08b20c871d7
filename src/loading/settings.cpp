#include "loading/settings.hpp"

#include <fmt/core.h>

#include "io/image/images.hpp"
#include "kerf/error.hpp"
#include "loading/format.hpp"
#include "scene/skies.hpp"

namespace kerf {
namespace {

void assign(float& member, const glm::dvec3& numbers) { member = static_cast<float>(numbers.x); }
void assign(glm::vec3& member, const glm::dvec3& numbers) { member = numbers; }

Light read_light(const JsonValue& value) {
  const auto [type, light] = light_types().open(value, "light type");
  if (light.has("name") && !value["name"].is_string()) value["name"].fail("expected a string");
  if (type.name == "sun") return Sun{light.numbers("direction"), light.numbers("irradiance"), light.number("diameter")};
  PointLight point{light.numbers("position"), light.numbers("intensity")};
  if (const auto spot = light.object("spot")) {
    const double outer = spot->number("outer_angle");
    point.spot = {spot->numbers("direction"),
                  spot->has("inner_angle") ? spot->value["inner_angle"].number({0, outer}) : 0, outer};
  }
  return point;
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
    stack.warnings.insert(stack.warnings.end(), face.warnings.begin(), face.warnings.end());
  }
  return stack;
}

}  // namespace

Camera read_camera(const JsonValue& value) {
  const JsonObject object(value, camera_fields());
  Camera camera{object.numbers("eye"), object.numbers("target"), object.numbers("up"), object.number("fov")};
  const double distance = glm::distance(camera.eye, camera.target);
  if (distance < kLength.low) value.fail("the eye is at the target");
  if (const auto projection = value.find("projection")) {
    camera.orthographic = projection->choice("projection", {"perspective", "orthographic"}) == 1;
  }
  if (object.has("height") && object.has("fov")) value["height"].fail(R"(give either "height" or "fov")");
  if (object.has("height")) camera.fov = fov_showing(object.number("height"), distance);
  camera.aperture = object.number("aperture");
  if (object.has("focus_distance")) camera.focus_distance = object.number("focus_distance");
  return camera;
}

Environment read_environment(const std::string& name, const JsonValue& value, const OnFile& on_file) {
  const JsonObject object(value, environment_fields());
  if (value.members().size() != 1) value.fail(R"(expected exactly one of "color", "cubemap" and "image")");
  if (object.has("color")) return plain_environment(name, object.numbers("color"));
  if (const auto image = value.find("image")) {
    return {name, Environment::Layout::panorama, std::make_shared<Image>(read_image_at(*image, on_file))};
  }
  const auto cubemap = value["cubemap"];
  return {name, Environment::Layout::cubemap,
          cubemap.is_string() ? procedural_sky(sky_names()[cubemap.choice("built-in cubemap", sky_names())]).image
                              : std::make_shared<Image>(read_cubemap(cubemap, on_file))};
}

Material read_material(const JsonValue& value) {
  const auto read_from = [](const JsonObject& object) {
    return [&object](const Field& field, auto& member, auto /*device*/) { assign(member, object.numbers(field.key)); };
  };
  Material material;
  const JsonObject object(value, material_fields());
  for_each_field(material, read_from(object));
  if (const auto medium = object.object("medium")) for_each_medium_field(material.medium, read_from(*medium));
  return material;
}

void read_settings(const JsonValue& document, Scene& scene, const EnvironmentReader& environment_of) {
  if (const auto ground = document.find("ground"); ground && ground->boolean()) scene.kind = Scene::Kind::z_up_model;
  if (const auto studio = document.find("studio")) scene.is_studio = studio->boolean();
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
