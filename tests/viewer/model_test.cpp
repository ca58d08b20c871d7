// An OpenSCAD model in the window: its marks, its special variables, its presets, its source and its export.
#include <nlohmann/json.hpp>

#include "scene/scene.hpp"
#include "support/desktop.hpp"
#include "support/open_window.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

bool middle_is(int channel) {
  return eventually([=] {
    const auto rgb = Desktop::pixel(480, 350);
    return rgb[channel] > rgb[(channel + 1) % 3] + 40 && rgb[channel] > rgb[(channel + 2) % 3] + 40;
  });
}

TEST(ModelInTheWindow, FollowsPreviewAndTimeAndShowsItsHighlight) {
  const Desktop desktop;
  OpenWindow window(
      {write_scratch("m.scad",
                     "color($t > 0 ? [0, 0, 1] : [0, 1, 0]) cube(9); if ($preview) #%translate([-1, -1, 0]) cube(11);"),
       "--mode", "preview"});
  EXPECT_TRUE(middle_is(1));
  Desktop::press("F7");
  EXPECT_TRUE(eventually([] { return Desktop::pixel(480, 350).r > 130; }));
  Desktop::press("k");
  EXPECT_TRUE(middle_is(1));
  Desktop::act("key space sleep 0.5 key space");
  EXPECT_TRUE(middle_is(2));
  // None of that is an edit.
  EXPECT_THAT(Desktop::title(), testing::StartsWith("m.scad"));
  window.close();
}

TEST(ModelInTheWindow, OpensTheEditorAtTheLineOfWhatIsPicked) {
  const Desktop desktop;
  const auto model = write_scratch("part.scad", "size = 9;\n  color([0, 1, 0]) cube(size);");
  OpenWindow window({model}, {"KERF_EDITOR=cp {file} " + (scratch() / "opened-{line}").string()});
  Desktop::click(480, 350);
  Desktop::press("j");
  EXPECT_TRUE(eventually([] { return std::filesystem::exists(scratch() / "opened-2"); }));
  window.close();
}

TEST(ModelInTheWindow, SavesAPresetAndExports) {
  const Desktop desktop;
  const auto model = write_scratch("part.scad", "size = 9;\n  color([0, 1, 0]) cube(size);\necho(size);");
  OpenWindow window({model, "-D", "size=8"});
  Desktop::click(760, panel_row(2) + 4);
  Desktop::enter("small");
  Desktop::click(915, panel_row(2) + 4);
  ASSERT_TRUE(eventually([] { return std::filesystem::exists(scratch() / "part.json"); }, std::chrono::seconds(20)));
  EXPECT_EQ(nlohmann::json::parse(read_file(scratch() / "part.json")).at("parameterSets"),
            nlohmann::json::parse(R"({"small": {"size": "8"}})"));

  Desktop::press("ctrl+e");
  Desktop::enter("said.echo");
  ASSERT_TRUE(eventually([] { return std::filesystem::exists(scratch() / "said.echo"); }));
  EXPECT_EQ(read_file(scratch() / "said.echo"), "ECHO: 8\n");
  window.close();
}

TEST(ModelInTheWindow, TakesAPresetFromItsList) {
  const Desktop desktop;
  write_scratch("paint.json", R"({"parameterSets": {"sky": {"paint": "blue"}}})");
  OpenWindow window({write_scratch("paint.scad", "paint = \"lime\"; color(paint) cube(9);")});
  Desktop::click(854, panel_row(2) + 4);
  Desktop::click(880, panel_row(2) + 54);
  EXPECT_TRUE(middle_is(2));
  Desktop::press("ctrl+z");
  EXPECT_TRUE(middle_is(1));
  window.close();
}

Bounds export_and_measure(const std::string& name) {
  Desktop::press("ctrl+e");
  Desktop::enter(name);
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(scratch() / name); }));
  Desktop::settle();
  return finite_bounds(load_scene(scratch() / name)->root);
}

TEST(ModelInTheWindow, ExportsItsScaleAndItsRandomNumbersButNoDummy) {
  const Desktop desktop;
  write_scratch("tower.scad",
                "color([0, 1, 0]) cube([9, 9, rands(9, 10, 1)[0]]); if ($preview) translate([9, 0, 0]) cube(1);");
  OpenWindow window({write_scratch("big.json", scene_text(R"({"type": "file", "path": "tower.scad", "scale": 2})",
                                                          R"("ground": true,)")),
                     "--preview"});
  const auto shown = export_and_measure("first.csg");
  EXPECT_EQ(shown.high.x, 18);
  EXPECT_EQ(export_and_measure("second.csg").high, shown.high);
  Desktop::press("ctrl+n");
  EXPECT_NE(export_and_measure("third.csg").high.z, shown.high.z);
  Desktop::press("ctrl+z");
  EXPECT_EQ(export_and_measure("fourth.csg").high, shown.high);
  window.close();
}

TEST(ModelInTheWindow, ProposesNeitherItsPresetsNorItsPictureAndRefusesThat) {
  const Desktop desktop;
  save_picture({.size = {2, 2}, .pixels = std::vector<std::uint8_t>(16, 9)}, scratch() / "relief.png");
  const auto heights = read_file(scratch() / "relief.png");
  OpenWindow window({write_scratch("relief.scad", R"(color([0, 1, 0]) { cube(9); surface("relief.png"); })")});
  for (const char* keys : {"F12", "Return", "ctrl+s", "Return", "F12"}) Desktop::press(keys);
  Desktop::enter("relief.png");
  for (const char* keys : {"Return", "Escape", "Escape"}) Desktop::press(keys);
  window.close();
  EXPECT_EQ(read_file(scratch() / "relief.png"), heights);
  EXPECT_TRUE(std::filesystem::exists(scratch() / "relief-2.png"));
  EXPECT_TRUE(std::filesystem::exists(scratch() / "relief-scene.json"));
}

}  // namespace
}  // namespace kerf::test
