// Times the way from a scene in memory to its first picture: building, uploading, and one path a pixel at 1920x1080.
// The device is open beforehand. The first run on a machine compiles kernels too.
//
// usage: first_picture FILE DEVICE
#include <fmt/core.h>

#include "compile/defaults.hpp"
#include "render/renderer.hpp"
#include "util/timing.hpp"

namespace kerf {
namespace {

constexpr Size kSize{1920, 1080};

void time_first_picture(const Scene& scene, const Device& device) {
  const size_t pitch = size_t{4} * kSize.width;
  std::vector<std::byte> pixels(pitch * kSize.height);
  RenderOptions options;
  options.size = kSize;
  options.mode = Mode::path;
  options.bounces = 4;
  const Stopwatch stopwatch;
  const auto stage = with_defaults(scene, aspect_of(kSize));
  const auto compiled = compile_scene(stage);
  const double built = stopwatch.milliseconds();
  Renderer renderer({device}, compiled, {});
  const double uploaded = stopwatch.milliseconds();
  renderer.draw(view_of(stage, options), {1}, options.look, {pixels.data(), pitch});
  const double total = stopwatch.milliseconds();
  fmt::print("{:.0f} ms: build {:.0f}, upload {:.0f}, picture {:.0f}\n", total, built, uploaded - built,
             total - uploaded);
}

}  // namespace
}  // namespace kerf

int main(int argc, char** argv) try {
  if (argc != 3) kerf::fail("usage: first_picture FILE DEVICE");
  kerf::time_first_picture(*kerf::load_scene(argv[1]), kerf::Device(argv[2]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "first_picture: %s\n", error.what());
  return 1;
}
