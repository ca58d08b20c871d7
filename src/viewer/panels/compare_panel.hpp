#pragma once

#include "analysis/diff.hpp"
#include "viewer/context.hpp"
#include "viewer/latest_job.hpp"

namespace kerf::viewer {

/// `kerf diff` in the window, against the last save or another file.
class ComparePanel {
 public:
  explicit ComparePanel(std::function<void()> wake) : job_(run, std::move(wake)) {}

  /// Notes each save, and follows the model while the comparison is on. Call it once a frame. Returns whether there is
  /// something new to show.
  bool update(const ViewerContext& context);
  void draw(const ViewerContext& context);

 private:
  struct Request {
    NodePtr now, before;  ///< In millimeters.
    bool is_model = false;
    std::filesystem::path file;  ///< In place of `before`.
    bool operator==(const Request&) const = default;
  };
  struct Result {
    SolidDiff diff;
    std::shared_ptr<const Scene> scene;
  };

  static Result run(const Request& request, const std::stop_token& stop);

  LatestJob<Request, Result> job_;
  std::shared_ptr<const LatestJob<Request, Result>::Outcome> outcome_;
  Request request_;
  std::filesystem::path open_file_;
  NodePtr saved_, saved_before_;  ///< The model as its files last had it, and the time before.
};

}  // namespace kerf::viewer
