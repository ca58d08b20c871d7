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

Bounds Motions::sweep(const Bounds& bounds, const InstanceTransform& placement) const {
  const auto placed = transformed(bounds, placement.matrix);
  if (!placement.moves()) return placed;
  const auto& motion = motions_[placement.motion];
  return sweep(swept_bounds(placed, motion.spin.axis), motion.outward);
}

glm::dmat4 Motions::at_start(const InstanceTransform& placement) const {
  return placement.moves() ? at_start(motions_[placement.motion].outward) * placement.matrix : placement.matrix;
}

std::optional<double> Motions::uniform_scale(const InstanceTransform& placement) const {
  const auto own = similarity_scale(glm::dmat3(placement.matrix));
  if (!own || !placement.moves()) return own;
  const auto outer = uniform_scale(motions_[placement.motion].outward);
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

gpu::AnimatedTransform animated_transform(const InstanceTransform& placement, std::uint32_t target) {
  return {.rest = affine_of(placement.matrix), .motion = placement.motion, .target = target, .slot = NO_INDEX};
}

}  // namespace kerf
