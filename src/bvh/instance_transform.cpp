#include "bvh/instance_transform.hpp"

#include <glm/gtc/matrix_access.hpp>

namespace kerf {
namespace {

gpu::Affine affine_of(const glm::dmat4& transform) {
  return {{glm::row(transform, 0), glm::row(transform, 1), glm::row(transform, 2)}};
}

std::optional<double> similarity_scale(const glm::dmat3& linear) {
  const auto products = glm::transpose(linear) * linear;
  const auto error = products - glm::dmat3(products[0][0]);
  if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > 1e-9 * products[0][0]) return {};
  return std::sqrt(products[0][0]);
}

}  // namespace

InstanceTransform Motions::enter(const InstanceTransform& parent, const Node& node) {
  if (!node.spin || node.spin->degrees_per_second == 0) return parent * node.transform;
  motions_.push_back({parent, *node.spin});
  return {node.transform, static_cast<std::uint32_t>(motions_.size() - 1)};
}

Bounds Motions::sweep(const Bounds& bounds, const InstanceTransform& instance) const {
  const auto placed = transformed(bounds, instance.matrix);
  if (!instance.moves()) return placed;
  const auto& motion = motions_[instance.motion];
  return sweep(swept_bounds(placed, motion.spin.axis), motion.outward);
}

glm::dmat4 Motions::at_start(const InstanceTransform& instance) const {
  return instance.moves() ? at_start(motions_[instance.motion].outward) * instance.matrix : instance.matrix;
}

std::optional<double> Motions::uniform_scale(const InstanceTransform& instance) const {
  const auto own = similarity_scale(glm::dmat3(instance.matrix));
  if (!own || !instance.moves()) return own;
  const auto outer = uniform_scale(motions_[instance.motion].outward);
  return outer ? std::optional(*own * *outer) : std::nullopt;
}

std::vector<gpu::Motion> Motions::for_device() const {
  std::vector<gpu::Motion> motions;
  motions.reserve(motions_.size());
  for (const auto& [outward, spin] : motions_) {
    motions.push_back({.outward = affine_of(outward.matrix),
                       .spin = {spin.axis, spin.degrees_per_second / 360},
                       .parent = outward.motion});
  }
  return motions;
}

gpu::LocalFrame local_frame_of(const glm::dmat4& transform) {
  const auto inverse = glm::inverse(glm::dmat3(transform));
  gpu::LocalFrame frame{};
  for (int i = 0; i < 3; ++i) frame.rows[i] = {glm::row(inverse, i), transform[3][i]};
  return frame;
}

gpu::AnimatedTransform animated_transform(const InstanceTransform& instance, std::uint32_t target) {
  return {.rest = affine_of(instance.matrix), .motion = instance.motion, .target = target, .slot = NO_INDEX};
}

}  // namespace kerf
