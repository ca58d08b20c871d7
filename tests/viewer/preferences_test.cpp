// Opening, exporting and remembering, in the real window.
#include "io/image/images.hpp"
#include "support/open_window.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

bool shows(const std::string& name) {
  return eventually([&] { return Desktop::title().starts_with(name); });
}

int text_pixels() {
  return Desktop::count_pixels([](glm::ivec3 rgb) { return rgb.r > 120 && rgb.g > 120 && rgb.b > 120; });
}

TEST(Habits, OpensByDialogByDropAndFromTheRecentFiles) {
  const Desktop desktop;
  OpenWindow window({block_scene("first.json")});
  block_scene("more/second.json");
  Desktop::press("ctrl+o");
  Desktop::enter("missing.json");
  Desktop::enter("more");
  Desktop::click(420, 252);
  Desktop::press("Return");
  EXPECT_TRUE(shows("second.json"));

  Desktop::drop(write_scratch("broken.json", "{"));
  Desktop::settle();
  EXPECT_GT(green(), 75000);
  Desktop::drop(block_scene("third été.JSON"));
  EXPECT_TRUE(shows("third "));
  // File, Open recent, and the last of the three.
  Desktop::click(27, 18);
  Desktop::click(80, 74);
  Desktop::click(400, 114);
  EXPECT_TRUE(shows("first.json"));

  save_picture({.size = {2, 1}, .pixels = {0, 0, 255, 255, 0, 0, 255, 255}}, scratch() / "sky.png");
  Desktop::drop(scratch() / "sky.png");
  EXPECT_TRUE(eventually([] { return blue() > 100'000; }));
  // That was a change, so another file has to ask.
  Desktop::drop(scratch() / "more/second.json");
  Desktop::settle();
  EXPECT_THAT(Desktop::title(), StartsWith("* first.json"));
  Desktop::click(500, 365);
  EXPECT_TRUE(shows("second.json"));
  EXPECT_THAT(window.close().at("file").get<std::string>(),
              has_match(scratch().filename().string() + ".more.second.json$"));
}

TEST(Habits, RendersAtAnySizeAndACancelledRenderLeavesTheOldFile) {
  const Desktop desktop;
  OpenWindow window({block_scene()});
  const auto picture = scratch() / "block.png";
  const auto render = [](const std::string& width, const std::string& samples) {
    Desktop::press("ctrl+r");
    for (const auto& [x, text] : {std::pair(232, width), std::pair(432, samples)}) {
      Desktop::click(x, 462);
      Desktop::press("ctrl+a");
      Desktop::enter(text);
    }
    Desktop::act("mousemove 746 488 sleep 0.15 click 1");
  };
  const auto shows_progress = [] { return Desktop::pixel(500, 540).b > 0; };
  render("120", "2");
  ASSERT_TRUE(eventually([&] { return fs::exists(picture) && !shows_progress(); }));
  const auto image = read_image(picture);
  EXPECT_EQ(image.width, 120);
  EXPECT_GT(image.texels.at(image.height / 2 * 120 + 60).r, 0.1);

  const auto before = read_file(picture);
  render("300", "99999");
  Desktop::settle(400);
  Desktop::act("mousemove 746 488 sleep 0.15 click 1 sleep 2");
  EXPECT_TRUE(eventually(shows_progress));
  Desktop::act("key Escape");
  EXPECT_TRUE(eventually([&] { return !shows_progress(); }));
  EXPECT_TRUE(window.close().at("messages").empty());
  EXPECT_EQ(read_file(picture), before);
}

TEST(Habits, ShortcutSheetShowsAndTheLayoutIsRememberedOrRebuilt) {
  const Desktop desktop;
  write_scratch("config/kerf/viewer.json", "{\"tree\": tr");
  write_scratch("config/kerf/recent.json", "[1]");
  int usual = 0;
  int calm = 0;
  {
    OpenWindow window({block_scene()});
    usual = text_pixels();
    Desktop::press("F1");
    EXPECT_GT(text_pixels(), usual + 5000);
    Desktop::press("Escape F2 F3");
    Desktop::click(800, panel_row(0));
    calm = text_pixels();
    window.close();
  }
  EXPECT_LT(calm, 0.7 * usual);
  OpenWindow again({block_scene()});
  // The digits of the frame's time differ.
  EXPECT_NEAR(text_pixels(), calm, 300);
  again.close();
  EXPECT_THAT(read_file(scratch() / "config/kerf/recent.json"), HasSubstr("block.json"));
}

}  // namespace
}  // namespace kerf::test
