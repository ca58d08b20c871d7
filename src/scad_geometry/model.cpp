#include "scad_geometry/model.hpp"

#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>

#include "scad_geometry/evaluation.hpp"
#include "scad_geometry/geometry.hpp"
#include "scad_geometry/preparation.hpp"
#include "scene/cropping.hpp"
#include "scene/degrees.hpp"
#include "scene/limits.hpp"
#include "scene/mesh_repair.hpp"
#include "scene/tree.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

/// The thickness given to a 2D model, relative to its diagonal.
constexpr double kSheetThickness = 0.004;
/// Holes up to this share of a mesh's area are cracks, which are closed even where no boolean needs that.
constexpr double kMaxCrackShare = 1e-3;

/// OpenSCAD shows a mesh with holes as long as no boolean needs its inside. The implicit top-level union does not.
NodePtr mark_open_meshes(const NodePtr& node, Scene& scene) {
  if (node->unites())
    return replace_children(node, [&](const NodePtr& child) { return mark_open_meshes(child, scene); });
  const auto* mesh = std::get_if<MeshPtr>(&node->shape);
  if (mesh == nullptr) return node;
  if (const auto repaired = as_solid(*mesh); repaired.mesh && repaired.filled_share <= kMaxCrackShare) return node;
  scene.warnings.push_back((*mesh)->source + ": the mesh is not closed, so it is drawn by itself, as a surface");
  const auto surface = std::make_shared<Node>(*node);
  surface->is_surface = true;
  return surface;
}

/// What the model leaves out is as in OpenSCAD's window, or is chosen to frame the model.
std::optional<Camera> camera_of(const Viewport& viewport, const Bounds& subject) {
  if (!viewport.rotation && !viewport.target && !viewport.distance && !viewport.fov) return std::nullopt;
  const auto axes = rotation_matrix(viewport.rotation.value_or(glm::dvec3(55, 0, 25)));
  // Scenes have Z up, and so should orbiting, unless the view rolls or looks straight along it.
  const bool is_upright = std::abs(axes[0].z) < 1e-9 && axes[1].z > 1e-3;
  const auto framed = framing({axes[2], glm::dvec3(0), is_upright ? glm::dvec3(0, 0, 1) : axes[1],
                               std::clamp(viewport.fov.value_or(22.5), 0.1, 179.0)},
                              subject, 1);
  auto camera = framed;
  camera.target = viewport.target.value_or(framed.target);
  camera.eye = camera.target + axes[2] * viewport.distance.value_or(glm::distance(framed.eye, framed.target));
  return camera;
}

/// The echoes and warnings that led to an error help to understand it, so the last few come with it. A missing library
/// is the likely cause, and leads.
[[noreturn]] void fail_with_messages(const Evaluation& evaluation) {
  constexpr size_t kShown = 8;
  std::string text;
  for (const auto& missing : std::span(evaluation.messages).first(evaluation.missing_libraries))
    text += to_message(missing).text + "\n  ";
  text += evaluation.error;
  const auto all = std::span(evaluation.messages).subspan(evaluation.missing_libraries);
  if (!all.empty()) text += "\n  before that:";
  for (const auto& message : all.last(std::min(all.size(), kShown))) text += "\n  " + to_message(message).text;
  throw Error(text);
}

void report_messages(const Evaluation& evaluation, const fs::path& file, Scene& scene) {
  size_t echoes = 0;
  for (const auto& message : evaluation.messages) {
    if (!message.is_echo || ++echoes <= limits::kScadEchoes) scene.warnings.push_back(to_message(message));
  }
  if (echoes > limits::kScadEchoes)
    scene.warnings.push_back(fmt::format("{}: {} more echoes are not shown; `kerf export` writes them all",
                                         file.string(), echoes - limits::kScadEchoes));
}

enum class Ghosts { gray, colored };

class ModelBuilder {
 public:
  using OnWarning = std::function<void(const Diagnostic&)>;

  ModelBuilder(Evaluation& evaluation, const LoadOptions& options, Cache& cache, Scene& scene, OnWarning on_warning)
      : evaluation_(evaluation),
        options_(options),
        scene_(scene),
        on_warning_(std::move(on_warning)),
        geometry_(cache.geometry, *evaluation.rules, options) {}

  NodePtr build(Ghosts ghosts) {
    auto marked = options_.shows_modifiers ? marked_elements(evaluation_.root) : std::vector<MarkedElement>();
    Node model = *solid_of(evaluation_.root, scene_, on_warning_);
    if (!marked.empty()) model.overlays = std::make_shared<const std::vector<Overlay>>(overlays_of(marked, ghosts));
    return make_node(std::move(model));
  }

 private:
  NodePtr solid_of(Element& root, Scene& scene, const OnWarning& on_warning) {
    std::vector<Diagnostic> warnings;
    const auto oversized = prepare(root, evaluation_, options_.stop, warnings);
    std::ranges::for_each(warnings, on_warning);
    Node model{.shape = CsgOp::unite,
               .children = {geometry_.convert(root, scene)},
               .rounded_to_six_digits = evaluation_.is_rounded};
    std::ranges::copy(geometry_.take_warnings(), std::back_inserter(scene.warnings));
    const auto bounds = root.dimension == 2 || oversized ? crop_operands(model).bounds : Bounds();
    const double limit = options_.is_only_exported ? limits::kExportedMagnitude : limits::kMagnitude;
    if (oversized && !bounds.empty() && max_component(bounds.reach()) > 2 * limit)
      fail("{}, and no boolean cuts the result down", *oversized);
    if (root.dimension == 2 && !bounds.empty()) {
      model.transform = glm::scale(glm::dmat4(1), {1, 1, kSheetThickness * glm::length(glm::dvec2(bounds.size()))});
      model = {.shape = CsgOp::unite, .children = {make_node(model)}, .is_2d = true};
    }
    return mark_open_meshes(make_node(std::move(model)), scene);
  }

  /// One that fails costs only itself.
  std::vector<Overlay> overlays_of(std::vector<MarkedElement>& marked, Ghosts ghosts) {
    std::vector<Overlay> overlays;
    for (auto& [element, transform, kind] : marked) {
      Scene own;
      const auto warn = [&](const Diagnostic& each) { own.warnings.push_back(to_message(each)); };
      try {
        const bool has_colors = ghosts == Ghosts::colored && kind == Overlay::Kind::background;
        const auto solid = remap_materials(solid_of(element, own, warn), [&](MaterialId id) {
          return has_colors ? std::optional(scene_.add_material(own.materials[id])) : std::nullopt;
        });
        overlays.push_back({make_node({.children = {solid}, .transform = transform}), kind});
      } catch (const Error& error) {
        throw_if_stopped(options_.stop);
        own.warnings.emplace_back(error.what());
      }
      for (const auto& warning : own.warnings) {
        if (std::ranges::count(scene_.warnings, warning) == 0) scene_.warnings.push_back(warning);
      }
    }
    return overlays;
  }

  Evaluation& evaluation_;
  const LoadOptions& options_;
  Scene& scene_;
  OnWarning on_warning_;
  Geometry geometry_;
};

bool needs_preview(const fs::path& file, const Evaluation& evaluation, LoadOptions options, ProgramCache& cache) {
  if (!evaluation.reads_preview || evaluation.root.dimension != 0) return false;
  options.definitions.emplace_back("$preview=true");
  return evaluate(file, options, cache).root.dimension != 0;
}

}  // namespace

NodePtr build_model(Evaluation& evaluation, const LoadOptions& options, Cache& cache, Scene& scene,
                    const std::function<void(const Diagnostic&)>& on_warning) {
  return ModelBuilder(evaluation, options, cache, scene, on_warning).build(Ghosts::colored);
}

NodePtr read_model(const fs::path& file, const LoadOptions& options, Cache& cache, Scene& scene) {
  const auto asked = with_environment(options);
  auto evaluation = evaluate_as_asked(file, asked, cache.programs);
  if (!evaluation.error.empty()) fail_with_messages(evaluation);
  report_messages(evaluation, file, scene);
  const auto warn = [&](const Diagnostic& warning) { scene.warnings.push_back(to_message(warning)); };
  auto model = ModelBuilder(evaluation, asked, cache, scene, warn).build(Ghosts::gray);
  auto bounds = finite_bounds(*model);
  if (bounds.empty() || max_component(bounds.size()) > limits::kMagnitude) bounds = crop_operands(*model).bounds;
  if (bounds.empty())
    scene.warnings.push_back(file.string() + ": the model is empty" +
                             (needs_preview(file, evaluation, options, cache.programs)
                                  ? " unless $preview is true; set that with --preview, or in the window"
                                  : ""));
  scene.camera = camera_of(evaluation.viewport, bounds);
  scene.reads_time = evaluation.reads_time;
  scene.reads_rands_seed = evaluation.reads_rands_seed;
  return model;
}

}  // namespace kerf::scad
