// The pictures of a bare model: its studio, edges, transparency and maps.
#include "support/studio.hpp"
#include "analysis/check/checker.hpp"
#include "analysis/inspection.hpp"
#include "render/overlay.hpp"
#include "render/still.hpp"
#include "support/scratch.hpp"

namespace kerf::test {
namespace {

glm::ivec4 shown_at(const Picture& picture, int x, int y) {
  const auto* first = &picture.pixels.at(4 * (static_cast<size_t>(y) * picture.size.width + x));
  return {first[0], first[1], first[2], first[3]};
}

/// Looks along `way` at the square from -16 to 16, a unit to a pixel. The top is +Y or, from the side, +Z.
Picture drawn(const std::string& model, const glm::dvec3& way, const std::function<void(View&)>& change,
              const Inspection& inspection = {}) {
  const auto scene = with_inspection(*load_scene(write_scratch("model.scad", model)), inspection, 1);
  View view = view_of(scene, {.size = {32, 32}, .mode = Mode::preview});
  view.camera = {
      -100.0 * way, {0, 0, 0}, way.z == 0 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0), fov_showing(32, 100), true};
  change(view);
  Renderer renderer(open_devices(""), compile_scene(scene), {});
  return render_still(renderer, view, {.samples = 64, .look = {.mask = Mask::none}});
}

TEST(Studio, KeepsTheHueOfAColor) {
  const auto top = shown_at(drawn("color([0.2, 0.4, 0.8]) cube(20, center = true);", {0, 0, -1}, [](View&) {}), 16, 16);
  EXPECT_NEAR(top.b, 204, 20);
  EXPECT_NEAR(1.0 * top.g / top.b, 0.5, 0.07);
  EXPECT_NEAR(1.0 * top.r / top.b, 0.25, 0.1);
}

TEST(Edges, MarkStepsAndOutlinesButNotFlatFacesOrFineFacets) {
  // From above: a step at x = 0.5, an outline at x = 10.5, and a shallow cone around x = -6.
  const std::string model =
      "cube([21, 21, 2], center = true); translate([0.5, -10.5, 0]) cube([10, 21, 3]);"
      "translate([-6, 0, 0.99]) cylinder(r1 = 4, r2 = 0, h = 0.8, $fn = 24);";
  const auto plain = drawn(model, {0, 0, -1}, [](View&) {});
  const auto lined = drawn(model, {0, 0, -1}, [](View& view) { view.edges = true; });
  for (int x = 7; x < 25; ++x) {
    if (std::abs(x - 16) < 2) continue;
    EXPECT_EQ(shown_at(lined, x, 16), shown_at(plain, x, 16)) << x;
  }
  EXPECT_LT(shown_at(lined, 16, 16).r, 0.5 * shown_at(plain, 16, 16).r);
  EXPECT_LT(shown_at(lined, 26, 16).r, 0.6 * shown_at(plain, 26, 16).r);
}

TEST(Transparent, AlphaIsTheModelsCoverageAndItsShadow) {
  const auto picture = drawn("cube([9, 8, 4], center = true);", {0, 0, -1}, [](View& view) {
    view.mode = Mode::path;
    view.transparent = true;
  });
  EXPECT_EQ(shown_at(picture, 16, 16).a, 255);
  EXPECT_LT(shown_at(picture, 0, 31).a, 4);
  // The key light comes from -X and -Y. A shadow is black.
  EXPECT_GT(shown_at(picture, 21, 12).a, 150);
  EXPECT_EQ(radiance_at(picture, 21, 12), glm::vec3(0));
  // From the side, half of this pixel is sky. Its color is still the model's.
  const auto side = drawn("cube([9, 8, 4], center = true);", {0, 1, 0}, [](View& view) { view.transparent = true; });
  EXPECT_NEAR(side.alpha.at(15 * 32 + 20), 0.5, 0.03);
  EXPECT_NEAR(shown_at(side, 20, 15).r, shown_at(side, 19, 15).r, 3);
}

TEST(Transparent, ShadowFadesOutBeforeTheFrame) {
  const auto picture =
      drawn("cube([9, 8, 60], center = true);", {0, 0, -1}, [](View& view) { view.transparent = true; });
  int inside = 0;
  for (int i = 0; i < 32; ++i) {
    inside = std::max({inside, shown_at(picture, 27, i).a, shown_at(picture, i, 4).a});
    EXPECT_EQ(shown_at(picture, 31, i).a + shown_at(picture, i, 0).a, 0);
  }
  EXPECT_GT(inside, 80);
}

TEST(SurfaceMaps, MarkWhatTheCheckFinds) {
  const std::string model = "translate([-10, -10, 0]) cube([10, 20, 5]); translate([0, -10, 4.5]) cube([10, 20, 0.5]);";
  const auto mapped = checking::check_tree(load_scene(write_scratch("model.scad", model))->root.children[0], true, {});
  for (const auto& failing : {mapped.thin, mapped.unsupported}) {
    // From below, +X is at the left.
    const auto picture = drawn(model, {0, 0, 1}, [&](View& view) { view.map = true; },
                               {.map = std::make_shared<SurfaceMap>(SurfaceMap{failing})});
    for (const auto& [x, index] : {std::pair(10, 1), {22, 0}}) {
      const auto shown = glm::normalize(glm::vec3(shown_at(picture, x, 16)));
      EXPECT_THAT(shown, is_color(glm::normalize(glm::vec3(kMapColors.at(index))), 0.01));
    }
  }
}

TEST(PrintBed, LightensTheGroundAlongItsLinesAndNotTheModel) {
  const std::string model = "cube(8, center = true);";
  const auto plain = drawn(model, {0, 0, -1}, [](View&) {});
  const auto lined = drawn(model, {0, 0, -1}, [](View& view) { view.bed = {{-12.5, -12.5}, {12.5, 12.5}, -4.01, 10}; });
  const auto gain = [&](int x, int y) { return shown_at(lined, x, y).r - shown_at(plain, x, y).r; };
  EXPECT_EQ(gain(13, 16), 0);
  EXPECT_EQ(gain(1, 16), 0);
  EXPECT_GT(gain(8, 24), 5);
  EXPECT_GT(gain(13, 24), 3 * gain(8, 24));
}

TEST(Parts, SectionCapsEachInItsColorAndAnOverlapInRed) {
  const std::string model = R"(color("blue") translate([-10, -5, -5]) cube([12, 10, 10]);
                               color("lime") translate([-2, -4, -4]) cube([12, 8, 8]);)";
  const auto brightest = [&](float explosion, int x) {
    const auto picture = drawn(model, {0, 0, -1}, [](View&) {},
                               {.cut = SectionPlane{{0, 0, 1}, 0}, .by_part = true, .explosion = explosion});
    const auto light = radiance_at(picture, x, 16);
    return light.r > 3 * (light.g + light.b)   ? 'r'
           : light.g > 3 * (light.r + light.b) ? 'g'
           : light.b > 3 * (light.r + light.g) ? 'b'
                                               : '-';
  };
  EXPECT_EQ(std::string({brightest(0, 10), brightest(0, 16), brightest(0, 22), brightest(0, 28)}), "brg-");
  EXPECT_EQ(std::string({brightest(1, 16), brightest(1, 28)}), "-g");
}

}  // namespace
}  // namespace kerf::test
