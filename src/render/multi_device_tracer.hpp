#pragma once

#include <deque>
#include <stop_token>
#include <vector>

#include "render/load_balancer.hpp"
#include "render/tracer.hpp"

namespace kerf {

/// How much to add to a picture.
struct SampleBatch {
  int samples = 1;
  std::stop_token stop;        ///< Noticed between launches.
  bool lists_launches = true;  ///< In the report. That takes a few calls to the driver for each.
};

/// The devices that trace one picture, each a band of it. All bands end up in the first one's film, as if it had traced
/// them itself.
class MultiDeviceTracer {
 public:
  MultiDeviceTracer(const std::vector<Device>& devices, const CompiledScene& compiled, const DeviceOptions& options);

  [[nodiscard]] bool is_ready_for(const View& view) const;
  /// Compiles what the view needs, for all devices at once.
  void prepare(const View& view);

  /// Starts a picture, and returns the leader's `transform_primitives`.
  Event begin(const View& view);

  /// Adds samples from `first_sample` on. They are in the film after the leader's latest command.
  void trace(int first_sample, std::uint32_t seed_offset, const SampleBatch& batch);

  /// Waits for those samples, and learns from their times.
  std::vector<DeviceLoad> finish();
  /// Of those samples, once the leader has read its own.
  [[nodiscard]] std::uint64_t rays() const;

  void discard();

  Tracer& primary() { return workers_.front().tracer; }
  [[nodiscard]] const Tracer& primary() const { return workers_.front().tracer; }

  template <class Action>
  void for_each(Action action) {
    for (auto& worker : workers_) action(worker.tracer);
  }

 private:
  struct Worker {
    Worker(const Device& device, const CompiledScene& compiled, const DeviceOptions& options)
        : tracer(device, compiled, tuning_for(device.info(), options), options.queue_order) {}

    Tracer tracer;
    RowRange band;
    bool has_begun = false;
    Events commands;  ///< Of the latest samples.
  };

  std::vector<Worker*> assign_bands(bool has_samples);

  std::deque<Worker> workers_;
  LoadBalancer balancer_;
  View view_;
  int samples_ = 0;  ///< Of the latest call of `trace`.
};

}  // namespace kerf
