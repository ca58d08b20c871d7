#include "exporting/solid_export.hpp"

#include "exporting/color_volumes.hpp"
#include "modeling/distant_bodies.hpp"
#include "scene/cropping.hpp"
#include "scene/local_origin.hpp"
#include "scene/solid_tree.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf {
namespace {

Node as_union(const NodePtr& tree) { return {.shape = CsgOp::unite, .children = {tree}}; }

bool has_plane(const Node& node) {
  return std::holds_alternative<Plane>(node.shape) ||
         std::ranges::any_of(node.children, [](const NodePtr& child) { return has_plane(*child); });
}

}  // namespace

SolidExport::SolidExport(const Scene& scene, const ExportRequest& request) : scene_(scene), request_(request) {
  std::vector<std::string> warnings;
  auto placed = as_union(without_unbounded(make_solid_tree(scene.root.children.at(0), warnings)));
  for (const auto& warning : warnings) {
    if (std::ranges::count(scene.warnings, warning) == 0) request.on_message(warning);
  }
  // Slicers take an OBJ file's Z as up, whatever its custom is.
  const bool turns = extension_of(request.file) == ".gltf" || extension_of(request.file) == ".glb";
  placed.transform = request.transform * glm::dmat4((turns ? kYUpToZUp : glm::dmat3(1)) * scene.millimeters_per_unit);
  tree_ = make_node(std::move(placed));
  sagitta_ = request.tolerance ? *request.tolerance : modeling::default_sagitta(as_union(tree_));
  whole_ = mesh_of(tree_);
  if (whole_.triangles.empty())
    throw NothingToExport(has_2d_model_
                              ? "the model is 2D, so there is no solid to export; an .svg or a .dxf takes its outlines"
                              : "it is empty, so there is no solid to export");
  printable_ = solid::make_printable(whole_, choose_local_origin(solid::bounds_of(whole_)), request.options.stop);
}

NodePtr SolidExport::without_unbounded(const NodePtr& node) {
  if (node->is(CsgOp::group))
    return replace_children(node, [&](const NodePtr& child) { return without_unbounded(child); });
  if (!node->is_2d && (!has_plane(*node) || !(max_component(crop_operands(*node).bounds.size()) > kSceneExtent)))
    return node;
  has_2d_model_ |= node->is_2d;
  request_.on_message(fmt::format("{} is {}, and is left out", node->name.empty() ? "an object" : node->name,
                                  node->is_2d ? "2D" : "unbounded"));
  return make_node({.shape = CsgOp::unite});
}

solid::IndexedMesh SolidExport::mesh_of(const NodePtr& tree) const {
  return modeling::mesh_distant_bodies(as_union(tree), sagitta_, {request_.options.stop, request_.on_progress});
}

const std::vector<meshes::ColorVolume>& SolidExport::volumes() {
  if (!volumes_.empty()) return volumes_;
  const auto solids =
      split_by_color(tree_, scene_, scene_.kind == Scene::Kind::composed ? scene_.materials[0] : kModelMaterial);
  for (const auto& [code, each] : solids) {
    auto mesh = solids.size() == 1 ? printable_ : solid::PrintableMesh();
    if (solids.size() > 1) {
      const auto own = mesh_of(each.tree);
      if (own.triangles.empty()) continue;
      mesh = solid::make_printable(own, printable_.origin, request_.options.stop);
    }
    volumes_.push_back({fmt::format("{}{}#{:06X}", each.name, each.name.empty() ? "" : " ", code),
                        glm::u8vec3(code >> 16, code >> 8, code), std::move(mesh)});
  }
  // The largest gets the first filament.
  std::ranges::stable_sort(volumes_, std::greater(), [](const meshes::ColorVolume& each) { return each.mesh.volume; });
  return volumes_;
}

std::string SolidExport::write(const std::string& extension) {
  const auto name = request_.file.stem().string();
  if (extension == ".3mf") return meshes::write_3mf(name, volumes());
  if (extension == ".glb") return meshes::write_glb(name, volumes());
  if (extension == ".obj") return meshes::write_obj(printable_);
  if (extension == ".off") return meshes::write_off(printable_);
  if (extension == ".ply") return meshes::write_ply(printable_);
  if (printable_.origin == glm::dvec3(0)) return meshes::write_stl(printable_);
  try {
    return meshes::write_stl(solid::make_printable(whole_, glm::dvec3(0), request_.options.stop));
  } catch (const Error& error) {
    fail("{}. Move it nearer, or choose another format than STL", error.what());
  }
}

ExportReport SolidExport::report() const {
  return {printable_.surface.triangles.size(), printable_.volume, printable_.bodies};
}

}  // namespace kerf
