#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerf {

enum class DeviceType { gpu, cpu, other };

struct DeviceInfo {
  int index = 0;  ///< Position in `list_devices()`.
  DeviceType type = DeviceType::other;
  std::string name;
  std::string platform;
  std::string driver;
  int compute_units = 0;
  int clock_mhz = 0;
  bool shares_host_memory = false;
  std::uint64_t memory_bytes = 0;
  std::size_t max_work_group_size = 0;
};

/// Every OpenCL device of every platform. With none, throws an `Error` that says what to install.
std::vector<DeviceInfo> list_devices();

/// The device that `choice` names: an index, "gpu", "cpu", or "" for the fastest GPU, else the CPU.
DeviceInfo pick_device(std::string_view choice = "", const std::vector<DeviceInfo>& devices = list_devices());

/// The shape of a work-group: `{}` is the driver's choice, `{64}` is 1D and `{16, 8}` is 2D.
struct LocalSize {
  int x = 0;
  int y = 0;
  bool operator==(const LocalSize&) const = default;
};

enum class QueueOrder { in_order, out_of_order };

/// Where and how kernels run. None of it changes a result.
struct DeviceOptions {
  std::string choice;                   ///< As for `pick_device`.
  std::optional<LocalSize> local_size;  ///< Unset: kerf's own default.
  QueueOrder queue_order = QueueOrder::in_order;
  bool operator==(const DeviceOptions&) const = default;
};

}  // namespace kerf
