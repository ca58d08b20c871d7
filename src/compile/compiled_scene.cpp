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
class Flattener {
 public:
  Flattener(const Scene& scene, FlatScene& flat, const FlatScene* earlier, const std::stop_token& stop)
      : scene_(scene), flat_(flat), earlier_(earlier), stop_(stop), meshes_(flat, earlier, stop) {}

  void add(const Node& node, const Placement& parent, Heritage inherited) {
    const auto placement = motions_.enter(parent, node);
    const Heritage heritage{node.material.value_or(inherited.material), node.six_digits || inherited.six_digits};
    if (node.is(Combine::group)) {
      for (const auto& child : node.children) add(*child, placement, heritage);
    } else {
      add_object(node, placement, heritage);
    }
  }

  void finish() {
    add_top_level(placed_, scene_.ground, motions_, flat_);
    add_layers(placed_, motions_, flat_);
    add_lights(scene_.lights, placed_, motions_, flat_);
    flat_.motions = motions_.for_device();
  }

 private:
  [[gnu::noinline]] void add_object(const Node& node, const Placement& placement, Heritage heritage) {
    throw_if_stopped(stop_);
    const auto [known, is_new] = bodies_.try_emplace({&node, heritage});
    if (is_new) {
      const auto* mesh = std::get_if<SharedMesh>(&node.shape);
      known->second = mesh != nullptr ? mesh_body(**mesh, heritage.material) : solid_body(node, heritage);
      known->second.shape = &node.shape;
      known->second.clipped = node.clipped;
    }
    if (known->second.root != LINK_END) placed_.push_back({known->second, placement * known->second.grain});
  }

  Body mesh_body(const Mesh& mesh, MaterialId material) {
    flat_.has_mesh_objects = true;
    const Material& stuff = scene_.materials[material];
    const bool translucent = stuff.transmits() && !stuff.thin && !is_sheet(mesh);
    flat_.has_sheets |= stuff.transmits() && !translucent;
    const auto tree = meshes_.tree_of(mesh);
    return {.root = tree.root,
            .bounds = mesh.bounds,
            .material = material,
            .first_leaf = tree.first_triangle,
            .leaf_count = static_cast<std::uint32_t>(mesh.triangle_count()),
            .emits = stuff.emits(),
            .translucent = translucent,
            .inside_out = translucent && signed_volume(mesh) < 0};
  }

  std::shared_ptr<const Cells> cells_of(const Solid& solid) {
    if (earlier_ == nullptr) return std::make_shared<const Cells>(split_into_cells(solid, stop_));
    const auto key = digest_of(solid);
    const auto known = earlier_->known_cells.find(key);
    return flat_.known_cells[key] = known != earlier_->known_cells.end()
                                        ? known->second
                                        : std::make_shared<const Cells>(split_into_cells(solid, stop_));
  }

  Body solid_body(const Node& node, Heritage heritage) {
    const auto grain = grain_of(node);
    const auto split = cells_of(solid_of(node, grain, heritage, flat_, motions_, meshes_, stop_));
    const auto& [cells, steps] = *split;
    std::vector<FloatBox> boxes(cells.size());
    std::ranges::transform(cells, boxes.begin(), &Cells::Cell::box);
    const auto bvh = build_bvh(boxes, {.first_leaf = LINK_CELL | next_index(flat_.cells), .stop = stop_}, flat_.nodes);

    Body body{.root = bvh.root,
              .grain = grain,
              .material = heritage.material,
              .first_leaf = next_index(flat_.cells),
              .leaf_count = next_index(cells),
              .emits = uses_material(scene_, node, heritage.material, &Material::emits),
              .translucent = uses_material(scene_, node, heritage.material, &Material::transmits),
              .convex = is_convex(node)};
    for (const auto index : bvh.order) {
      const auto& [box, tolerance, first_step] = cells[index];
      flat_.cells.push_back(
          {{box.low, tolerance}, {box.high, std::bit_cast<float>(next_index(flat_.steps) + first_step)}});
      body.bounds.add(Bounds{box.low, box.high});
    }
    flat_.steps.insert(flat_.steps.end(), steps.begin(), steps.end());
    return body;
  }

  const Scene& scene_;
  FlatScene& flat_;
  const FlatScene* earlier_;
  const std::stop_token& stop_;
  MeshTrees meshes_;
  Motions motions_;
  std::map<std::pair<const Node*, Heritage>, Body> bodies_;
  std::vector<PlacedBody> placed_;
};

}  // namespace

FlatScene flatten(const Scene& scene, const FlatScene* earlier, const std::stop_token& stop) {
  FlatScene flat;
  add_materials(scene.materials, flat);
  flat.environments = environment_table(scene.environments, earlier != nullptr ? earlier->environments : nullptr);
  if (scene.clip_plane)
    flat.surfaces.push_back({.shape = *scene.clip_plane, .kind = gpu::SURFACE_PLANE, .paint = NO_INDEX});
  Flattener flattener(scene, flat, earlier, stop);
  flattener.add(scene.root, {}, {});
  flattener.finish();
  return flat;
}

}  // namespace kerf
