#include "lab/timeline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "device/local_size.hpp"
#include "io/json/value.hpp"
#include "util/files.hpp"

namespace kerf::lab {
namespace {

using Json = nlohmann::ordered_json;

}  // namespace

void Timeline::add(const Launch& launch) {
  if (launches_.size() < kMaxLaunches) launches_.push_back(launch);
}

void Timeline::save(const std::filesystem::path& file) const {
  auto events = Json::array();
  const double start = launches_.empty() ? 0 : std::ranges::min(launches_, {}, &Launch::start_ms).start_ms;
  for (const auto& launch : launches_) {
    const bool is_copy = launch.work_items == 0;
    events.push_back({{"name", launch.name},
                      {"cat", is_copy ? "copy" : "kernel"},
                      {"ph", "X"},
                      {"ts", 1e3 * (launch.start_ms - start)},
                      {"dur", 1e3 * launch.milliseconds},
                      {"pid", launch.device + 1},
                      {"tid", is_copy ? 2 : 1}});
    if (!is_copy)
      events.back()["args"] = {{"work_items", launch.work_items}, {"local_size", to_string(launch.local_size)}};
  }
  for (const auto& device : list_devices()) {
    if (std::ranges::count(launches_, device.index, &Launch::device) == 0) continue;
    const auto name = [&](const char* what, int track, const std::string& text) {
      events.push_back(
          {{"name", what}, {"ph", "M"}, {"pid", device.index + 1}, {"tid", track}, {"args", {{"name", text}}}});
    };
    name("process_name", 1, device.name);
    name("thread_name", 1, "kernels");
    name("thread_name", 2, "copies");
  }
  write_file(file, compact_json(Json{{"displayTimeUnit", "ms"}, {"traceEvents", events}}));
}

}  // namespace kerf::lab
