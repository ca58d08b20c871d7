#include "render/tuning.hpp"

#include <nlohmann/json.hpp>

#include "device/local_size.hpp"
#include "io/json/value.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/os.hpp"
#include "util/spelling.hpp"

namespace kerf {
namespace {

constexpr int kFormat = 1;

/// Only path state spills, outside the inner loops, which costs less than lower occupancy.
constexpr int kRegisterCap = 72;

std::filesystem::path file_for_name(const std::string& name, const DeviceInfo& device) {
  return os::config_folder() / "tuning" / (slug(name + " " + device.driver) + ".json");
}

/// AMD's driver gives many cards one name, and some of those one board too, such as "AMD Radeon Graphics".
std::filesystem::path own_file(const DeviceInfo& device) {
  return file_for_name(
      device.board.empty() ? device.name : fmt::format("{} {} {}", device.name, device.board, device.compute_units),
      device);
}

/// A card with no tuning of its own takes the one that earlier releases kept for all cards of its name.
std::filesystem::path file_to_read(const DeviceInfo& device) {
  std::error_code ignored;
  return std::filesystem::exists(own_file(device), ignored) ? own_file(device) : file_for_name(device.name, device);
}

LocalSize read_local_size(const JsonValue& json) {
  const auto size = parse_local_size(json.string());
  if (!size) json.fail("expected 0, N or WxH");
  return *size;
}

Tuning stored_tuning(const DeviceInfo& device) try {
  const auto path = file_to_read(device);
  const JsonFile file(path, read_file(path));
  const auto json = file.root();
  if (json["kerf_tuning"].number() != kFormat) return default_tuning(device);
  Tuning tuning{.build = {.lockstep = json["lockstep"].boolean(),
                          .patience = static_cast<int>(json["patience"].number({1, 1000})),
                          .inline_ptx = json["inline_ptx"].boolean(),
                          .register_cap = static_cast<int>(json["register_cap"].number({0, 255})),
                          .options = json["build_options"].string()},
                .local_size = read_local_size(json["local_size"]),
                .stored_in = path};
  for (const auto& [kernel, size] : json["local_sizes"].members()) tuning.local_sizes[kernel] = read_local_size(size);
  return tuning;
} catch (const Error&) {
  return default_tuning(device);
}

}  // namespace

Tuning default_tuning(const DeviceInfo& device) {
  Tuning tuning{default_build(device)};
  if (is_nvidia(device)) tuning.build.register_cap = kRegisterCap;
  return tuning;
}

Tuning tuning_for(const DeviceInfo& device, const DeviceOptions& options) {
  auto tuning = options.tuned ? stored_tuning(device) : default_tuning(device);
  tuning.build = with_overrides(tuning.build, device, options);
  if (options.local_size) {
    tuning.local_size = *options.local_size;
    tuning.local_sizes.clear();
  }
  return tuning;
}

std::filesystem::path store_tuning(const DeviceInfo& device, const Tuning& tuning) {
  if (os::config_folder().empty()) fail("there is no place to keep the tuning: set HOME or XDG_CONFIG_HOME");
  auto sizes = nlohmann::ordered_json::object();
  for (const auto& [kernel, size] : tuning.local_sizes) sizes[kernel] = to_string(size);
  auto file = own_file(device);
  create_folder(file.parent_path());
  write_file(file, json_text({{"kerf_tuning", kFormat},
                              {"device", device.name},
                              {"driver", device.driver},
                              {"lockstep", tuning.build.lockstep},
                              {"patience", tuning.build.patience},
                              {"inline_ptx", tuning.build.inline_ptx},
                              {"register_cap", tuning.build.register_cap},
                              {"build_options", tuning.build.options},
                              {"local_size", to_string(tuning.local_size)},
                              {"local_sizes", sizes}}));
  return file;
}

}  // namespace kerf
