#include "raster/display_list.hpp"

#include <tbb/parallel_for_each.h>

#include <unordered_map>

#include "modeling/meshing.hpp"
#include "modeling/primitive_surfaces.hpp"
#include "scene/solid_tree.hpp"
#include "util/hash.hpp"

namespace kerf::raster {
namespace {

/// Before its own transform and material.
std::uint64_t hash_solid(const Node& node) {
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  auto hash = hash_shape(node.shape, reinterpret_cast<std::uintptr_t>(mesh != nullptr ? mesh->get() : nullptr));
  for (const auto& child : node.children)
    hash = hash_values(hash, hash_solid(*child), child->transform, child->material.value_or(kGhost));
  return hash;
}

DisplayList::Part mesh_part(const Node& node) {
  DisplayList::Part part;
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) {
    part.corners.assign((*mesh)->corners.begin(), (*mesh)->corners.end());
  } else if (!std::holds_alternative<CsgOp>(node.shape)) {
    part.corners = modeling::surface_of_primitive(node.shape, 0);
  } else {
    std::vector<std::string> repairs;
    const auto solid = make_solid_tree(make_node(node), repairs);
    const auto painted = modeling::mesh_with_materials(crop_operands(*solid), {});
    part.corners = solid::corners_of(painted ? painted->mesh : modeling::mesh_solid(*solid, 0, {}));
    for (const auto& paint : painted ? std::span(painted->paints) : std::span<const solid::Paint>())
      part.materials.push_back(modeling::material_of(paint.y, modeling::material_of(paint.x, kDefaultMaterial)));
  }
  part.materials.resize(part.corners.size() / 3, kDefaultMaterial);
  return part;
}

class ListBuilder {
 public:
  ListBuilder(Drawing drawing, bool has_six_digits) : drawing_(drawing), has_six_digits_(has_six_digits) {}

  /// `material` is that of what has no color of its own.
  void add(const NodePtr& tree, MaterialId material) {
    list_.is_flat |= tree->is_2d;
    const auto marked = material == kDefaultMaterial ? mark_cutters(tree, false) : tree;
    add_instances(*marked, glm::dmat4(1), material);
    if (drawing_ != Drawing::render) add_framed(*marked, glm::dmat4(1));
  }

  DisplayList build() {
    tbb::parallel_for_each(jobs_, [](auto& entry) { *entry.second.part = mesh_part(entry.second.node); });
    const bool is_tight = drawing_ == Drawing::render;
    for (const auto& [part, transform, material] : is_tight ? list_.instances : framed_) {
      Bounds own;
      for (const auto& corner : part->corners)
        own.add(is_tight ? glm::dvec3(transform * glm::dvec4(corner, 1)) : corner);
      list_.bounds.add(is_tight ? own : transformed(own, transform));
    }
    if (list_.is_flat && !list_.bounds.empty()) list_.bounds.low.z = list_.bounds.high.z = 0;
    return std::move(list_);
  }

 private:
  struct Job {
    Node node;
    std::shared_ptr<DisplayList::Part> part;
  };

  /// Whether OpenSCAD has made one mesh of it by the time that it draws.
  [[nodiscard]] bool is_one_mesh(const Node& node) const {
    if (!std::holds_alternative<CsgOp>(node.shape) || node.is_2d) return true;
    return node.name.empty() && (node.statement == "linear_extrude" || node.statement == "resize" ||
                                 (node.statement == "render" && drawing_ != Drawing::render));
  }

  /// Where no color applies, the faces that cutters leave have one of the scheme's.
  [[nodiscard]] NodePtr mark_cutters(const NodePtr& node, bool cuts) const {
    if (node->material || is_one_mesh(*node)) return node;
    bool is_first = true;
    return replace_children(node, [&](const NodePtr& child) -> NodePtr {
      if (std::exchange(is_first, false) || !node->is(CsgOp::subtract)) return mark_cutters(child, cuts);
      const auto cutter = std::make_shared<Node>(*mark_cutters(child, !cuts));
      cutter->material = cutter->material.value_or(cuts ? kDefaultMaterial : kCutFace);
      return cutter;
    });
  }

  void add_instances(const Node& node, const glm::dmat4& parent, MaterialId inherited) {
    const auto transform = parent * node.transform;
    const auto material = node.material.value_or(inherited);
    if (is_one_mesh(node) || !(node.unites() || drawing_ == Drawing::thrown_together))
      return list_.instances.push_back({part_of(node), transform, material});
    for (const auto& child : node.children) add_instances(*child, transform, material);
  }

  void add_framed(const Node& node, const glm::dmat4& parent) {
    const auto transform = parent * node.transform;
    if (is_one_mesh(node)) return framed_.push_back({part_of(node), transform, kDefaultMaterial});
    for (const auto& child : node.children) {
      add_framed(*child, transform);
      if (node.is(CsgOp::subtract)) break;
    }
  }

  // The walks recurse as deep as the model nests, so large locals are kept out of them.
  [[gnu::noinline]] std::shared_ptr<const DisplayList::Part> part_of(const Node& node) {
    auto& job = jobs_[hash_solid(node)];
    if (!job.part) {
      job = {{.shape = node.shape, .children = node.children, .rounded_to_six_digits = has_six_digits_},
             std::make_shared<DisplayList::Part>()};
    }
    return job.part;
  }

  Drawing drawing_;
  bool has_six_digits_;
  std::unordered_map<std::uint64_t, Job> jobs_;
  std::vector<DisplayList::Instance> framed_;
  DisplayList list_;
};

}  // namespace

DisplayList make_display_list(const NodePtr& model, Drawing drawing) {
  ListBuilder builder(drawing, model->rounded_to_six_digits);
  builder.add(model, kDefaultMaterial);
  if (model->overlays && drawing != Drawing::render) {
    for (const auto& [node, kind] : *model->overlays)
      builder.add(node, kind == Overlay::Kind::background ? kGhost : kHighlight);
  }
  return builder.build();
}

}  // namespace kerf::raster
