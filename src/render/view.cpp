#include "render/view.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "render/sobol.hpp"
#include "util/fail.hpp"
#include "util/spelling.hpp"

namespace kerf {

View view_of(const Scene& scene, const RenderOptions& options) {
  View view{.camera = scene.camera.value(),
            .size = options.size,
            .mode = options.mode,
            .bounces = options.bounces,
            .seed = options.seed,
            .time = options.time,
            .environment = scene.environment,
            .denoise = options.denoise,
            .guides = options.guides,
            .heat = options.heat,
            .edges = options.edges,
            .transparent = options.transparent};
  view.camera.orthographic |= options.orthographic;
  view.camera.aperture = options.aperture.value_or(view.camera.aperture);
  if (options.focus_distance) view.camera.focus_distance = options.focus_distance;
  if (options.side) {
    const double aspect = aspect_of(options.size);
    view.camera = framing(seen_from(view.camera, *options.side), scene.subject, aspect);
  }
  if (options.viewpoint) {
    view.camera.eye = glm::make_vec3(options.viewpoint->eye.data());
    view.camera.target = glm::make_vec3(options.viewpoint->target.data());
  }
  if (!options.environment.empty()) {
    std::vector<std::string> names(scene.environments.size());
    std::ranges::transform(scene.environments, names.begin(), &Environment::name);
    view.environment = std::ranges::find(names, options.environment) - names.begin();
    if (view.environment == names.size()) throw Error(unknown_name("environment", options.environment, names));
  }
  validate(view);
  return view;
}

SectionPlane section_plane(const Section& section, const Scene& scene, const Camera& camera) {
  if (const auto* across = std::get_if<AxisSection>(&section)) {
    if (across->axis < 0 || across->axis > 2 || !(std::abs(across->at.value_or(0)) < kSceneExtent))
      fail("a section needs an axis from 0 to 2, and a finite position");
    return section_facing(camera, across->axis, scene.subject, across->at);
  }
  const auto& plane = std::get<PlaneSection>(section);
  const auto normal = glm::make_vec3(plane.normal.data());
  const double length = glm::length(normal);
  if (!(std::isfinite(length) && std::abs(plane.offset / length) < kSceneExtent))
    fail("a section's normal must not be zero, and its plane must be finite");
  return {normal / length, plane.offset / length};
}

void validate(const View& view) {
  const auto [width, height] = view.size;
  if (std::min(width, height) < 1 || std::max(width, height) > View::kLongestSide) {
    fail("size {}x{}: each side must be from 1 to {}", width, height, View::kLongestSide);
  }
  if (view.guides && view.mode != Mode::path) fail("only path mode has guides");
  if (view.bounces.value_or(0) < 0) fail("bounces must not be negative");
  if (!(std::abs(view.time) <= kSceneExtent)) fail("time {}: expected a finite number of seconds", view.time);
  const double distance = glm::distance(view.camera.eye, view.camera.target);
  if (!(distance > 0 && distance < kSceneExtent))
    fail("the camera's eye and target must be two different, finite points");
  if (!(view.camera.aperture >= 0 && view.camera.aperture < kSceneExtent)) fail("the aperture must not be negative");
  if (!(view.camera.focus_distance.value_or(1) > 0)) fail("the focus distance must be positive");
}

gpu::Camera device_camera(const View& view, const glm::dvec3& origin) {
  const auto& camera = view.camera;
  const auto axes = axes_of(camera);
  const int rows = view.rows_above + view.size.height + view.rows_below;
  const double pixel = 2 * half_height(camera) / rows;
  const double distance = glm::distance(camera.eye, camera.target);
  const auto right = axes.right * pixel;
  const auto down = -axes.up * pixel;
  return {.eye = {camera.eye - origin, 0},
          .forward = {axes.forward, 0},
          .corner = {axes.forward - right * (view.size.width / 2.0) - down * (rows / 2.0 - view.rows_above), 0},
          .right = {right, 0},
          .down = {down, 0},
          .ortho_distance = static_cast<float>(camera.orthographic ? distance : 0),
          .lens_radius = static_cast<float>(camera.aperture / 2 / pixel),
          .focus_distance = static_cast<float>(camera.focus_distance.value_or(distance))};
}

gpu::TraceParams trace_params(const View& view, const glm::dvec3& origin, int sample) {
  // The first Sobol dimensions are the best stratified, so they go to the decisions that matter most.
  const auto p = sobol_point(sample);
  return {.camera = device_camera(view, origin),
          .sobol_vertex0 = {p[6], p[7], p[0], p[1]},
          .sobol_vertex1 = {p[8], p[9], p[2], p[3]},
          .sobol_vertex2 = {p[12], p[13], p[10], p[11]},
          .sobol_pixel = {p[4], p[5]},
          .width = static_cast<gpu::uint>(view.size.width),
          .height = static_cast<gpu::uint>(view.size.height),
          .sample = static_cast<gpu::uint>(sample),
          .reversed_sample = glm::bitfieldReverse(glm::uvec2(sample)).x,
          .seed = view.seed,
          .bounces = view.bounces ? static_cast<gpu::uint>(*view.bounces) : NO_INDEX,
          .environment = static_cast<gpu::uint>(view.environment)};
}

}  // namespace kerf
