#pragma once

#include "viewer/panels/compare_panel.hpp"
#include "viewer/panels/console.hpp"
#include "viewer/panels/control_panel.hpp"
#include "viewer/panels/lab_panel.hpp"
#include "viewer/panels/outliner.hpp"
#include "viewer/panels/profile_panel.hpp"
#include "viewer/panels/timings.hpp"
#include "viewer/tools/markers.hpp"

namespace kerf::viewer {

/// All that is drawn around the picture, and over it.
class Interface {
 public:
  Interface(ViewerContext context, LiveSession& session, std::function<void()> wake)
      : context_(context),
        session_(session),
        check_(wake),
        compare_(wake),
        profile_(session.device_mutex(), wake),
        lab_(session.device_mutex(), std::move(wake)) {}

  /// Keeps the check, the comparison and the console in step with the model. Returns whether any has news.
  bool update();
  [[nodiscard]] Layout::Panels panels() const;

  /// `activity` is the render thread's. For a screenshot there are no panels.
  void draw(const std::string& activity, bool for_screenshot);

 private:
  [[nodiscard]] bool has_tools() const;
  [[nodiscard]] std::string size_text() const;
  [[nodiscard]] FrameStatus frame_status() const;
  void draw_left_column();
  void draw_splitters();
  void draw_bottom_bar(const std::string& activity);
  void draw_status(const std::string& activity);

  ViewerContext context_;
  const LiveSession& session_;
  const FrameScheduler& frames_ = session_.frames();
  Markers markers_;
  Outliner outliner_;
  ControlPanel controls_;
  Console console_;
  CheckPanel check_;
  ComparePanel compare_;
  ProfilePanel profile_;
  LabPanel lab_;
};

/// Of the frame that is on the screen.
std::vector<DeviceShare> shares_of(const FrameScheduler& frames);
Projection projection_of(const FrameScheduler& frames, const Layout& layout);

}  // namespace kerf::viewer
