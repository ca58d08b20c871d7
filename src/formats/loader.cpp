#include "formats/loader.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/embedded.hpp"
#include "base/fail.hpp"
#include "base/files.hpp"
#include "formats/json_objects.hpp"
#include "formats/json_setting.hpp"
#include "formats/meshes/model.hpp"
#include "formats/openscad/model.hpp"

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

}  // namespace

SharedNode Loader::load(const fs::path& file, Position position) {
  require_readable(file);
  const auto identity = fs::canonical(file);
  auto& node = loaded_[{identity, position.in_boolean}];
  if (node) return node;
  if (!open_.insert(identity).second) fail("{} includes itself", file.string());
  node = read(file, position);
  open_.erase(identity);
  return node;
}

SharedNode Loader::read(const fs::path& file, Position position) {
  const auto extension = extension_of(file);
  if (extension == ".json") return load_json(file, read_file(file, limits::kSceneFileBytes), position);
  const bool is_openscad = extension == ".scad" || extension == ".csg";
  if (!is_openscad && !meshes::is_mesh_extension(extension)) {
    fail("{}: cannot open this kind of file; expected .json, .scad, .csg, .stl, .obj, .ply, .3mf, .gltf or .glb",
         file.string());
  }
  if (position.depth == 0)
    scene_.kind = meshes::has_y_up(extension) ? Scene::Kind::y_up_model : Scene::Kind::z_up_model;
  if (is_openscad) return openscad::read_model(file, options_, scene_);
  const auto model = meshes::read_model(file, options_, position.depth == 0, scene_);
  if (!position.in_boolean) return model;
  for (const auto& placed : model->children) {
    const auto& mesh = *std::get<SharedMesh>(placed->children.front()->shape);
    if (mesh.places.empty() && mesh.colors.empty()) continue;
    warn(file, "in a boolean, textures and the colors of vertices are not drawn");
    break;
  }
  return meshes::as_operand(model);
}

SharedNode Loader::load_json(const fs::path& file, const std::string& text, Position position) {
  const JsonFile json(file, text, options_.on_file);
  auto objects = read_objects(json, *this, position);
  if (position.depth == 0) read_setting(json.root(), scene_);
  return objects;
}

void Loader::warn(const fs::path& file, std::string_view message) {
  scene_.warnings.push_back(fmt::format("{}: {}", file.string(), message));
}

std::shared_ptr<const Scene> load_scene(const fs::path& file, const LoadOptions& options) {
  if (options.on_file) options.on_file(file);
  auto scene = std::make_shared<Scene>();
  const auto root = Loader(*scene, options).load(file, {});
  Census(file).of(root);
  scene->root.children = {root};
  return scene;
}

std::shared_ptr<const Scene> load_built_in(const std::string& file) {
  auto scene = std::make_shared<Scene>();
  scene->root.children = {Loader(*scene, {}).load_json(file, std::string(embedded_file(file)), {})};
  return scene;
}

const std::vector<std::string>& warnings(const Scene& scene) { return scene.warnings; }

}  // namespace kerf
