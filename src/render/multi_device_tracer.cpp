#include "render/multi_device_tracer.hpp"

#include <algorithm>
#include <utility>

namespace kerf {

MultiDeviceTracer::MultiDeviceTracer(const std::vector<Device>& devices, const CompiledScene& compiled,
                                     const DeviceOptions& options, ProgramStore& programs)
    : balancer_(devices.size()) {
  for (const auto& device : devices) workers_.emplace_back(device, compiled, options, programs);
}

bool MultiDeviceTracer::is_ready_for(const View& view) const {
  return std::ranges::all_of(workers_, [&](const Worker& worker) { return worker.tracer.is_ready_for(view); });
}

Event MultiDeviceTracer::begin(const View& view) {
  view_ = view;
  for (auto& worker : workers_) worker.has_begun = &worker == &workers_.front();
  return primary().begin(view);
}

/// Returns those that have one.
std::vector<MultiDeviceTracer::Worker*> MultiDeviceTracer::assign_bands(bool has_samples) {
  const auto bands = balancer_.bands(Tiles::count_along(view_.size.height));
  std::vector<Worker*> working;
  for (size_t i = 0; i < workers_.size(); ++i) {
    auto& worker = workers_[i];
    const bool has_moved = std::exchange(worker.band, bands[i]) != bands[i];
    worker.commands.clear();
    if (worker.band.rows() == 0) continue;
    if (!std::exchange(worker.has_begun, true)) worker.commands = {worker.tracer.begin(view_)};
    worker.tracer.set_band(worker.band);
    if (i > 0 && has_moved && has_samples) {
      worker.tracer.copy_rows_from(primary(), worker.band);
      worker.tracer.latest().wait();
    }
    working.push_back(&worker);
  }
  return working;
}

void MultiDeviceTracer::trace(int first_sample, std::uint32_t seed_offset, const SampleBatch& batch) {
  const auto working = assign_bands(first_sample > 0);
  int parts = 1;
  for (const auto* worker : working) parts = std::max(parts, worker->tracer.parts_needed());
  samples_ = batch.samples;
  // One sample per launch keeps launches short, and makes the sum independent of batching.
  for (int sample = first_sample; sample < first_sample + batch.samples; ++sample) {
    for (int part = 0; part < parts && !batch.stop.stop_requested(); ++part) {
      for (auto* worker : working) {
        std::ranges::copy(worker->tracer.trace(sample, seed_offset, part, parts), std::back_inserter(worker->commands));
        if (working.size() > 1) worker->tracer.queue().flush();
      }
      if (parts > 1) for_each([](Tracer& tracer) { tracer.latest().wait(); });
    }
  }
  for (auto* worker : working) worker->commands.push_back(worker->tracer.rank_tiles());
  for (auto* secondary : std::span(working).subspan(1)) {
    auto& commands = secondary->commands;
    commands.push_back(secondary->tracer.read_rays({secondary->tracer.latest()}));
    std::ranges::copy(primary().copy_rows_from(secondary->tracer, secondary->band), std::back_inserter(commands));
  }
}

std::vector<DeviceLoad> MultiDeviceTracer::finish() {
  std::vector<DeviceLoad> shares;
  std::vector<double> times;
  for (auto& worker : workers_) {
    times.push_back(total_milliseconds(worker.commands));
    if (worker.band.rows() > 0) worker.tracer.note_sample_time(times.back() / samples_);
    shares.push_back({1.0 * worker.band.rows() / Tiles::count_along(view_.size.height), times.back()});
  }
  balancer_.record(times);
  return shares;
}

std::uint64_t MultiDeviceTracer::rays() const {
  std::uint64_t total = 0;
  for (const auto& worker : workers_) total += worker.band.rows() > 0 ? worker.tracer.rays() : 0;
  return total;
}

void MultiDeviceTracer::discard() {
  for_each([](Tracer& tracer) { tracer.discard(); });
}

}  // namespace kerf
