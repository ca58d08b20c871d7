#pragma once

#include <deque>
#include <stop_token>
#include <vector>

#include "render/load_balancer.hpp"
#include "render/tracer.hpp"

namespace kerf {

/// The size of a batch of samples.
struct SampleBatch {
  int samples = 1;
  std::stop_token stop;        ///< Noticed between launches.
  bool lists_launches = true;  ///< Report per-kernel times, at the cost of a few driver calls for each launch.
};

/// Split-frame rendering: each device traces a band of the image, which is then copied to the primary device's film.
class MultiDeviceTracer {
 public:
  MultiDeviceTracer(const std::vector<Device>& devices, const CompiledScene& compiled, const DeviceOptions& options,
                    ProgramStore& programs);

  [[nodiscard]] bool is_ready_for(const View& view) const;

  /// Starts a picture, and returns the primary device's `transform_primitives`.
  Event begin(const View& view);

  /// Adds samples from `first_sample` on. They are in the film after the primary device's latest command.
  void trace(int first_sample, std::uint32_t seed_offset, const SampleBatch& batch);

  /// Waits for those samples, and rebalances the bands from their times.
  std::vector<DeviceLoad> finish();
  /// The rays of those samples; valid once the primary device has read its count.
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
    Worker(const Device& device, const CompiledScene& compiled, const DeviceOptions& options, ProgramStore& programs)
        : tracer(device, compiled, tuning_for(device.info(), options), options.queue_order, programs) {}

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
