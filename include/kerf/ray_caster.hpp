#pragma once

#include <cstdint>
#include <memory>

#include "kerf/cast.hpp"
#include "kerf/node.hpp"

namespace kerf {

/// A ray's first surface, from outside or inside.
struct RayHit {
  static constexpr std::uint32_t kNoObject = std::numeric_limits<std::uint32_t>::max();

  float distance = std::numeric_limits<float>::infinity();
  /// The geometric normal, of length 1. It points out of a solid, and to a triangle's counterclockwise side.
  std::array<float, 3> normal{};
  std::uint32_t object = kNoObject;  ///< An index into `RayCaster::objects`.

  [[nodiscard]] bool found() const { return object != kNoObject; }
};

/// Keeps a scene on a device, and answers queries about rays. It belongs to one thread. All members throw `Error`.
///
/// A call costs a round trip to the device, so pass many rays at once where you can. The first query of each kind
/// builds its kernel.
class RayCaster {
 public:
  explicit RayCaster(std::shared_ptr<const Scene> scene, const DeviceOptions& options = {});
  ~RayCaster();
  RayCaster(RayCaster&& other) noexcept;
  RayCaster& operator=(RayCaster&& other) noexcept;

  /// Sets the scene's clock, in seconds, for what spins. It starts at 0.
  void set_time(double seconds);

  /// Finds the closest hits. There must be as many answers as rays, here and in `occluded`.
  void intersect(std::span<const Ray> rays, std::span<RayHit> hits);
  RayHit intersect(const Ray& ray);

  /// Gives 1 for a ray that meets any surface between its `tmin` and `tmax`, and otherwise 0.
  void occluded(std::span<const Ray> rays, std::span<std::uint8_t> answers);
  bool occluded(const Ray& ray);

  /// The solids and meshes, in no particular order. One without a name or a source has that of the group around it.
  [[nodiscard]] const std::vector<SourceCall>& objects() const;

  /// The statements that made the surface at a hit, from its primitive out to the top level. A hole's wall gives its
  /// cutter. This searches the scene on the host, which takes far longer than casting the ray.
  [[nodiscard]] std::vector<SourceCall> sources_of(const Ray& ray, const RayHit& hit) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kerf
