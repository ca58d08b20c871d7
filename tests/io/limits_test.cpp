// Input at and past the stated limits, and loads that are stopped.
#include <fmt/core.h>

#include "compile/compiled_scene.hpp"
#include "compile/defaults.hpp"
#include "io/image/images.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

std::string include_of(int link) { return fmt::format(R"({{"type": "file", "path": "{}.json"}})", link); }

TEST(Limits, ChainOfIncludedScenesOpensOrIsRefusedInAFewLines) {
  constexpr int kLinks = 3700;
  write_scratch("0.json", scene_text(R"({"type": "sphere", "radius": 1})"));
  std::string all = include_of(0);
  for (int link = 1; link <= kLinks; ++link) {
    write_scratch(fmt::format("{}.json", link), scene_text(include_of(link - 1)));
    all += "," + include_of(link);
  }
  expect_shots(*load_scene(scratch() / "1990.json"), {{{0, 0, 5}, -kZ, 4}}, 1e-5);
  const auto error = error_of([&] { load_scene(scratch() / fmt::format("{}.json", kLinks)); });
  EXPECT_THAT(error, testing::AllOf(HasSubstr("3700.json: /objects/0/path"), HasSubstr("nested more than 4000 deep")));
  EXPECT_LT(error.size(), 1000);
  // From the far end, so that no file is read from within another.
  EXPECT_THAT(error_of([&] { scene_of(all); }), HasSubstr("nested more than 4000 deep"));
}

TEST(Limits, EveryMaterialUpToTheLimitIsDrawnBesideKerfsOwn) {
  constexpr int kMost = 32'767;
  std::string materials;
  for (int i = 1; i < kMost; ++i) materials += fmt::format(R"("m{}": {{}},)", i);
  materials += R"("z": {"color": [0, 1, 0]})";
  const std::string objects =
      R"({"type": "box", "size": 2, "material": "z", "translate": [-2, 0, 0]}, {"type": "box", "size": 2, "translate": [2, 0, 0]})";
  const auto scene = scene_of(objects, R"("ground": true, "materials": {)" + materials + "},");
  const auto albedo_at = [&](double x, const std::optional<Section>& section) {
    const auto albedo = render(*scene, {.size = {1, 1},
                                        .samples = 1,
                                        .viewpoint = Viewpoint{{x, 0, 1.1}, {x, 0.01, 0}},
                                        .guides = true,
                                        .section = section})
                            .albedo;
    return glm::vec3(albedo[0], albedo[1], albedo[2]);
  };
  // A coat adds 4% of white.
  EXPECT_LT(glm::distance(albedo_at(-2, {}), {0, 1, 0}), 0.06);
  EXPECT_LT(glm::distance(albedo_at(2, {}), kModelMaterial.color), 0.06);
  EXPECT_LT(glm::distance(albedo_at(20, {}), kBackdrop), 1e-5);
  EXPECT_GT(albedo_at(2, AxisSection{2}).b, 0.6);
  EXPECT_THAT(error_of([&] { scene_of(objects, R"("materials": {"one more": {},)" + materials + "},"); }),
              HasSubstr("scene.json: the scene has 32768 materials; the limit is 32767"));
}

TEST(Stopping, EndsEveryKindOfLoadAndBuild) {
  std::stop_source source;
  source.request_stop();
  const auto stop = source.get_token();
  for (const auto& file :
       {write_scratch("a.csg", "cube(size = [1, 1, 1]);"), write_scratch("a.stl", binary_stl(cube_corners())),
        write_scratch("a.json", scene_text(R"({"type": "sphere", "radius": 1})"))}) {
    EXPECT_THAT(error_of([&] { load_scene(file, {.stop = stop}); }), HasSubstr("cancelled")) << file;
    EXPECT_THAT(error_of([&] { compile_scene(*load_scene(file), nullptr, stop); }), HasSubstr("cancelled")) << file;
  }
}

TEST(Limits, PolygonThatCrossesItselfTooOftenIsRefused) {
  const auto star = [](int corners) {
    std::string text = "linear_extrude(height = 1) { polygon(points = [[0, 0]";
    for (int i = 0; i < corners; ++i) text += fmt::format(", [{:g}, {:g}]", std::sin(3.0 * i), std::cos(3.0 * i));
    return write_scratch("star.csg", text + "]); }");
  };
  EXPECT_EQ(error_of([&] { load_scene(star(100)); }), "no error");
  EXPECT_THAT(error_of([&] { load_scene(star(20'000)); }),
              HasSubstr("star.csg:1:30: polygon: the outline crosses itself more than 250000 times"));
}

}  // namespace
}  // namespace kerf::test
