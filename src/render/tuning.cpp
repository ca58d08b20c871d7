#include "render/tuning.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "device/local_size.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/os.hpp"
#include "util/spelling.hpp"

namespace kerf {
namespace {

constexpr int kFormat = 1;

/// Only path state spills, outside the inner loops, which costs less than lower occupancy.
constexpr int kRegisterCap = 72;

/// The kernels that filter a picture are fastest where a warp reads one row.
constexpr std::array kFilters{"describe_pixels", "recall_history", "blend_history", "estimate_variance",
                              "smooth_light",    "restore_color",  "limit_bias",    "smooth_edges",
                              "blur_rows",       "post_process"};
constexpr LocalSize kFilterLocalSize{32, 8};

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

LocalSize read_local_size(const nlohmann::json& json) {
  const auto size = parse_local_size(json.get<std::string>());
  if (!size) fail("expected 0, N or WxH");
  return *size;
}

int read_count(const nlohmann::json& json, int least, int most) {
  const auto count = json.get<double>();
  if (count < least || count > most) fail("expected {} to {}", least, most);
  return static_cast<int>(count);
}

Tuning stored_tuning(const DeviceInfo& device) try {
  const auto path = file_to_read(device);
  const auto json = nlohmann::json::parse(read_file(path), nullptr, true, /*ignore_comments=*/true);
  if (json.at("kerf_tuning") != kFormat) return default_tuning(device);
  Tuning tuning{.build = {.lockstep = json.at("lockstep"),
                          .patience = read_count(json.at("patience"), 1, 1000),
                          .inline_ptx = json.at("inline_ptx"),
                          .register_cap = read_count(json.at("register_cap"), 0, 255),
                          .options = json.at("build_options"),
                          .wavefront = json.value("wavefront", default_build(device).wavefront)},
                .local_size = read_local_size(json.at("local_size")),
                .stored_in = path};
  for (const auto& [kernel, size] : json.at("local_sizes").items()) tuning.local_sizes[kernel] = read_local_size(size);
  return tuning;
} catch (const Error&) {
  return default_tuning(device);
} catch (const nlohmann::json::exception&) {
  return default_tuning(device);
}

}  // namespace

std::string reported_name(const std::string& kernel) {
  const bool is_stage =
      kernel == "shade" || kernel == "finish_paths" || kernel == "add_samples" || kernel == "trace_guides";
  return is_stage ? "trace" : kernel;
}

Tuning default_tuning(const DeviceInfo& device) {
  Tuning tuning{default_build(device)};
  if (!is_nvidia(device)) return tuning;
  tuning.build.register_cap = kRegisterCap;
  for (const auto* kernel : kFilters) tuning.local_sizes[kernel] = kFilterLocalSize;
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
  const nlohmann::ordered_json json{{"kerf_tuning", kFormat},
                                    {"device", device.name},
                                    {"driver", device.driver},
                                    {"lockstep", tuning.build.lockstep},
                                    {"patience", tuning.build.patience},
                                    {"inline_ptx", tuning.build.inline_ptx},
                                    {"register_cap", tuning.build.register_cap},
                                    {"build_options", tuning.build.options},
                                    {"wavefront", tuning.build.wavefront},
                                    {"local_size", to_string(tuning.local_size)},
                                    {"local_sizes", sizes}};
  write_file(file, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  return file;
}

}  // namespace kerf
