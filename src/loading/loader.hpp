#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "io/json/value.hpp"
#include "scad/file_names.hpp"
#include "scene/scene.hpp"

namespace kerf {

namespace scad {
struct Cache;
}

/// Where in the tree a file is placed.
struct TreePosition {
  int depth = 0;
  bool in_boolean = false;
};

/// What a scene says about one OpenSCAD file, on top of the `LoadOptions`.
struct ModelOptions {
  std::vector<std::string> definitions;
  bool smooth = false;
};

/// The models and images that a load has read, each by its file and options.
struct FileCache {
  using Models = std::map<std::string, std::shared_ptr<const Scene>>;
  Models models;
  std::map<std::string, Environment> environments;
  std::set<std::filesystem::path> openscad_files;  ///< Those of the models, as the scene names them.
  std::shared_ptr<scad::Cache> scad;               ///< It stays valid when files change.
};

/// Reads files into one scene, each file once.
class Loader {
 public:
  /// What `earlier` holds is not read again.
  Loader(Scene& scene, LoadOptions options, FileCache earlier = {})
      : scene_(scene), options_(std::move(options)), earlier_(std::move(earlier)), cache_{.scad = earlier_.scad} {}

  /// Lets the first scene's definitions override those of the options, which otherwise win.
  void prefer_scene_definitions() { prefers_scene_definitions_ = true; }

  /// Fills the scene from a file of any format, or from a kerf scene that is already parsed.
  void fill(const std::filesystem::path& file) { set_root(load(root_file_ = file, {})); }
  void fill(const JsonFile& file) {
    root_file_ = file.path();
    set_root(read_json(file, {}));
  }

  /// The objects in a file of any format. The first file also gives the scene its camera, lights and environments.
  NodePtr load(const std::filesystem::path& file, TreePosition position, const ModelOptions& model = {});

  void note_file(const std::filesystem::path& file) const {
    if (options_.on_file) options_.on_file(file);
  }
  void warn(const std::filesystem::path& file, std::string_view message);
  [[nodiscard]] const std::stop_token& stop() const { return options_.stop; }
  [[nodiscard]] Scene& scene() { return scene_; }
  [[nodiscard]] const FileCache& cache() const { return cache_; }

 private:
  struct TreeSize {
    size_t nodes = 1;
    int depth = 0;
  };

  /// Counts shared nodes once per use, in time linear in the distinct nodes. Throws past a limit.
  TreeSize measure(const std::filesystem::path& file, const NodePtr& node);
  NodePtr load_included_scene(const std::filesystem::path& file, TreePosition position);
  NodePtr load_model(const std::filesystem::path& file, TreePosition position, const ModelOptions& model);
  std::shared_ptr<const Scene> read_model(const std::filesystem::path& file, const LoadOptions& options);
  void set_root(const NodePtr& root);
  NodePtr read_json(const JsonFile& json, TreePosition position);
  NodePtr place_model(const Scene& model, TreePosition position);

  Scene& scene_;
  LoadOptions options_;
  FileCache earlier_, cache_;
  std::filesystem::path root_file_;  ///< What the user has opened. A session puts a scene around a bare model.
  bool prefers_scene_definitions_ = false;
  bool has_read_openscad_ = false;
  std::set<std::filesystem::path> open_;
  std::map<std::pair<std::string, bool>, NodePtr> loaded_;
  std::unordered_map<NodePtr, TreeSize> sizes_;
};

/// An empty path stands for the showcase.
std::shared_ptr<const JsonFile> parse_scene_file(const std::filesystem::path& file, const std::stop_token& stop = {});

/// Whether kerf opens files of that kind.
bool is_scene_file(const std::filesystem::path& file);

/// A scene that is built into the program, by its path in the source tree.
std::shared_ptr<const Scene> load_built_in(const std::string& file);

constexpr auto kShowcase = "scenes/showcase.json";
inline std::shared_ptr<const Scene> load_showcase() { return load_built_in(kShowcase); }

}  // namespace kerf
