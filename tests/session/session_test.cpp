// kerf::Session through its public interface.
#include <fmt/format.h>

#include <thread>

#include "session/scene_builder.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::HasSubstr;

const RenderOptions kLiveFrames{
    .size = {40, 20}, .mode = Mode::preview, .samples = 3, .look = {.mask = Mask::none, .auto_exposure = false}};

/// Glowing objects before a black sky. Ten pixels are a unit, and the origin is in the middle.
std::filesystem::path glowing(const std::string& objects) {
  return write_scratch("live.json",
                       R"({"kerf": 1, "camera": {"eye": [0, -9, 0], "projection": "orthographic", "height": 2},
      "environments": {"black": {"color": 0}}, "lights": [{"type": "point", "position": [0, -9, 0], "intensity": 0}],
      "materials": {"green": {"color": 0, "emission": [0, 1, 0]}, "red": {"color": 0, "emission": [1, 0, 0]}},
      "objects": [)" + objects +
                           "]}");
}

std::string ball_at(double x, const std::string& material) {
  return fmt::format(
      "\n"
      R"({{"type": "sphere", "radius": 0.4, "translate": [{}, 0, 0], "material": "{}"}})",
      x, material);
}

/// The strongest channel at x = -1, 0 and 1, or a dot for black.
std::string colors_in(const Picture& picture) {
  std::string colors;
  for (const ptrdiff_t column : {10, 20, 30}) {
    const auto pixel = picture.pixels.begin() + 4 * (ptrdiff_t{10} * picture.size.width + column);
    const auto strongest = std::max_element(pixel, pixel + 3);
    colors += *strongest > 100 ? "rgb"[strongest - pixel] : '.';
  }
  return colors;
}

std::string colors_of_next_update(Session& session) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (const auto* frame = session.update()) return colors_in(frame->picture);
  }
}

TEST(Session, CameraMovesOverTheSceneBeforeWhileAnEditsKernelsAreCompiled) {
  // The program that suits every scene must not take its place.
  const auto kernels = scratch() / "kernels";
  std::filesystem::copy(KERF_SOURCE_DIR "/kernels", kernels, std::filesystem::copy_options::recursive);
  write_file(kernels / "frame.cl", "#if HAS_TORI\n#error\n#endif\n" + read_file(kernels / "frame.cl"));
  SessionOptions options{.render = kLiveFrames, .draws_while_compiling = true};
  options.render.device.kernel_folder = kernels;
  Session session(glowing(ball_at(-1, "red") + "," + ball_at(0, "green")), options);
  while (!session.next_frame().converged) continue;

  session.set("/materials/red", R"({"color": 0, "emission": [0, 0, 1], "clearcoat": 0.1})");
  EXPECT_EQ(session.nodes().size(), 2);
  session.set_camera({{-1, -9, 0}, {-1, 0, 0}});
  EXPECT_EQ(colors_of_next_update(session), ".rg");
  EXPECT_EQ(colors_in(session.next_frame().picture), ".bg");
  EXPECT_THAT(session.messages(), testing::IsEmpty());
}

TEST(Session, PreviewStandsInWhileAnotherViewsKernelsAreCompiled) {
  Session session(glowing(ball_at(-1, "red")), {.render = kLiveFrames, .draws_while_compiling = true});
  while (!session.next_frame().converged) continue;
  auto heat = kLiveFrames;
  heat.heat = Heat::steps;
  heat.viewpoint = {{-1, -9, 0}, {-1, 0, 0}};
  session.set_options(heat);
  EXPECT_EQ(colors_of_next_update(session), ".r.");
  heat.samples = 1;
  EXPECT_EQ(session.next_frame().picture.pixels, render(*load_scene(glowing(ball_at(-1, "red"))), heat).pixels);
}

TEST(Session, NextFrameShowsEachEditAndThenConverges) {
  Session session(glowing(ball_at(-1, "red") + "," + ball_at(0, "green")), {.render = kLiveFrames});
  const auto shown = [&] { return colors_in(session.next_frame().picture); };
  EXPECT_EQ(shown(), "rg.");
  session.set("/materials/red/emission", "[0, 0, 1]");
  EXPECT_EQ(shown(), "bg.");
  session.set("/objects/0/translate/0", "1");
  EXPECT_EQ(shown(), ".gb");
  session.set_camera({{1, -9, 0}, {1, 0, 0}});
  EXPECT_EQ(shown(), "gb.");
  EXPECT_TRUE(session.undo());
  EXPECT_EQ(session.get("/objects/0/translate"), "[-1,0,0]");
  EXPECT_EQ(session.next_frame().samples, 1);
  while (!session.next_frame().converged) continue;
  const auto frame = session.next_frame();
  EXPECT_EQ(frame.samples, 3);
  EXPECT_EQ(frame.picture.pixels, session.render().pixels);
  session.save(scratch() / "saved.json");
  EXPECT_EQ(frame.picture.pixels, render(*load_scene(scratch() / "saved.json"), kLiveFrames).pixels);
}

TEST(Session, BadEditIsNamedAndCanBeUndone) {
  Session session(glowing(ball_at(0, "red")), {.render = kLiveFrames});
  EXPECT_THAT(error_of([&] { session.set("/objects/0/radius", "[1,"); }), HasSubstr("/objects/0/radius:1:4"));
  for (const auto* pointer : {"radius", "/objects/99999999999/radius", "/objects/0/radius/x/y", ""}) {
    EXPECT_NE(error_of([&] { session.set(pointer, "1"); }), "") << pointer;
  }
  EXPECT_FALSE(session.undo());
  session.set("/objects/0/radius", "-1");
  EXPECT_THAT(error_of([&] { session.next_frame(); }), HasSubstr("/objects/0/radius: expected a positive number"));
  session.undo();
  EXPECT_EQ(colors_in(session.next_frame().picture), ".r.");
  EXPECT_THAT(error_of([] { Session(scratch() / "gone.json").next_frame(); }), HasSubstr("gone.json: cannot read"));
}

TEST(Session, HiddenNodeStaysHiddenWhenItsFileGainsALine) {
  Session session(glowing(ball_at(0, "red") + "," + ball_at(1, "red")), {.render = kLiveFrames});
  const auto hidden = session.nodes().at(0);
  EXPECT_EQ(hidden.source.line, 5);
  session.set_hidden(hidden.id, true);
  EXPECT_EQ(colors_in(session.next_frame().picture), "..r");
  glowing(ball_at(-1, "green") + "," + ball_at(0, "red") + "," + ball_at(1, "red"));
  for (int i = 0; i < 1000 && session.nodes().size() < 3; ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(colors_in(session.next_frame().picture), "g.r");
  // An edit that is not saved moves nothing in the file.
  session.erase("/objects/0");
  EXPECT_EQ(session.nodes().at(0).id, hidden.id);
  EXPECT_EQ(session.nodes().at(0).source.line, 6);
}

TEST(Session, EditsBesideALargeMeshUploadOnlyThemselves) {
  write_scratch("large.stl", binary_stl(cube_corners(60)));
  Session session(glowing(R"({"type": "difference", "translate": [-1, 0, 0], "material": "red", "children": [
      {"type": "box", "size": 0.8}, {"type": "sphere", "radius": 0.3, "translate": [0.4, 0, 0]}]},
      {"type": "file", "path": "large.stl", "scale": 0.4, "material": "green"})"),
                  {.render = kLiveFrames});
  EXPECT_GT(session.next_frame().uploaded_bytes, 12 * 60 * 60 * 48) << "A triangle is 48 bytes";
  for (const auto& [pointer, json] : {std::pair("/materials/red/emission", "[0, 0, 1]"),
                                      {"/lights/0/intensity", "0.5"},
                                      {"/objects/1/translate", "[1, 0, 0]"},
                                      {"/objects/0/children/1/translate", "[0.4, 0.4, 0.4]"},
                                      {"/materials/a", "{}"}}) {
    session.set(pointer, json);
    // The mesh emits, so these reshape a light tree of 8,192 leaves, which is the most that emitters get.
    const bool changes_lights =
        std::string(pointer).starts_with("/lights") || std::string(pointer).starts_with("/objects/1");
    EXPECT_LT(session.next_frame().uploaded_bytes, changes_lights ? 600'000 : 100'000) << pointer;
  }
  EXPECT_EQ(colors_in(session.next_frame().picture), "b.g");
}

TEST(SceneBuilder, MovesASectionWithoutReadingOrCompilingAgain) {
  const auto file = glowing(ball_at(0, "red"));
  std::atomic<int> reads = 0;
  SceneBuilder builder({.on_file = [&](const auto&) { ++reads; }}, 1, [] {});
  const auto built = [&](const BuildRequest& request) {
    builder.submit(request);
    std::optional<BuildResult> result;
    while (!(result = builder.take_result())) std::this_thread::yield();
    return std::get<std::shared_ptr<const BuiltScene>>(result->outcome);
  };
  const auto first = built({.file = file, .inspection = {.cut = SectionPlane{kZ, 0}}});
  auto request = first->request;
  request.inspection.cut = {kX, 0.25};
  reads = 0;
  const auto second = built(request);
  EXPECT_EQ(reads, 0);
  EXPECT_EQ(second->compiled.blases, first->compiled.blases);
  EXPECT_LT(glm::distance(second->compiled.surfaces[0].shape, {1, 0, 0, 0.25}), 1e-5);
  EXPECT_LT(glm::distance(first->compiled.surfaces[0].shape, {0, 0, 1, 0}), 1e-5);
}

TEST(Session, RandomModelStaysThroughEditsAndIsSavedAsItWasShown) {
  Session session(write_scratch("dice.scad", "w = 1; echo(rands(0, 1, 3)); cube(w);"));
  std::ignore = session.nodes();
  const auto shown = session.messages();
  ASSERT_EQ(shown.size(), 1);
  session.set("/objects/0/define", R"(["w=2"])");
  session.save(scratch() / "dice-scene.json");
  EXPECT_EQ(session.messages(), shown);
  EXPECT_EQ(warnings(*load_scene(scratch() / "dice-scene.json")), shown);
}

}  // namespace
}  // namespace kerf::test
