// Radiance against closed forms.
#include <fmt/core.h>

#include <numbers>

#include "support/pictures.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
const std::string kFromAbove = needle_camera("[0, -0.5, 0.5]", "[0, 0, 0]");
const std::string kWhiteSky = R"("environments": {"white": {"color": 1}},)";
const std::string kMaterials = R"("materials": {
    "clay": {"color": [0.8, 0.5, 0.2], "specular": 0}, "white": {"specular": 0},
    "red": {"color": [1, 0, 0], "specular": 0}, "blue": {"color": [0, 0, 1], "specular": 0},
    "mirror": {"color": [0.9, 0.6, 0.3], "metallic": 1, "roughness": 0}, "satin": {"metallic": 1, "roughness": 0.2},
    "glass": {"transmission": 1, "roughness": 0},
    "ink": {"transmission": 1, "roughness": 0, "ior": 1, "medium": {"absorption": [0, 0.5, 1]}},
    "lamp": {"color": 0, "specular": 0, "emission": 10}},)";
const glm::vec3 kClay(0.8, 0.5, 0.2);
const std::string kFloor = R"({"type": "plane", "material": "clay"})";

/// The mean of a picture. Two specks far below keep every scene here to one program.
glm::vec3 seen(const std::string& objects, const std::string& members, Mode mode, std::optional<int> bounces = {}) {
  const std::string speck = R"(, {"type": "sphere", "radius": 0.01, "translate": [0, 0, -900]})";
  const auto scene = scene_of(objects + speck + speck, kMaterials + members);
  return mean_radiance(render(*scene, {.size = {16, 16}, .mode = mode, .samples = 256, .bounces = bounces}));
}

class BothModes : public testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(Light, BothModes, testing::Values(Mode::preview, Mode::path),
                         [](const auto& each) { return each.param == Mode::path ? "path" : "preview"; });

TEST_P(BothModes, PointAndSunFollowTheCosineLaw) {
  const std::string lights = R"("lights": [{"type": "point", "position": [3, 0, 4], "intensity": 50},
                                           {"type": "sun", "direction": [0, -4, -3], "irradiance": 2}],)";
  const float point = 50 * 0.8F / 25;
  const float sun = 2 * 0.6F;
  EXPECT_THAT(seen(kFloor, kFromAbove + lights, GetParam()), is_color(kClay * (point + sun) / kPi, 0.002));

  // The ball stands between the floor and the point light; the wall is behind that light.
  const std::string ball = R"(, {"type": "sphere", "radius": 0.2, "translate": [1.5, 0, 2]})";
  const std::string wall = R"(, {"type": "box", "size": 1, "translate": [6, 0, 8]})";
  EXPECT_THAT(seen(kFloor + ball, kFromAbove + lights, GetParam(), 1), is_color(kClay * sun / kPi, 0.006));
  EXPECT_THAT(seen(kFloor + wall, kFromAbove + lights, GetParam(), 1), is_color(kClay * (point + sun) / kPi, 0.002));
}

TEST_P(BothModes, MatteFloorUnderAWhiteSkyShowsItsColor) {
  EXPECT_THAT(seen(kFloor, kFromAbove + kWhiteSky, GetParam()), is_color(kClay, 0.002));
}

TEST_P(BothModes, MirrorShowsItsColorHeadOn) {
  EXPECT_THAT(seen(R"({"type": "plane", "material": "mirror"})", needle_camera("[0, 0, 1]", "[0, 0, 0]") + kWhiteSky,
                   GetParam()),
              is_color({0.9, 0.6, 0.3}, 0.001));
}

TEST_P(BothModes, MediumAbsorbsByDistance) {
  EXPECT_THAT(seen(R"({"type": "box", "size": 2, "material": "ink"})",
                   needle_camera("[0, -5, 0]", "[0, 0, 0]") + kWhiteSky, GetParam()),
              is_color({1, std::exp(-1), std::exp(-2)}, 0.002));
}

TEST_P(BothModes, GlassBendsBySnellsLaw) {
  // At 45 degrees into an index of 1.5, a ray moves tan(asin(sin 45 / 1.5)) = 0.5345 along for each unit down, and
  // Fresnel's equations let 0.9498 of the light through.
  const std::string sunken_lamp = R"({"type": "plane", "material": "glass"},
      {"type": "sphere", "radius": 0.02, "translate": [0, 0.5345, -1], "material": "lamp"})";
  EXPECT_THAT(seen(sunken_lamp, kFromAbove, GetParam()), is_color(glm::vec3(9.498), 0.04));
}

TEST_P(BothModes, CutFaceShowsItsCutterIfThatNamesAMaterialElseItsBody) {
  const auto cut = [&](const std::string& material, double x) {
    const auto object = fmt::format(R"({{"type": "difference", "children": [
        {{"type": "union", "children": [{{"type": "box", "size": [4, 4, 2], "material": "clay"}},
                                        {{"type": "box", "size": [2, 4, 2], "translate": [1, 0, 0], "material": "blue"}}]}},
        {{"type": "box", "size": [9, 9, 2], "translate": [0, 0, 1] {}}}]}})",
                                    material);
    return seen(object, needle_camera(fmt::format("[{}, 0, 5]", x), fmt::format("[{}, 0, 0]", x)) + kWhiteSky,
                GetParam());
  };
  EXPECT_THAT(cut("", -1), is_color(kClay, 0.002));
  EXPECT_THAT(cut("", 1), is_color({0, 0, 1}, 0.002));
  EXPECT_THAT(cut(R"(, "material": "red")", 1), is_color({1, 0, 0}, 0.002));
}

TEST(Light, WhiteFurnaceGivesBackWhatItGets) {
  for (const char* material : {"white", "glass", "satin"}) {
    const auto bowl =
        fmt::format(R"({{"type": "difference", "material": "{}", "children": [{{"type": "box", "size": 2}},
        {{"type": "sphere", "radius": 0.9, "translate": [0, 0, 0.7]}}]}})",
                    material);
    EXPECT_THAT(seen(bowl, R"("camera": {"eye": [1, -2, 4], "fov": 25},)" + kWhiteSky, Mode::path),
                is_color(glm::vec3(1), 0.012))
        << material;
  }
}

TEST(Light, GlowingBallLightsAFloorByItsSolidAngle) {
  // A ball of radius r at height h gives the point below it the irradiance pi L (r / h)^2.
  const std::string ball = R"(, {"type": "sphere", "radius": 0.5, "scale": 2, "rotate": [20, 30, 40],
                                 "translate": [0, 0, 3], "material": "lamp"})";
  EXPECT_THAT(seen(kFloor + ball, kFromAbove, Mode::path, 1), is_color(kClay * 10.0F / 9.0F, 0.015));
}

TEST(Light, ManyLightsAddUp) {
  std::string lights = R"("lights": [)";
  for (int i = 0; i < 100; ++i) {
    lights +=
        fmt::format(R"({}{{"type": "sun", "direction": [0, 0, -1], "irradiance": {}}})", i == 0 ? "" : ",", 0.001 * i);
  }
  EXPECT_THAT(seen(kFloor, kFromAbove + lights + "],", Mode::path), is_color(kClay * 4.95F / kPi, 0.01));
}

TEST(Light, MeshIsShadedLikeTheSolidOfItsShape) {
  write_scratch("cube.stl", binary_stl(cube_corners(3)));
  const std::string sun = R"("lights": [{"type": "sun", "direction": [0, -4, -3], "irradiance": 2}],)";
  EXPECT_THAT(
      seen(
          R"({"type": "file", "path": "cube.stl", "scale": [-50, 3, 0.1], "translate": [0, 0, -0.1], "material": "clay"})",
          kFromAbove + sun, Mode::path),
      is_color(kClay * 1.2F / kPi, 0.001));
}

}  // namespace
}  // namespace kerf::test
