#include "io/mesh/gltf/version_1.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "io/mesh/gltf/document.hpp"

namespace kerf::meshes {
namespace {

/// Version 1 keeps its objects by name, where version 2 has lists.
class Gltf1Upgrade {
 public:
  using Json = nlohmann::ordered_json;

  explicit Gltf1Upgrade(const JsonValue& root) : root_(root) {}

  Json run() {
    for (const char* kind : {"accessors", "buffers", "bufferViews", "images", "materials", "meshes", "nodes",
                             "samplers", "scenes", "textures"}) {
      auto& list = new_[kind] = Json::array();
      for (const auto& [name, object] : members_of(kind)) {
        if (!object.json().is_object()) object.fail("expected an object");
        indices_[kind][name] = list.size();
        list.push_back(object.json());
      }
    }
    if (const auto scene = root_.find("scene")) new_["scene"] = index_of("scenes", *scene);
    if (indices_["buffers"].contains("binary_glTF")) new_["buffers"][indices_["buffers"]["binary_glTF"]].erase("uri");
    for_each("bufferViews", [&](const JsonValue& old, Json& view) { relink(old, view, "buffer", "buffers"); });
    for_each("accessors", [&](const JsonValue& old, Json& accessor) { upgrade_accessor(old, accessor); });
    for_each("images", [&](const JsonValue& old, Json& image) {
      if (const auto binary = extension_in(old, "KHR_binary_glTF")) relink(*binary, image, "bufferView", "bufferViews");
    });
    for_each("textures", [&](const JsonValue& old, Json& texture) {
      relink(old, texture, "source", "images");
      relink(old, texture, "sampler", "samplers");
    });
    for_each("materials", [&](const JsonValue& old, Json& material) { material = upgraded_material(old); });
    for_each("meshes", [&](const JsonValue& old, Json& mesh) { upgrade_mesh(old, mesh); });
    for_each("scenes", [&](const JsonValue& old, Json& scene) { scene["nodes"] = indices_of("nodes", old, "nodes"); });
    for_each("nodes", [&](const JsonValue& old, Json& node) { upgrade_node(old, node); });
    for (auto& node : mesh_nodes_) new_["nodes"].push_back(std::move(node));
    return std::move(new_);
  }

 private:
  [[nodiscard]] std::vector<std::pair<std::string, JsonValue>> members_of(const char* kind) const {
    return root_.find(kind) ? root_[kind].members() : decltype(root_.members())();
  }

  void for_each(const char* kind, const auto& upgrade) {
    for (const auto& [name, old] : members_of(kind)) upgrade(old, new_[kind][indices_[kind][name]]);
  }

  size_t index_of(const char* kind, const JsonValue& name) {
    if (!indices_[kind].contains(name.string())) name.fail(fmt::format("none of the {} has this name", kind));
    return indices_[kind][name.string()];
  }

  Json indices_of(const char* kind, const JsonValue& old, const char* key) {
    auto indices = Json::array();
    for (const auto& name : list_of(old, key)) indices.push_back(index_of(kind, name));
    return indices;
  }

  void relink(const JsonValue& old, Json& upgraded, const char* key, const char* kind) {
    if (const auto name = old.find(key)) upgraded[key] = index_of(kind, *name);
  }

  /// The stride moves to a view of its own.
  void upgrade_accessor(const JsonValue& old, Json& accessor) {
    auto& views = new_["bufferViews"];
    auto view = views[index_of("bufferViews", old["bufferView"])];
    view["byteStride"] = whole_number(old, "byteStride", 0);
    accessor["bufferView"] = views.size();
    views.push_back(std::move(view));
  }

  /// Its shaders are not read, only the values that exporters give them by custom.
  Json upgraded_material(const JsonValue& old) {
    Json material{{"doubleSided", true}, {"pbrMetallicRoughness", {{"metallicFactor", 0}, {"roughnessFactor", 0.5}}}};
    const auto values = extension_in(old, "KHR_materials_common").value_or(old).find("values");
    if (const auto diffuse = values ? values->find("diffuse") : std::nullopt) {
      auto& pbr = material["pbrMetallicRoughness"];
      if (diffuse->is_string()) pbr["baseColorTexture"]["index"] = index_of("textures", *diffuse);
      if (!diffuse->is_string()) pbr["baseColorFactor"] = diffuse->json();
    }
    if (const auto emission = values ? values->find("emission") : std::nullopt; emission && !emission->is_string())
      material["emissiveFactor"] = emission->json();
    return material;
  }

  void upgrade_mesh(const JsonValue& old, Json& mesh) {
    auto& primitives = mesh["primitives"] = Json::array();
    for (const auto& primitive : list_of(old, "primitives")) {
      Json upgraded{{"mode", whole_number(primitive, "mode", 4)}, {"attributes", Json::object()}};
      relink(primitive, upgraded, "indices", "accessors");
      relink(primitive, upgraded, "material", "materials");
      for (const auto& [name, accessor] : primitive["attributes"].members())
        upgraded["attributes"][name == "COLOR" || name == "TEXCOORD" ? name + "_0" : name] =
            index_of("accessors", accessor);
      primitives.push_back(std::move(upgraded));
    }
  }

  /// A node may have several meshes. Each becomes a child.
  void upgrade_node(const JsonValue& old, Json& node) {
    node.erase("camera");
    node.erase("skin");
    node["children"] = indices_of("nodes", old, "children");
    for (const auto& mesh : indices_of("meshes", old, "meshes")) {
      node["children"].push_back(indices_["nodes"].size() + mesh_nodes_.size());
      mesh_nodes_.push_back({{"mesh", mesh}});
    }
  }

  const JsonValue& root_;
  Json new_ = Json::object();
  std::map<std::string, std::map<std::string, size_t>> indices_;
  std::vector<Json> mesh_nodes_;
};

}  // namespace

std::string upgraded_from_gltf_1(const JsonValue& root) { return Gltf1Upgrade(root).run().dump(); }

}  // namespace kerf::meshes
