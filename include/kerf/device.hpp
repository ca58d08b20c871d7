#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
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
  int compute_units = 0;  ///< As the driver counts them: SMs, EUs, CUs, pairs of CUs, or a CPU's threads.
  int clock_mhz = 0;
  bool shares_host_memory = false;
  std::uint64_t memory_bytes = 0;
  std::size_t max_work_group_size = 0;
  int lanes_per_unit = 64;  ///< The single-precision ALUs of a compute unit.
  std::string board;        ///< The card, where `name` is only its instruction set, as with AMD's driver.
  std::string unusable;     ///< Why kerf's kernels cannot be built for it. Empty if they can.

  /// Unlike compute units, these compare between makers.
  [[nodiscard]] int lanes() const { return compute_units * lanes_per_unit; }
};

/// Every OpenCL device of every platform. With none, throws an `Error` that says what to install.
std::vector<DeviceInfo> list_devices();

/// The devices that `choice` names, those that should be the fastest first. It is "all", or a list with commas of:
/// an index; "gpu" or "cpu" for the fastest of that kind; "" for the fastest GPU, else the CPU.
/// Unusable devices are skipped, and the index of one is an `Error`.
std::vector<DeviceInfo> pick_devices(std::string_view choice, const std::vector<DeviceInfo>& devices = list_devices());

/// The first of those.
DeviceInfo pick_device(std::string_view choice = "", const std::vector<DeviceInfo>& devices = list_devices());

/// kerf checks a driver's arithmetic against known answers when it first meets it. This runs that check if need be, and
/// returns what to tell the user: once, that kerf falls back to precise forms; every time, that even those are wrong.
std::vector<std::string> driver_warnings(const DeviceInfo& device);

/// The shape of a work-group: `{}` is the driver's choice, `{64}` is 1D and `{16, 8}` is 2D.
struct LocalSize {
  int x = 0;
  int y = 0;
  bool operator==(const LocalSize&) const = default;
};

enum class QueueOrder { in_order, out_of_order };

/// Where and how kernels run.
struct DeviceOptions {
  std::string choice;                   ///< As for `pick_devices`. Several share a picture; else the first works alone.
  std::optional<LocalSize> local_size;  ///< Unset: the tuning's.
  QueueOrder queue_order = QueueOrder::in_order;
  std::optional<int> register_cap;      ///< For NVIDIA's compiler; 0 is none. Unset: the tuning's.
  std::string build_options;            ///< For the OpenCL compiler. Empty: the tuning's.
  bool tuned = true;                    ///< Draws pictures with what `kerf tune` has stored, and not with the defaults.
  std::filesystem::path kernel_folder;  ///< To read the `.cl` files from, in place of those in the binary.
  std::optional<bool> wavefront;  ///< Paths are traced by stages over queues, not by one kernel. Unset: the tuning's.
  bool operator==(const DeviceOptions&) const = default;
};

/// A kernel or a copy that has run.
struct Launch {
  std::string name;
  int device = 0;       ///< Its index.
  double start_ms = 0;  ///< On a clock that all devices share.
  double milliseconds = 0;
  std::size_t work_items = 0;  ///< Zero for a copy.
  LocalSize local_size;
};

}  // namespace kerf
