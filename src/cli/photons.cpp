#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::cli {
namespace {

/// Less than the noise of a hundred million photons.
constexpr double kNegligible = 1e-5;

void require_output(const std::filesystem::path& file, const std::string& extension) {
  if (file.empty()) return;
  if (extension_of(file) != extension)
    fail("{}: cannot write this kind of file; expected {}", file.string(), extension);
  require_writable(file);
}

void print(const PhotonResult& result, const PhotonCommand& command) {
  const auto device = pick_device(command.options.device.choice).name;
  const auto& grid = result.fluence;
  if (!command.json) {
    fmt::print(
        "absorbed {:.4f}, escaped back {:.4f}, escaped forward {:.4f}\n{} photons at {:.0f} a millisecond on {}\n",
        result.absorbed, result.escaped_back, result.escaped_forward, command.options.count, result.photons_per_ms,
        device);
    return;
  }
  nlohmann::ordered_json report{{"device", device},
                                {"photons", command.options.count},
                                {"absorbed", result.absorbed},
                                {"escaped_back", result.escaped_back},
                                {"escaped_forward", result.escaped_forward},
                                {"unfinished", result.unfinished},
                                {"photons_per_ms", result.photons_per_ms}};
  if (!grid.values.empty()) report["grid"] = {{"shape", grid.counts}, {"low", grid.low}, {"voxel", grid.voxel}};
  print_json(report);
}

}  // namespace

void run(const PhotonCommand& command) {
  require_output(command.fluence_file, ".npy");
  require_output(command.slice_file, ".png");
  const auto scene =
      load_scene(command.file, Outputs({command.fluence_file, command.slice_file}).protecting(command.load));
  print_warnings(*scene);
  print_driver_warnings(command.options.device.choice);

  ProgressBar bar("photons");
  auto options = command.options;
  options.on_progress = [&](int done, int total) { bar.show(done, total); };
  if (!command.fluence_file.empty() || !command.slice_file.empty()) options.fluence = command.grid;
  const auto result = trace_photons(*scene, options);
  if (result.unfinished > kNegligible) {
    print_run_warning(
        fmt::format("{:.2g} of the light was still on its way, and counts as absorbed", result.unfinished));
  }
  if (!command.fluence_file.empty()) save_fluence(result.fluence, command.fluence_file);
  if (!command.slice_file.empty()) save_fluence_slice(result.fluence, options, command.slice_file);
  print(result, command);
}

}  // namespace kerf::cli
