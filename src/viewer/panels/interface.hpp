#pragma once

#include "session/frame_scheduler.hpp"
#include "viewer/panels/control_panel.hpp"
#include "viewer/panels/lab_panel.hpp"
#include "viewer/panels/outliner.hpp"
#include "viewer/panels/profile_panel.hpp"
#include "viewer/tools/markers.hpp"

namespace kerf::viewer {

/// All that is drawn over the picture.
class Interface {
 public:
  Interface(ViewerContext context, Session::Impl& session, std::function<void()> wake)
      : context_(context),
        session_(session),
        check_(wake),
        profile_(session.device_mutex, wake),
        lab_(session.device_mutex, std::move(wake)) {}

  /// Keeps the check in step with the model. Returns whether it has a new report.
  bool update();

  /// `activity` is the render thread's. For a screenshot there are no panels.
  void draw(const std::string& activity, bool for_screenshot);

 private:
  void draw_panels();
  void draw_status(const std::string& activity);

  ViewerContext context_;
  const Session::Impl& session_;
  const FrameScheduler& frames_ = session_.frames;
  Markers markers_;
  Outliner outliner_;
  ControlPanel controls_;
  CheckPanel check_;
  ProfilePanel profile_;
  LabPanel lab_;
};

/// Of the frame that is on the screen.
std::vector<DeviceShare> shares_of(const FrameScheduler& frames);
Projection projection_of(const FrameScheduler& frames);

}  // namespace kerf::viewer
