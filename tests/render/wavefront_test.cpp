#include "compile/defaults.hpp"
#include "render/renderer.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

struct Traced {
  Picture picture;
  FrameReport report;

  [[nodiscard]] auto launches_of(const char* kernel) const {
    return std::ranges::count(report.launches, kernel, &Launch::name);
  }
};

Traced trace(const Scene& scene, const RenderOptions& options) {
  const auto stage = with_defaults(scene, aspect_of(options.size));
  Renderer renderer(open_devices(""), compile_scene(stage), options.device);
  const size_t pitch = size_t{4} * options.size.width;
  std::vector<std::byte> pixels(pitch * options.size.height);
  const auto report = renderer.draw(view_of(stage, options), {options.samples.value()}, {}, {pixels.data(), pitch});
  Traced traced{{.size = options.size}, report.value()};
  renderer.read_radiance(traced.picture);
  if (options.guides) renderer.read_guides(traced.picture);
  return traced;
}

double share_that_differs(const std::vector<float>& found, const std::vector<float>& expected) {
  double count = 0;
  for (size_t i = 0; i < expected.size(); ++i)
    count += std::abs(found.at(i) - expected[i]) <= 1e-3 * (std::abs(expected[i]) + 0.1) ? 0 : 1;
  return count / static_cast<double>(expected.size());
}

// Walls that emit 1 and reflect the share r fill a room with the radiance 1 + r + r^2 + ..., one term for each bounce.
TEST(Wavefront, GlowingRoomSumsAGeometricSeries) {
  const auto room = scene_of(R"({"type": "difference", "material": "wall", "children": [
                                   {"type": "box", "size": 3}, {"type": "box", "size": 2}]})",
                             R"("materials": {"wall": {"color": [0.9, 0.5, 0], "specular": 0, "emission": 1}},
                                "camera": {"eye": [0.1, 0.2, 0.3], "target": [1, 0, 0]},)");
  for (const std::optional<int> bounces : {std::optional(0), {1}, {9}, {11}, {12}, {}}) {
    const auto sum = [&](double r) { return (1 - (bounces ? std::pow(r, *bounces + 1) : 0)) / (1 - r); };
    const auto traced =
        trace(*room, {.size = {64, 64}, .samples = 32, .bounces = bounces, .device = {.wavefront = true}});
    EXPECT_THAT(mean_radiance(traced.picture), is_color({sum(0.9), sum(0.5), 1}, 0.012 * sum(0.9)))
        << bounces.value_or(-1);
    EXPECT_GT(traced.launches_of("shade"), 0);
  }
}

// The megakernel is held to closed forms by the other tests. Rounding may send a rare path another way.
TEST(Wavefront, FollowsThePathsOfTheMegakernel) {
  Picture image{.size = {16, 8}, .radiance = std::vector<float>(size_t{3} * 16 * 8, 0.2F)};
  std::fill_n(&image.radiance[size_t{3} * 20], 3, 50);
  for (int i = 0; i < 4 * 16 * 8; ++i) image.pixels.push_back(i % 4 == 3 ? 255 : i * 37 % 256);
  save_picture(image, scratch() / "sky.exr");
  save_picture(image, scratch() / "paint.png");
  write_scratch("wall.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd paint.png\n");
  write_scratch("wall.obj",
                "mtllib wall.mtl\nusemtl paint\nv -3 2 0\nv 3 2 0\nv 0 2 4\n"
                "vt 0 0\nvt 9 0\nvt 0 9\nf 1/1 2/2 3/3\n");
  const auto scene = scene_of(R"({"type": "plane", "material": "floor"}, {"type": "file", "path": "wall.obj"},
      {"type": "box", "size": 1, "translate": [-1.5, 0, 0.5], "material": "glass"},
      {"type": "sphere", "radius": 0.5, "translate": [0, -1, 0.6], "material": "frosted"},
      {"type": "sphere", "radius": 0.6, "translate": [1.4, 0, 0.6], "material": "mirror", "spin": {"degrees_per_second": 9}},
      {"type": "sphere", "radius": 0.2, "translate": [0, 0, 2], "material": "lamp"},
      {"type": "torus", "radius": 0.5, "tube_radius": 0.1, "translate": [0, 1, 1], "material": "lamp"})",
                              R"("materials": {"floor": {"color": 0.7, "roughness": 0.4}, "lamp": {"emission": 9},
        "glass": {"transmission": 1, "roughness": 0, "medium": {"absorption": [0, 0.5, 1]}},
        "frosted": {"transmission": 1, "roughness": 0.3}, "mirror": {"metallic": 1, "roughness": 0}},
      "environments": {"sky": {"image": "sky.exr"}},
      "lights": [{"type": "point", "position": [2, -2, 3], "intensity": 9}],
      "camera": {"eye": [0, -5, 2.5], "target": [0, 0, 0.6]},)");
  // On a small device, this size takes several batches.
  RenderOptions options{.size = {211, 150}, .samples = 2, .time = 1, .aperture = 0.05, .guides = true};
  options.device.wavefront = false;
  const auto expected = trace(*scene, options);
  options.device = {.queue_order = QueueOrder::out_of_order, .wavefront = true};
  const auto found = trace(*scene, options);
  EXPECT_EQ(expected.launches_of("shade"), 0);
  EXPECT_GT(found.launches_of("finish_paths"), 0);
  for (const auto layer : {&Picture::radiance, &Picture::albedo, &Picture::normal, &Picture::depth})
    EXPECT_LT(share_that_differs(found.picture.*layer, expected.picture.*layer), 0.002);
  EXPECT_NEAR(1.0 * found.report.rays / expected.report.rays, 1, 0.001);

  options.device.local_size = {{5, 3}};
  EXPECT_TRUE(trace(*scene, options).picture.radiance == found.picture.radiance);
}

// Under a white sky, a Lambert floor shows its albedo times the share of the sky that it sees. A black ball of radius
// r, whose center is h above a point, hides (r / h)^2 of that. Most of those rays miss the scene's box, and are not
// queued.
TEST(Wavefront, FloorSeesTheSkyAroundABall) {
  for (const char* tilt : {"[0, 0, 0]", "[25, 0, 0]"}) {
    const auto scene = scene_of(R"({"type": "union", "rotate": )" + std::string(tilt) + R"(, "children": [
        {"type": "sphere", "radius": 1, "translate": [0, 0, 2], "material": "black"}]},
        {"type": "plane", "material": "floor", "rotate": )" +
                                    tilt + "}",
                                needle_camera("[9, 0, 2]", "[0, 0, 0]") + R"("environments": {"white": {"color": 1}},
        "materials": {"black": {"color": 0, "specular": 0}, "floor": {"color": 0.8, "specular": 0}},)");
    for (const bool wavefront : {false, true}) {
      const auto traced = trace(*scene, {.size = {32, 32}, .samples = 32, .device = {.wavefront = wavefront}});
      EXPECT_THAT(mean_radiance(traced.picture), is_color(glm::vec3(0.8 * (1 - 0.25)), 0.006)) << tilt << wavefront;
    }
  }
}

TEST(Wavefront, IsChosenForAPictureThatFillsTheDevice) {
  const DeviceInfo laptop{.compute_units = 16, .lanes_per_unit = 128};
  const DeviceInfo server{.compute_units = 132, .lanes_per_unit = 128};
  EXPECT_TRUE(Wavefront::pays_off({640, 360}, 0, laptop));
  EXPECT_FALSE(Wavefront::pays_off({640, 360}, 0, server));
  EXPECT_TRUE(Wavefront::pays_off({1920, 1080}, 0, server));
}

TEST(Wavefront, LeavesTransparentShadowsToTheMegakernel) {
  const auto scene = scene_of(R"({"type": "box", "size": 1, "material": "veil"})",
                              needle_camera("[0, 0, 5]", "[0, 0.01, 0]") + R"("environments": {"white": {"color": 1}},
                              "materials": {"veil": {"color": 0, "specular": 0, "alpha": 0.5}},)");
  const auto traced = trace(*scene, {.size = {32, 32}, .samples = 64, .device = {.wavefront = true}});
  EXPECT_THAT(mean_radiance(traced.picture), is_color(glm::vec3(0.25), 0.01));
}

}  // namespace
}  // namespace kerf::test
