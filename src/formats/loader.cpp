#include "formats/loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "formats/json_objects.hpp"
#include "formats/json_setting.hpp"
#include "formats/meshes/model.hpp"
#include "formats/openscad/model.hpp"
#include "scene/tree.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

/// Readers add a few levels of their own to what a file holds.
constexpr int kOwnDepth = 16;

/// Measures a tree as if every shared node were a copy, without taking that long.
class Census {
 public:
  explicit Census(const fs::path& file) : file_(file) {}

  struct Count {
    size_t nodes = 1;
    int depth = 0;
  };

  Count of(const SharedNode& node) {
    const bool shared = node.use_count() > 1;
    if (const auto known = counts_.find(node.get()); shared && known != counts_.end()) return known->second;
    Count count;
    for (const auto& child : node->children) {
      const auto [nodes, depth] = of(child);
      count = {count.nodes + nodes, std::max(count.depth, depth + 1)};
    }
    if (count.nodes > limits::kNodes)
      fail("{}: more than {} nodes, with included files", file_.string(), limits::kNodes);
    if (count.depth > limits::kDepth + kOwnDepth) fail("{}: nested more than {} deep", file_.string(), limits::kDepth);
    if (shared) counts_[node.get()] = count;
    return count;
  }

 private:
  const fs::path& file_;
  std::unordered_map<const Node*, Count> counts_;
};

/// A model as a scene of its own.
std::shared_ptr<const Scene> read_model(const fs::path& file, const LoadOptions& options) {
  auto model = std::make_shared<Scene>();
  model->kind = meshes::has_y_up(extension_of(file)) ? Scene::Kind::y_up_model : Scene::Kind::z_up_model;
  model->root.children = {is_openscad_file(file) ? openscad::read_model(file, options, *model)
                                                 : meshes::read_model(file, options, *model)};
  return model;
}

}  // namespace

void Loader::fill(const fs::path& file, const std::string* text) {
  const auto root = text != nullptr ? read_json(file, *text, {}) : load(file, {});
  Census(file).of(root);
  scene_.root.children = {root};
}

SharedNode Loader::load(const fs::path& file, Position position, const ModelOptions& model) {
  require_readable(file);
  if (!is_scene_file(file)) {
    fail("{}: cannot open this kind of file; expected .json, .scad, .csg, .stl, .obj, .ply, .3mf, .gltf or .glb",
         file.string());
  }
  auto options = options_;
  options.smooth |= model.smooth;
  auto& definitions = options.definitions;
  definitions.insert(scene_defines_last_ ? definitions.end() : definitions.begin(), model.definitions.begin(),
                     model.definitions.end());
  const auto identity = fs::canonical(file);
  auto key = identity.string();
  if (is_openscad_file(file)) key += fmt::format("\n{}\n{}", options.smooth, fmt::join(definitions, "\n"));
  auto& node = loaded_[{key, position.in_boolean}];
  if (node) return node;

  if (extension_of(file) == ".json") {
    if (!open_.insert(identity).second) fail("{} includes itself", file.string());
    node = read_json(file, read_file(file, limits::kSceneFileBytes), position);
    open_.erase(identity);
    return node;
  }
  auto& known = cache_.models[key];
  if (!known) known = earlier_.models.contains(key) ? earlier_.models.at(key) : read_model(file, options);
  return node = place_model(file, *known, position);
}

SharedNode Loader::place_model(const fs::path& file, const Scene& model, Position position) {
  const auto shift = static_cast<MaterialId>(scene_.materials.size() - 1);
  auto tree = model.root.children.front();
  if (shift > 0 && model.materials.size() > 1) {
    tree = repainted(tree, [=](MaterialId id) { return id == kDefaultMaterial ? id : id + shift; });
  }
  scene_.materials.insert(scene_.materials.end(), model.materials.begin() + 1, model.materials.end());
  scene_.warnings.insert(scene_.warnings.end(), model.warnings.begin(), model.warnings.end());
  if (position.depth == 0)
    std::tie(scene_.kind, scene_.camera, scene_.lights) = std::tie(model.kind, model.camera, model.lights);
  if (!position.in_boolean || is_openscad_file(file)) return tree;
  for (const auto& placed : tree->children) {
    const auto& mesh = *std::get<SharedMesh>(placed->children.front()->shape);
    if (mesh.places.empty() && mesh.colors.empty()) continue;
    warn(file, "in a boolean, textures and the colors of vertices are not drawn");
    break;
  }
  return meshes::as_operand(tree);
}

SharedNode Loader::read_json(const fs::path& file, const std::string& text, Position position) {
  const JsonFile json(file, text, options_.on_file);
  auto objects = read_objects(json, *this, position);
  if (position.depth > 0) return objects;
  read_setting(json.root(), scene_, [&](const std::string& name, const JsonValue& value) {
    const auto key = name + value.text();
    return cache_.environments[key] =
               earlier_.environments.contains(key) ? earlier_.environments.at(key) : read_environment(name, value);
  });
  return objects;
}

void Loader::warn(const fs::path& file, std::string_view message) {
  scene_.warnings.push_back(fmt::format("{}: {}", file.string(), message));
}

bool is_openscad_file(const fs::path& file) { return extension_of(file) == ".scad" || extension_of(file) == ".csg"; }

bool is_scene_file(const fs::path& file) {
  return extension_of(file) == ".json" || is_openscad_file(file) || meshes::is_mesh_extension(extension_of(file));
}

std::shared_ptr<const Scene> load_scene(const fs::path& file, const LoadOptions& options) {
  if (options.on_file) options.on_file(file);
  auto scene = std::make_shared<Scene>();
  Loader(*scene, options).fill(file);
  return scene;
}

std::shared_ptr<const Scene> load_built_in(const std::string& file) {
  auto scene = std::make_shared<Scene>();
  const std::string text(embedded_file(file));
  Loader(*scene, {}).fill(file, &text);
  return scene;
}

const std::vector<std::string>& warnings(const Scene& scene) { return scene.warnings; }

}  // namespace kerf
