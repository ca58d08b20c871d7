#include "loading/loader.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/mesh/model.hpp"
#include "loading/objects.hpp"
#include "loading/settings.hpp"
#include "scad_geometry/cache.hpp"
#include "scad_geometry/model.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/mesh_repair.hpp"
#include "scene/tree.hpp"
#include "util/embedded.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

/// Readers add a few levels of their own to what a file holds.
constexpr int kOwnDepth = 16;

[[noreturn]] void fail_too_deep(const fs::path& file) {
  fail("{}: nested more than {} deep, where an included scene counts as two levels", file.string(), limits::kDepth);
}

/// Both lists, less the definitions that the winning list overrides. The scene's come first either way, so
/// that the same values make the same key.
std::vector<std::string> merged_definitions(std::vector<std::string> of_scene, std::vector<std::string> of_options,
                                            bool scene_wins) {
  const auto& winners = scene_wins ? of_scene : of_options;
  std::erase_if(scene_wins ? of_options : of_scene, [&](const std::string& each) {
    return std::ranges::count(winners, defined_name(each), defined_name) > 0;
  });
  of_scene.insert(of_scene.end(), of_options.begin(), of_options.end());
  return of_scene;
}

/// Makes sure that each mesh in a boolean has an inside, and collects what had to be repaired.
struct OperandCheck {
  bool skips_open_operands;
  std::set<std::string> messages;

  /// The model's own unions count as `in_union` alone.
  NodePtr checked(const NodePtr& node, bool in_boolean, bool in_union = false) {
    if (const auto* mesh = std::get_if<MeshPtr>(&node->shape)) {
      const bool needs_inside = in_boolean || (in_union && !node->is_surface);
      return !needs_inside || has_inside(*mesh) ? node : make_nothing();
    }
    return replace_children(node, [&](const NodePtr& child) {
      return checked(child, in_boolean || !node->unites(), in_union || node->is(CsgOp::unite));
    });
  }

  NodePtr with_overlays_checked(Node model) {
    skips_open_operands = true;
    auto overlays = *model.overlays;
    for (auto& overlay : overlays) overlay.node = checked(overlay.node, false);
    model.overlays = std::make_shared<const std::vector<Overlay>>(std::move(overlays));
    return make_node(std::move(model));
  }

  [[gnu::noinline]] static NodePtr make_nothing() { return make_node({.shape = CsgOp::unite}); }

  [[gnu::noinline]] bool has_inside(const MeshPtr& mesh) {
    const auto solid = as_solid(mesh);
    if (!solid.mesh && !skips_open_operands) fail("{}. It cannot be part of a boolean", solid.message);
    if (!solid.message.empty()) messages.insert(solid.message + (solid.mesh ? "" : ". It is left out of its boolean"));
    return solid.mesh != nullptr;
  }
};

}  // namespace

Loader::TreeSize Loader::measure(const fs::path& file, const NodePtr& node) {
  const bool shared = node.use_count() > 1;
  if (const auto known = shared ? sizes_.find(node) : sizes_.end(); known != sizes_.end()) return known->second;
  TreeSize size;
  for (const auto& child : node->children) {
    const auto [nodes, depth] = measure(file, child);
    size = {size.nodes + nodes, std::max(size.depth, depth + 1)};
  }
  if (size.nodes > limits::kNodes) fail("{}: more than {} nodes, with included files", file.string(), limits::kNodes);
  if (size.depth > limits::kDepth + kOwnDepth) fail_too_deep(file);
  if (shared) sizes_[node] = size;
  return size;
}

void Loader::set_root(const NodePtr& root) {
  measure(root_file_, root);
  if (const size_t count = scene_.materials.size() - 1; count > limits::kMaterials)
    fail("{}: the scene has {} materials; the limit is {}", root_file_.string(), count, limits::kMaterials);
  scene_.root.children = {root};
}

NodePtr Loader::load(const fs::path& file, TreePosition position, const ModelOptions& model) {
  require_readable(file);
  return extension_of(file) == ".json" ? load_included_scene(file, position) : load_model(file, position, model);
}

NodePtr Loader::load_included_scene(const fs::path& file, TreePosition position) {
  const auto identity = os::canonical(file);
  auto& node = loaded_[{identity.string(), position.in_boolean}];
  if (node) return node;
  // Each open file adds a level, the group of its objects. Checking before reading protects the stack.
  if (position.depth + std::ssize(open_) > limits::kDepth + kOwnDepth) fail_too_deep(file);
  if (!open_.insert(identity).second) fail("{} includes itself", file.string());
  const auto objects = read_json(*parse_scene_file(file, options_.stop), position);
  open_.erase(identity);
  node = objects;
  measure(file, node);
  return node;
}

// Kept out of `load`, whose stack frame is repeated for each included scene.
[[gnu::noinline]] NodePtr Loader::load_model(const fs::path& file, TreePosition position, const ModelOptions& model) {
  if (!is_scene_file(file)) {
    fail(
        "{}: cannot open this kind of file; expected .json, .scad, .csg, .stl, .obj, .off, .ply, .3mf, .amf, .gltf or "
        ".glb",
        file.string());
  }
  auto options = options_;
  options.smooth |= model.smooth;
  options.definitions =
      merged_definitions(model.definitions, options.definitions, prefers_scene_definitions_ && open_.empty());
  for (const auto& each : model.definitions) options.parameters.emplace_back(defined_name(each));
  auto key = os::canonical(file).string();
  if (is_openscad_file(file)) {
    key += fmt::format("\n{}\n{}\n{}", options.smooth, fmt::join(options.parameters, " "),
                       fmt::join(options.definitions, "\n"));
    cache_.openscad_files.insert(file);
  }
  auto& node = loaded_[{key, position.in_boolean}];
  if (node) return node;
  auto& known = cache_.models[key];
  if (!known) known = earlier_.models.contains(key) ? earlier_.models.at(key) : read_model(file, options);
  if (std::error_code ignored; fs::equivalent(file, root_file_, ignored))
    scene_.millimeters_per_unit = known->millimeters_per_unit;
  return node = place_model(*known, position);
}

/// A model as a scene of its own.
std::shared_ptr<const Scene> Loader::read_model(const fs::path& file, const LoadOptions& options) {
  auto model = std::make_shared<Scene>();
  model->kind = meshes::has_y_up(extension_of(file)) ? Scene::Kind::y_up_model : Scene::Kind::z_up_model;
  if (!cache_.scad) cache_.scad = std::make_shared<scad::Cache>();
  if (is_openscad_file(file) && !std::exchange(has_read_openscad_, true)) cache_.scad->geometry.begin_load();
  model->root.children = {is_openscad_file(file) ? scad::read_model(file, options, *cache_.scad, *model)
                                                 : meshes::read_model(file, options, *model)};
  return model;
}

NodePtr Loader::place_model(const Scene& model, TreePosition position) {
  const auto shift = static_cast<MaterialId>(scene_.materials.size() - 1);
  auto tree = model.root.children.front();
  if (shift > 0 && model.materials.size() > 1) {
    tree = remap_materials(tree, [=](MaterialId id) { return id == kDefaultMaterial ? id : id + shift; });
  }
  scene_.materials.insert(scene_.materials.end(), model.materials.begin() + 1, model.materials.end());
  scene_.warnings.insert(scene_.warnings.end(), model.warnings.begin(), model.warnings.end());
  scene_.reads_time |= model.reads_time;
  scene_.reads_rands_seed |= model.reads_rands_seed;
  if (position.depth == 0)
    std::tie(scene_.kind, scene_.camera, scene_.lights) = std::tie(model.kind, model.camera, model.lights);
  OperandCheck check{options_.skips_open_operands};
  tree = check.checked(position.in_boolean ? with_parts_joined(tree) : tree, position.in_boolean);
  if (tree->overlays) tree = check.with_overlays_checked(*tree);
  std::copy_n(check.messages.begin(), std::min(check.messages.size(), limits::kWarnings),
              std::back_inserter(scene_.warnings));
  return tree;
}

NodePtr Loader::read_json(const JsonFile& json, TreePosition position) {
  auto objects = read_objects(json, *this, position);
  if (position.depth > 0) return objects;
  read_settings(json.root(), scene_, [&](const std::string& name, const JsonValue& value) {
    throw_if_stopped(options_.stop);
    const auto key = name + value.text();
    return cache_.environments[key] = earlier_.environments.contains(key)
                                          ? earlier_.environments.at(key)
                                          : read_environment(name, value, options_.on_file);
  });
  for (const auto& environment : scene_.environments)
    std::ranges::copy(environment.image->warnings, std::back_inserter(scene_.warnings));
  return objects;
}

void Loader::warn(const fs::path& file, std::string_view message) {
  scene_.warnings.push_back(fmt::format("{}: {}", file.string(), message));
}

std::shared_ptr<const JsonFile> parse_scene_file(const fs::path& file, const std::stop_token& stop) {
  return std::make_shared<const JsonFile>(
      file, file.empty() ? std::string(embedded_file(kShowcase)) : read_file(file, limits::kSceneFileBytes), stop);
}

bool is_scene_file(const fs::path& file) {
  return extension_of(file) == ".json" || is_openscad_file(file) || meshes::is_mesh_extension(extension_of(file));
}

std::shared_ptr<const Scene> load_scene(const fs::path& file, const LoadOptions& options) {
  if (options.on_file) options.on_file(file);
  auto scene = std::make_shared<Scene>();
  run_cancellable(file.string(), options.stop, [&] { Loader(*scene, options).fill(file); });
  scene->public_warnings = texts_of(scene->warnings);
  return scene;
}

std::shared_ptr<const Scene> load_built_in(const std::string& file) {
  auto scene = std::make_shared<Scene>();
  Loader(*scene, {}).fill(JsonFile(file, std::string(embedded_file(file))));
  return scene;
}

const std::vector<std::string>& warnings(const Scene& scene) { return scene.public_warnings; }

}  // namespace kerf
