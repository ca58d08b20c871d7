#pragma once

#include "session/scene_builder.hpp"
#include "viewer/lab_job.hpp"
#include "viewer/settings.hpp"

namespace kerf::viewer {

/// In place of the control panel: the sweep of local sizes, the explanation and the benchmark.
class LabPanel {
 public:
  LabPanel(FairMutex& device_mutex, std::function<void()> wake) : job_(device_mutex, std::move(wake)) {}

  /// `local_size` is the one in use.
  void draw(const std::shared_ptr<const BuiltScene>& built, LocalSize local_size, Settings& settings);

 private:
  enum class Page { sweep, explain, bench };

  LabJob job_;
  Page page_ = Page::sweep;
};

}  // namespace kerf::viewer
