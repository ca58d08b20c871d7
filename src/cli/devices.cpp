#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "device/driver_advice.hpp"
#include "device/driver_check.hpp"

namespace kerf::cli {
namespace {

const char* name_of(DeviceType type) {
  return type == DeviceType::gpu ? "gpu" : type == DeviceType::cpu ? "cpu" : "other";
}

}  // namespace

void run(const DevicesCommand& command) {
  const auto devices = list_devices();
  const int chosen = pick_device("", devices).index;
  auto entries = nlohmann::ordered_json::array();
  for (const auto& device : devices) {
    const auto check = stored_driver_check(device);
    const auto notes = check ? describe(*check, device) : std::vector<std::string>();
    entries.push_back({{"index", device.index},
                       {"name", device.name},
                       {"type", name_of(device.type)},
                       {"default", device.index == chosen},
                       {"platform", device.platform},
                       {"driver", device.driver},
                       {"compute_units", device.compute_units},
                       {"clock_mhz", device.clock_mhz},
                       {"memory_bytes", device.memory_bytes},
                       {"max_work_group_size", device.max_work_group_size},
                       {"notes", notes}});
    if (command.json) continue;
    fmt::print("{}  {}  {}{}\n        {}, driver {}; {} units at {} MHz, {:.1f} GiB, work-groups up to {}\n",
               device.index, name_of(device.type), device.name, device.index == chosen ? "  (default)" : "",
               device.platform, device.driver, device.compute_units, device.clock_mhz,
               static_cast<double>(device.memory_bytes) / (1 << 30), device.max_work_group_size);
    for (const auto& note : notes) fmt::print("        {}\n", note);
  }
  if (devices.at(chosen).type != DeviceType::gpu) std::ranges::for_each(driver_advice(), print_activity);
  if (command.json) print_json({{"devices", entries}});
}

}  // namespace kerf::cli
