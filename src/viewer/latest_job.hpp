#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

#include "util/timing.hpp"

namespace kerf::viewer {

/// Works in the background on the latest of a stream of requests.
template <class Request, class Result>
class LatestJob {
 public:
  using Work = std::function<Result(const Request&, const std::stop_token&)>;
  struct Outcome {
    Request request;
    std::optional<Result> result;
    std::string failure;
  };

  /// `wake` is called from another thread when there is a new outcome.
  LatestJob(Work work, std::function<void()> wake)
      : work_(std::move(work)), wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  /// Call it at every frame. Work on an earlier request gets a moment to finish, or a slider that keeps moving would
  /// show nothing.
  void submit(const Request& request) {
    constexpr double kGraceMilliseconds = 1500;
    const std::scoped_lock lock(mutex_);
    latest_ = request;
    if (latest_ == started_) return;
    if (since_started_.milliseconds() > kGraceMilliseconds) superseded_.request_stop();
    submitted_.notify_one();
  }

  /// It may be of an earlier request. Null before the first.
  [[nodiscard]] std::shared_ptr<const Outcome> outcome() const {
    const std::scoped_lock lock(mutex_);
    return outcome_;
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (submitted_.wait(lock, stop, [&] { return latest_ != started_; }) && !stop.stop_requested()) {
      started_ = latest_;
      since_started_.lap();
      auto superseded = superseded_ = {};
      const std::stop_callback closing(stop, [&] { superseded.request_stop(); });
      auto outcome = std::make_shared<Outcome>(Outcome{latest_.value()});
      lock.unlock();
      try {
        outcome->result = work_(outcome->request, superseded.get_token());
      } catch (const std::exception& error) {
        outcome->failure = error.what();
      }
      lock.lock();
      superseded.stop_requested() ? started_.reset() : void(outcome_ = std::move(outcome));
      wake_();
    }
  }

  Work work_;
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::optional<Request> latest_, started_;
  Stopwatch since_started_;
  std::stop_source superseded_;
  std::shared_ptr<const Outcome> outcome_;
  std::jthread thread_;
};

}  // namespace kerf::viewer
