#include "viewer/tools/mouse.hpp"

#include <imgui.h>

#include "analysis/measuring.hpp"
#include "analysis/picking.hpp"
#include "viewer/panels/interface.hpp"
#include "viewer/tools/navigation.hpp"

namespace kerf::viewer {
namespace {

constexpr double kLongestClick = 4;
constexpr double kHandleRadius = 9;
/// A pivot beyond this multiple of the target's distance is near the horizon, and would swing the subject out of view.
constexpr double kFarthestPivot = 2;

glm::dvec2 pointer() {
  glm::ivec2 position;
  SDL_GetMouseState(&position.x, &position.y);
  return position;
}

/// And not on a model's floor, which looks like a backdrop.
bool is_on_subject(const glm::dvec3& point, const Bounds& subject) {
  return subject.grown(glm::dvec3(0.01, 0.01, 1e-6) * glm::length(subject.size())).contains(point);
}

double distance_to(const Gizmo& handle, const glm::dvec2& position) {
  const auto arrow = handle.tip - handle.base;
  // Arrows overlap at their bases, so a click there picks none.
  const double along = glm::clamp(glm::dot(position - handle.base, arrow) / glm::dot(arrow, arrow), 0.3, 1.0);
  return glm::distance(position, handle.base + along * arrow);
}

}  // namespace

void Mouse::apply(const SDL_Event& event) {
  const auto& picture = context_.ui.layout.picture;
  if (event.type == SDL_MOUSEBUTTONDOWN) began_on_picture_ = picture.contains({event.button.x, event.button.y});
  const bool is_free = !ImGui::GetIO().WantCaptureMouse &&
                       (event.type == SDL_MOUSEWHEEL ? picture.contains(pointer()) : began_on_picture_);
  auto& camera = context_.settings.view.camera;
  if (event.type == SDL_MOUSEWHEEL && is_free)
    camera = zoomed(camera, event.wheel.preciseY, (pointer() - picture.center()) / picture.size().y);
  if (event.type == SDL_MOUSEMOTION && is_free) move(event.motion);
  if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) {
    if (held() != nullptr) presses_.pop_back();  // The button's release event was lost.
    if (is_free) press({event.button.x, event.button.y});
  }
  if (event.type == SDL_MOUSEBUTTONUP && event.button.button == SDL_BUTTON_LEFT) {
    drag_.reset();
    if (auto* press = held()) press->is_released = true;
  }
  follow_presses();
}

void Mouse::press(const glm::dvec2& position) {
  const auto seen = projection_of(frames_, context_.ui.layout);
  const auto handles = context_.ui.measuring || !context_.ui.show_panels
                           ? std::vector<Gizmo>()
                           : gizmos_of(context_.workspace, seen, frames_.shown()->view.time);
  const auto nearest =
      std::ranges::min_element(handles, {}, [&](const Gizmo& each) { return distance_to(each, position); });
  if (nearest != handles.end() && distance_to(*nearest, position) < kHandleRadius) {
    drag_ = {*nearest, value_of(*nearest, context_.workspace), position};
    return;
  }
  const auto origin = seen.unproject(position + 0.5, 0);
  const auto ahead = seen.unproject(position + 0.5, glm::distance(seen.camera.eye, seen.camera.target));
  presses_.push_back({{origin, glm::normalize(ahead - origin)}, context_.ui.measuring});
  session_.request_pick(presses_.back().ray);
}

void Mouse::move(const SDL_MouseMotionEvent& motion) {
  auto& camera = context_.settings.view.camera;
  const glm::dvec2 step(motion.xrel, motion.yrel);
  const bool left = (motion.state & SDL_BUTTON_LMASK) != 0;
  auto* press = held();
  if (drag_) {
    slide({motion.x, motion.y});
  } else if ((motion.state & (SDL_BUTTON_MMASK | (context_.has_model() ? SDL_BUTTON_RMASK : 0))) != 0 ||
             (left && ImGui::GetIO().KeyShift)) {
    camera = panned(camera, step / context_.ui.layout.picture.size().y);
    if (press != nullptr) press->is_drag = true;
  } else if (left && press != nullptr) {
    press->pending_motion += step;
    press->is_drag |= glm::length(press->pending_motion) > kLongestClick;
    if (press->is_drag && !press->pick) session_.note_interaction();
    // The camera does not wait for a compiler, nor for the clicks that do.
    if (press->is_drag && !session_.can_pick()) {
      if (!press->pick) press->pick = {press->ray};
      orbit(*press);
    }
  } else if ((motion.state & SDL_BUTTON_RMASK) != 0) {
    camera = turned(camera, step / context_.ui.layout.picture.size().y);
  }
}

void Mouse::slide(const glm::dvec2& position) {
  const auto& [handle, start, from] = *drag_;
  // In round steps of about a pixel.
  const double step = std::pow(10, std::round(-std::log10(glm::length(handle.stride))));
  const double change = glm::dot(position - from, handle.stride) / glm::dot(handle.stride, handle.stride);
  set_value(handle, start + step * std::round(change / step), context_.workspace);
}

void Mouse::receive(const PickResult& pick) {
  for (auto& press : presses_) {
    if (press.ray == pick.ray && !press.pick) press.pick = pick;
  }
  follow_presses();
}

Mouse::Press* Mouse::held() { return presses_.empty() || presses_.back().is_released ? nullptr : &presses_.back(); }

void Mouse::orbit(Press& press) {
  if (press.pending_motion == glm::dvec2(0)) return;
  auto& camera = context_.settings.view.camera;
  const auto& point = press.pick->point;
  const auto& built = *frames_.shown()->scene;
  const bool is_pivot = point &&
                        glm::distance(*point, camera.eye) < kFarthestPivot * glm::distance(camera.target, camera.eye) &&
                        (!built.is_model || is_on_subject(*point, built.scene.subject));
  camera = orbited(camera, std::exchange(press.pending_motion, {}) / context_.ui.layout.picture.size().y,
                   is_pivot ? *point : camera.target);
}

void Mouse::follow_presses() {
  for (; !presses_.empty() && presses_.front().pick; presses_.pop_front()) {
    auto& press = presses_.front();
    if (press.is_drag) orbit(press);
    if (!press.is_released) return;
    if (!press.is_drag) press.measures ? measure(*press.pick) : select(*press.pick);
  }
}

PickPoint Mouse::pick_point_at(const glm::dvec3& point) const {
  const auto seen = projection_of(frames_, context_.ui.layout);
  return {point, seen.pixel_size_at(seen.depth_of(point)), frames_.shown()->view.time};
}

void Mouse::select(const PickResult& pick) {
  const auto& scene = *frames_.shown()->scene;
  const auto path = pick.point ? primitive_at(*scene.tree, scene.inspection, pick_point_at(*pick.point)) : std::nullopt;
  // The frame may be of an earlier version, which had nodes that are gone.
  const auto id = path ? std::optional(scene.ids->id_of(*path)) : std::nullopt;
  context_.workspace.selection = id && context_.workspace.built()->ids->path_of(*id) ? id : std::nullopt;
}

void Mouse::measure(const PickResult& pick) {
  const auto& built = *frames_.shown()->scene;
  const auto& subject = built.scene.subject;
  if (built.inspection.explosion != 0) return;
  const bool hits = pick.point && (!built.is_model || is_on_subject(*pick.point, subject));
  const auto at = pick_point_at(hits ? *pick.point : subject.center());
  const Sightline line{pick.ray.origin, pick.ray.direction,
                       hits ? std::optional(glm::distance(pick.ray.origin, at.point)) : std::nullopt, at.pixel,
                       at.time};
  auto& workspace = context_.workspace;
  try {
    const auto landmark = landmark_along(built.tree, built.inspection, subject, line);
    if (!landmark || workspace.measured.size() == 2) workspace.measured.clear();
    if (landmark) workspace.measured.push_back(*landmark);
  } catch (const Error& error) {
    workspace.messages.push_back(Message::error(std::string("cannot measure there: ") + error.what()));
  }
}

}  // namespace kerf::viewer
