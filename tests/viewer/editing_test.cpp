// Changing a scene and keeping the change, in the real window.
#include "io/image/images.hpp"
#include "support/open_window.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::StartsWith;

Json saved(const fs::path& file) { return Json::parse(read_file(file)); }

bool is_red_at(int x) { return Desktop::pixel(x, 362).r > 100 && Desktop::pixel(x, 362).g == 0; }

TEST(Adjusting, CutterIsDraggedResizedUndoneAndSavedAsItIsSeen) {
  const Desktop desktop;
  const auto file = block_scene();
  OpenWindow window({file});
  Desktop::click(480, 370);
  ASSERT_TRUE(eventually(highlighted));
  Desktop::drag({570, 350}, {650, 350});
  EXPECT_TRUE(eventually([] { return is_red_at(610) && !is_red_at(480); }));
  EXPECT_THAT(Desktop::title(), StartsWith("* block.json"));
  Desktop::press("ctrl+z");
  EXPECT_TRUE(eventually([] { return is_red_at(480); }));
  EXPECT_THAT(Desktop::title(), StartsWith("block.json"));
  Desktop::press("ctrl+shift+z");
  Desktop::drag({760, panel_row(7)}, {860, panel_row(7)});
  EXPECT_TRUE(eventually([] { return is_red_at(634); }));
  Desktop::enter_at(780, panel_row(7), "0.25");
  EXPECT_TRUE(eventually([] { return is_red_at(570) && !is_red_at(610); }));
  // A scale of zero is not taken.
  Desktop::enter_at(735, panel_row(11), "0");
  Desktop::press("ctrl+s h F12");
  Desktop::enter("shot");
  const auto summary = window.close();
  EXPECT_EQ(summary.at("compiles"), 1);
  EXPECT_EQ(summary.at("camera").at("eye"), Json({0, -10, 0}));

  const auto cutter = saved(file)["objects"][0]["children"][1];
  EXPECT_EQ(cutter["translate"], Json({0.8, -1, 0}));
  EXPECT_EQ(cutter["radius"], 0.25);
  const auto again = scratch() / "again.png";
  ASSERT_EQ(run_kerf({"render", file, "-o", again, "--size", "1000x700", "--mode", "preview", "--mask", "none"}).status,
            0);
  EXPECT_TRUE(read_image(again).texels == read_image(scratch() / "shot.png").texels);
}

TEST(Adjusting, MaterialAndTurnAreTypedInThePanel) {
  const Desktop desktop;
  const auto file = block_scene();
  OpenWindow window({file});
  Desktop::enter_at(791, panel_row(6), "0");
  Desktop::enter_at(847, panel_row(6), "1");
  EXPECT_TRUE(eventually([] { return green() == 0 && blue() > 75000; }));
  Desktop::enter_at(847, panel_row(8), "180");
  EXPECT_TRUE(eventually([] { return red() == 0; }));
  Desktop::enter_at(730, panel_row(2), "255");
  Desktop::enter_at(780, panel_row(3), "7");
  Desktop::enter_at(780, panel_row(4), "0.25");
  Desktop::enter_at(780, panel_row(5), "0.125");
  Desktop::press("ctrl+s");
  window.close();
  EXPECT_EQ(saved(file)["materials"]["green"], Json::parse(R"({"color": [1, 0, 0], "specular": 0, "emission": [0, 0, 1],
                                                              "metallic": 1, "roughness": 0.25, "transmission": 0.125})"));
}

TEST(Adjusting, LightsAreDimmedMovedAndRemoved) {
  const Desktop desktop;
  const auto file = write_scratch("lit.json", scene_text(R"({"type": "box", "size": 2, "material": "green"})", R"(
      "camera": {"eye": [0, -8, 0]}, "environments": {"black": {"color": 0}},
      "materials": {"green": {"color": [0, 1, 0], "specular": 0}},
      "lights": [{"type": "sun", "direction": [0, 1, 0], "irradiance": 3},
                 {"type": "point", "position": [0, 5, 0], "intensity": 50}],)"));
  OpenWindow window({file});
  // Fold Object, and open Light. The sun loses its green, and the lamp comes round from behind.
  Desktop::click(800, panel_row(0));
  Desktop::click(800, panel_row(1));
  Desktop::enter_at(791, 165, "0");
  EXPECT_TRUE(eventually([] { return green() == 0; }));
  Desktop::enter_at(791, 242, "-5");
  EXPECT_TRUE(eventually([] { return green() > 5000; }));
  Desktop::click(742, 291);
  EXPECT_TRUE(eventually([] { return green() == 0; }));
  Desktop::press("ctrl+s");
  window.close();
  EXPECT_EQ(saved(file)["lights"],
            Json::parse(R"([{"type": "sun", "direction": [0, 1, 0], "irradiance": [3, 0, 3]}])"));
}

TEST(Adjusting, SkyLightsAndCameraAreSavedAndAFileWithCommentsGetsANewName) {
  const Desktop desktop;
  const auto file = block_scene("block.json", "// Mine.\n");
  const auto before = read_file(file);
  OpenWindow window({file});
  // Fold Object; open Camera, and raise the eye; open Light, choose the blue sky and add a sun.
  Desktop::click(800, panel_row(0));
  Desktop::click(800, panel_row(2));
  Desktop::enter_at(845, panel_row(3), "2");
  Desktop::click(800, panel_row(1));
  Desktop::click(780, panel_row(2));
  Desktop::click(780, panel_row(2) + 47);
  EXPECT_TRUE(eventually([] { return blue() > 100'000; }));
  Desktop::click(858, panel_row(3) + 2);
  Desktop::press("ctrl+s");
  Desktop::enter("block.json");
  Desktop::press("Return");
  EXPECT_THAT(Desktop::title(), StartsWith("* "));
  Desktop::enter("new block");
  EXPECT_THAT(Desktop::title(), StartsWith("new block.json"));
  auto scene = saved(scratch() / "new block.json");
  EXPECT_EQ(scene["camera"]["eye"], Json({0, -10, 2}));
  EXPECT_EQ(scene["environment"], "blue");
  EXPECT_EQ(scene["lights"][0]["type"], "sun");

  Desktop::press("ctrl+z ctrl+z ctrl+z");
  EXPECT_TRUE(eventually([] { return blue() == 0; }));
  Desktop::press("ctrl+q");
  Desktop::click(500, 365);
  EXPECT_EQ(window.await_end().at("camera").at("eye"), Json({0, -10, 0}));
  EXPECT_EQ(read_file(file), before);
}

TEST(Adjusting, ModelTakesAParameterAndBrassAndIsOnlyReferredTo) {
  const Desktop desktop;
  const std::string source = "width = 10; // [5:30]\ndepth = 1;\ncolor([0, 1, 0]) cube([width, depth, 10]);\n";
  const auto model = write_scratch("part.scad", source);
  OpenWindow window({model, "-D", "depth=4"});
  const auto greenish = [] { return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.g > rgb.r + rgb.b + 30; }); };
  const int before = greenish();
  Desktop::enter_at(760, panel_row(1), "5");
  EXPECT_TRUE(eventually([&] { return greenish() < 0.8 * before; }));
  // A click on its name gives it back to the file.
  Desktop::click(845, panel_row(1));
  EXPECT_TRUE(eventually([&] { return greenish() > 0.9 * before; }));
  Desktop::press("ctrl+z");
  Desktop::click(780, panel_row(7) + 4);
  Desktop::click(780, panel_row(7) + 71);
  EXPECT_TRUE(eventually([&] { return greenish() == 0; }));

  // Closing asks. Cancel; ask again; save.
  Desktop::press("ctrl+q Escape");
  EXPECT_THAT(Desktop::title(), StartsWith("* part.scad"));
  Desktop::press("ctrl+q");
  Desktop::click(385, 365);
  Desktop::enter("part.scad");
  Desktop::press("Return");
  fs::create_directory(scratch() / "scenes");
  Desktop::enter("scenes/part");
  window.await_end();
  EXPECT_EQ(read_file(model), source);
  const auto node = saved(scratch() / "scenes/part.json")["objects"][0];
  EXPECT_EQ(
      node,
      Json::parse(
          R"({"type": "file", "path": "../part.scad", "define": ["depth=4", "width=5"], "material": "brass", "repaint": true})"));
}

TEST(Adjusting, ChangesOutliveAChangeOnDiskAndALostDevice) {
  const Desktop desktop;
  const auto file = block_scene();
  OpenWindow window({file}, failing_driver());
  Desktop::click(480, 370);
  ASSERT_TRUE(eventually(highlighted));
  int from = 570;
  for (const char* kind : {"fail", "fail.memory"}) {
    write_scratch(kind, "");
    Desktop::drag({from, 350}, {from + 40, 350});
    from += 40;
    EXPECT_TRUE(eventually(complains)) << kind;
    EXPECT_FALSE(is_red_at(from - 35)) << kind;
    fs::remove(scratch() / kind);
    Desktop::press("F5");
    EXPECT_TRUE(eventually([&] { return is_red_at(from - 35) && !complains(); })) << kind;
  }
  block_scene();
  EXPECT_TRUE(eventually(complains));
  EXPECT_TRUE(is_red_at(610));
  Desktop::press("ctrl+s");
  Desktop::enter("mine");
  EXPECT_TRUE(window.close().at("messages").empty());
  EXPECT_EQ(saved(file)["objects"][0]["children"][1]["translate"][0], 0);
  EXPECT_EQ(saved(scratch() / "mine.json")["objects"][0]["children"][1]["translate"][0], 0.8);
}

}  // namespace
}  // namespace kerf::test
