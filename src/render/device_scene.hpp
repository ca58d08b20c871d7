#pragma once

#include <tuple>

#include "compile/compiled_scene.hpp"
#include "compile/wide_bvhs.hpp"
#include "device/device_array.hpp"
#include "device/queue.hpp"
#include "render/features.hpp"

namespace kerf {

/// A compiled scene in device memory.
class DeviceScene {
 public:
  DeviceScene(const Device& device, const CompiledScene& compiled) : uploads_(device, QueueOrder::in_order) {
    update(compiled);
  }

  /// Uploads what differs from the scene before, and returns its bytes. No kernel may be using the scene meanwhile.
  /// Throws, with both sizes, if the scene is too large for the device.
  size_t update(const CompiledScene& compiled);

  [[nodiscard]] Features features() const { return features_; }
  /// To be taken from every position that goes to a kernel.
  [[nodiscard]] const glm::dvec3& origin() const { return origin_; }

  /// Runs `transform_primitives`, if anything spins.
  Event move_to(double time, Kernel& transform_primitives, Queue& queue, const Events& after) const;

  /// The arguments for `GEOMETRY_PARAMETERS`.
  [[nodiscard]] auto geometry(double eye_height = 0) const {
    const bool hides_ground = ground_height_ && eye_height < *ground_height_;
    return std::tuple_cat(std::tie(nodes_, wide_nodes_, triangles_, face_materials_, cells_, steps_, surfaces_, frames_,
                                   instances_, members_),
                          std::tuple(root_, wide_bvhs_.root_for(root_), hides_ground ? kNoFloor : floor_));
  }
  /// The arguments for `SCENE_PARAMETERS`.
  [[nodiscard]] auto arguments(double eye_height = 0) const {
    return std::tuple_cat(geometry(eye_height),
                          std::tie(instance_shading_, materials_, albedos(), textures_, bitmaps_, vertex_uvs_,
                                   vertex_colors_, lights_, light_nodes_, environments_, texels_, envmap_cdf_));
  }
  /// The instances' current and previous transforms.
  [[nodiscard]] auto motion() const { return std::tie(instances_, animated_instances_); }

  [[nodiscard]] std::uint32_t ground_instance() const { return ground_height_ ? floor_.instance : NO_INDEX; }
  [[nodiscard]] const FloatBox& box() const { return box_; }
  [[nodiscard]] std::uint32_t first_map_material() const { return first_map_material_; }
  [[nodiscard]] bool is_studio() const { return is_studio_; }

  [[nodiscard]] size_t bytes() const { return bytes_; }
  [[nodiscard]] size_t geometry_bytes() const;
  [[nodiscard]] std::uint32_t simple_light_count() const { return simple_light_count_; }
  [[nodiscard]] const std::vector<Volume>& translucent() const { return translucent_; }

 private:
  /// The table takes long to compute, and ray queries do not need it.
  [[nodiscard]] const Buffer<glm::vec4>& albedos() const;

  Queue uploads_;
  size_t bytes_ = 0;
  Features features_ = 0;
  glm::dvec3 origin_{0};
  gpu::NodeRef root_ = REF_END;
  FloatBox box_{};
  gpu::Floor floor_ = kNoFloor;
  std::optional<double> ground_height_;
  std::uint32_t first_map_material_ = NO_INDEX;
  bool moves_ = false;
  bool is_studio_ = false;
  std::uint32_t simple_light_count_ = 0;
  std::vector<Volume> translucent_;
  WideBvhs wide_bvhs_;
  DeviceArray<gpu::BvhNode> nodes_;
  DeviceArray<gpu::WideNode> wide_nodes_;
  DeviceArray<gpu::Triangle> triangles_;
  DeviceArray<gpu::FaceMaterial> face_materials_;
  DeviceArray<gpu::Cell> cells_;
  DeviceArray<gpu::DecisionStep> steps_;
  DeviceArray<gpu::Surface> surfaces_;
  DeviceArray<gpu::LocalFrame> frames_;
  DeviceArray<gpu::Instance> instances_;
  DeviceArray<gpu::InstanceMembers> members_;
  DeviceArray<gpu::Motion> motions_;
  DeviceArray<gpu::AnimatedTransform> animated_surfaces_;
  DeviceArray<gpu::AnimatedTransform> animated_instances_;
  DeviceArray<std::uint32_t> refit_slots_;
  DeviceArray<std::uint32_t> refit_ends_;
  DeviceArray<gpu::InstanceShading> instance_shading_;
  DeviceArray<gpu::Material> materials_;
  mutable std::optional<Buffer<glm::vec4>> albedos_;
  DeviceArray<gpu::Texture> textures_;
  DeviceArray<glm::u8vec4> bitmaps_;
  DeviceArray<glm::vec4> vertex_uvs_, vertex_colors_;
  DeviceArray<gpu::Light> lights_;
  DeviceArray<gpu::LightNode> light_nodes_;
  DeviceArray<gpu::Environment> environments_;
  DeviceArray<std::array<std::uint16_t, 4>> texels_;
  DeviceArray<gpu::CdfEntry> envmap_cdf_;
};

}  // namespace kerf
