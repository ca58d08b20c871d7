#pragma once

#include <SDL.h>

#include <deque>

#include "analysis/primitive_distance.hpp"
#include "viewer/context.hpp"
#include "viewer/tools/gizmos.hpp"

namespace kerf::viewer {

/// Mouse input in the viewport. A press casts a pick ray; a click then selects or measures at the hit, and a drag
/// orbits about it. On a gizmo, a drag moves the gizmo.
class Mouse {
 public:
  Mouse(ViewerContext context, LiveSession& session) : context_(context), session_(session) {}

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
  void measure(const PickResult& pick);

  ViewerContext context_;
  LiveSession& session_;
  const FrameScheduler& frames_ = session_.frames();
  std::deque<Press> presses_;  ///< A busy device may leave several unanswered.
  std::optional<Drag> drag_;
  bool began_on_picture_ = false;  ///< Of the last press of any button.
};

}  // namespace kerf::viewer
