// Too much, too long, interrupted, and in other people's settings.
#include <clocale>
#include <csignal>

#include "compile/defaults.hpp"
#include "render/still.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"
#include "util/timing.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string plain_ball() { return write_scratch("ball.json", scene_text(R"({"type": "sphere", "radius": 1.5})")); }

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  return names;
}

TEST(Strips, JoinWithoutASeamFromTheMaskOrTheExposure) {
  const auto stage = with_defaults(*load_scene(plain_ball()), 1);
  const RenderOptions options{.size = {200, 203}, .mode = Mode::preview, .look = {.mask = Mask::blur}};
  Renderer renderer(open_devices(""), compile_scene(stage), {});
  const auto whole = render_still(renderer, view_of(stage, options), options);
  const auto joined = render_still(renderer, view_of(stage, options), options, 200 * 50);
  EXPECT_THAT(joined.radiance, testing::Pointwise(testing::FloatNear(2e-3), whole.radiance));
  EXPECT_TRUE(std::ranges::equal(joined.pixels, whole.pixels, [](int a, int b) { return std::abs(a - b) <= 1; }));
  EXPECT_THAT(error_of([&] { render_still(renderer, view_of(stage, options), options, 200 * 10); }),
              HasSubstr("no room"));
}

TEST(SmallDevice, DrawsALargePictureInStripsAndRefusesALargeSceneWithBothSizes) {
  write_scratch("fail.cramped", "");
  const auto on_small_device = [](const std::string& scene, const std::string& size) {
    return run_kerf(
        {"render", scene, "--size", size, "--mode", "preview", "--mask", "none", "-o", scratch() / "out.jpg"},
        failing_driver());
  };
  const auto large = on_small_device(
      write_scratch("empty.json", scene_text("", R"("environments": {"gray": {"color": 0.5}},)")), "4200x4200");
  EXPECT_EQ(large.status, 0) << large.err;

  save_picture({.size = {8192, 4200}, .pixels = std::vector<std::uint8_t>(size_t{4} * 8192 * 4200)},
               scratch() / "sky.jpg");
  EXPECT_THAT(on_small_device(
                  write_scratch("sky.json", scene_text("", R"("environments": {"a": {"image": "sky.jpg"}},)")), "8x8")
                  .err,
              testing::ContainsRegex("too large: it needs 262 MiB .* allows 256 MiB"));
}

TEST(Launches, AreSmallUntilTheirTimeIsKnown) {
  std::vector<size_t> items;
  const auto note = [&](const Launch& launch) {
    if (launch.name == "trace") items.push_back(launch.work_items);
  };
  render(*load_scene(plain_ball()), {.size = {512, 512}, .mode = Mode::preview, .on_launch = note});
  EXPECT_THAT(items, testing::AllOf(testing::SizeIs(4), testing::Each(512 * 128)));
}

TEST(Launches, AreSmallAgainForAnotherSceneOrMoreBounces) {
  const auto stage = with_defaults(*scene_of("", R"("environments": {"gray": {"color": 0.5}},)"), 1);
  const auto compiled = compile_scene(stage);
  Renderer renderer(open_devices(""), compiled, {});
  auto view = view_of(stage, {.size = {1024, 512}, .mode = Mode::preview, .bounces = 1});
  const auto launches = [&] { return std::ranges::count(renderer.accumulate(view, {}), "trace", &Launch::name); };
  EXPECT_EQ(launches(), 8);
  renderer.set_scene(compiled, Renderer::Change::adjusted);
  EXPECT_LT(launches(), 8);
  renderer.set_scene(compiled, Renderer::Change::other);
  EXPECT_EQ(launches(), 8);
  view.bounces = 16;
  EXPECT_EQ(launches(), 8);
}

TEST(Launches, OfManyRaysMissNone) {
  const std::vector rays(300'001, ray({0, 0, 5}, -kZ));
  EXPECT_EQ(
      std::ranges::count(
          cast(*load_scene(plain_ball()), rays, {.device = {.choice = "cpu", .local_size = {{48}}}}).distances, 3.5F),
      rays.size());
}

TEST(Output, FullDiskLeavesTheOlderFileAndNothingElse) {
  const auto picture = write_scratch("out/picture.pfm", "older");
  const std::vector<std::string> line{KERF_PROGRAM, "render", plain_ball(), "--mode",
                                      "preview",    "--size", "1200x800",   "-o"};
  auto unlimited = line;
  unlimited.push_back(scratch() / "warms the cache.pfm");
  ASSERT_EQ(Process(unlimited).wait().status, 0);
  auto limited = line;
  limited.insert(limited.begin(), {"prlimit", "--fsize=8000000"});
  limited.push_back(picture);
  const auto run = Process(limited).wait();
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("picture.pfm: cannot write"));
  EXPECT_EQ(read_file(picture), "older");
  EXPECT_THAT(names_in(picture.parent_path()), testing::ElementsAre("picture.pfm"));
}

TEST(Output, SignalWhileWritingWaitsForTheWholeFile) {
  const auto folder = scratch() / "frames";
  fs::create_directory(folder);
  Process job({KERF_PROGRAM, "render", plain_ball(), "--mode", "preview", "--size", "2000x1000", "--frames", "0:99",
               "-o", folder / "#.pfm"});
  const auto is_writing = [&] {
    return fs::exists(folder / "99.pfm") || std::ranges::any_of(fs::directory_iterator(folder), [](const auto& entry) {
             std::error_code gone;
             return entry.path().extension() == ".part" && entry.file_size(gone) > 0;
           });
  };
  for (const Stopwatch waited; !is_writing();) ASSERT_LT(waited.milliseconds(), 120'000);
  EXPECT_EQ(job.stop().status, 128 + SIGTERM);
  for (const auto& entry : fs::directory_iterator(folder)) {
    EXPECT_EQ(entry.path().extension(), ".pfm");
    EXPECT_GT(entry.file_size(), 2000 * 1000 * 12);
  }
}

TEST(Cache, IsSharedByTwoAtOnceAndRebuiltWhenDamaged) {
  const auto start = [&](const std::string& name) {
    return std::make_unique<Process>(std::vector<std::string>{"env", "XDG_CACHE_HOME=" + (scratch() / "cache").string(),
                                                              KERF_PROGRAM, "render", scratch() / "ball.json", "--mode",
                                                              "preview", "--size", "32x32", "-o", scratch() / name});
  };
  plain_ball();
  const auto first = start("a.png");
  EXPECT_EQ(start("b.png")->wait().status, 0);
  EXPECT_EQ(first->wait().status, 0);
  for (const auto& entry : fs::directory_iterator(scratch() / "cache/kerf/programs"))
    fs::resize_file(entry, entry.file_size() / 2);
  EXPECT_EQ(start("c.png")->wait().status, 0);
  EXPECT_EQ(read_file(scratch() / "a.png"), read_file(scratch() / "b.png"));
  EXPECT_EQ(read_file(scratch() / "a.png"), read_file(scratch() / "c.png"));
}

TEST(Locale, WithADecimalCommaChangesNoNumber) {
  ASSERT_EQ(Process({"localedef", "-i", "de_DE", "-f", "UTF-8", scratch() / "de_DE.UTF-8"}).wait().status, 0);
  setenv("LOCPATH", scratch().c_str(), 1);
  setenv("LC_ALL", "de_DE.UTF-8", 1);
  ASSERT_NE(std::setlocale(LC_ALL, ""), nullptr);
  ASSERT_STREQ(std::localeconv()->decimal_point, ",");
  write_scratch("l'été \"à\" Köln/Wand.SCAD", "wall = 0.5;\r\nhull() cube([wall, 1.5, 1.5]);\r\n");
  write_scratch("l'été \"à\" Köln/Dach.OBJ", "v 0 0 2.5\r\nv 9 0 2.5\r\nv 0 9 2.5\r\nf 1 2 3\r\n");
  const auto file = write_scratch(
      "l'été \"à\" Köln/Haus.JSON",
      scene_text(
          R"({"type": "file", "path": "Wand.SCAD", "translate": [0.125, 0, 0]}, {"type": "file", "path": "Dach.OBJ"})"));
  expect_shots(*load_scene(file, {.definitions = {"wall=0.25"}}), {{{2, 1, 1}, -kX, 1.625}, {{2, 1, 1}, kZ, 1.5}},
               1e-4);
  const auto run = run_kerf({"render", file, "--mode", "preview", "--size", "8x8", "--section", "z=0.5", "--exposure",
                             "0.5", "-o", file.parent_path() / "Bild.PNG"});
  EXPECT_EQ(run.status, 0) << run.err;
  unsetenv("LC_ALL");
  std::setlocale(LC_ALL, "C");
}

}  // namespace
}  // namespace kerf::test
