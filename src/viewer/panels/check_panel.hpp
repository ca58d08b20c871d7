#pragma once

#include "viewer/check_job.hpp"
#include "viewer/context.hpp"

namespace kerf::viewer {

/// `kerf check` in the window.
class CheckPanel {
 public:
  explicit CheckPanel(std::function<void()> wake) : job_(std::move(wake)) {}

  /// Follows the model while the check is on. Call it once a frame.
  void update(const ViewerContext& context);
  /// The latest report, which may be of an earlier version of the model. Null if there is none, or the check is off.
  [[nodiscard]] const CheckReport* report() const {
    return outcome_ && outcome_->report ? &*outcome_->report : nullptr;
  }

  /// A section of the control panel.
  void draw(const ViewerContext& context);

 private:
  void draw_report(const CheckReport& report, const ViewerContext& context);
  void draw_map_choice(SurfaceMap::Kind& kind);

  CheckJob job_;
  std::shared_ptr<const CheckOutcome> outcome_;
  CheckOptions limits_;
  double density_ = 1.24;  ///< Of PLA, in g/cm³.
};

}  // namespace kerf::viewer
