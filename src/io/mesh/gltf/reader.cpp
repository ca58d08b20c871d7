#include "io/mesh/gltf/reader.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>
#include <set>

#include "io/mesh/gltf/accessors.hpp"
#include "io/mesh/gltf/primitives.hpp"
#include "util/fail.hpp"

namespace kerf::meshes {
namespace {

glm::dmat4 composed(const glm::dvec3& translation, const glm::dvec4& rotation, const glm::dvec3& scale) {
  const auto turn = glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
  return glm::translate(glm::dmat4(1), translation) * glm::scale(glm::mat4_cast(turn), scale);
}

glm::dmat4 local_transform(const JsonValue& node) {
  const auto matrix = node.find("matrix");
  if (!matrix) {
    return composed(numbers_of(node, "translation", glm::dvec3(0)),
                    numbers_of(node, "rotation", glm::dvec4(0, 0, 0, 1)), numbers_of(node, "scale", glm::dvec3(1)));
  }
  glm::dmat4 transform(1);
  const auto items = matrix->items(16);
  for (int i = 0; i < 12; ++i) transform[i / 3][i % 3] = any_number(items[i / 3 * 4 + i % 3]);
  return transform;
}

/// Cameras and lights point along their node's -Z.
glm::dvec3 heading_of(const glm::dmat4& placed) { return -glm::normalize(glm::dvec3(placed[2])); }

/// Its target is at the distance of the center of `subject`.
Camera camera_of(const JsonValue& camera, const glm::dmat4& placed, const Bounds& subject) {
  const glm::dvec3 eye(placed[3]);
  const double distance =
      std::max(glm::dot(subject.center() - eye, heading_of(placed)), 0.1 * glm::length(subject.size()));
  const bool orthographic = camera["type"].string() == "orthographic";
  const double fov = orthographic ? fov_showing(2 * std::abs(any_number(camera["orthographic"], "ymag", 1)), distance)
                                  : glm::degrees(any_number(camera["perspective"], "yfov", 0.7));
  return {eye, eye + distance * heading_of(placed), glm::normalize(glm::dvec3(placed[1])),
          std::clamp(fov, 0.001, 179.0), orthographic};
}

Light light_of(const JsonValue& light, const glm::dmat4& placed) {
  const glm::vec3 amount =
      glm::clamp(numbers_of(light, "color", glm::dvec3(1)) * any_number(light, "intensity", 1), 0.0, 1e18);
  if (light["type"].string() == "directional") return Sun{heading_of(placed), amount};
  PointLight point{placed[3], amount};
  if (light["type"].string() == "spot") {
    const auto spot = light.find("spot").value_or(light);
    point.spot = {heading_of(placed), glm::degrees(any_number(spot, "innerConeAngle", 0)),
                  glm::degrees(any_number(spot, "outerConeAngle", std::numbers::pi / 4))};
  }
  return point;
}

class GltfSceneReader {
 public:
  explicit GltfSceneReader(const Source& source)
      : source_(source),
        document_(source),
        builder_(source),
        primitives_(document_, builder_),
        nodes_(document_.all("nodes")) {}

  NodePtr read() {
    warn_of_what_is_not_drawn();
    source_.scene.millimeters_per_unit = 1000;  // The specification prescribes meters.
    parents_.resize(nodes_.size());
    for (size_t i = 0; i < nodes_.size(); ++i) {
      for (const auto& child : list_of(nodes_[i], "children")) parents_[document_.index("nodes", child)] = i;
    }
    for (const size_t root : roots()) add_tree(root);
    const auto subject = builder_.bounds();
    if (camera_ && glm::length(subject.size()) > 0 && !subject.empty()) {
      optionally("the camera is left out", [&] {
        source_.scene.camera = camera_of(document_.at("cameras", camera_->first), camera_->second, subject);
      });
    }
    return builder_.finish();
  }

 private:
  void warn_of_what_is_not_drawn() {
    static const std::set<std::string> known{"EXT_mesh_gpu_instancing",
                                             "EXT_meshopt_compression",
                                             "EXT_texture_webp",
                                             "KHR_draco_mesh_compression",
                                             "KHR_lights_punctual",
                                             "KHR_materials_clearcoat",
                                             "KHR_materials_emissive_strength",
                                             "KHR_materials_ior",
                                             "KHR_materials_pbrSpecularGlossiness",
                                             "KHR_materials_sheen",
                                             "KHR_materials_specular",
                                             "KHR_materials_transmission",
                                             "KHR_materials_unlit",
                                             "KHR_materials_volume",
                                             "KHR_mesh_quantization",
                                             "KHR_texture_transform",
                                             "KHR_xmp",
                                             "KHR_xmp_json_ld"};
    const auto check = [&](const std::string& name) {
      if (!known.contains(name)) source_.warn(fmt::format("the extension \"{}\" is ignored", name));
    };
    optionally("some extensions may be ignored", [&] {
      for (const char* list : {"extensionsRequired", "extensionsUsed"}) {
        for (const auto& name : document_.all(list)) check(name.string());
      }
      // Not every exporter lists those of its materials.
      for (const auto& material : document_.all("materials")) {
        if (!material.find("extensions")) continue;
        for (const auto& [name, extension] : material["extensions"].members()) check(name);
      }
      if (!document_.all("animations").empty()) source_.warn("its animations are not played");
    });
  }

  /// An error in `step` becomes a warning.
  void optionally(std::string_view consequence, const std::function<void()>& step) const try {
    step();
  } catch (const Error& error) {
    source_.warn_of(error, consequence);
  }

  /// Of the default scene, or else the first. A file with no scenes shows all its nodes.
  std::vector<size_t> roots() {
    std::vector<size_t> found;
    const auto& scenes = document_.all("scenes");
    for (size_t i = 0; scenes.empty() && i < nodes_.size(); ++i) {
      if (!parents_[i]) found.push_back(i);
    }
    if (scenes.empty()) return found;
    const auto chosen = document_.root().find("scene");
    for (const auto& root : list_of(chosen ? document_.at("scenes", *chosen) : scenes.front(), "nodes"))
      found.push_back(document_.index("nodes", root));
    return found;
  }

  void count_visit(const JsonValue& node, int depth) {
    throw_if_stopped(source_.options.stop);
    if (depth > limits::kDepth)
      node.fail(fmt::format("it contains itself, or is nested more than {} deep", limits::kDepth));
    if (++visits_ > limits::kPlacedMeshes)
      node.fail(fmt::format("more than {} nodes are placed", limits::kPlacedMeshes));
  }

  void add_tree(size_t root) {
    std::vector<std::tuple<size_t, glm::dmat4, int>> open{{root, glm::dmat4(1), 0}};
    while (!open.empty()) {
      const auto [index, parent, depth] = open.back();
      open.pop_back();
      const JsonValue& node = nodes_[index];
      const auto transform = parent * local_transform(node);
      add_contents(node, transform);
      const auto children = list_of(node, "children");
      for (size_t i = children.size(); i-- > 0;) {
        count_visit(node, depth);
        open.emplace_back(document_.index("nodes", children[i]), transform, depth + 1);
      }
    }
  }

  void add_contents(const JsonValue& node, const glm::dmat4& transform) {
    if (node.find("mesh")) {
      const auto& parts = parts_of(node);
      // Only its joints move a skinned mesh.
      for (const auto& instance : instances_of(node))
        place(node, parts, node.find("skin") ? instance : transform * instance);
    }
    if (is_singular(transform) || !(glm::length(transform * glm::dvec4(1)) <= limits::kMagnitude)) return;
    if (const auto camera = node.find("camera"); camera && !camera_) camera_ = {*camera, transform};
    const auto lit = extension_in(node, "KHR_lights_punctual");
    if (!lit) return;
    optionally("the light is left out", [&] {
      if (lights_.empty()) lights_ = document_.root()["extensions"]["KHR_lights_punctual"]["lights"].items();
      const size_t light = whole_number((*lit)["light"]);
      if (light >= lights_.size()) lit->fail("there is no such light");
      source_.scene.lights.push_back(light_of(lights_[light], transform));
    });
  }

  void place(const JsonValue& node, const std::vector<NodePtr>& parts, const glm::dmat4& transform) {
    if (!(glm::length(transform * glm::dvec4(1)) <= limits::kMagnitude))
      node.fail(fmt::format("its transform is not within {:g}", limits::kMagnitude));
    // Scaling to nothing is how files hide a node.
    if (is_singular(transform))
      return source_.warn(fmt::format("node \"{}\" is scaled flat, and not drawn", name_in(node)));
    for (const auto& part : parts) builder_.place(part, transform);
  }

  std::vector<glm::dmat4> instances_of(const JsonValue& node) {
    const auto instancing = extension_in(node, "EXT_mesh_gpu_instancing");
    if (!instancing) return {glm::dmat4(1)};
    const auto attributes = (*instancing)["attributes"];
    size_t count = 0;
    for (const auto& [name, reference] : attributes.members()) {
      count = whole_number(document_.at("accessors", reference)["count"]);
      if (name != "TRANSLATION" && name != "ROTATION" && name != "SCALE")
        source_.warn(fmt::format("the attribute {} of its instances is ignored", name));
    }
    visits_ += count;
    count_visit(node, 0);
    const auto read = [&](const char* name) {
      const auto reference = attributes.find(name);
      return reference ? read_accessor(document_, *reference, count) : Floats{.width = 0};
    };
    const Floats translations = read("TRANSLATION");
    const Floats rotations = read("ROTATION");
    const Floats scales = read("SCALE");
    std::vector<glm::dmat4> instances(count);
    for (size_t i = 0; i < count; ++i)
      instances[i] = composed(translations(i), rotations(i, {0, 0, 0, 1}), scales(i, glm::vec4(1)));
    return instances;
  }

  /// Nodes that give a mesh the same pose share its triangles.
  const std::vector<NodePtr>& parts_of(const JsonValue& node) {
    const size_t index = document_.index("meshes", node["mesh"]);
    const JsonValue& mesh = document_.all("meshes")[index];
    Pose pose;
    for (const auto& weight : list_of(node.find("weights") ? node : mesh, "weights"))
      pose.morph_weights.push_back(static_cast<float>(weight.number()));
    const auto skin = node.find("skin") ? std::optional(document_.index("skins", node["skin"])) : std::nullopt;
    const auto [known, is_new] = parts_.try_emplace({index, skin, pose.morph_weights});
    if (!is_new) return known->second;
    if (skin) pose.joints = joints_of(document_.all("skins")[*skin]);
    const auto name = name_in(mesh).empty() ? name_in(node) : name_in(mesh);
    for (const auto& primitive : list_of(mesh, "primitives"))
      known->second.push_back(primitives_.read(primitive, pose, name));
    return known->second;
  }

  std::vector<glm::dmat4> joints_of(const JsonValue& skin) {
    std::vector<glm::dmat4> joints;
    for (const auto& joint : skin["joints"].items()) joints.push_back(world_transform(document_.index("nodes", joint)));
    if (const auto reference = skin.find("inverseBindMatrices")) {
      const auto binds = read_accessor(document_, *reference, joints.size());
      if (binds.width != 16) reference->fail("expected an accessor of type MAT4");
      for (size_t i = 0; i < joints.size(); ++i) joints[i] *= glm::dmat4(glm::make_mat4(&binds.values[16 * i]));
    }
    return joints;
  }

  glm::dmat4 world_transform(size_t index) {
    std::vector<size_t> chain;
    std::optional at = index;
    for (; at && !world_transforms_.contains(*at); at = parents_[*at]) {
      count_visit(nodes_[*at], static_cast<int>(chain.size()));
      chain.push_back(*at);
    }
    auto transform = at ? world_transforms_.at(*at) : glm::dmat4(1);
    for (size_t i = chain.size(); i-- > 0;)
      world_transforms_[chain[i]] = transform *= local_transform(nodes_[chain[i]]);
    return transform;
  }

  const Source& source_;
  GltfDocument document_;
  ModelBuilder builder_;
  PrimitiveReader primitives_;
  const std::vector<JsonValue>& nodes_;
  std::vector<JsonValue> lights_;
  std::vector<std::optional<size_t>> parents_;
  std::map<size_t, glm::dmat4> world_transforms_;
  /// By mesh, skin and morph weights.
  std::map<std::tuple<size_t, std::optional<size_t>, std::vector<float>>, std::vector<NodePtr>> parts_;
  std::optional<std::pair<JsonValue, glm::dmat4>> camera_;
  size_t visits_ = 0;
};

}  // namespace

NodePtr read_gltf(const Source& source) { return GltfSceneReader(source).read(); }

}  // namespace kerf::meshes
