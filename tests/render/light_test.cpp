// Lights and cameras against closed forms.
#include <fmt/core.h>

#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "support/studio.hpp"

namespace kerf::test {
namespace {

glm::vec3 floor_under(const std::string& objects, const std::string& members = "") {
  return seen(*studio(kFloor + objects, kFromAbove + members), Mode::path, 1);
}

TEST_P(BothModes, PointAndSunFollowTheCosineLaw) {
  const auto lit = [](const std::string& objects) {
    return seen(*studio(kFloor + objects, kFromAbove + R"("lights": [
                    {"type": "point", "position": [3, 0, 4], "intensity": 50},
                    {"type": "sun", "direction": [0, -4, -3], "irradiance": 2}],)"),
                GetParam(), 1);
  };
  const float point = 50 * 0.8F / 25;
  const float sun = 2 * 0.6F;
  EXPECT_THAT(lit(""), is_color(kClay * (point + sun) / kPi, 0.002));
  // The ball stands between the floor and the point light; the wall is behind that light.
  EXPECT_THAT(lit(R"(, {"type": "sphere", "radius": 0.2, "translate": [1.5, 0, 2]})"),
              is_color(kClay * sun / kPi, 0.002));
  EXPECT_THAT(lit(R"(, {"type": "box", "size": 1, "translate": [6, 0, 8]})"),
              is_color(kClay * (point + sun) / kPi, 0.002));
}

TEST_P(BothModes, SpotFallsOffAsGltfSays) {
  // The floor lies 60 degrees off its axis, where the cosine is halfway from the outer cone's to the inner one's.
  const std::string spot = R"("lights": [{"type": "point", "position": [0, 0, 2], "intensity": 16,
      "spot": {"direction": [1.7320508, 0, -1], "inner_angle": 0, "outer_angle": 90}}],)";
  EXPECT_THAT(seen(*studio(kFloor, kFromAbove + spot), GetParam()), is_color(kClay * 4.0F * 0.25F / kPi, 0.002));
}

TEST_P(BothModes, MatteFloorUnderAWhiteSkyShowsItsColor) {
  EXPECT_THAT(seen(*studio(kFloor, kFromAbove + kWhiteSky), GetParam()), is_color(kClay, 0.002));
}

TEST(Light, SunWithADiscGivesItsIrradiance) {
  EXPECT_THAT(
      floor_under("", R"("lights": [{"type": "sun", "direction": [0, -4, -3], "irradiance": 2, "diameter": 50}],)"),
      is_color(kClay * 1.2F / kPi, 0.002));
}

TEST(Light, GlowingBallLightsAFloorByItsSolidAngle) {
  // A ball of radius r at distance d gives the irradiance pi L (r / d)^2 cos.
  const auto ball = [](const char* center) {
    return floor_under(fmt::format(R"(, {{"type": "sphere", "radius": 0.5, "scale": 2, "rotate": [20, 30, 40],
                                         "translate": {}, "material": "lamp"}})",
                                   center));
  };
  EXPECT_THAT(ball("[0, 0, 3]"), is_color(kClay * 10.0F / 9.0F, 0.003));
  EXPECT_THAT(ball("[4, 0, 3]"), is_color(kClay * 10.0F * 0.6F / 25.0F, 0.001));
}

/// The form factor from a point to a parallel square straight above it.
float square_form_factor(float half_side, float height) {
  const float x = half_side / std::hypot(half_side, height);
  return 4 / kPi * x * std::atan(x);
}

TEST(Light, GlowingBoxMeshAndCutSolidLightAFloorByTheirFormFactors) {
  const float whole = 10 * square_form_factor(1, 2);
  const std::string placed = R"("material": "lamp", "scale": [1, 1, 0.001], "translate": [0, 0, 2.001]})";
  EXPECT_THAT(floor_under(R"(, {"type": "box", "size": 2, )" + placed), is_color(kClay * whole, 0.005));

  write_scratch("cube.stl", binary_stl(cube_corners(3)));
  EXPECT_THAT(floor_under(R"(, {"type": "file", "path": "cube.stl", )" + placed), is_color(kClay * whole, 0.01));

  EXPECT_THAT(floor_under(R"(, {"type": "difference", "children": [{"type": "box", "size": 2},
                                {"type": "box", "size": [1, 1, 2]}], )" +
                          placed),
              is_color(kClay * (whole - 10 * square_form_factor(0.5, 2)), 0.01));
}

TEST(Light, ThousandLightsAddUp) {
  Dice dice(1);
  std::string lights = R"("lights": [{"type": "sun", "direction": [0, 0, 1], "irradiance": 9})";
  double irradiance = 0;
  for (int i = 0; i < 500; ++i) {
    const auto p = dice.point(4) + 3.0 * kZ;
    const double power = dice.between(0, 0.01);
    lights += fmt::format(R"(, {{"type": "point", "position": [{0}, {1}, {2}], "intensity": {3}}},
                               {{"type": "sun", "direction": [{0}, {1}, {4}], "irradiance": {5}}})",
                          p.x, p.y, p.z, 20 * power, -p.z, power);
    irradiance += power * std::max(glm::normalize(p).z, 0.0) * (1 + 20 / glm::dot(p, p));
  }
  EXPECT_THAT(floor_under("", lights + "],") / kClay * kPi / static_cast<float>(irradiance),
              is_color(glm::vec3(1), 0.005));
}

TEST(Light, SmallSunInAnImageIsFoundInAFewSamples) {
  // One texel of a panorama, from 45 to 45.7 degrees from the zenith.
  Picture sky{.size = {512, 256}, .radiance = std::vector<float>(size_t{3} * 512 * 256)};
  std::fill_n(&sky.radiance[size_t{3} * (64 * 512 + 100)], 3, 1e4F);
  save_picture(sky, scratch() / "sun.exr");
  const float irradiance = 1e4F * (2 * kPi / 512) * (kPi / 256) * std::sin(2 * 64.5F * kPi / 256) / 2;
  EXPECT_THAT(floor_under("", R"("environments": {"sun": {"image": "sun.exr"}},)"),
              is_color(kClay * irradiance / kPi, 0.002));
}

TEST(Light, MeshIsShadedLikeTheSolidOfItsShape) {
  write_scratch("cube.stl", binary_stl(cube_corners(3)));
  const auto scene = studio(
      R"({"type": "file", "path": "cube.stl", "scale": [-50, 3, 0.1], "translate": [0, 0, -0.1], "material": "clay"})",
      kFromAbove + R"("lights": [{"type": "sun", "direction": [0, -4, -3], "irradiance": 2}],)");
  EXPECT_THAT(seen(*scene), is_color(kClay * 1.2F / kPi, 0.001));
}

/// Sizes, and distances from the origin in those sizes.
const std::vector<std::pair<double, double>> kScales{{1e-3, 0}, {1, 0}, {1e5, 0}, {1e-3, 100}, {1, 100}, {1e3, 100}};

/// A turned object, a sun, and a camera that looks down on the object's origin from a height.
Picture at_scale(const std::string& object, double size, double offset, double height, double fov) {
  const double x = size * offset;
  const auto scene =
      studio(fmt::format(R"({{{}, "material": "white", "rotate": [11, 7, 30], "scale": {}, "translate": [{}, 0, 0]}})",
                         object, size, x),
             fmt::format(R"("camera": {{"eye": [{0}, 0, {1}], "target": [{0}, 0, 0], "fov": {2}}},
                     "lights": [{{"type": "sun", "direction": [0, 0, -1], "irradiance": 3.14159265}}],)",
                         x, size * height, fov));
  return render(*scene, {.size = {64, 64}, .samples = 16});
}

TEST(Light, NothingShadowsItselfAtAnyScale) {
  const float slant = std::cos(glm::radians(11.0F)) * std::cos(glm::radians(7.0F));
  for (const auto& [size, offset] : kScales) {
    const auto picture = at_scale(
        R"("type": "union", "children": [{"type": "box", "size": [9, 9, 1]}, {"type": "sphere", "radius": 0.1}])", size,
        offset, 5, 30);
    EXPECT_THAT(picture.radiance, testing::Each(testing::FloatNear(slant, 0.002))) << size << " at " << offset;
  }
}

TEST(Light, NoneLeaksIntoAClosedBoxAtAnyScale) {
  for (const auto& [size, offset] : kScales) {
    const auto picture =
        at_scale(R"("type": "difference", "children": [{"type": "box", "size": 2.004}, {"type": "box", "size": 2}])",
                 size, offset, 0.5, 150);
    EXPECT_THAT(picture.radiance, testing::Each(0)) << size << " at " << offset;
  }
}

TEST(Light, SampleThatOverflowsNeverReachesThePicture) {
  const auto scene = studio(R"({"type": "sphere", "radius": 1e-9, "material": "it"})", R"(
      "camera": {"eye": [0, 0, 3e-9], "fov": 1}, "lights": [{"type": "point", "position": [0, 0, 1.02e-9], "intensity": 1e18}],)");
  for (const bool denoise : {false, true}) {
    const auto picture = render(*scene, {.size = {16, 16}, .samples = 16, .denoise = denoise});
    EXPECT_THAT(picture.radiance, testing::Each(testing::Not(testing::IsNan()))) << denoise;
  }
}

TEST(Camera, LensBlursOnlyWhatIsOutOfFocus) {
  const auto ball_seen = [](double focus) {
    return seen(
        *studio(R"({"type": "sphere", "radius": 0.1, "material": "lamp"})",
                fmt::format(R"("camera": {{"eye": [0, -20, 0], "fov": 0.01, "aperture": 0.4, "focus_distance": {}}},)",
                            focus)));
  };
  EXPECT_THAT(ball_seen(20), is_color(glm::vec3(10), 1e-3));
  // At twice the distance of the focus, rays have spread as wide as the lens: twice as wide as the ball.
  EXPECT_THAT(ball_seen(10), is_color(glm::vec3(10.0 / 4), 0.03));
}

TEST_P(BothModes, OrthographicPictureDoesNotShrinkWithDistance) {
  for (const int y : {-3, 40}) {
    const auto scene =
        studio(fmt::format(R"({{"type": "sphere", "radius": 1, "translate": [0.5, {}, 0], "material": "lamp"}})", y),
               R"("camera": {"eye": [0, -6, 0], "projection": "orthographic", "height": 4},)");
    EXPECT_THAT(seen(*scene, GetParam()), is_color(glm::vec3(10 * kPi / 16), 0.005)) << y;
  }
}

}  // namespace
}  // namespace kerf::test
