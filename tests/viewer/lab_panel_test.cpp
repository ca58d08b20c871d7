// Measuring and tuning speed, in the real window.
#include "lab/results.hpp"
#include "support/open_window.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;

TEST(LabInTheWindow, SweepFillsAHeatMapWhoseCellsApplyAndExplainAnswers) {
  const Desktop desktop;
  OpenWindow window({block_scene()});
  Desktop::press("t");
  Desktop::click(684, 56);
  // The answer makes the panel longer.
  ASSERT_TRUE(eventually([] { return Desktop::pixel(900, 404).b > 10; }));
  Desktop::settle();
  Desktop::click(566, 56);
  // An early cell is that of 16, in the row 1D. Until it is timed it is gray.
  ASSERT_TRUE(eventually([] {
    const auto rgb = Desktop::pixel(696, 148);
    return std::abs(rgb.r - rgb.g) + std::abs(rgb.b - rgb.g) > 25;
  }));
  Desktop::act("mousemove 712 148 sleep 0.5 click 1 sleep 1 mousemove 920 56 sleep 0.5 click 1");
  EXPECT_EQ(window.close().at("local_size"), "16");
}

TEST(LabInTheWindow, BestOfASweepIsKeptForLaterRuns) {
  const Desktop desktop;
  // Few sizes fit, so the sweep is short.
  write_scratch("fail.narrow", "");
  const auto small_groups = failing_driver();
  const std::vector<std::string> words{block_scene(), "--device", "cpu"};
  auto hobbled = words;
  hobbled.insert(hobbled.end(), {"--local-size", "1"});
  OpenWindow window(hobbled, small_groups);
  Desktop::press("t");
  Desktop::click(566, 56);
  const auto folder = scratch() / "config/kerf/tuning";
  ASSERT_TRUE(eventually([&] {
    Desktop::act("mousemove 680 339 sleep 0.5 click 1 sleep 0.5");
    return fs::exists(folder);
  }));
  const auto in_use = window.close().at("local_size");
  EXPECT_EQ(nlohmann::json::parse(read_file(*fs::directory_iterator(folder))).at("local_size"), in_use);
  EXPECT_EQ(OpenWindow(words, small_groups).close().at("local_size"), in_use);
}

TEST(LabInTheWindow, SecondDeviceIsTickedAndTheNextOneIsAKeyAway) {
  const Desktop desktop;
  const auto devices_after = [](const std::function<void()>& gestures) {
    OpenWindow window({block_scene()}, two_cpus());
    gestures();
    EXPECT_TRUE(eventually([] { return red() > 7500; }));
    return window.close();
  };
  EXPECT_GT(devices_after([] {
              // The next sky shows only once the other device has compiled its kernels.
              Desktop::press("ctrl+d n");
              EXPECT_TRUE(eventually([] { return blue() > 100'000; }));
            }).at("compiles"),
            1);
  const auto summary = devices_after([] {
    // Fold Object; open Device, and its list.
    Desktop::click(800, panel_row(0));
    Desktop::click(800, panel_row(5));
    Desktop::click(780, panel_row(6));
    // How far left the list reaches depends on the devices' names. The first one has a tick.
    int x = 400;
    while (x < 990 && Desktop::pixel(x, panel_row(6) + 32).r < Desktop::pixel(x, panel_row(6) + 32).b + 150) ++x;
    Desktop::click(x, panel_row(6) + 56);
    Desktop::settle();
  });
  ASSERT_EQ(summary.at("devices").size(), 2);
  EXPECT_GT(summary.at("devices")[1].at("trace_ms"), 0);
}

TEST(Lengthy, BenchmarkButtonSavesAValidResult) {
  const Desktop desktop;
  OpenWindow window({block_scene()});
  Desktop::press("t");
  Desktop::click(802, 56);
  const auto folder = scratch() / "data/kerf/results";
  ASSERT_TRUE(eventually([&] { return fs::exists(folder); }, std::chrono::minutes(9)));
  window.close();
  const auto results = lab::read_results(*fs::directory_iterator(folder)).at(0);
  EXPECT_EQ(results.runs.size(), 6);
  EXPECT_GT(results.score(), 0);
}

TEST(LabInTheWindow, HeatMapShowsAndEditedKernelsReloadOrLeaveTheLastGoodOnes) {
  const Desktop desktop;
  const auto folder = scratch() / "kernels";
  fs::copy(KERF_SOURCE_DIR "/kernels", folder, std::filesystem::copy_options::recursive);
  OpenWindow window({block_scene(), "--kernels", folder});
  const auto post = read_file(folder / "post.cl");
  const auto edit = [&](const std::string& channels) {
    const std::string encoded = "srgb(shown)";
    write_file(folder / "post.cl", std::string(post).replace(post.find(encoded), encoded.size(), channels));
  };
  edit("srgb(shown).xy, 1 - srgb(shown).y");
  EXPECT_TRUE(eventually([] { return blue() > 100'000; }));
  edit("nonsense");
  EXPECT_TRUE(eventually(complains));
  EXPECT_GT(blue(), 100'000);
  Desktop::press("m");
  EXPECT_TRUE(eventually([] { return blue() == 0; }));
  const auto summary = window.close();
  EXPECT_EQ(summary.at("kernel_reloads"), 1);
  EXPECT_THAT(summary.at("messages").dump(), has_match("post.cl:[0-9]+.*nonsense"));
}

}  // namespace
}  // namespace kerf::test
