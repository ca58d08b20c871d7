#include <fmt/core.h>

#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string error_in(const std::string& text) {
  return error_of([&] { load_scene(write_scratch("bad.json", text)); });
}

TEST(SceneFile, BadObjectsGetPlaceAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"({"type": "sphere", "radius": -1})", "/objects/0/radius: expected a positive number, found -1"},
      {R"({"type": "sphere", "radius": "1"})", R"(/objects/0/radius: expected a number, found "1")"},
      {R"({"type": "sphere", "radius": 1e30})", "/objects/0/radius: expected a number from 1e-09 to 1e+09"},
      {R"({"type": "sphere"})", R"(/objects/0: the key "radius" is missing)"},
      {R"({"type": "sphere", "raduis": 1})", R"(/objects/0/raduis: unknown key "raduis"; did you mean "radius"?)"},
      {R"({"type": "teapot"})", R"(/objects/0/type: unknown type "teapot"; expected one of: box, sphere)"},
      {R"({"type": "plane", "material": "glas"})",
       R"(/objects/0/material: unknown material "glas"; did you mean "glass"?)"},
      {R"({"type": "box", "size": [1, 2]})", "/objects/0/size: expected a list of 3, found a list of 2"},
      {R"({"type": "plane", "scale": [1, 0, 1]})", "/objects/0/scale: a scale must not be zero"},
      {R"({"type": "plane", "spin": {"axis": [0, 0, 0], "degrees_per_second": 1}})",
       "/objects/0/spin/axis: a direction"},
      {R"({"type": "plane", "matrix": [[1,0,0,0], [1,0,0,0], [0,0,1,0], [0,0,0,1]]})",
       "/objects/0/matrix: the matrix flat"},
      {R"({"type": "union", "children": [{"type": "plane"}, 7]})",
       "/objects/0/children/1: expected an object, found 7"},
      {R"({"type": "file", "path": "gone.stl"})",
       "/objects/0/path: " + (scratch() / "gone.stl: cannot read: No such").string()},
  };
  for (const auto& [object, message] : cases) {
    EXPECT_THAT(error_in(scene_text(object, R"("materials": {"glass": {}},)")), HasSubstr("bad.json: " + message));
  }
}

TEST(SceneFile, BadSettingsGetPlaceAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("materials": {"m": {"color": [255, 0, 0]}},)",
       "/materials/m/color/0: expected a number from 0 to 1, found 255"},
      {R"("camera": {"eye": [0, 0, 0]},)", "/camera: the eye is at the target"},
      {R"("environment": "park",)", R"(/environment: unknown environment "park")"},
      {R"("environments": {"e": {"cubemap": "none"}},)", "/environments/e/cubemap: unknown built-in cubemap"},
      {R"("environments": {"e": {"image": "gone.exr"}},)", "/environments/e/image: "},
      {R"("lights": [{"type": "spot"}],)", R"(/lights/0/type: unknown light type "spot")"},
      {R"("light": [],)", R"(/light: unknown key "light"; did you mean "lights"?)"},
  };
  for (const auto& [member, message] : cases) {
    EXPECT_THAT(error_in(scene_text("", member)), HasSubstr("bad.json: " + message));
  }
  EXPECT_THAT(error_in(R"({"kerf": 2, "objects": []})"), HasSubstr("format version 2 is unknown"));
  EXPECT_THAT(error_in(R"({"name": "package"})"), HasSubstr("not a kerf scene"));
}

TEST(SceneFile, MalformedTextGetsLineAndColumn) {
  EXPECT_THAT(error_in("{\"kerf\": 1,\n  \"objects\": [}"), HasSubstr("bad.json:2:15: unexpected '}'"));
  EXPECT_THAT(error_in("{\"kerf\": 1,\n \"x\": NaN}"), HasSubstr("bad.json:2:7: NaN"));
  EXPECT_THAT(error_in("{\"kerf\": 1e999}"), AllOf(HasSubstr("bad.json:1:"), HasSubstr("overflow")));
  EXPECT_THAT(error_in("{\"objects\": [],\n\"objects\": []}"),
              HasSubstr(R"(bad.json:2:9: the key "objects" occurs twice)"));
  EXPECT_THAT(error_in(std::string(1'000'000, '[')), HasSubstr("nested too deeply"));
}

TEST(SceneFile, AFileCutShortAnywhereIsRefused) {
  const auto text = read_file(KERF_SOURCE_DIR "/scenes/cornell.json");
  for (size_t length = 0; length < text.rfind('}'); length += 7) {
    EXPECT_THAT(error_in(text.substr(0, length)), has_match("bad.json:[0-9]+:[0-9]+: ")) << length;
  }
}

std::string placing(const std::string& path) { return fmt::format(R"({{"type": "file", "path": "{}"}})", path); }

TEST(SceneFile, IncludingItselfIsRefused) {
  write_scratch("parts/other.json", scene_text(placing("../bad.json")));
  EXPECT_THAT(error_in(scene_text(placing("parts/other.json"))),
              AllOf(HasSubstr("other.json: /objects/0/path"), HasSubstr("bad.json includes itself")));
}

TEST(SceneFile, IncludesThatDoubleFortyTimesAreRefusedWithoutExpandingThem) {
  write_scratch("0.json", scene_text(R"({"type": "plane"})"));
  for (int i = 1; i <= 40; ++i) {
    const auto half = placing(fmt::format("{}.json", i - 1));
    write_scratch(fmt::format("{}.json", i), scene_text(fmt::format("{0}, {0}", half)));
  }
  EXPECT_THAT(error_in(scene_text(placing("40.json"))), HasSubstr("more than 10000000 nodes"));
}

TEST(SceneFile, CommentsByteOrderMarkAndWindowsHabitsChangeNothing) {
  write_scratch("parts/ball ü.json", scene_text(R"({"type": "sphere", "radius": 2})"));
  const auto text = "\xEF\xBB\xBF// A ball.\r\n" + scene_text("/* far */\r\n" + placing(R"(parts\\ball ü.json)"));
  EXPECT_THAT(distances(*load_scene(write_scratch("SAVED.JSON", text)), {ray({0, 0, 5}, {0, 0, -1})}),
              testing::ElementsAre(3));
}

}  // namespace
}  // namespace kerf::test
