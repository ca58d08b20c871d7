#include "viewer/check_job.hpp"

#include "analysis/checker.hpp"

namespace kerf::viewer {

void CheckJob::submit(const CheckRequest& request) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(request_, request) == request) return;
  superseded_.request_stop();
  submitted_.notify_one();
}

std::shared_ptr<const CheckOutcome> CheckJob::outcome() const {
  const std::scoped_lock lock(mutex_);
  return outcome_;
}

void CheckJob::serve(const std::stop_token& stop) {
  constexpr double kRoughEffort = 0.04;
  std::optional<Checker> checker;
  CheckRequest current;
  std::unique_lock lock(mutex_);
  while (submitted_.wait(lock, stop, [&] { return request_ != current; }) && !stop.stop_requested()) {
    if (request_.device != current.device) checker.reset();
    current = request_;
    auto superseded = superseded_ = {};
    const std::stop_callback closing(stop, [&] { superseded.request_stop(); });
    // The rough check is not cancelled by an edit, or a slider that keeps moving would show nothing.
    for (const auto& [effort, token] : {std::pair(kRoughEffort, stop), {1.0, superseded.get_token()}}) {
      if (token.stop_requested()) break;
      lock.unlock();
      auto outcome = std::make_shared<CheckOutcome>(CheckOutcome{current, effort < 1});
      try {
        if (!checker) checker.emplace(Device(current.device), DeviceOptions{});
        outcome->report =
            checker->check(current.tree, current.is_model, {current.wall, current.overhang, {}, token}, effort);
      } catch (const std::exception& error) {
        outcome->failure = error.what();
      }
      lock.lock();
      if (!token.stop_requested()) outcome_ = std::move(outcome);
      wake_();
    }
  }
}

}  // namespace kerf::viewer
