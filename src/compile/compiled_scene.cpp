#include "compile/compiled_scene.hpp"

#include <tbb/task_group.h>

#include <map>
#include <unordered_map>

#include "compile/lights.hpp"
#include "compile/materials.hpp"
#include "compile/nested_dielectrics.hpp"
#include "compile/tlas.hpp"
#include "scene/local_origin.hpp"
#include "scene/section.hpp"
#include "scene/tree.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Flattens a scene's groups into one instance per object.
class SceneCompiler {
 public:
  SceneCompiler(const Scene& scene, CompiledScene& compiled, BlasCache& blases, const std::stop_token& stop)
      : scene_(scene), compiled_(compiled), blases_(blases), stop_(stop) {}

  void add(const Node& node, const InstanceTransform& parent, Inherited above, bool is_sectioned) {
    is_sectioned |= node.is_sectioned;
    const auto transform = motions_.enter(parent, node);
    const Inherited inherited{node.material.value_or(above.material),
                              node.rounded_to_six_digits || above.rounded_to_six_digits};
    if (node.is(CsgOp::group)) {
      for (const auto& child : node.children) add(split_off_surfaces(child), transform, inherited, is_sectioned);
    } else {
      add_object(node, transform, inherited, is_sectioned);
    }
  }

  void finish() {
    compiled_.motions = motions_.for_device();
    blases_.link(compiled_);
    for (size_t i = 0; i < instances_.size(); ++i) instances_[i].blas = slots_[i]->get();
    compiled_.ground_height = scene_.ground;
    compiled_.first_map_material = scene_.first_map_material.value_or(NO_INDEX);
    add_tlas(instances_, motions_, compiled_);
    add_volume_priorities(instances_, motions_, compiled_);
    add_lights(scene_.lights, instances_, motions_, compiled_);
  }

 private:
  [[gnu::noinline]] const Node& split_off_surfaces(const NodePtr& object) {
    if (!object->is(CsgOp::unite)) return *object;
    auto& split = splits_[object.get()];
    if (split) return *split;
    split = split_from_unions(object, [](const Node& node) { return node.is_surface; });
    if (split != object) compiled_.split_objects.push_back(split);
    return *split;
  }

  /// What all instances of a node have in common.
  struct Prototype {
    const BlasCache::Slot* slot;
    BlasInstance instance;
  };

  [[gnu::noinline]] void add_object(const Node& node, const InstanceTransform& transform, Inherited inherited,
                                    bool is_sectioned) {
    throw_if_stopped(stop_);
    const auto [known, is_new] = prototypes_.try_emplace({&node, inherited, is_sectioned});
    if (is_new) known->second = prototype_of(node, inherited, is_sectioned);
    const auto& [slot, instance] = known->second;
    if ((*slot)->root == REF_END) return;
    slots_.push_back(slot);
    compiled_.has_mesh_objects |= (*slot)->triangles != nullptr;
    instances_.emplace_back(instance).transform = transform * (*slot)->build_frame;
  }

  Prototype prototype_of(const Node& node, Inherited inherited, bool is_sectioned) {
    BlasInstance instance{.shape = &node.shape,
                          .material = inherited.material,
                          .emits = uses_material(scene_, node, inherited.material, &Material::emits),
                          .translucent = uses_material(scene_, node, inherited.material, &Material::transmits)};
    const auto* mesh = std::get_if<MeshPtr>(&node.shape);
    if (mesh == nullptr) {
      const auto& blas = blases_.blas_of(node, inherited, stop_);
      instance.convex = !blas->triangles && is_convex(node);
      instance.clipped = instance.capped = is_sectioned && blas->bounds.finite();
      return {&blas, instance};
    }

    const auto capped = is_sectioned ? capped_solid(*mesh) : nullptr;
    if (capped) mesh = &capped;
    instance.clipped = is_sectioned;
    instance.capped = capped != nullptr;
    const bool is_thin = instance.translucent && (scene_.materials[inherited.material].thin || blases_.is_thin(*mesh));
    instance.translucent &= !is_thin;
    if (instance.translucent && blases_.is_inside_out(*mesh)) instance.faces = gpu::FACES_INWARD;
    // A section shows the inside.
    if (!instance.translucent && !is_sectioned && scene_.materials[inherited.material].one_sided)
      instance.faces = gpu::FACES_ONE_SIDED;
    compiled_.has_thin_glass |= is_thin;
    // A cap counts the triangles that a ray crosses, so it must meet each only once.
    return {&blases_.blas_of(*mesh, !instance.capped, stop_), instance};
  }

  const Scene& scene_;
  CompiledScene& compiled_;
  BlasCache& blases_;
  const std::stop_token& stop_;
  Motions motions_;
  std::unordered_map<const Node*, NodePtr> splits_;
  std::map<std::tuple<const Node*, Inherited, bool>, Prototype> prototypes_;
  std::vector<BlasInstance> instances_;
  std::vector<const BlasCache::Slot*> slots_;  ///< Of each instance.
};

/// As `kernels/geometry/section.cl` reads it.
gpu::Surface section_surface(const Scene& scene, const glm::dvec3& origin) {
  auto section = scene.section.value();
  section.plane.w -= glm::dot(glm::dvec3(section.plane), origin);
  const auto subject = scene.subject.moved(-origin);
  const double inset =
      4 * ROUNDING_ERROR * (subject.finite() ? max_component(subject.reach()) : std::abs(section.plane.w));
  return {section.plane - glm::dvec4(0, 0, 0, inset), gpu::SURFACE_PLANE,
          section.by_part ? gpu::uint{gpu::CAPS_BY_PART} : NO_INDEX, section.cap, static_cast<float>(inset)};
}

}  // namespace

CompiledScene compile_scene(const Scene& scene, const CompiledScene* previous, const std::stop_token& stop) {
  CompiledScene compiled{.origin =
                             choose_local_origin(scene.subject.empty() ? finite_bounds(scene.root) : scene.subject)};
  compiled.is_studio = scene.is_studio;
  add_materials(scene.materials, compiled);
  tbb::task_group beside;
  beside.run([&] {
    compiled.environments =
        environment_table(scene.environments, previous != nullptr ? previous->environments : nullptr);
  });
  if (scene.section) compiled.surfaces.append(std::vector{section_surface(scene, compiled.origin)});

  const auto blases = std::make_shared<BlasCache>(previous != nullptr ? previous->blases.get() : nullptr);
  SceneCompiler compiler(scene, compiled, *blases, stop);
  compiler.add(scene.root, {translation(-compiled.origin)}, {}, false);
  beside.wait();
  compiler.finish();
  compiled.blases = blases;
  return compiled;
}

void update_section(CompiledScene& compiled, const Scene& scene) {
  compiled.surfaces.replace_front({section_surface(scene, compiled.origin)});
}

}  // namespace kerf
