#pragma once

#include <SDL.h>

#include <deque>

#include "analysis/primitive_distance.hpp"
#include "session/frame_scheduler.hpp"
#include "viewer/context.hpp"
#include "viewer/tools/gizmos.hpp"

namespace kerf::viewer {

/// Mouse input in the viewport. A press casts a pick ray; a click then selects or measures at the hit, and a drag
/// orbits about it. On a gizmo, a drag moves the gizmo.
class Mouse {
 public:
  Mouse(ViewerContext context, RenderThread& thread, FrameScheduler& frames)
      : context_(context), thread_(thread), frames_(frames) {}

  void apply(const SDL_Event& event);
  void receive(const PickResult& pick);

  [[nodiscard]] bool is_dragging_gizmo() const { return drag_.has_value(); }

 private:
  struct Press {
    PickRay ray;
    bool measures;
    std::optional<PickResult> pick;
    glm::dvec2 pending_motion{0};  ///< Of the drag.
    bool is_drag = false;
    bool is_released = false;
  };
  struct Drag {
    Gizmo handle;
    double start;
    glm::dvec2 from;
  };

  void press(const glm::dvec2& position);
  void move(const SDL_MouseMotionEvent& motion);
  void slide(const glm::dvec2& position);
  /// Null unless the button is down.
  Press* held();
  /// By its pending motion. It must have its pick.
  void orbit(Press& press);
  void follow_presses();
  [[nodiscard]] PickPoint pick_point_at(const glm::dvec3& point) const;
  void select(const PickResult& pick);
  [[nodiscard]] std::optional<glm::dvec3> edge_along(const PickResult& pick) const;
  void measure(const PickResult& pick);

  ViewerContext context_;
  RenderThread& thread_;
  FrameScheduler& frames_;
  std::deque<Press> presses_;  ///< A busy device may leave several unanswered.
  std::optional<Drag> drag_;
};

}  // namespace kerf::viewer
