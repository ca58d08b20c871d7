#pragma once

#include <condition_variable>
#include <thread>

#include "kerf/check.hpp"
#include "session/scene_builder.hpp"

namespace kerf::viewer {

struct CheckRequest {
  NodePtr tree;
  bool is_model = false;
  double wall = 0, overhang = 0;
  std::string device;
  bool operator==(const CheckRequest&) const = default;
};

struct CheckOutcome {
  CheckRequest request;
  bool is_rough = false;
  std::optional<CheckReport> report;
  std::string failure;
};

/// Checks the latest version of a model in the background: roughly at once, and then fully unless it has changed again.
class CheckJob {
 public:
  /// `wake` is called from another thread when there is a new outcome.
  explicit CheckJob(std::function<void()> wake)
      : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  void submit(const CheckRequest& request);
  /// Null before the first.
  [[nodiscard]] std::shared_ptr<const CheckOutcome> outcome() const;

 private:
  void serve(const std::stop_token& stop);

  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any submitted_;
  CheckRequest request_;
  std::stop_source superseded_;
  std::shared_ptr<const CheckOutcome> outcome_;
  std::jthread thread_;
};

}  // namespace kerf::viewer
