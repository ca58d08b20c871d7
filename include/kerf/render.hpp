#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "kerf/device.hpp"
#include "kerf/picture.hpp"
#include "kerf/scene.hpp"

namespace kerf {

enum class Mode {
  preview,  ///< Noise-free in one pass: direct light, hard shadows, mirrors, refraction and the environment.
  path,     ///< Path tracing that accumulates.
};

/// What to show in place of light: the BVH nodes that a pixel's rays step through, or the primitives that they test.
enum class Heat { none, steps, tests };

enum class Mask { none, bloom, blur, sharpen };

/// How radiance becomes pixels.
struct Look {
  static constexpr int kMaxMaskSize = 129;

  Mask mask = Mask::bloom;
  int mask_size = 15;  ///< Pixels across; odd.
  bool auto_exposure = true;
  float exposure = 0;  ///< Stops, on top of the automatic exposure.
  bool operator==(const Look&) const = default;
};

struct Viewpoint {
  std::array<double, 3> eye{};
  std::array<double, 3> target{};
};

struct RenderOptions {
  Size size{1280, 720};
  Mode mode = Mode::path;
  std::optional<int> samples;  ///< Unset: 256 for `path`, 1 for `preview`.
  std::optional<int> bounces;  ///< 1 is direct light only. Unset: roulette alone ends a path.
  std::uint32_t seed = 0;
  double time = 0;                     ///< The scene's clock, in seconds.
  std::optional<Viewpoint> viewpoint;  ///< Unset: the scene's camera.
  std::string environment;             ///< One of the scene's, by name. Empty: the scene's own choice.
  bool orthographic = false;           ///< Even if the scene's camera is not.
  std::optional<double> aperture;      ///< The lens's diameter. Unset, like the next: the camera's own.
  std::optional<double> focus_distance;
  bool denoise = false;    ///< In `path` mode.
  bool guides = false;     ///< Fills the picture's `albedo`, `normal` and `depth`.
  Heat heat = Heat::none;  ///< The radiance is then the mean count of steps, triangle tests and surface tests.
  Look look;
  DeviceOptions device;
  std::function<void(int done, int total)> on_progress;  ///< Called as samples finish.
  std::function<void(const std::string&)> on_warning;    ///< For what shows only after loading.
  std::function<void(const Launch&)> on_launch;
};

/// On one device, with one tuning, the same scene and options give the same picture, bit for bit. Throws `Error`.
Picture render(const Scene& scene, const RenderOptions& options = {});

}  // namespace kerf
