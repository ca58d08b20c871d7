// Sections, hiding, picking and documents, without a window.
#include <glm/gtc/matrix_transform.hpp>

#include "analysis/picking.hpp"
#include "compile/compiled_scene.hpp"
#include "loading/loader.hpp"
#include "scad/variables.hpp"
#include "session/edits.hpp"
#include "session/tree_rows.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto kShell = R"({"type": "difference", "translate": [0, 0, 5], "children": [
    {"type": "sphere", "radius": 2}, {"type": "sphere", "radius": 1}]})";

Scene with_inspection(const Scene& scene, const Inspection& inspection) {
  return kerf::with_inspection(scene, inspection, 1);
}

TEST(Section, CapsSolidsAndClosedMeshesTrimsOpenOnesAndLeavesTheFloor) {
  auto open = cube_corners();
  open.resize(open.size() - 3);
  write_scratch("closed.stl", binary_stl(cube_corners()));
  write_scratch("open.stl", binary_stl(open));
  const auto scene = with_inspection(*scene_of(std::string(kShell) + R"(, {"type": "plane"},
      {"type": "file", "path": "closed.stl", "translate": [10, 0, 5], "rotate": [0, 0, 90], "scale": 2},
      {"type": "file", "path": "open.stl", "translate": [20, 0, 5]})"),
                                     {.cut = SectionPlane{-kY, -0.5}});
  expect_shots(scene,
               {{{0, -9, 5}, kY, 10},
                {{1.5, -9, 5}, kY, 9.5},
                {{10, -9, 5}, kY, 9.5},
                {{20.1, -9, 5.2}, kY, 10},
                {{25, 0.4, 5}, -kX, kMiss},
                {{25, 0.6, 5}, -kX, 4},
                {{0, -9, 5}, -kZ, 5}},
               1e-4);
  EXPECT_THAT(texts_of(scene.warnings), ElementsAre(HasSubstr("no cap")));
}

TEST(Section, StandsStillWhileItsSolidSpins) {
  const auto scene =
      with_inspection(*scene_of(R"({"type": "box", "size": [8, 1, 1], "spin": {"degrees_per_second": 90}})"),
                      {.cut = SectionPlane{kX, 2}});
  expect_shots(scene, {{{9, 0, 0}, -kX, 7}}, 1e-4);
  expect_shots(scene, {{{9, 0, 0}, -kX, 8.5}, {{0, 9, 0}, -kY, 5}}, 1e-4, 1);
}

TEST(Section, StandsStillWhileAnOpenMeshSpins) {
  // The sheet is a square of side 2, whose corners lie on the axes after 1.5 s.
  const auto scene = with_inspection(*load_scene(KERF_SOURCE_DIR "/tests/scenes/spinning_sheet.json"),
                                     {.cut = SectionPlane{kX, 0.25}});
  expect_shots(
      scene,
      {{{0.2, 0.9, 5}, -kZ, 5}, {{0.3, 0, 5}, -kZ, kMiss}, {{-1.3, 0, 5}, -kZ, kMiss}, {{3.2, 0, 4}, {-3, 0, -4}, 5}},
      1e-4);
  expect_shots(
      scene,
      {{{0.2, 1.1, 5}, -kZ, 5}, {{0.3, 0, 5}, -kZ, kMiss}, {{-1.3, 0, 5}, -kZ, 5}, {{-2.7, 0, 4}, {3, 0, -4}, kMiss}},
      1e-4, 1.5);
  EXPECT_THAT(texts_of(scene.warnings), ElementsAre(HasSubstr("no cap")));
}

TEST(Section, KeepsTheObjectsOfASpinningSceneApart) {
  write_scratch("pair.json", scene_text(R"({"type": "sphere", "radius": 3}, {"type": "sphere", "radius": 1})"));
  const auto scene =
      with_inspection(*scene_of(R"({"type": "file", "path": "pair.json", "spin": {"degrees_per_second": 9}})"),
                      {.cut = SectionPlane{kX, 2}});
  expect_shots(scene, {{{9, 0, 0}, -kX, 7}, {{1.5, 0, 0}, -kX, 0.5}}, 1e-4, 3);
}

TEST(Staging, GroundLiesUnderAllThatASpinningBooleanSweeps) {
  const auto ground = [](const std::string& node) {
    return with_inspection(*scene_of(node, R"("ground": true,)"), {}).ground.value();
  };
  const std::string spin = R"("spin": {"axis": [1, 0, 0], "degrees_per_second": 90})";
  const std::string bar =
      R"("type": "difference", "children": [{"type": "box", "size": [1, 8, 6]}, {"type": "sphere", "radius": 1}])";
  write_scratch("bar.json", scene_text("{" + bar + "}"));
  EXPECT_NEAR(ground("{" + bar + "}"), -3, 0.01);
  EXPECT_NEAR(ground("{" + bar + "," + spin + "}"), -5, 0.01);
  EXPECT_NEAR(ground(R"({"type": "file", "path": "bar.json", )" + spin + "}"), -5, 0.01);
}

TEST(Staging, EmitterThatNothingUsesChangesNothing) {
  const RenderOptions options{.size = {16, 16}, .mode = Mode::preview};
  const auto plain = render(*scene_of(R"({"type": "sphere", "radius": 1})"), options);
  EXPECT_GT(mean_radiance(plain).g, 0.1);
  EXPECT_THAT(render(*load_scene(KERF_SOURCE_DIR "/tests/scenes/unused_emitter.json"), options).radiance,
              testing::Pointwise(testing::FloatNear(1e-4), plain.radiance));
}

TEST(Section, AndViewAreOptionsOfRender) {
  const auto scene = scene_of(kShell);
  const auto depth = [&](Side side, const std::optional<Section>& section) {
    return render(
               *scene,
               {.size = {15, 15}, .samples = 4, .orthographic = true, .guides = true, .side = side, .section = section})
        .depth[112];
  };
  for (const auto side : {Side::left, Side::right}) EXPECT_NEAR(depth(side, AxisSection{0}) - depth(side, {}), 3, 0.02);
  EXPECT_NEAR(depth(Side::top, AxisSection{2, 6.5}) - depth(Side::top, {}), 0.5, 0.02);
  EXPECT_NEAR(depth(Side::bottom, PlaneSection{{0, 0, -2}, -7}) - depth(Side::bottom, {}), 0.5, 0.02);
  EXPECT_THAT(error_of([&] { depth(Side::top, PlaneSection{}); }), HasSubstr("normal must not be zero"));
}

TEST(Inspection, HiddenCutterCutsNothingAndAnIsolatedOneIsASolid) {
  const auto scene = scene_of(kShell);
  expect_shots(with_inspection(*scene, {.hidden = {{0, 1}}}), {{{0, 0, 5}, kX, 2}}, 1e-4);
  expect_shots(with_inspection(*scene, {.hidden = {{0, 0}}}), {{{0, 0, 5}, kX, kMiss}}, 1e-4);
  expect_shots(with_inspection(*scene, {.isolated = {0, 1}}), {{{9, 0, 5}, -kX, 8}}, 1e-4);
  expect_shots(with_inspection(*scene, {.ghosts = true}), {{{0, 0, 5}, kX, 0.99}}, 1e-4);
}

TEST(Picking, FindsThePrimitiveThatARayHasHit) {
  const std::vector<Node::Shape> shapes{Box{-kX - kY - kZ, kX + kY + kZ},
                                        Sphere{1},
                                        Sphere{1, 7},
                                        Cone{1, 0.4, -1, 1},
                                        Cone{1, 1, -1, 1, {5}},
                                        Torus{1, 0.3},
                                        mesh_of(cube_corners(2))};
  Dice dice(3);
  Node solid{.shape = CsgOp::unite};
  for (const auto& shape : shapes) {
    const auto placed = glm::scale(glm::translate(glm::dmat4(1), dice.point(1.5)) * dice.rotation(), {1, 2, 0.7});
    solid.children.push_back(make_node({.shape = shape, .transform = placed}));
  }
  std::vector<Ray> rays(300);
  for (auto& each : rays) {
    const auto origin = 9.0 * dice.direction();
    each = ray(origin, dice.point(1.5) - origin);
  }
  // The ray hits the nearest of the primitives.
  std::vector<std::vector<float>> alone;
  for (const auto& child : solid.children)
    alone.push_back(distances(scene_with({make_node({.shape = CsgOp::unite, .children = {child}})}), rays));
  std::set<size_t> seen;
  for (size_t i = 0; i < rays.size(); ++i) {
    const auto nearest = std::ranges::min_element(alone, {}, [&](const auto& each) { return each[i]; });
    if ((*nearest)[i] == kMiss) continue;
    const auto [x, y, z] = rays[i].origin;
    const auto [dx, dy, dz] = rays[i].direction;
    const auto point = glm::dvec3(x, y, z) + double{(*nearest)[i]} * glm::dvec3(dx, dy, dz);
    EXPECT_EQ(primitive_at(solid, {}, {point, 0.01}), NodePath{static_cast<std::uint32_t>(nearest - alone.begin())})
        << i;
    seen.insert(nearest - alone.begin());
  }
  EXPECT_GE(seen.size(), 7);
}

TEST(Outline, ListsOnlyWhatIsOpenAndLeavesOutAModelsWrappers) {
  write_scratch("part.csg",
                "difference() { group() { cube(size = [1, 2, 3]); } color([1, 0, 0, 1]) { sphere(r = 1); } }");
  const auto scene = scene_of(R"({"type": "file", "path": "part.csg"})");
  const auto& tree = *scene->root.children[0];
  auto rows = rows_of(tree, {{0}});
  ASSERT_EQ(rows.size(), 2);
  std::vector<std::string> labels;
  for (const auto& row : rows_of(tree, {{0}, rows[1].path})) labels.push_back(label_of(*node_at(tree, row.path)));
  EXPECT_THAT(labels, ElementsAre("part.csg", "difference of 2", "box 1 x 2 x 3", "sphere r 1"));
}

TEST(Rebuilding, FromAnEarlierVersionGivesWhatAFreshBuildDoes) {
  const auto mesh = make_node({.shape = mesh_of(cube_corners(4))});
  const auto other = make_node({.shape = mesh_of(cube_corners(2))});
  const auto shell = [](double radius) {
    return make_node(
        {.shape = CsgOp::subtract,
         .children = {make_node({.shape = Box{-kX - kY - kZ, kX + kY + kZ}}), make_node({.shape = Sphere{radius}})}});
  };
  const CompiledScene none;
  const auto first = compile_scene(scene_with({shell(1.2), mesh, shell(1.3)}), &none);
  for (const auto& scene :
       {scene_with({shell(1.2), mesh, shell(1.5)}), scene_with({other, shell(1.3), shell(1.2), mesh})}) {
    const auto again = compile_scene(scene, &first);
    const auto fresh = compile_scene(scene);
    const auto is_same = [&](auto array) {
      const auto one = (again.*array).copy({0, (again.*array).size()});
      const auto other_items = (fresh.*array).copy({0, (fresh.*array).size()});
      return std::ranges::equal(std::as_bytes(std::span(one)), std::as_bytes(std::span(other_items)));
    };
    EXPECT_TRUE(is_same(&CompiledScene::cells) && is_same(&CompiledScene::steps) &&
                is_same(&CompiledScene::triangles) && is_same(&CompiledScene::nodes));
  }
}

Document document_of(const fs::path& file) { return Document::of_scene(parse_scene_file(file), *load_scene(file)); }

TEST(Document, UndoesAStepAtATimeAndKnowsWhenItIsSaved) {
  auto document = document_of(write_scratch(
      "a.json",
      scene_text(R"({"type": "box", "size": 1, "matrix": [[1, 0, 0, 7], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]})")));
  for (const double x : {1, 2, 3}) move_to(document, "/objects/0", {x, 0, 0});
  document.end_step();
  set_material(document, "/objects/0", "brass");
  EXPECT_TRUE(document.undo());
  EXPECT_FALSE(document.has("/materials"));
  EXPECT_EQ(position_of(document, "/objects/0").x, 3);
  EXPECT_TRUE(document.is_unsaved());
  EXPECT_TRUE(document.undo());
  EXPECT_EQ(position_of(document, "/objects/0").x, 7);
  EXPECT_FALSE(document.is_unsaved() || document.undo());
  EXPECT_TRUE(document.redo());
  document.set("/objects/0/size", std::vector{2.0});
  EXPECT_FALSE(document.redo());
}

TEST(Document, SavedElsewhereRendersWhatItsModelDoes) {
  const auto model = write_scratch(
      fs::path::preferred_separator == '/' ? "models/it's a \"wedge\" é.OBJ" : "models/it's a wedge é.OBJ",
      "v 0 0 0\r\nv 2 0 0\r\nv 0 3 0\r\nv 0 0 1\r\nf 1 3 2\r\nf 1 2 4\r\nf 1 4 3\r\nf 2 3 4\r\n");
  const auto scene = write_scratch("scenes/deep/wedge.json", scene_text(""));
  fs::permissions(scene, fs::perms::owner_read | fs::perms::owner_write);
  const Camera camera{.eye = {4, -5, 4}, .target = {0, 0, 1}, .fov = 32};
  const auto permissions = fs::status(scene).permissions();
  Document::around_model(model, *load_scene(model)).save(scene, {camera, "dusk"});
  EXPECT_EQ(fs::status(scene).permissions(), permissions);
  const RenderOptions options{.size = {48, 32}, .mode = Mode::preview};
  auto with_view = options;
  with_view.viewpoint = {{4, -5, 4}, {0, 0, 1}};
  with_view.environment = "dusk";
  EXPECT_THAT(render(*load_scene(scene), options).radiance,
              testing::Pointwise(testing::FloatNear(1e-3), render(*load_scene(model), with_view).radiance));
}

TEST(Document, ReplacesNoFileThatWouldLoseSomething) {
  const auto inner = write_scratch("inner.json", scene_text(""));
  auto document = document_of(write_scratch("a.json", scene_text(R"({"type": "file", "path": "inner.json"})")));
  for (const auto& file : {inner, write_scratch("b.json", "// Mine\n" + scene_text("")),
                           write_scratch("c.json", R"({"parameterSets": {}})"), write_scratch("d.scad", "cube(1);")}) {
    const auto before = read_file(file);
    EXPECT_THAT(error_of([&] { document.save(file, {}); }), HasSubstr(file.string()));
    EXPECT_EQ(read_file(file), before);
  }
}

TEST(FileNode, HasVariablesOfItsOwnWhichFlagsOverride) {
  write_scratch("bar.scad", "length = 1; cube([length, 1, 1]);");
  const auto file =
      write_scratch("bars.json", scene_text(R"({"type": "file", "path": "bar.scad", "define": ["length=3"]},
      {"type": "file", "path": "bar.scad", "translate": [0, 5, 0]})"));
  expect_shots(*load_scene(file), {{{9, 0.5, 0.5}, -kX, 6}, {{9, 5.5, 0.5}, -kX, 8}}, 1e-4);
  expect_shots(*load_scene(file, {.definitions = {"length=2"}}), {{{9, 0.5, 0.5}, -kX, 7}}, 1e-4);
  EXPECT_THAT(
      texts_of(load_scene(scratch() / "bar.scad", {.definitions = {"lenght=2", "length = 2", "$fn=9"}})->warnings),
      ElementsAre(HasSubstr("lenght=2 sets a variable that")));
}

TEST(Variables, AreTheTopLevelLiteralsWithTheCustomizersHints) {
  const auto found = scad::variables_of(
      "\xEF\xBB\xBFinclude <a;b.scad>\r\n// How wide\r\nwidth = 10; // [5:.5:30]\r\n"
      "label = \"a; // b\"; // [x, y:Why]\nsize = [1,\n 2]; on=true;\n/* gone = 1; */ sum = 1 + 2;\n"
      "module m() { inner = 3; }\nfunction f(x) = 4;\nwidth2 = -1e1; // [100]\n/* [Hidden] */\nsecret = 1;\n/* open");
  std::vector<std::string> lines(found.size());
  std::ranges::transform(found, lines.begin(), [](const auto& each) { return each.name + "=" + each.value; });
  ASSERT_THAT(lines,
              ElementsAre("width=10", "label=\"a; // b\"", "size=[1,\n 2]", "on=true", "width2=-1e1", "secret=1"));
  EXPECT_EQ(found[0].help, "How wide");
  EXPECT_TRUE(found[3].is_shown);
  EXPECT_FALSE(found[4].is_shown);
  EXPECT_THAT(found[0].slider.value(), testing::FieldsAre(5, 0.5, 30));
  EXPECT_THAT(found[1].choices, ElementsAre(testing::FieldsAre("\"x\"", "x"), testing::FieldsAre("\"y\"", "Why")));
  EXPECT_THAT(found[4].slider.value(), testing::FieldsAre(0, 0, 100));
}

TEST(Variables, HaveGroupsAndSteps) {
  const auto found = scad::variables_of(
      "a = 1; // 0.5\n/* [Lid] */\n// Not this\n\nb = \"x\"; // 8\n/* [Hidden] */\nc = 1;\n/* [Base] */\nd = 2;");
  const auto is = [](const char* group, double step, bool is_shown) {
    using V = scad::Variable;
    return testing::AllOf(testing::Field(&V::group, group), testing::Field(&V::step, step),
                          testing::Field(&V::is_shown, is_shown), testing::Field(&V::help, ""));
  };
  EXPECT_THAT(found, ElementsAre(is("", 0.5, true), is("Lid", 8, true), is("Hidden", 0, false), is("Base", 0, true)));
}

}  // namespace
}  // namespace kerf::test
