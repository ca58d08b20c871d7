#pragma once

#include <tuple>

#include "compile/compiled_scene.hpp"
#include "device/queue.hpp"
#include "render/features.hpp"

namespace kerf {

/// A flat scene in device memory. It is uploaded once; `move_to` then changes it in place.
class DeviceScene {
 public:
  /// It shares environments with an `previous` version. Throws, with both sizes, if it is too large for the device.
  DeviceScene(const Device& device, const CompiledScene& compiled, const DeviceScene* previous = nullptr);

  [[nodiscard]] Features features() const { return features_; }

  /// Runs `transform_primitives`, if anything spins.
  Event move_to(double time, Kernel& transform_primitives, Queue& queue, const Events& after) const;

  /// The arguments for `GEOMETRY_PARAMETERS`.
  [[nodiscard]] auto geometry(double eye_height = 0) const {
    const auto& root = ground_ && eye_height < ground_->height ? ground_->root_without : root_;
    return std::tie(nodes_, triangles_, cells_, steps_, surfaces_, frames_, instances_, root);
  }
  /// Those for `WORLD_PARAMETERS`.
  [[nodiscard]] auto world(double eye_height = 0) const {
    return std::tuple_cat(geometry(eye_height),
                          std::tie(instance_shading_, materials_, albedos_, textures_, bitmaps_, vertex_uvs_,
                                   vertex_colors_, lights_, light_nodes_, environments_, texels_, envmap_cdf_));
  }
  /// Where the instances are, and where they were before the latest move.
  [[nodiscard]] auto motion() const { return std::tie(instances_, animated_instances_); }

  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] size_t geometry_bytes() const;
  [[nodiscard]] std::uint32_t simple_light_count() const { return simple_light_count_; }
  [[nodiscard]] const std::vector<Volume>& translucent() const { return translucent_; }

 private:
  size_t bytes_;
  std::shared_ptr<const EnvironmentTable> environment_table_;
  Features features_;
  std::uint32_t root_;
  std::optional<Ground> ground_;
  bool moves_;
  std::uint32_t simple_light_count_;
  std::vector<Volume> translucent_;
  Buffer<gpu::BvhNode> nodes_;
  Buffer<gpu::Triangle> triangles_;
  Buffer<gpu::Cell> cells_;
  Buffer<gpu::DecisionStep> steps_;
  Buffer<gpu::Surface> surfaces_;
  Buffer<gpu::LocalFrame> frames_;
  Buffer<gpu::Instance> instances_;
  Buffer<gpu::Motion> motions_;
  Buffer<gpu::AnimatedTransform> animated_surfaces_;
  Buffer<gpu::AnimatedTransform> animated_instances_;
  Buffer<std::uint32_t> refit_slots_;
  Buffer<std::uint32_t> refit_ends_;
  Buffer<gpu::InstanceShading> instance_shading_;
  Buffer<gpu::Material> materials_;
  Buffer<glm::vec4> albedos_;
  Buffer<gpu::Texture> textures_;
  Buffer<glm::u8vec4> bitmaps_;
  Buffer<glm::vec4> vertex_uvs_, vertex_colors_;
  Buffer<gpu::Light> lights_;
  Buffer<gpu::LightNode> light_nodes_;
  Buffer<gpu::Environment> environments_;
  Buffer<std::array<std::uint16_t, 4>> texels_;
  Buffer<gpu::CdfEntry> envmap_cdf_;
};

}  // namespace kerf
