#include "compile/compiled_scene.hpp"

#include <map>

#include "compile/lights.hpp"
#include "compile/materials.hpp"
#include "compile/nested_dielectrics.hpp"
#include "compile/tlas.hpp"
#include "scene/tree.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Flattens a scene's groups into one instance per object.
class SceneCompiler {
 public:
  SceneCompiler(const Scene& scene, CompiledScene& compiled, BlasCache& blases, const std::stop_token& stop)
      : scene_(scene), compiled_(compiled), blases_(blases), stop_(stop) {}

  void add(const Node& node, const InstanceTransform& parent, Inherited above) {
    const auto transform = motions_.enter(parent, node);
    const Inherited inherited{node.material.value_or(above.material),
                              node.rounded_to_six_digits || above.rounded_to_six_digits};
    if (node.is(CsgOp::group)) {
      for (const auto& child : node.children) add(*child, transform, inherited);
    } else {
      add_object(node, transform, inherited);
    }
  }

  void finish() {
    compiled_.motions = motions_.for_device();
    blases_.link(compiled_);
    for (size_t i = 0; i < instances_.size(); ++i) instances_[i].blas = slots_[i]->get();
    add_tlas(instances_, scene_.ground, motions_, compiled_);
    add_volume_priorities(instances_, motions_, compiled_);
    add_lights(scene_.lights, instances_, motions_, compiled_);
  }

 private:
  /// What all instances of a node have in common.
  struct Prototype {
    const BlasCache::Slot* slot;
    BlasInstance instance;
  };

  [[gnu::noinline]] void add_object(const Node& node, const InstanceTransform& transform, Inherited inherited) {
    throw_if_stopped(stop_);
    const auto [known, is_new] = prototypes_.try_emplace({&node, inherited});
    if (is_new) known->second = prototype_of(node, inherited);
    const auto& [slot, instance] = known->second;
    if ((*slot)->root == REF_END) return;
    slots_.push_back(slot);
    instances_.emplace_back(instance).transform = transform * (*slot)->build_frame;
  }

  Prototype prototype_of(const Node& node, Inherited inherited) {
    BlasInstance instance{.shape = &node.shape,
                          .material = inherited.material,
                          .emits = uses_material(scene_, node, inherited.material, &Material::emits),
                          .translucent = uses_material(scene_, node, inherited.material, &Material::transmits),
                          .convex = is_convex(node),
                          .clipped = node.clipped};
    const auto* mesh = std::get_if<MeshPtr>(&node.shape);
    if (mesh == nullptr) return {&blases_.blas_of(node, inherited, stop_), instance};

    const bool is_thin = instance.translucent && (scene_.materials[inherited.material].thin || blases_.is_thin(*mesh));
    instance.translucent &= !is_thin;
    instance.inside_out = instance.translucent && blases_.is_inside_out(*mesh);
    compiled_.has_thin_glass |= is_thin;
    compiled_.has_mesh_objects = true;
    return {&blases_.blas_of(*mesh, stop_), instance};
  }

  const Scene& scene_;
  CompiledScene& compiled_;
  BlasCache& blases_;
  const std::stop_token& stop_;
  Motions motions_;
  std::map<std::pair<const Node*, Inherited>, Prototype> prototypes_;
  std::vector<BlasInstance> instances_;
  std::vector<const BlasCache::Slot*> slots_;  ///< Of each instance.
};

}  // namespace

CompiledScene compile_scene(const Scene& scene, const CompiledScene* previous, const std::stop_token& stop) {
  CompiledScene compiled;
  add_materials(scene.materials, compiled);
  compiled.environments = environment_table(scene.environments, previous != nullptr ? previous->environments : nullptr);
  if (scene.clip_plane)
    compiled.surfaces.append(std::vector{
        gpu::Surface{.shape = *scene.clip_plane, .kind = gpu::SURFACE_PLANE, .material_override = NO_INDEX}});

  const auto blases = std::make_shared<BlasCache>(previous != nullptr ? previous->blases.get() : nullptr);
  SceneCompiler compiler(scene, compiled, *blases, stop);
  compiler.add(scene.root, {}, {});
  compiler.finish();
  compiled.blases = blases;
  return compiled;
}

}  // namespace kerf
