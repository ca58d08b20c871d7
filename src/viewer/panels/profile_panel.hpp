#pragma once

#include "viewer/context.hpp"
#include "viewer/lab_job.hpp"

namespace kerf::viewer {

/// The objects and lines that take the most work, in a panel that is open.
void draw_profile(const lab::SceneProfile& profile, float width);

/// What is on the screen, for the lab to measure.
lab::Workload workload_in_view(const ViewerContext& context);

/// Beside the heat map: the profile of the view. It is taken again whenever that has changed and come to rest.
class ProfilePanel {
 public:
  ProfilePanel(FairMutex& device_mutex, std::function<void()> wake) : job_(device_mutex, std::move(wake)) {}

  void draw(const ViewerContext& context);

 private:
  LabJob job_;
  std::weak_ptr<const CompiledScene> scene_;
  View view_;
};

}  // namespace kerf::viewer
