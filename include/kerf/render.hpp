#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <variant>

#include "kerf/device.hpp"
#include "kerf/picture.hpp"
#include "kerf/scene.hpp"
#include "kerf/side.hpp"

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

/// A cut across the axis 0, 1 or 2, which takes away the half that the camera is in.
struct AxisSection {
  int axis = 0;
  std::optional<double> at;  ///< Unset: through the middle.
};
/// Takes away all points p with dot(normal, p) > offset.
struct PlaneSection {
  std::array<double, 3> normal{};
  double offset = 0;
};
using Section = std::variant<AxisSection, PlaneSection>;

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
  std::optional<Side> side;  ///< Frames the scene from there, unless there is a `viewpoint`.
  std::optional<Section> section;
  std::stop_token stop;      ///< Ends the render soon, with an `Error`.
  bool edges = false;        ///< Draws creases and outlines into the picture's `pixels`.
  bool transparent = false;  ///< Leaves out the sky and a bare model's ground, but for the shadow on that.
};

/// A picture that is too large for the device is made in strips.
/// On one device, with one tuning, the same scene and options give the same picture, bit for bit. Throws `Error`.
Picture render(const Scene& scene, const RenderOptions& options = {});

}  // namespace kerf
