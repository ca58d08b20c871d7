// Too much, too long, interrupted, and in other people's settings.
#include <clocale>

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

std::string plain_ball() {
  return write_scratch("ball.json", scene_text(R"({"type": "sphere", "radius": 1.5})")).string();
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
  const auto on_small_device = [](const Word& scene, const std::string& size) {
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
              has_match("too large: it needs 262 MiB .* allows 256 MiB"));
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

TEST(Cache, IsSharedByTwoAtOnceAndRebuiltWhenDamaged) {
  const auto start = [&](const std::string& name) {
    return start_kerf(
        {"render", scratch() / "ball.json", "--mode", "preview", "--size", "32x32", "-o", scratch() / name},
        {"XDG_CACHE_HOME=" + (scratch() / "cache").string()});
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
  ASSERT_EQ(run_tool({"localedef", "-i", "de_DE", "-f", "UTF-8", scratch() / "de_DE.UTF-8"}).status, 0);
  os::set_environment("LOCPATH", scratch().string());
  os::set_environment("LC_ALL", "de_DE.UTF-8");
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
  os::set_environment("LC_ALL", std::nullopt);
  std::setlocale(LC_ALL, "C");
}

}  // namespace
}  // namespace kerf::test
