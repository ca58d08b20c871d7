#pragma once

#include <cstdint>
#include <optional>

#include "kerf/render.hpp"
#include "scene/section.hpp"
#include "types.h"

namespace kerf {

/// A rectangle with a grid, which is painted on the ground.
struct PrintBed {
  glm::dvec2 low{0}, high{0};
  double height = 0;
  double spacing = 1;  ///< Of the strong lines. There are faint ones at every fifth of that.
  bool operator==(const PrintBed&) const = default;
};

/// Everything that determines an image's radiance. Samples accumulate while it stays the same.
struct View {
  static constexpr int kLongestSide = 16384;

  Camera camera;
  Size size;
  Mode mode = Mode::preview;
  std::optional<int> bounces;
  std::uint32_t seed = 0;
  double time = 0;
  size_t environment = 0;
  bool denoise = false;
  bool guides = false;  ///< Writes the first-hit AOVs even if the denoiser does not need them.
  Heat heat = Heat::none;
  bool counts_lanes = false;  ///< The kernels that would draw it count their work, and their busy lanes.
  bool edges = false;
  bool transparent = false;
  bool map = false;  ///< If the scene has a map, that is painted in flat colors.
  std::optional<PrintBed> bed;
  bool is_general = false;  ///< It is traced by a slower program, which suits every scene.
  /// If the view is a strip of an image: the number of rows above and below it.
  int rows_above = 0, rows_below = 0;
  bool operator==(const View&) const = default;

  [[nodiscard]] bool is_denoised() const { return denoise && mode == Mode::path && heat == Heat::none; }
  [[nodiscard]] bool has_overlay() const { return (edges || map || bed) && heat == Heat::none; }
  [[nodiscard]] bool has_alpha() const { return transparent && heat == Heat::none; }
  [[nodiscard]] bool counts_work() const { return counts_lanes || heat != Heat::none; }
  [[nodiscard]] bool keeps_guides() const { return guides || is_denoised(); }
};

inline double aspect_of(Size size) { return 1.0 * size.width / std::max(size.height, 1); }

/// The view that the options ask for. The scene must have its defaults.
View view_of(const Scene& scene, const RenderOptions& options);

/// The plane of a section, for that camera. The scene must have its defaults.
SectionPlane section_plane(const Section& section, const Scene& scene, const Camera& camera);

/// Throws if the view cannot be drawn.
void validate(const View& view);

gpu::Camera device_camera(const View& view, const glm::dvec3& origin);

/// The uniforms of `trace` for one sample.
gpu::TraceParams trace_params(const View& view, const glm::dvec3& origin, int sample);

}  // namespace kerf
