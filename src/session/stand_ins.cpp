#include "session/stand_ins.hpp"

#include <algorithm>

#include "render/tuning.hpp"

namespace kerf {
namespace {

View drop_overlay(View view) {
  view.edges = view.map = false;
  view.bed.reset();
  return view;
}

View make_general(View view) {
  view = StandIns::simplest(view);
  view.guides = view.transparent = false;
  view.is_general = true;
  return view;
}

}  // namespace

StandIns::StandIns(ProgramStore& store, const std::vector<Device>& devices, const DeviceOptions& options,
                   Features features)
    : store_(store), devices_(devices), features_(features) {
  for (const auto& device : devices) builds_.push_back(tuning_for(device.info(), options).build);
}

View StandIns::simplest(const View& view) {
  auto preview = drop_overlay(view);
  preview.mode = Mode::preview;
  preview.heat = Heat::none;
  return preview;
}

std::optional<View> StandIns::find_drawable(const View& view) const {
  using enum ProgramStore::State;
  const auto count = [&](const View& of, ProgramStore::State state) {
    return std::ranges::count(programs_of(of), state, [&](const ProgramSpec& spec) { return store_.state_of(spec); });
  };
  if (count(view, pending) == 0) return view;
  auto undenoised = view;
  undenoised.denoise = false;
  auto preview = simplest(view);
  std::tie(preview.edges, preview.map, preview.bed) = std::tie(view.edges, view.map, view.bed);
  for (const auto& each : {undenoised, preview, drop_overlay(view), simplest(view), make_general(view)}) {
    if (count(each, pending) + count(each, failed) == 0) return each;
  }
  return std::nullopt;
}

std::vector<ProgramSpec> StandIns::programs_of(const View& view) const {
  std::vector<ProgramSpec> specs;
  for (size_t i = 0; i < devices_.size(); ++i)
    specs.push_back(tracing_program(devices_[i], builds_[i], features_, view));
  std::ranges::move(finishing_programs(devices_[0], builds_[0], features_, view), std::back_inserter(specs));
  return specs;
}

std::vector<ProgramSpec> StandIns::spare_programs() const {
  std::vector<ProgramSpec> specs;
  for (const auto& device : devices_) {
    if (has_feature(features_, "HAS_GLASS")) specs.push_back(locating_program(device, features_));
  }
  std::ranges::move(programs_of(make_general({})), std::back_inserter(specs));
  return specs;
}

}  // namespace kerf
