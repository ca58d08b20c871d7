#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "device/driver_check.hpp"
#include "device/os.hpp"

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
    auto notes = check ? describe(*check, device) : std::vector<std::string>();
    if (!device.unusable.empty()) notes.push_back("kerf cannot use it: " + device.unusable);
    entries.push_back({{"index", device.index},
                       {"name", device.name},
                       {"board", device.board},
                       {"type", name_of(device.type)},
                       {"default", device.index == chosen},
                       {"usable", device.unusable.empty()},
                       {"platform", device.platform},
                       {"driver", device.driver},
                       {"compute_units", device.compute_units},
                       {"lanes", device.lanes()},
                       {"clock_mhz", device.clock_mhz},
                       {"memory_bytes", device.memory_bytes},
                       {"max_work_group_size", device.max_work_group_size},
                       {"notes", notes}});
    if (command.json) continue;
    fmt::print("{}  {}  {}{}{}\n", device.index, name_of(device.type), device.name,
               device.board.empty() ? "" : ", " + device.board, device.index == chosen ? "  (default)" : "");
    fmt::print("        {}, driver {}; {} units of {} lanes at {} MHz, {:.1f} GiB, work-groups up to {}\n",
               device.platform, device.driver, device.compute_units, device.lanes_per_unit, device.clock_mhz,
               static_cast<double>(device.memory_bytes) / (1 << 30), device.max_work_group_size);
    for (const auto& note : notes) fmt::print("        {}\n", note);
  }
  if (devices.at(chosen).type != DeviceType::gpu) std::ranges::for_each(driver_advice(), print_activity);
  if (command.json) print_json({{"devices", entries}});
}

}  // namespace kerf::cli
