#include "viewer/tools/mouse.hpp"

#include <imgui.h>

#include "analysis/picking.hpp"
#include "analysis/snapping.hpp"
#include "viewer/panels/interface.hpp"
#include "viewer/tools/navigation.hpp"

namespace kerf::viewer {
namespace {

constexpr double kLongestClick = 4;
constexpr double kGripReach = 9;
/// A pivot that is farther, in distances of the target, is on the horizon and would fling the subject away.
constexpr double kFarthestPivot = 2;

double window_height() { return std::max<double>(ImGui::GetIO().DisplaySize.y, 1); }

/// Of the pointer, in heights of the window.
glm::dvec2 off_middle() {
  glm::ivec2 place;
  SDL_GetMouseState(&place.x, &place.y);
  const auto window = ImGui::GetIO().DisplaySize;
  return (glm::dvec2(place) - glm::dvec2(window.x, window.y) / 2.0) / window_height();
}

double distance_to(const Handle& handle, const glm::dvec2& place) {
  const auto arrow = handle.tip - handle.base;
  // Arrows meet at their bases, where none is meant.
  const double along = glm::clamp(glm::dot(place - handle.base, arrow) / glm::dot(arrow, arrow), 0.3, 1.0);
  return glm::distance(place, handle.base + along * arrow);
}

}  // namespace

void Pointer::apply(const SDL_Event& event) {
  const bool is_free = !ImGui::GetIO().WantCaptureMouse;
  auto& camera = desk_.settings.view.camera;
  if (event.type == SDL_MOUSEWHEEL && is_free) camera = zoomed(camera, event.wheel.preciseY, off_middle());
  if (event.type == SDL_MOUSEMOTION && is_free) move(event.motion);
  if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) {
    if (held() != nullptr) presses_.pop_back();  // Its release never came.
    if (is_free) press({event.button.x, event.button.y});
  }
  if (event.type == SDL_MOUSEBUTTONUP && event.button.button == SDL_BUTTON_LEFT) {
    grip_.reset();
    if (auto* press = held()) press->is_over = true;
  }
  follow_presses();
}

void Pointer::press(const glm::dvec2& place) {
  const auto seen = projection_of(frames_);
  const auto handles = desk_.settings.measuring || !desk_.settings.show_panels
                           ? std::vector<Handle>()
                           : handles_of(desk_.work, seen, frames_.shown()->view.time);
  const auto nearest =
      std::ranges::min_element(handles, {}, [&](const Handle& each) { return distance_to(each, place); });
  if (nearest != handles.end() && distance_to(*nearest, place) < kGripReach) {
    grip_ = {*nearest, value_of(*nearest, desk_.work), place};
    return;
  }
  const auto origin = seen.point_at(place + 0.5, 0);
  const auto ahead = seen.point_at(place + 0.5, glm::distance(seen.camera.eye, seen.camera.target));
  presses_.push_back({{origin, glm::normalize(ahead - origin)}, desk_.settings.measuring});
  thread_.look_along(presses_.back().line);
}

void Pointer::move(const SDL_MouseMotionEvent& motion) {
  auto& camera = desk_.settings.view.camera;
  const glm::dvec2 step(motion.xrel, motion.yrel);
  const bool left = (motion.state & SDL_BUTTON_LMASK) != 0;
  auto* press = held();
  if (grip_) {
    slide({motion.x, motion.y});
  } else if ((motion.state & SDL_BUTTON_MMASK) != 0 || (left && (SDL_GetModState() & KMOD_SHIFT) != 0)) {
    camera = panned(camera, step / window_height());
    if (press != nullptr) press->is_drag = true;
  } else if (left && press != nullptr) {
    press->unspent += step;
    press->is_drag |= glm::length(press->unspent) > kLongestClick;
    if (press->is_drag && !press->sighting) frames_.note_change();
  } else if ((motion.state & SDL_BUTTON_RMASK) != 0) {
    camera = turned(camera, step / window_height());
  }
}

void Pointer::slide(const glm::dvec2& place) {
  const auto& [handle, start, from] = *grip_;
  // In round steps of about a pixel.
  const double step = std::pow(10, std::round(-std::log10(glm::length(handle.stride))));
  const double change = glm::dot(place - from, handle.stride) / glm::dot(handle.stride, handle.stride);
  set_value(handle, start + step * std::round(change / step), desk_.work);
}

void Pointer::receive(const Sighting& sighting) {
  for (auto& press : presses_) {
    if (press.line == sighting.line) press.sighting = sighting;
  }
  follow_presses();
}

Pointer::Press* Pointer::held() { return presses_.empty() || presses_.back().is_over ? nullptr : &presses_.back(); }

void Pointer::follow_presses() {
  for (; !presses_.empty() && presses_.front().sighting; presses_.pop_front()) {
    auto& press = presses_.front();
    const auto& point = press.sighting->point;
    if (auto& camera = desk_.settings.view.camera; press.is_drag && press.unspent != glm::dvec2(0)) {
      const bool is_near =
          point && glm::distance(*point, camera.eye) < kFarthestPivot * glm::distance(camera.target, camera.eye);
      camera = orbited(camera, std::exchange(press.unspent, {}) / window_height(), is_near ? *point : camera.target);
    }
    if (!press.is_over) return;
    if (!press.is_drag) press.measures ? measure(*press.sighting) : select(*press.sighting);
  }
}

edit::Spot Pointer::spot_at(const glm::dvec3& point) const {
  const auto seen = projection_of(frames_);
  return {point, seen.pixel_at(seen.depth_of(point)), frames_.shown()->view.time};
}

void Pointer::select(const Sighting& sighting) {
  const auto& scene = *frames_.shown()->scene;
  desk_.work.selection =
      sighting.point ? primitive_at(*scene.tree, scene.order.inspection, spot_at(*sighting.point)) : std::nullopt;
}

/// The click may have missed the cap, so the search starts where its line crosses the cut.
std::optional<glm::dvec3> Pointer::edge_along(const Sighting& sighting) const {
  const auto& scene = *frames_.shown()->scene;
  const auto& cut = scene.order.inspection.cut;
  const auto& [origin, direction] = sighting.line;
  const double distance = cut ? -cut->height_of(origin) / glm::dot(cut->normal, direction) : 0;
  if (!(distance > 0 && distance < kHorizon)) return std::nullopt;
  const auto spot = spot_at(origin + distance * direction);
  const bool is_covered = sighting.point && glm::distance(origin, *sighting.point) < distance - 3 * spot.reach();
  if (is_covered) return std::nullopt;
  const auto& measured = desk_.work.measured;
  return edge_near(scene.tree, scene.order.inspection, spot,
                   measured.size() == 1 ? std::optional(measured.front()) : std::nullopt);
}

void Pointer::measure(const Sighting& sighting) {
  const auto edge = edge_along(sighting);
  const auto point = edge ? edge : sighting.point;
  if (!point) return;
  auto& measured = desk_.work.measured;
  if (measured.size() == 2) measured.clear();
  measured.push_back(*point);
}

}  // namespace kerf::viewer
