#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "io/rays.hpp"
#include "util/files.hpp"

namespace kerf::cli {

void run(const CastCommand& command) {
  require_writable(command.output);
  const Outputs outputs({command.output});
  outputs.protect(command.rays);
  const auto rays = read_rays(command.rays);
  const Stopwatch stopwatch;
  const auto scene = load_scene(command.file, outputs.protecting(command.load));
  const double load_ms = stopwatch.milliseconds();
  print_warnings(*scene);
  print_driver_warnings(command.options.device.choice);

  const auto result = cast(*scene, rays, command.options);
  write_file(command.output, bytes_of<float>(result.distances));
  const auto device = pick_device(command.options.device.choice).name;
  if (command.json) {
    print_json({{"device", device},
                {"rays", rays.size()},
                {"load_ms", load_ms},
                {"build_ms", result.build_ms},
                {"geometry_bytes", result.geometry_bytes},
                {"mrays_per_second", result.mrays_per_second}});
  } else {
    fmt::print("{} rays at {:.1f} Mrays/s on {} (load {:.0f} ms, build {:.0f} ms)\n", rays.size(),
               result.mrays_per_second, device, load_ms, result.build_ms);
  }
}

}  // namespace kerf::cli
