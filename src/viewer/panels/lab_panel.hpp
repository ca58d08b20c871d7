#pragma once

#include "session/scene_builder.hpp"
#include "viewer/context.hpp"
#include "viewer/lab_job.hpp"

namespace kerf::viewer {

/// In place of the control panel: the sweep of local sizes, the explanation and the benchmark.
class LabPanel {
 public:
  LabPanel(FairMutex& device_mutex, std::function<void()> wake) : job_(device_mutex, std::move(wake)) {}

  /// `local_size` is the one in use.
  void draw(const ViewerContext& context, LocalSize local_size);

 private:
  enum class Page { sweep, explain, bench };

  LabJob job_;
  Page page_ = Page::sweep;
};

}  // namespace kerf::viewer
