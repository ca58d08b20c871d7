// Surfaces and what fills them, against closed forms.
#include <fmt/core.h>

#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "support/studio.hpp"

namespace kerf::test {
namespace {

const std::string kAlongY = needle_camera("[0, -5, 0]", "[0, 0, 0]");
const std::string kLampBehind =
    R"(, {"type": "plane", "rotate": [90, 0, 0], "translate": [0, 5, 0], "material": "lamp"})";
const std::string kBowl = R"({"type": "difference", "material": "it", "children": [{"type": "box", "size": 2},
                             {"type": "sphere", "radius": 0.9, "translate": [0, 0, 0.7]}]})";
const std::string kOverBowl = R"("camera": {"eye": [1, -2, 4], "fov": 20},)";

/// Head on, from above and at a grazing angle, and in a bowl where light bounces many times.
void expect_furnace(const std::string& material, float tolerance) {
  const auto white = is_color(glm::vec3(1), tolerance);
  for (const char* eye : {"[0, 0, 5]", "[0, -3, 3]", "[0, -5, 0.5]"}) {
    const auto scene = studio(R"({"type": "box", "size": 2, "translate": [0, 0, -1], "material": "it"})",
                              needle_camera(eye, "[0, 0, 0]") + kWhiteSky, material);
    EXPECT_THAT(seen(*scene), white) << material << " from " << eye;
  }
  EXPECT_THAT(seen(*studio(kBowl, kOverBowl + kWhiteSky, material)), white) << material;
}

TEST(WhiteFurnace, LambertAndSmoothGlassGiveBackWhatTheyGet) {
  expect_furnace(R"({"specular": 0})", 0.01);
  expect_furnace(R"({"transmission": 1, "roughness": 0})", 0.01);
}

TEST(WhiteFurnace, MetalGlassAndPlasticGiveBackWhatTheyGetAtAnyRoughness) {
  for (const double roughness : {0.05, 0.2, 0.45, 0.7, 1.0}) {
    for (const char* rest : {R"("metallic": 1)", R"("transmission": 1)", R"("transmission": 1, "ior": 1.2)",
                             R"("ior": 1.5)", R"("metallic": 0.3, "transmission": 0.5, "specular": 0.6)"}) {
      expect_furnace(fmt::format(R"({{"roughness": {}, {}}})", roughness, rest), 0.02);
    }
  }
}

TEST(WhiteFurnace, ClearcoatAndSheenGiveBackWhatTheyGet) {
  for (const double roughness : {0.0, 0.3, 0.6, 1.0}) {
    for (const char* base : {R"("specular": 0)", R"("metallic": 1)", R"("transmission": 1, "roughness": 0)"}) {
      expect_furnace(
          fmt::format(R"({{"clearcoat": 1, "clearcoat_roughness": {0}, "sheen": 1, "sheen_roughness": {0}, {1}}})",
                      roughness, base),
          0.02);
    }
  }
}

TEST_P(BothModes, LayersHaveTheirClosedForms) {
  const auto lit = [&](const char* eye, const char* sun, const char* layer) {
    const auto light = fmt::format(R"("lights": [{{"type": "sun", "direction": {}, "irradiance": 1}}],)", sun);
    return seen(*studio(R"({"type": "plane", "material": "it"})", needle_camera(eye, "[0, 0, 0]") + light,
                        fmt::format(R"({{"color": 0, "specular": 0, {}}})", layer)),
                GetParam());
  };
  // Head on, a clearcoat is F D / 4, with D = 1 / (pi roughness^4).
  EXPECT_THAT(lit("[0, 0, 1]", "[0, 0, -1]", R"("clearcoat": 0.5, "clearcoat_roughness": 0.2, "sheen": 0.001)"),
              is_color(glm::vec3(0.5 * 0.04 / (4 * kPi * 0.0016)), 0.03));
  // With the sun behind the eye, sheen is (2 + 1 / a) sin^(1 / a) / (2 pi), over 4 (2 cos - cos^2), times the cosine.
  const auto sheen = static_cast<float>(3 * 0.8 / (2 * kPi) / (4 * (1.2 - 0.36)) * 0.6);
  EXPECT_THAT(lit("[0, -4, 3]", "[0, 4, -3]", R"("clearcoat": 0.001, "sheen": [1, 0.5, 0], "sheen_roughness": 1)"),
              is_color({sheen, sheen / 2, 0}, 0.002));
}

TEST(WhiteFurnace, WaxGivesBackWhatItGets) {
  expect_furnace(R"({"transmission": 1, "roughness": 0, "medium": {"scattering": [1, 2, 3], "anisotropy": 0.5}})",
                 0.02);
}

TEST(WhiteFurnace, HoldsInAProgramWithAllElseCompiledOut) {
  for (const char* material : {R"({"metallic": 1, "roughness": 0.7})", R"({"transmission": 1, "roughness": 0.3})"}) {
    const auto scene = scene_of(kBowl, kOverBowl + kWhiteSky + fmt::format(R"("materials": {{"it": {}}},)", material));
    EXPECT_THAT(seen(*scene), is_color(glm::vec3(1), 0.02)) << material;
  }
}

TEST(WhiteFurnace, GlassStandsOnItsTableWithNoHole) {
  const auto scene = studio(R"({"type": "plane", "translate": [0, 0, -1], "material": "white"}, )" + kBowl,
                            kOverBowl + kWhiteSky, R"({"transmission": 1, "roughness": 0})");
  EXPECT_THAT(seen(*scene), is_color(glm::vec3(1), 0.01));
}

TEST_P(BothModes, MirrorShowsItsColorHeadOn) {
  const auto scene =
      studio(R"({"type": "plane", "material": "it"})", needle_camera("[0, 0, 1]", "[0, 0, 0]") + kWhiteSky,
             R"({"color": [0.9, 0.6, 0.3], "metallic": 1, "roughness": 0})");
  EXPECT_THAT(seen(*scene, GetParam()), is_color({0.9, 0.6, 0.3}, 0.001));
}

TEST(Materials, HighlightHasTheHeightOfTheGgxPeak) {
  // Head on, the BRDF is F D / 4, with D = 1 / (pi roughness^4).
  const auto scene = studio(R"({"type": "plane", "material": "it"})",
                            needle_camera("[0, 0, 1]", "[0, 0, 0]") +
                                R"("lights": [{"type": "sun", "direction": [0, 0, -1], "irradiance": 1}],)",
                            R"({"color": 0, "roughness": 0.2})");
  EXPECT_THAT(seen(*scene), is_color(glm::vec3(0.04 / (4 * kPi * 0.0016)), 0.01));
}

TEST_P(BothModes, CutFaceShowsItsCutterIfThatNamesAMaterialElseItsBody) {
  const auto cut = [&](const std::string& material, double x) {
    const auto object = fmt::format(R"({{"type": "difference", "children": [
        {{"type": "union", "children": [{{"type": "box", "size": [4, 4, 2], "material": "clay"}},
                                        {{"type": "box", "size": [2, 4, 2], "translate": [1, 0, 0], "material": "blue"}}]}},
        {{"type": "box", "size": [9, 9, 2], "translate": [0, 0, 1] {}}}]}})",
                                    material);
    return seen(*studio(object, needle_camera(fmt::format("[{}, 0, 5]", x), fmt::format("[{}, 0, 0]", x)) + kWhiteSky),
                GetParam());
  };
  EXPECT_THAT(cut("", -1), is_color(kClay, 0.002));
  EXPECT_THAT(cut("", 1), is_color({0, 0, 1}, 0.002));
  EXPECT_THAT(cut(R"(, "material": "red")", 1), is_color({1, 0, 0}, 0.002));
}

TEST_P(BothModes, CutFaceHasItsCuttersNormalTurnedRound) {
  // The point (0.6, 0, -0.8) of a dent faces (-0.6, 0, 0.8).
  const auto scene = studio(R"({"type": "difference", "material": "clay", "children": [
                                {"type": "plane", "translate": [0, 0, -0.5]}, {"type": "sphere", "radius": 1}]})",
                            needle_camera("[0.6, 0, 5]", "[0.6, 0, 0]") +
                                R"("lights": [{"type": "sun", "direction": [4, 0, -3], "irradiance": 1}],)");
  EXPECT_THAT(seen(*scene, GetParam(), 1), is_color(kClay * 0.96F / kPi, 0.001));
}

TEST_P(BothModes, GlassBendsBySnellsLaw) {
  // At 45 degrees into an index of 1.5, a ray moves tan(asin(sin 45 / 1.5)) = 0.5345 along for each unit down.
  // Fresnel's equations let 0.9498 of the light through, and its radiance falls by the square of the index.
  const auto scene = studio(R"({"type": "plane", "material": "glass"},
      {"type": "sphere", "radius": 0.02, "translate": [0, 0.5345, -1], "material": "lamp"})",
                            kFromAbove);
  EXPECT_THAT(seen(*scene, GetParam()), is_color(glm::vec3(9.498 / 2.25), 0.02));
}

TEST_P(BothModes, GlassReflectsAllBeyondTheCriticalAngle) {
  // The eye is under the surface, and looks up at 45 degrees. Only the reflection leads to the lamp.
  const auto scene = studio(R"({"type": "plane", "material": "glass"},
      {"type": "sphere", "radius": 0.1, "translate": [0, 1, -1], "material": "lamp"})",
                            needle_camera("[0, -1, -1]", "[0, 0, 0]"));
  EXPECT_THAT(seen(*scene, GetParam()), is_color(glm::vec3(10), 0.01));
}

/// Of a lamp behind parallel layers of these indices, head on, with every reflection between them.
glm::vec3 through_layers(const std::vector<double>& indices) {
  double odds = 0;
  for (size_t i = 1; i < indices.size(); ++i) {
    odds += std::pow(indices[i] - indices[i - 1], 2) / (4 * indices[i] * indices[i - 1]);
  }
  return glm::vec3(static_cast<float>(10 / (1 + odds)));
}

std::string pane(const char* material, double front, double back) {
  return fmt::format(R"({{"type": "box", "size": [3, {}, 3], "translate": [0, {}, 0], "material": "{}"}})",
                     back - front, (front + back) / 2, material);
}

glm::vec3 lamp_behind(const std::string& objects) { return seen(*studio(objects + kLampBehind, kAlongY)); }

TEST(Materials, TouchingGlassHasNoAirBetween) {
  const auto joined = is_color(through_layers({1, 1.5, 2.4, 1}), 0.04);
  EXPECT_THAT(lamp_behind(pane("glass", -1, 0.3) + "," + pane("diamond", 0.3, 1)), joined);
  EXPECT_THAT(lamp_behind(pane("diamond", 0.3, 1) + "," + pane("glass", -1, 0.3)), joined);
  EXPECT_THAT(lamp_behind(pane("glass", -1, 0.3) + "," + pane("diamond", 0.301, 1)),
              is_color(through_layers({1, 1.5, 1, 2.4, 1}), 0.04));
}

TEST(Materials, LaterGlassHoldsWhereTwoOverlap) {
  EXPECT_THAT(lamp_behind(pane("glass", -1, 1) + "," + pane("diamond", -0.5, 0.5)),
              is_color(through_layers({1, 1.5, 2.4, 1.5, 1}), 0.04));
  EXPECT_THAT(lamp_behind(pane("diamond", -0.5, 0.5) + "," + pane("glass", -1, 1)),
              is_color(through_layers({1, 1.5, 1}), 0.04));
  EXPECT_THAT(lamp_behind(pane("glass", -1, 0.5) + "," + pane("diamond", -0.5, 1)),
              is_color(through_layers({1, 1.5, 2.4, 1}), 0.04));
}

TEST_P(BothModes, MediumAbsorbsByDistanceAndTheLaterOneHolds) {
  const auto through = [](const std::string& objects) {
    return seen(*studio(objects, kAlongY + kWhiteSky, R"({"transmission": 1, "roughness": 0, "ior": 1})"), GetParam());
  };
  EXPECT_THAT(through(pane("ink", -1, 1)), is_color({1, std::exp(-1), std::exp(-2)}, 0.002));
  EXPECT_THAT(through(pane("ink", -1, 1) + "," + pane("it", 0, 2)), is_color({1, std::exp(-0.5), std::exp(-1)}, 0.002));
  // The eye is in the ink.
  EXPECT_THAT(through(pane("ink", -6, -4)), is_color({1, std::exp(-0.5), std::exp(-1)}, 0.002));
}

TEST(Materials, ShadowOfClearInkHasItsColor) {
  const auto scene = studio(kFloor + R"(, {"type": "box", "size": 1, "translate": [0, 0, 3], "material": "ink"})",
                            kFromAbove + R"("lights": [{"type": "sun", "direction": [0, 0, -1], "irradiance": 2}],)");
  EXPECT_THAT(seen(*scene), is_color(kClay * glm::exp(glm::vec3(0, -0.5, -1)) * 2.0F / kPi, 0.002));
}

TEST(Materials, ScatteringSlabMatchesVanDeHulstsTable) {
  // By reciprocity, what the eye sees head on of a uniform light is what the slab does to a beam.
  const std::string slab = R"({"type": "box", "size": [900, 2, 900], "material": "it"})";
  const std::string medium = R"({"transmission": 1, "roughness": 0, "ior": 1,
                                 "medium": {"absorption": 0.1, "scattering": 0.9, "anisotropy": 0.75}})";
  EXPECT_THAT(seen(*studio(slab + kLampBehind, kAlongY, medium)), is_color(glm::vec3(6.610), 0.04));
  EXPECT_THAT(seen(*studio(slab, kAlongY + kWhiteSky, medium)), is_color(glm::vec3(0.6610 + 0.0974), 0.004));
}

}  // namespace
}  // namespace kerf::test
