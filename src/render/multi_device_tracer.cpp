#include "render/multi_device_tracer.hpp"

#include <algorithm>
#include <future>
#include <utility>

namespace kerf {

Crew::Crew(const std::vector<Device>& devices, const FlatScene& flat, const DeviceOptions& options)
    : split_(devices.size()) {
  for (const auto& device : devices) members_.emplace_back(device, flat, options);
}

bool Crew::is_ready_for(const View& view) const {
  return std::ranges::all_of(members_, [&](const Member& member) { return member.tracer.is_ready_for(view); });
}

void Crew::prepare(const View& view) {
  std::vector<std::future<void>> builds;
  for_each([&](Tracer& tracer) {
    if (!tracer.is_ready_for(view)) builds.push_back(std::async(std::launch::async, [&] { tracer.program_for(view); }));
  });
  for (auto& build : builds) build.get();
}

Event Crew::begin(const View& view) {
  prepare(view);
  view_ = view;
  for (auto& member : members_) member.has_begun = &member == &members_.front();
  return leader().begin(view);
}

/// Returns those that have one.
std::vector<Crew::Member*> Crew::assign_bands(bool has_samples) {
  const auto bands = split_.bands(Tiles::along(view_.size.height));
  std::vector<Member*> working;
  for (size_t i = 0; i < members_.size(); ++i) {
    auto& member = members_[i];
    const bool has_moved = std::exchange(member.band, bands[i]) != bands[i];
    member.commands.clear();
    if (member.band.rows() == 0) continue;
    if (!std::exchange(member.has_begun, true)) member.commands = {member.tracer.begin(view_)};
    member.tracer.set_band(member.band);
    if (i > 0 && has_moved && has_samples) {
      member.tracer.take_band(leader(), member.band);
      member.tracer.latest().wait();
    }
    working.push_back(&member);
  }
  return working;
}

void Crew::trace(int first_sample, std::uint32_t reseeding, const Effort& effort) {
  const auto working = assign_bands(first_sample > 0);
  int parts = 1;
  for (const auto* member : working) parts = std::max(parts, member->tracer.parts_needed());
  samples_ = effort.samples;
  // One sample a launch keeps each short, and makes the sum the same however the samples are batched.
  for (int sample = first_sample; sample < first_sample + effort.samples; ++sample) {
    for (int part = 0; part < parts && !effort.stop.stop_requested(); ++part) {
      for (auto* member : working) {
        member->commands.push_back(member->tracer.trace(sample, reseeding, part, parts));
        if (working.size() > 1) member->tracer.queue().flush();
      }
      if (parts > 1) for_each([](Tracer& tracer) { tracer.latest().wait(); });
    }
  }
  for (auto* member : working) member->commands.push_back(member->tracer.rank_tiles());
  for (auto* helper : std::span(working).subspan(1)) {
    auto& commands = helper->commands;
    commands.push_back(helper->tracer.read_rays({helper->tracer.latest()}));
    std::ranges::copy(leader().take_band(helper->tracer, helper->band), std::back_inserter(commands));
  }
}

std::vector<Share> Crew::finish() {
  std::vector<Share> shares;
  std::vector<double> times;
  for (auto& member : members_) {
    times.push_back(total_milliseconds(member.commands));
    if (member.band.rows() > 0) member.tracer.note_sample_time(times.back() / samples_);
    shares.push_back({1.0 * member.band.rows() / Tiles::along(view_.size.height), times.back()});
  }
  split_.record(times);
  return shares;
}

std::uint64_t Crew::rays() const {
  std::uint64_t total = 0;
  for (const auto& member : members_) total += member.band.rows() > 0 ? member.tracer.rays() : 0;
  return total;
}

void Crew::discard() {
  for_each([](Tracer& tracer) { tracer.discard(); });
}

}  // namespace kerf
