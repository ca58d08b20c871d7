// Drawings and AMF files in, and outlines out. tests/openscad/cases/drawings.scad compares facets with OpenSCAD's.
#include <fmt/core.h>

#include <numbers>

#include "exporting/export.hpp"
#include "support/mutation.hpp"
#include "support/scratch.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using std::numbers::pi;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

struct Imported {
  double volume = 0;  ///< Of a drawing, its area.
  glm::dvec2 low{0}, high{0};
  std::vector<std::string> warnings;
};

Imported measure_model(const std::string& text, const LoadOptions& options = {}) {
  const auto file = write_scratch("import.scad", text);
  const auto scene = load_scene(file, options);
  const auto bounds = finite_bounds(scene->root);
  if (bounds.empty()) return {.warnings = warnings(*scene)};
  return {export_files({.file = file, .scene = scene}, {scratch() / "import.off"})->volume, bounds.low, bounds.high,
          warnings(*scene)};
}

Imported import_drawing(const std::string& name, const std::string& bytes, const std::string& arguments,
                        bool is_snapshot) {
  write_scratch(name, bytes);
  return measure_model(fmt::format("linear_extrude(1) import(\"{}\"{});", name, arguments),
                       {.openscad_snapshot = is_snapshot});
}

/// On a page of 100 mm.
Imported import_svg(const std::string& body, const std::string& arguments = "", bool is_snapshot = false) {
  return import_drawing("a.svg", "<svg width='100mm' height='100mm' viewBox='0 0 100 100'>\n" + body + "</svg>",
                        arguments, is_snapshot);
}

/// Blanks stand for line breaks.
std::string dxf_text(const std::string& entities, const std::string& blocks = "") {
  auto text = "0 SECTION 2 BLOCKS " + blocks + "0 ENDSEC 0 SECTION 2 ENTITIES " + entities + " 0 ENDSEC 0 EOF ";
  std::ranges::replace(text, ' ', '\n');
  return text;
}

Imported import_dxf(const std::string& entities, const std::string& blocks = "") {
  return import_drawing("a.dxf", dxf_text(entities, blocks), ", $fn = 720", false);
}

void expect_extent(const Imported& found, const glm::dvec2& low, const glm::dvec2& high) {
  EXPECT_LT(glm::distance(found.low, low) + glm::distance(found.high, high), 1e-3)
      << fmt::format("{} {} to {} {}", found.low.x, found.low.y, found.high.x, found.high.y);
}

TEST(SvgImport, PageGivesTheScale) {
  const auto on_page = [](const std::string& page, const std::string& arguments, bool is_snapshot = false) {
    return import_drawing("a.svg", "<svg " + page + "><rect width='10' height='20'/></svg>", arguments, is_snapshot);
  };
  expect_extent(on_page("width='1in' height='2in' viewBox='0 0 10 20'", ""), {0, 0}, {25.4, 50.8});
  expect_extent(on_page("width='96px' height='192px' viewBox='0 0 10 20'", ", dpi = 1"), {0, 0}, {25.4, 50.8});
  expect_extent(on_page("viewBox='0 0 10 40'", ", dpi = 254"), {0, 2}, {1, 4});
  expect_extent(on_page("viewBox='0 0 10 40'", ", dpi = 254, center = true"), {-0.5, -1}, {0.5, 1});
  expect_extent(on_page("width='50%' height='50%' viewBox='0 0 10 20'", ", dpi = 25.4"), {0, 0}, {10, 20});
  expect_extent(on_page("width='50%' height='50%' viewBox='0 0 10 20'", ", dpi = 25.4", true), {0, 0}, {5, 10});
}

TEST(SvgImport, CurvesHaveTheirAreas) {
  const auto area_of = [](const std::string& data) {
    return import_svg("<path d='" + data + "'/>", ", $fn = 720", true).volume;
  };
  // Archimedes: a parabola's segment is two thirds of its control triangle.
  EXPECT_NEAR(area_of("M0 0Q10 30 20 0z"), 200, 1e-2);
  EXPECT_NEAR(area_of("M0 0q10 30 20 0t20 0z"), 400, 1e-2);
  EXPECT_NEAR(area_of("M0 0C0 10 10 10 10 0s10-10 10 0z"), 120, 1e-2);
  // Minifiers run an arc's flags into the next number.
  EXPECT_NEAR(area_of("M8 1a7 7 0 100 14A7 7 0 008 1z"), 49 * pi, 1e-2);
  EXPECT_NEAR(area_of("M10 0A10 10 0 1 0 0 10H10z"), 25 * pi * 3 + 100, 2e-2);
  EXPECT_NEAR(area_of("M0 0a.2.1 90 0 1 0 2e1z"), 25 * pi, 1e-2);
}

TEST(SvgImport, OpenPathIsItsStroke) {
  const std::string line = "<line x2='10' stroke-width='2' ";
  EXPECT_NEAR(import_svg(line + "/>").volume, 24, 1e-4);
  EXPECT_NEAR(import_svg(line + "/>", "", true).volume, 20, 1e-4);
  EXPECT_NEAR(import_svg(line + "style='fill:none; stroke-linecap: round'/>").volume, 20 + pi, 2e-3);
}

TEST(SvgImport, SnapshotSelectsByIdAndLayer) {
  const std::string body = R"svg(<defs><rect id="stock" width="1" height="1"/></defs>
    <g inkscape:groupmode="layer" inkscape:label="top"><rect id="two" x="10" width="2" height="1"/>
      <rect id="hidden" x="20" width="4" height="1" style="display:none"/></g>
    <clipPath><rect width="99" height="99"/></clipPath>
    <use xlink:href="#stock" x="30" transform="scale(1 8)"/>)svg";
  EXPECT_NEAR(import_svg(body, ", layer = \"top\"").volume, 14, 1e-4);
  for (const auto& [arguments, area] :
       std::vector<std::pair<std::string, double>>{{"", 10},
                                                   {", layer = \"top\"", 2},
                                                   {", id = \"hidden\"", 4},
                                                   {", id = \"stock\"", 8},
                                                   {R"(, id = "stock", layer = "top")", 0}})
    EXPECT_NEAR(import_svg(body, arguments, true).volume, area, 1e-4) << arguments;
  EXPECT_NEAR(import_svg(body, ", id = \"two\"").volume, 2, 1e-4);
  EXPECT_THAT(import_svg(body, ", id = \"gone\"", true).warnings,
              Contains(HasSubstr("no shapes with the id \"gone\"")));
}

TEST(SvgImport, WhatIsLeftOutIsNamedWithItsPlace) {
  const auto found = import_svg(
      "<text>a</text><text/>\n<path d='M0 0L1'/>\n<rect width='100%' height='9'/><rect width='2' height='3'/>");
  EXPECT_NEAR(found.volume, 6, 1e-4);
  EXPECT_THAT(found.warnings, ElementsAre(has_match("a.svg:2:2: text is left out.*1 more"),
                                          HasSubstr("a.svg:3:2: path is left out: expected a number"),
                                          HasSubstr("a.svg:4:2: rect is left out: width=\"100%\"")));
}

TEST(SvgImport, ManyShapesAreUnited) {
  std::string bars;
  for (int i = 0; i < 400; ++i)
    bars += fmt::format("<rect x='{}' y='{}' width='5' height='1'/>", i * 7 % 20 * 4, i * 7 % 400 / 20 * 2);
  // Each row has 20 bars, which overlap by 1.
  EXPECT_NEAR(import_svg(bars + "<rect x='-1' width='1' height='39'/>").volume, 20 * 81 + 39, 1e-3);
}

TEST(DxfImport, CurvesOfCadProgramsHaveTheirAreas) {
  EXPECT_NEAR(import_dxf("0 LWPOLYLINE 70 1 10 0 20 0 10 10 20 0 42 1 10 10 20 4 10 0 20 4 42 -1").volume, 40, 1e-3);
  const auto quarter =
      import_dxf("0 POLYLINE 70 1 0 VERTEX 10 0 20 0 0 VERTEX 10 2 20 0 42 0.41421356 0 VERTEX 10 0 20 2 0 SEQEND");
  EXPECT_NEAR(quarter.volume, pi, 1e-3);
  // A rational quadratic is a quarter of a circle.
  EXPECT_NEAR(
      import_dxf("0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 2 20 0 41 1 10 2 20 2 41 0.70710678 10 0 20 2 41 1 "
                 "0 LINE 10 0 20 0 11 0 21 2 0 LINE 10 0 20 0 11 2 21 0")
          .volume,
      pi, 1e-3);
  // With no knots, a closed quadratic cuts a third of each corner's triangle off its control polygon.
  EXPECT_NEAR(import_dxf("0 SPLINE 70 1 71 2 10 0 20 0 10 6 20 0 10 6 20 6 10 0 20 6").volume, 30, 1e-3);
  expect_extent(import_dxf("0 CIRCLE 10 5 20 1 40 1 230 -1"), {-6, 0}, {-4, 2});
}

TEST(DxfImport, BlocksAreTurnedAndRepeated) {
  const auto found = import_dxf("0 INSERT 2 b 10 100 50 90 41 2 70 3 44 10",
                                "0 BLOCK 2 b 0 LWPOLYLINE 70 1 10 0 20 0 10 1 20 0 10 0 20 1 0 ENDBLK ");
  EXPECT_NEAR(found.volume, 3, 1e-4);
  expect_extent(found, {99, 0}, {100, 22});
}

TEST(DxfImport, SmallGapsAreBridgedAndLargeOnesNamed) {
  const auto with_gap = [](double gap) {
    return import_dxf(
        fmt::format("0 LINE 10 1 11 5 0 LINE 10 1 20 4 11 5 21 0 0 LINE 10 1 20 4 11 1 21 {} 0 HATCH", gap));
  };
  EXPECT_THAT(with_gap(0.0005).warnings, ElementsAre(HasSubstr("HATCH is left out")));
  EXPECT_THAT(with_gap(0.5).warnings, Contains(HasSubstr("a.dxf: at (1, 0.5): an outline is open")));
  EXPECT_NEAR(with_gap(0.5).volume, 8, 1e-4);
}

/// A tetrahedron of volume 36, in inches, which a constellation places twice.
std::string amf_text() {
  std::string text =
      "<amf unit='inch'><material id='7'><color><r>1</r><g>0</g><b>0</b></color></material>\n<object "
      "id='1'><mesh><vertices>";
  for (const glm::ivec3& p : {glm::ivec3(0), {6, 0, 0}, {0, 6, 0}, {0, 0, 6}})
    text += fmt::format("<vertex><coordinates><x>{}</x><y>{}</y><z>{}</z></coordinates></vertex>", p.x, p.y, p.z);
  text += "</vertices>\n<volume materialid='7'>";
  for (const glm::ivec3& v : {glm::ivec3(0, 2, 1), {0, 1, 3}, {1, 2, 3}, {0, 3, 2}})
    text += fmt::format("<triangle><v1>{}</v1><v2>{}</v2><v3>{}</v3></triangle>", v.x, v.y, v.z);
  return text +
         "</volume></mesh></object>\n<constellation id='2'><instance objectid='1'/>"
         "<instance objectid='1'><deltax>20</deltax><rz>180</rz></instance></constellation></amf>";
}

TEST(AmfFile, OpensWithItsUnitColorAndConstellation) {
  const auto file = write_scratch("a.amf", amf_text());
  const auto scene = load_scene(file);
  const auto bounds = finite_bounds(scene->root);
  expect_extent({.low = bounds.low, .high = bounds.high}, {0, -6}, {20, 6});
  EXPECT_LT(glm::distance(scene->materials.back().color, {1, 0, 0}), 1e-6);
  EXPECT_NEAR(export_files({.file = file}, {scratch() / "a.off"})->volume / std::pow(25.4, 3), 72, 1e-3);
}

TEST(AmfFile, IsImportedAsStoredAlsoFromAZip) {
  const auto plain = write_scratch("inner.amf", amf_text());
  ASSERT_EQ(run_tool({"python3", "-m", "zipfile", "-c", scratch() / "zipped.amf", plain}).status, 0);
  const std::string model = R"(import("zipped.amf", center = true);)";
  EXPECT_NEAR(measure_model(model).volume, 36, 1e-4);
  expect_extent(measure_model(model), {0, 0}, {6, 6});
  expect_extent(measure_model(model, {.openscad_snapshot = true}), {-3, -3}, {3, 3});
}

TEST(Import, CsgKeepsTheVersionsMeaning) {
  write_scratch("a.amf", amf_text());
  const auto model = write_scratch("m.scad", R"(import("a.amf", center = true);)");
  for (const bool is_snapshot : {false, true}) {
    export_files({.file = model, .options = {.openscad_snapshot = is_snapshot}}, {scratch() / "m.csg"});
    EXPECT_NEAR(finite_bounds(load_scene(scratch() / "m.csg")->root).high.x, is_snapshot ? 3 : 6, 1e-4);
  }
}

TEST(Import, CyclesBombsAndOtherFormatsAreRefused) {
  std::string groups = "<defs><rect id='0' width='1' height='1'/>";
  std::string blocks = "0 BLOCK 2 0 0 CIRCLE 40 1 0 ENDBLK ";
  for (int i = 1; i <= 40; ++i) {
    groups += fmt::format("<g id='{0}'><use href='#{1}'/><use href='#{1}'/></g>", i, i - 1);
    blocks += fmt::format("0 BLOCK 2 {0} 0 INSERT 2 {1} 0 INSERT 2 {1} 0 ENDBLK ", i, i - 1);
  }
  const auto says = [](const std::string& text) { return Contains(HasSubstr(text)); };
  EXPECT_THAT(import_svg(groups + "</defs><use href='#40'/>").warnings, says("more than 5000000 points"));
  EXPECT_THAT(import_dxf("0 INSERT 2 40", blocks).warnings, says("more than 5000000 points"));
  EXPECT_THAT(import_dxf("0 INSERT 2 e 70 1e9 71 1e9", "0 BLOCK 2 e 0 ENDBLK ").warnings, says("more than 5000000"));
  EXPECT_THAT(import_svg("<g id='a'><use href='#a'/></g>").warnings, says("contains itself"));
  EXPECT_THAT(import_dxf("0 INSERT 2 a", "0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK ").warnings, says("\"a\" contains itself"));
  EXPECT_THAT(import_dxf("0 CIRCLE 40 big").warnings, says("a.dxf:14: expected a number"));
  EXPECT_THAT(import_drawing("a.dxf", "AutoCAD Binary DXF\r\n", "", false).warnings, says("save it as ASCII DXF"));
  EXPECT_THAT(import_drawing("a.dxf", dxf_text("0 CIRCLE 40 1").substr(0, 60), "", false).warnings, says("cut short"));
  const auto loop =
      write_scratch("loop.amf", "<amf><constellation id='1'><instance objectid='1'/></constellation></amf>");
  EXPECT_THAT(error_of([&] { load_scene(loop); }), HasSubstr("contains itself"));
  write_scratch("a.nef3", "Selective Nef Complex");
  EXPECT_THAT(error_of([] { measure_model("import(\"a.nef3\");"); }), has_match("import.scad:1:1: .*NEF3"));
}

/// `./run sanitize` runs this under AddressSanitizer and UBSan.
TEST(Import, DamagedFilesOpenOrAreLeftOutWithTheirName) {
  const std::filesystem::path samples = KERF_SOURCE_DIR "/tests/openscad/cases/drawings";
  const int rounds = mutation_rounds(150);
  Dice dice(25);
  for (const auto& [name, original] :
       std::vector<std::pair<std::string, std::string>>{{"damaged.svg", read_file(samples / "shapes.svg")},
                                                        {"damaged.dxf", read_file(samples / "plate.dxf")},
                                                        {"damaged.amf", amf_text()}}) {
    const auto model = write_scratch("damaged.scad", "import(\"" + name + "\");");
    int refused = 0;
    for (int round = 0; round < rounds; ++round) {
      auto bytes = original;
      for (int i = dice.below(3); i >= 0; --i) mutate(bytes, dice);
      write_scratch(name, bytes);
      const auto scene = load_scene(model, {.skips_open_operands = true});
      if (!finite_bounds(scene->root).empty()) continue;
      ++refused;
      EXPECT_THAT(warnings(*scene), Contains(HasSubstr(name))) << round;
    }
    EXPECT_GT(refused, 0) << name;
    EXPECT_LT(refused, rounds) << name;
  }
}

TEST(OutlineExport, ComesBackAtTrueSizeThroughBothPrograms) {
  const auto model = write_scratch("plate.scad", R"(translate([-5, 7]) {
    difference() { square([40, 30]); translate([2, 2]) square(10); } translate([4, 4]) square(2); })");
  const auto run = run_kerf({"export", model, "-o", scratch() / "out.svg", "-o", scratch() / "out.dxf"},
                            {"PATH=", "OCL_ICD_VENDORS=/nonexistent"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(read_file(scratch() / "out.dxf"), HasSubstr("$INSUNITS\n 70\n4\n"));
  for (const std::string name : {"out.svg", "out.dxf"}) {
    const auto corner = name == "out.dxf" ? glm::dvec2(-5, 7) : glm::dvec2(0);
    // The cutter fits the hole only if the drawing is the right way up.
    const auto text =
        fmt::format("linear_extrude(1) difference() {{ import(\"{}\"); translate([{}, {}]) square([10, 2]); }}", name,
                    corner.x + 2, corner.y + 2);
    ASSERT_EQ(run_tool({"openscad", "-o", scratch() / "theirs.off", write_scratch("back.scad", text)}).status, 0);
    for (const auto& found : {measure_model(text), measure_model("import(\"theirs.off\");")}) {
      EXPECT_NEAR(found.volume, 1200 - 100 + 4, 1e-2) << name;
      expect_extent(found, corner, corner + glm::dvec2(40, 30));
    }
  }
}

TEST(OutlineExport, SmoothCircleIsWithinTheTolerance) {
  export_files(
      {.file = write_scratch("disc.scad", "scale(10) circle(1);"), .options = {.smooth = true}, .tolerance = 0.001},
      {scratch() / "disc.dxf"});
  const double area = measure_model("linear_extrude(1) import(\"disc.dxf\");").volume;
  EXPECT_THAT(area, testing::AllOf(testing::Lt(pi * 100), testing::Gt(pi * 9.999 * 9.999)));
}

TEST(OutlineExport, RefusesWhatHasNone) {
  const auto error_for = [](const std::string& text, const glm::dmat4& transform = glm::dmat4(1)) {
    return error_of([&] {
      export_files({.file = write_scratch("m.scad", text), .transform = transform}, {scratch() / "none.svg"});
    });
  };
  EXPECT_THAT(error_for("cube(1);"), has_match("it is 3D.*projection"));
  EXPECT_THAT(error_for("difference() { square(1); square(2); }"), HasSubstr("empty"));
  EXPECT_THAT(error_for("square(1);", glm::dmat3(1, 0, 0, 0, 0, 1, 0, -1, 0)), HasSubstr("out of the XY plane"));
  EXPECT_FALSE(std::filesystem::exists(scratch() / "none.svg"));
}

}  // namespace
}  // namespace kerf::test
