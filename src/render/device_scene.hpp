#pragma once

#include <string>
#include <tuple>

#include "accel/flat_scene.hpp"
#include "device/queue.hpp"

namespace kerf {

/// One bit for each part of the kernels that is compiled out unless a scene uses it.
using Features = unsigned;

std::string build_options(Features features);

/// A flat scene in device memory. It is uploaded once; `move_to` then changes it in place.
class DeviceScene {
 public:
  DeviceScene(const Device& device, const FlatScene& flat);

  [[nodiscard]] Features features() const { return features_; }

  /// Runs `transform_primitives`, if anything spins.
  Event move_to(double time, Kernel& transform_primitives, Queue& queue, const Events& after) const;

  /// The arguments for `GEOMETRY_PARAMETERS`.
  [[nodiscard]] auto geometry(double eye_height = 0) const {
    const auto& root = ground_ && eye_height < ground_->height ? ground_->root_without : root_;
    return std::tie(nodes_, triangles_, cells_, steps_, surfaces_, frames_, instances_, root);
  }
  [[nodiscard]] auto lighting() const { return std::tie(materials_, lights_, environments_, texels_); }

  [[nodiscard]] size_t geometry_bytes() const;
  [[nodiscard]] size_t light_count() const { return lights_.size(); }

 private:
  Features features_;
  std::uint32_t root_;
  std::optional<Ground> ground_;
  bool moves_;
  Buffer<gpu::BvhNode> nodes_;
  Buffer<gpu::Triangle> triangles_;
  Buffer<gpu::Cell> cells_;
  Buffer<gpu::Step> steps_;
  Buffer<gpu::Surface> surfaces_;
  Buffer<gpu::Frame> frames_;
  Buffer<gpu::Instance> instances_;
  Buffer<gpu::Motion> motions_;
  Buffer<gpu::Mover> moving_surfaces_;
  Buffer<gpu::Mover> moving_instances_;
  Buffer<std::uint32_t> refit_slots_;
  Buffer<std::uint32_t> refit_ends_;
  Buffer<gpu::Material> materials_;
  Buffer<gpu::Light> lights_;
  Buffer<gpu::Environment> environments_;
  Buffer<std::array<std::uint16_t, 4>> texels_;
};

}  // namespace kerf
