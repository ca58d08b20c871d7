#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string_view>

#include "scene/scene.hpp"

namespace kerf {

/// Where in the tree a file is placed.
struct Position {
  int depth = 0;
  bool in_boolean = false;
};

/// Reads files into one scene, each file once.
class Loader {
 public:
  Loader(Scene& scene, LoadOptions options) : scene_(scene), options_(std::move(options)) {}

  /// The objects in a file of any format. The first file also gives the scene its camera, lights and environments.
  SharedNode load(const std::filesystem::path& file, Position position);

  /// The same for a kerf scene that is already in memory.
  SharedNode load_json(const std::filesystem::path& file, const std::string& text, Position position);

  void warn(const std::filesystem::path& file, std::string_view message);
  [[nodiscard]] Scene& scene() { return scene_; }

 private:
  SharedNode read(const std::filesystem::path& file, Position position);

  Scene& scene_;
  LoadOptions options_;
  std::set<std::filesystem::path> open_;
  std::map<std::pair<std::filesystem::path, bool>, SharedNode> loaded_;
};

/// A scene that is built into the program, by its path in the source tree.
std::shared_ptr<const Scene> load_built_in(const std::string& file);

inline std::shared_ptr<const Scene> load_showcase() { return load_built_in("scenes/showcase.json"); }

}  // namespace kerf
