#include "io/scad/model.hpp"

#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>

#include "io/loader.hpp"
#include "io/scad/conversion.hpp"
#include "io/scad/tool.hpp"
#include "scene/limits.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

/// The thickness given to a 2D model, relative to its diagonal.
constexpr double kSheetThickness = 0.004;

void drop_used(std::vector<std::string>& definitions, const std::string& source) {
  std::erase_if(definitions, [&](const std::string& each) {
    return each.starts_with('$') || source.find(defined_name(each)) != std::string::npos;
  });
}

std::string evaluated(const fs::path& file, const LoadOptions& options, SearchPaths& paths, Scene& scene) {
  // A font that the model uses is not named in the tree, only among the files that were read.
  auto watching = options;
  // OpenSCAD silently accepts a definition of any name.
  auto unused = options.definitions;
  watching.on_file = [&](const fs::path& read) {
    if (!unused.empty() && extension_of(read) == ".scad" && fs::is_regular_file(read))
      drop_used(unused, read_file(read));
    if (extension_of(read) == ".ttf" || extension_of(read) == ".otf") paths.fonts.push_back(read);
    if (options.on_file) options.on_file(read);
  };
  auto [tree, messages] = evaluate(file, watching);
  for (const auto& message : messages) scene.warnings.push_back(fmt::format("{}: {}", file.string(), message));
  for (const auto& each : unused)
    scene.warnings.push_back(fmt::format("{}: {} sets a variable that the model does not have", file.string(), each));
  return std::move(tree);
}

/// OpenSCAD shows a mesh with holes as long as no boolean needs its inside. The implicit top-level union does not.
NodePtr with_open_meshes_apart(const NodePtr& solid, Scene& scene) {
  return split_from_unions(solid, [&](const Node& node) {
    const auto* mesh = std::get_if<MeshPtr>(&node.shape);
    if (mesh == nullptr || is_closed(**mesh)) return false;
    scene.warnings.push_back((*mesh)->source + ": the mesh is not closed, so it is drawn by itself, as a surface");
    return true;
  });
}

}  // namespace

NodePtr read_model(const fs::path& file, const LoadOptions& options, Scene& scene) {
  SearchPaths paths{fs::absolute(file).parent_path()};
  const bool is_tree = extension_of(file) == ".csg";
  const Source source(is_tree ? file.string() : file.string() + " (as .csg)",
                      is_tree ? read_file(file, limits::kSceneFileBytes) : evaluated(file, options, paths, scene),
                      options.stop);
  const auto meshed = mesh_with_openscad(source, paths, options, scene.warnings);

  Node model{
      .shape = CsgOp::unite, .children = {convert(source, meshed, options, scene)}, .rounded_to_six_digits = true};
  const auto bounds = finite_bounds(model);
  if (bounds.empty()) {
    scene.warnings.push_back(file.string() + ": the model is empty");
  } else if (source.root().dimension == 2) {
    model.transform = glm::scale(glm::dmat4(1), {1, 1, kSheetThickness * glm::length(glm::dvec2(bounds.size()))});
    model = {.shape = CsgOp::unite, .children = {make_node(model)}};
  }
  return with_open_meshes_apart(make_node(std::move(model)), scene);
}

}  // namespace kerf::scad
