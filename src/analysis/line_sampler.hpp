// Bundles of parallel lines through solids, on a device. See kernels/check.cl.
#pragma once

#include <random>

#include "render/device_scene.hpp"

namespace kerf {

/// What lines should measure.
struct LineQuery {
  gpu::uint goal = gpu::GOAL_VOLUME;
  glm::uvec2 instances{0};
  Bounds extent;  ///< Holds the instances. Lines start outside it.
  Bounds region;  ///< What the lines cover.
  glm::dvec3 axis{0};
  gpu::PrintLimits limits{};
};

/// The lowest score of a query's goal, and the line that found it.
struct Least {
  double score = INFINITY;
  glm::dvec3 at{0}, direction{0};

  [[nodiscard]] bool exists() const { return score < INFINITY; }
};

struct LineBundle {
  const LineQuery* query;
  glm::dvec3 direction;
  Bounds region;
  size_t lines;
};

/// A bundle's sums, each line weighted by the area that it stands for.
struct BundleResult {
  glm::dvec4 moments{0};  ///< Of the volume: the first about the middle of the query's region, and in w the volume.
  double area = 0, thin_area = 0, overhang_area = 0;
  double rays = 0;
  Least least;
};

class LineSampler {
 public:
  LineSampler(const Device& device, DeviceOptions options) : device_(device), options_(std::move(options)) {}

  /// Uploads what has changed, and builds the kernel if it must. The random numbers start again.
  void set_scene(const CompiledScene& compiled, const std::stop_token& stop);

  std::vector<BundleResult> follow(std::span<const LineBundle> bundles, const std::stop_token& stop);

  /// Uniform in [0, 1).
  double random() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  glm::dvec3 random_direction();

 private:
  gpu::LineBundle lay_out(const LineBundle& bundle, size_t lines);
  std::vector<gpu::LineSums> launch(const std::vector<gpu::LineBundle>& bundles,
                                    const std::vector<std::uint32_t>& bundle_of_item, const std::stop_token& stop);

  Device device_;
  DeviceOptions options_;
  std::optional<DeviceScene> scene_;
  Features features_ = 0;
  std::optional<Kernel> kernel_;
  std::mt19937_64 random_;
  Queue queue_{device_, QueueOrder::in_order};
};

}  // namespace kerf
