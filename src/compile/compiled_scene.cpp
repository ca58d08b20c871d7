#include "compile/compiled_scene.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "compile/lights.hpp"
#include "compile/materials.hpp"
#include "compile/nested_dielectrics.hpp"
#include "compile/tlas.hpp"
#include "csg/cells.hpp"
#include "csg/lowering.hpp"
#include "scene/tree.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Walks the groups of a scene and builds each object that they hold.
class SceneCompiler {
 public:
  SceneCompiler(const Scene& scene, CompiledScene& compiled, const CompiledScene* previous, const std::stop_token& stop)
      : scene_(scene), compiled_(compiled), previous_(previous), stop_(stop), meshes_(compiled, previous, stop) {}

  void add(const Node& node, const InstanceTransform& parent, Inherited above) {
    const auto placement = motions_.enter(parent, node);
    const Inherited inherited{node.material.value_or(above.material),
                              node.rounded_to_six_digits || above.rounded_to_six_digits};
    if (node.is(CsgOp::group)) {
      for (const auto& child : node.children) add(*child, placement, inherited);
    } else {
      add_object(node, placement, inherited);
    }
  }

  void finish() {
    add_tlas(placed_, scene_.ground, motions_, compiled_);
    add_volume_priorities(placed_, motions_, compiled_);
    add_lights(scene_.lights, placed_, motions_, compiled_);
    compiled_.motions = motions_.for_device();
  }

 private:
  [[gnu::noinline]] void add_object(const Node& node, const InstanceTransform& placement, Inherited inherited) {
    throw_if_stopped(stop_);
    const auto [known, is_new] = bodies_.try_emplace({&node, inherited});
    if (is_new) {
      const auto* mesh = std::get_if<MeshPtr>(&node.shape);
      known->second = mesh != nullptr ? mesh_body(**mesh, inherited.material) : solid_body(node, inherited);
      known->second.shape = &node.shape;
      known->second.clipped = node.clipped;
    }
    if (known->second.root != REF_END) placed_.push_back({known->second, placement * known->second.build_frame});
  }

  Blas mesh_body(const Mesh& mesh, MaterialId material) {
    compiled_.has_mesh_objects = true;
    const Material& properties = scene_.materials[material];
    const bool translucent = properties.transmits() && !properties.thin && !is_thin_surface(mesh);
    compiled_.has_thin_glass |= properties.transmits() && !translucent;
    const auto tree = meshes_.tree_of(mesh);
    return {.root = tree.root,
            .bounds = mesh.bounds,
            .material = material,
            .first_leaf = tree.first_triangle,
            .leaf_count = static_cast<std::uint32_t>(mesh.triangle_count()),
            .emits = properties.emits(),
            .translucent = translucent,
            .inside_out = translucent && signed_volume(mesh) < 0};
  }

  std::shared_ptr<const Cells> cells_of(const Solid& solid) {
    if (previous_ == nullptr) return std::make_shared<const Cells>(split_into_cells(solid, stop_));
    const auto key = digest_of(solid);
    const auto known = previous_->known_cells.find(key);
    return compiled_.known_cells[key] = known != previous_->known_cells.end()
                                            ? known->second
                                            : std::make_shared<const Cells>(split_into_cells(solid, stop_));
  }

  Blas solid_body(const Node& node, Inherited inherited) {
    const auto build_frame = build_frame_of(node);
    const auto split = cells_of(lower_to_halfspaces(node, build_frame, inherited, compiled_, motions_, meshes_, stop_));
    const auto& [cells, steps] = *split;
    std::vector<FloatBox> boxes(cells.size());
    std::ranges::transform(cells, boxes.begin(), &Cells::Cell::box);
    const auto bvh =
        build_bvh(boxes, {.first_leaf = REF_CELL | next_index(compiled_.cells), .stop = stop_}, compiled_.nodes);

    Blas blas{.root = bvh.root,
              .build_frame = build_frame,
              .material = inherited.material,
              .first_leaf = next_index(compiled_.cells),
              .leaf_count = next_index(cells),
              .emits = uses_material(scene_, node, inherited.material, &Material::emits),
              .translucent = uses_material(scene_, node, inherited.material, &Material::transmits),
              .convex = is_convex(node)};
    for (const auto index : bvh.order) {
      const auto& [box, tolerance, first_step] = cells[index];
      compiled_.cells.push_back(
          {{box.low, tolerance}, {box.high, std::bit_cast<float>(next_index(compiled_.steps) + first_step)}});
      blas.bounds.add(Bounds{box.low, box.high});
    }
    compiled_.steps.insert(compiled_.steps.end(), steps.begin(), steps.end());
    return blas;
  }

  const Scene& scene_;
  CompiledScene& compiled_;
  const CompiledScene* previous_;
  const std::stop_token& stop_;
  MeshTrees meshes_;
  Motions motions_;
  std::map<std::pair<const Node*, Inherited>, Blas> bodies_;
  std::vector<BlasInstance> placed_;
};

}  // namespace

CompiledScene compile_scene(const Scene& scene, const CompiledScene* previous, const std::stop_token& stop) {
  CompiledScene compiled;
  add_materials(scene.materials, compiled);
  compiled.environments = environment_table(scene.environments, previous != nullptr ? previous->environments : nullptr);
  if (scene.clip_plane)
    compiled.surfaces.push_back(
        {.shape = *scene.clip_plane, .kind = gpu::SURFACE_PLANE, .material_override = NO_INDEX});
  SceneCompiler compiler(scene, compiled, previous, stop);
  compiler.add(scene.root, {}, {});
  compiler.finish();
  return compiled;
}

}  // namespace kerf
