#include "io/mesh/gltf.hpp"

#include <cstring>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>
#include <numbers>
#include <set>

#include "scene/limits.hpp"
#include "util/files.hpp"

namespace kerf::meshes {
namespace {

using nlohmann::json;

/// In a `.glb` it is the first chunk, after twenty bytes that end with its length and its type.
json read_document(const Source& source) {
  constexpr size_t kGlbHeader = 20;
  if (!source.is_gltf()) return json::object();
  auto text = read_file(source.file);
  if (text.starts_with("glTF") && text.size() > kGlbHeader) {
    std::uint32_t length = 0;
    std::memcpy(&length, &text[kGlbHeader - 2 * sizeof length], sizeof length);
    text = text.substr(kGlbHeader, length);
  }
  auto document = json::parse(text, nullptr, false);
  // Version 1 keeps its nodes by name.
  return document.contains("nodes") && document["nodes"].is_array() ? document : json::object();
}

template <class T>
T value_at(const json& object, const char* pointer, T otherwise) {
  return object.value(json::json_pointer(pointer), otherwise);
}

glm::dvec3 vector_at(const json& object, const char* key, double otherwise) {
  return glm::make_vec3(object.value(key, std::array{otherwise, otherwise, otherwise}).data());
}

glm::dmat4 transform_of(const json& node) {
  if (node.contains("matrix")) return glm::make_mat4(node["matrix"].get<std::array<double, 16>>().data());
  const auto [x, y, z, w] = node.value("rotation", std::array{0.0, 0.0, 0.0, 1.0});
  return glm::translate(glm::dmat4(1), vector_at(node, "translation", 0)) *
         glm::scale(glm::mat4_cast(glm::normalize(glm::dquat(w, x, y, z))), vector_at(node, "scale", 1));
}

/// Cameras and lights point along their node's -Z.
glm::dvec3 heading_of(const glm::dmat4& placed) { return -glm::normalize(glm::dvec3(placed[2])); }

Camera camera_of(const json& camera, const glm::dmat4& placed, const Bounds& subject) {
  const glm::dvec3 eye(placed[3]);
  const double distance =
      std::max(glm::dot(subject.center() - eye, heading_of(placed)), 0.1 * glm::length(subject.size()));
  const bool orthographic = camera.at("type") == "orthographic";
  const double fov = orthographic ? fov_showing(2 * std::abs(value_at(camera, "/orthographic/ymag", 1.0)), distance)
                                  : glm::degrees(value_at(camera, "/perspective/yfov", 0.7));
  return {eye, eye + distance * heading_of(placed), glm::normalize(glm::dvec3(placed[1])),
          std::clamp(fov, 0.001, 179.0), orthographic};
}

Light light_of(const json& light, const glm::dmat4& placed) {
  const glm::vec3 amount = glm::clamp(vector_at(light, "color", 1) * light.value("intensity", 1.0), 0.0, 1e18);
  if (light.at("type") == "directional") return Sun{heading_of(placed), amount};
  PointLight point{placed[3], amount};
  if (light.at("type") == "spot") {
    point.spot = {heading_of(placed), glm::degrees(value_at(light, "/spot/innerConeAngle", 0.0)),
                  glm::degrees(value_at(light, "/spot/outerConeAngle", std::numbers::pi / 4))};
  }
  return point;
}

}  // namespace

GltfExtras::GltfExtras(const Source& source)
    : source_(source), document_(std::make_shared<json>(read_document(source))) {
  const std::set<json> drawn{"KHR_materials_emissive_strength",
                             "KHR_materials_ior",
                             "KHR_materials_pbrSpecularGlossiness",
                             "KHR_materials_specular",
                             "KHR_materials_transmission",
                             "KHR_materials_volume",
                             "KHR_lights_punctual",
                             "KHR_texture_transform",
                             "KHR_draco_mesh_compression"};
  for (const auto& extension : document_->value("extensionsUsed", json::array())) {
    if (!drawn.contains(extension)) source.warn("the extension " + extension.dump() + " is ignored");
  }
}

void GltfExtras::complete(const std::string& name, Material& material) const try {
  // Assimp numbers materials in an order of its own.
  for (const auto& own : document_->value("materials", json::array())) {
    if (own.value("name", "") != name || glm::vec3(vector_at(own, "emissiveFactor", 0)) != material.emission) continue;
    const float strength = value_at(own, "/extensions/KHR_materials_emissive_strength/emissiveStrength", 1.0F);
    material.emission *= std::clamp<float>(strength, 0, limits::kMagnitude);
    material.specular =
        std::clamp(value_at(own, "/extensions/KHR_materials_specular/specularFactor", 1.0F), 0.0F, 1.0F);
    return;
  }
} catch (const json::exception& error) {
  source_.warn("material \"" + name + "\": its extensions are left out: " + error.what());
}

void GltfExtras::add_camera_and_lights(const Bounds& subject) const try {
  if (!document_->contains("scenes")) return;
  const auto& scene = document_->at("scenes").at(document_->value("scene", size_t{0}));
  for (const size_t root : scene.value("nodes", json::array()))
    add_node(document_->at("nodes").at(root), glm::dmat4(1), subject);
} catch (const json::exception& error) {
  source_.warn(std::string("cameras and lights are left out: ") + error.what());
}

void GltfExtras::add_node(const json& node, const glm::dmat4& parent, const Bounds& subject) const {
  const auto placed = parent * transform_of(node);
  if (is_singular(placed)) return;
  auto& scene = source_.scene;
  if (node.contains("camera") && !scene.camera) {
    scene.camera = camera_of(document_->at("cameras").at(node["camera"].get<size_t>()), placed, subject);
  }
  if (const int light = value_at(node, "/extensions/KHR_lights_punctual/light", -1); light >= 0) {
    scene.lights.push_back(
        light_of(document_->at("/extensions/KHR_lights_punctual/lights"_json_pointer).at(light), placed));
  }
  for (const size_t child : node.value("children", json::array()))
    add_node(document_->at("nodes").at(child), placed, subject);
}

}  // namespace kerf::meshes
