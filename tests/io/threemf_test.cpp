#include <fmt/core.h>
#include <zip.h>

#include "compile/compiled_scene.hpp"
#include "kerf/check.hpp"
#include "scene/mesh_repair.hpp"
#include "scene/tree.hpp"
#include "session/tree_rows.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "support/studio.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using Parts = std::map<std::string, std::string>;

std::filesystem::path package_of(const Parts& parts) {
  auto file = scratch() / "a.3mf";
  zip_t* archive = zip_open(file.string().c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : parts)
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
  zip_close(archive);
  return file;
}

/// Cubes of side 2 around those points, 12 triangles each.
std::string cubes_xml(const std::vector<glm::vec3>& centers) {
  std::string vertices;
  std::string triangles;
  int count = 0;
  for (const auto& center : centers) {
    for (const auto& corner : cube_corners()) {
      vertices += fmt::format(R"(<vertex x="{}" y="{}" z="{}"/>)", center.x + corner.x, center.y + corner.y,
                              center.z + corner.z);
      if (++count % 3 == 0)
        triangles += fmt::format(R"(<triangle v1="{}" v2="{}" v3="{}"/>)", count - 3, count - 2, count - 1);
    }
  }
  return fmt::format("<mesh><vertices>{}</vertices><triangles>{}</triangles></mesh>", vertices, triangles);
}

std::string model_xml(const std::string& resources, const std::string& items, const std::string& unit = "millimeter") {
  return fmt::format("<model unit=\"{}\">\n<resources>{}</resources>\n<build>{}</build></model>", unit, resources,
                     items);
}

/// As Bambu Studio writes one: a part, a negative part and a modifier, in a model of their own.
Parts bambu_project() {
  const auto component = [](int id, const char* offset) {
    return fmt::format(
        R"(<component p:path="/3D/Objects/o%201.model" objectid="{}" transform="1 0 0 0 1 0 0 0 1 {}"/>)", id, offset);
  };
  std::string meshes;
  for (const int id : {1, 2, 3})
    meshes += fmt::format(R"(<object id="{}" pid="9" pindex="0">{}</object>)", id, cubes_xml({{0, 0, 0}}));
  return {
      {"3D/3dmodel.model", model_xml("<object id=\"1\"><components>" + component(1, "0 0 0") + component(2, "10 0 10") +
                                         component(3, "50 0 0") + "</components></object>",
                                     R"(<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 10"/>)")},
      {"3D/Objects/o 1.model",
       model_xml(R"(<m:colorgroup id="9"><m:color color="#FF0000"/></m:colorgroup>)" + meshes, "", "centimeter")},
      {"Metadata/plate_1.png", "not read"},
      {"Metadata/model_settings.config",
       R"(<config><object id="1"><part id="1" subtype="normal_part"><metadata key="name" value="Lid"/></part>
              <part id="2" subtype="negative_part"/><part id="3" subtype="modifier_part"/></object></config>)"}};
}

TEST(ThreeMf, BambuProjectIsCutByItsNegativePartAndHasNoModifier) {
  const auto scene = load_scene(package_of(bambu_project()));
  expect_shots(*scene,
               {{{-5, 0, 40}, -kZ, 20}, {{5, 0, 40}, -kZ, 30}, {{15, 0, 40}, -kZ, kMiss}, {{50, 0, 40}, -kZ, kMiss}},
               1e-3);
  EXPECT_EQ(label_of(*scene->root.children.at(0)->children.at(0)), "Lid");
  EXPECT_LT(glm::distance(scene->materials.at(1).color, glm::vec3(1, 0, 0)), 1e-6);
}

TEST(ThreeMf, PrusaProjectHasNoSupportBlocker) {
  const auto scene = load_scene(package_of(
      {{"3D/3dmodel.model", model_xml("<object id=\"1\">" + cubes_xml({{0, 0, 0}, {5, 0, 0}, {9, 0, 0}}) + "</object>",
                                      R"(<item objectid="1"/>)")},
       {"Metadata/Slic3r_PE_model.config",
        R"(<config><object id="1"><volume firstid="0" lastid="11"/><volume firstid="24" lastid="35"/>
            <volume firstid="12" lastid="23"><metadata type="volume" key="volume_type" value="SupportBlocker"/></volume></object></config>)"}}));
  expect_shots(*scene, {{{0, 0, 5}, -kZ, 4}, {{5, 0, 5}, -kZ, kMiss}, {{9, 0, 5}, -kZ, 4}}, 1e-4);
}

TEST(ThreeMf, TwoTexturesLieOverAMetalByTheirAlpha) {
  const auto png = [](std::vector<std::uint8_t> pixels) {
    save_picture({.size = {1, 1}, .pixels = std::move(pixels)}, scratch() / "layer.png");
    return read_file(scratch() / "layer.png");
  };
  std::string resources =
      R"(<basematerials id="1" displaypropertiesid="7"><base displaycolor="#FF0000"/></basematerials>
      <m:pbmetallicdisplayproperties id="7"><m:pbmetallic metallicness="1" roughness="0"/></m:pbmetallicdisplayproperties>)";
  for (const int id : {2, 4}) {
    resources +=
        fmt::format(R"(<m:texture2d id="{0}" path="/{0}.png" tilestyleu="none"/><m:texture2dgroup id="{1}" texid="{0}">
        <m:tex2coord u="0.5" v="0.5"/><m:tex2coord u="1.5" v="0.5"/></m:texture2dgroup>)",
                    id, id + 1);
  }
  resources +=
      R"(<m:multiproperties id="6" pids="1 3 5"><m:multi pindices="0 0 0"/><m:multi pindices="0 1 1"/></m:multiproperties>)";
  const auto albedo_of = [&](int index) {
    const auto object = fmt::format(R"(<object id="8" pid="6" pindex="{}">{}</object>)", index, cubes_xml({{0, 0, 0}}));
    package_of({{"3D/3dmodel.model", model_xml(resources + object, R"(<item objectid="8"/>)")},
                {"2.png", png({0, 255, 0, 255})},
                {"4.png", png({0, 0, 255, 51})}});
    return seen(
        *studio(R"({"type": "file", "path": "a.3mf"})", needle_camera("[0.1, 0.2, 5]", "[0.1, 0.2, 0]") + kWhiteSky));
  };
  // Paint reflects 4% as white.
  EXPECT_THAT(albedo_of(0), is_color(0.04F + 0.96F * glm::vec3(0, 0.8, 0.2), 0.01));
  EXPECT_THAT(albedo_of(1), is_color({1, 0, 0}, 0.002));
}

TEST(ThreeMf, LayerThatIsNotThereIsAWarning) {
  const auto resources = R"(<basematerials id="1"><base displaycolor="#FF0000"/></basematerials>
      <m:multiproperties id="2" pids="1"><m:multi pindices="3"/></m:multiproperties><object id="3">)" +
                         cubes_xml({{0, 0, 0}}) + "</object>";
  const auto scene = load_scene(package_of({{"3D/3dmodel.model", model_xml(resources, R"(<item objectid="3"/>)")}}));
  EXPECT_THAT(texts_of(scene->warnings), testing::ElementsAre(testing::HasSubstr("group 1 has no property 3")));
}

TEST(ThreeMf, FaultsHaveTheirPartAndPlace) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"(<object id="2"/>)", "a.3mf: /3D/3dmodel.model:3:9: item: there is no object 1"},
      {R"(<object id="1"><components><component objectid="1"/></components></object>)",
       ":2:40: component: it contains itself"},
      {R"(<object id="1"><mesh><vertices><vertex x="1,5"/></vertices></mesh></object>)", "vertex: "},
      {R"(<object id="1"><mesh><triangles><triangle v1="0"/></triangles></mesh></object>)",
       "triangle: v1 is 0, but there are 0"},
      {R"(<object id="1"><mesh><b:beamlattice/></mesh></object>)",
       "beam lattices are not drawn; it builds no triangles"},
      {"<object id=1>", ":2:23: the XML is malformed"}};
  for (const auto& fault : faults) {
    const auto file = package_of({{"3D/3dmodel.model", model_xml(fault.first, R"(<item objectid="1"/>)")}});
    EXPECT_THAT(error_of([&] { load_scene(file); }), testing::HasSubstr(fault.second));
  }
}

TEST(ThreeMf, MutatedProjectsOpenOrAreRefused) {
  Dice dice(8);
  const auto mutate = [&](std::string& bytes) {
    bytes[dice.below(static_cast<int>(bytes.size()))] = "0189-e\"<x \xFF"[dice.below(11)];
  };
  int refused = 0;
  constexpr int kRounds = 600;
  for (int round = 0; round < kRounds; ++round) {
    auto parts = bambu_project();
    if (round % 3 != 0) mutate(std::next(parts.begin(), dice.below(3))->second);
    auto bytes = read_file(package_of(parts));
    if (round % 3 == 0) mutate(bytes);
    const auto error = error_of([&] { compile_scene(*load_scene(write_scratch("b.3mf", bytes))); });
    refused += error == "no error" ? 0 : 1;
    EXPECT_THAT(error, has_match("no error|b.3mf: "));
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(kRounds / 4), testing::Lt(kRounds - 20)));
}

TEST(ThreeMf, CheckIsInMillimetersButASceneKeepsTheFilesNumbers) {
  const auto file =
      package_of({{"3D/3dmodel.model", model_xml("<object id=\"1\">" + cubes_xml({{0, 0, 0}}) + "</object>",
                                                 R"(<item objectid="1"/>)", "inch")}});
  const auto report = check(*load_scene(file), {.wall = 50});
  EXPECT_NEAR(report.high[0], 25.4, 1e-2);
  EXPECT_NEAR(report.volume.value, std::pow(50.8, 3), 200);
  EXPECT_EQ(report.walls.area.value, 0);
  EXPECT_NEAR(check(*scene_of(R"({"type": "file", "path": "a.3mf"})", R"("ground": true,)")).volume.value, 8, 1e-2);
}

TEST(ThreeMf, MapCoordinatesKeepTheirMillimeters) {
  const std::string mesh =
      R"(<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="500000.001" y="5400000.002" z="0"/>
      <vertex x="500001.001" y="5400000.002" z="0"/><vertex x="500000.001" y="5400000.703" z="0"/></vertices>
      <triangles><triangle v1="1" v2="2" v3="3"/></triangles></mesh></object>)";
  const auto bounds =
      finite_bounds(load_scene(package_of({{"3D/3dmodel.model", model_xml(mesh, R"(<item objectid="1"/>)")}}))->root);
  EXPECT_LT(glm::distance(bounds.low, {500000.001, 5400000.002, 0}), 1e-6);
  EXPECT_LT(glm::distance(bounds.high, {500001.001, 5400000.703, 0}), 1e-6);
}

/// The area of each color, by the color's red, green and blue bytes as a number, wherever the mesh's normal is +Z.
void add_top_areas(const Scene& scene, const Node& node, std::map<int, double>& areas) {
  for (const auto& child : node.children) add_top_areas(scene, *child, areas);
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  for (size_t i = 0; mesh != nullptr && i < (*mesh)->corners.size(); i += 3) {
    const auto* corners = &(*mesh)->corners[i];
    const auto& material = scene.materials[node.material.value_or(kDefaultMaterial)];
    const glm::ivec3 color =
        glm::round(255.0F * (material.vertex_colors ? glm::vec3((*mesh)->colors[i]) : material.color));
    const double area = glm::cross(corners[1] - corners[0], corners[2] - corners[0]).z / 2;
    if (area > 0) areas[color.r << 16 | color.g << 8 | color.b] += area;
  }
}

std::map<int, double> measure_top_areas(const Scene& scene) {
  std::map<int, double> areas;
  add_top_areas(scene, scene.root, areas);
  return areas;
}

const std::string kBambuColors = R"({"filament_colour": ["#FF0000", "#00FF00FF", "#0000FF"]})";

TEST(ThreeMf, PartsThatShareAMeshKeepTheirOwnRolesAndFilaments) {
  const auto scene = load_scene(
      package_of({{"3D/3dmodel.model",
                   model_xml("<object id=\"1\">" + cubes_xml({{0, 0, 0}}) + R"(</object><object id="2"><components>
            <component objectid="1"/><component objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 1"/>
            <component objectid="1" transform="1 0 0 0 1 0 0 0 1 5 0 0"/></components></object>)",
                             R"(<item objectid="2"/>)")},
                  {"Metadata/project_settings.config", kBambuColors},
                  {"Metadata/model_settings.config",
                   R"(<config><object id="2"><metadata key="extruder" value="2"/><part id="1" subtype="normal_part"/>
            <part id="1" subtype="negative_part"/><part id="1" subtype="normal_part"><metadata key="extruder" value="3"/></part></object></config>)"}}));
  expect_shots(*scene, {{{0.1, 0, 5}, -kZ, 5}, {{5.1, 0, 5}, -kZ, 4}}, 1e-4);
  EXPECT_THAT(measure_top_areas(*scene),
              testing::IsSupersetOf({testing::Pair(0x00FF00, 4.0), testing::Pair(0x0000FF, 4.0)}));
}

/// A tetrahedron whose top, from (0, 0) to (4, 0) and (0, 4), has that attribute.
std::string painted_model_xml(const std::string& paint) {
  return model_xml(
      R"(<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="4" y="0" z="0"/><vertex x="0" y="4" z="0"/>
      <vertex x="0" y="0" z="-4"/></vertices><triangles><triangle v1="0" v2="1" v3="2" )" +
          paint + R"(/><triangle v1="1" v2="0" v3="3"/>
      <triangle v1="2" v2="1" v3="3"/><triangle v1="0" v2="2" v3="3"/></triangles></mesh></object>)",
      R"(<item objectid="1"/>)");
}

TEST(ThreeMf, PaintColorsPartsOfATriangleAndLeavesTheMeshClosed) {
  // Read backwards: two sides are halved (2). The last child, a half, has filament 3 (C0). The next, a quarter, has
  // filament 2 (8). The first is not painted (0).
  const std::vector<Parts> projects{
      {{"3D/3dmodel.model", painted_model_xml(R"(paint_color="080C2")")},
       {"Metadata/project_settings.config", kBambuColors}},
      {{"3D/3dmodel.model", painted_model_xml(R"(slic3rpe:mmu_segmentation="080C2")")},
       {"Metadata/Slic3r_PE.config",
        "; extruder_colour = \"\";#00FF00;\"\"\n; filament_colour = #FF0000;#FFFFFF;#0000FF\n"}}};
  for (const auto& parts : projects) {
    const auto scene = load_scene(package_of(parts));
    EXPECT_EQ(measure_top_areas(*scene), (std::map<int, double>{{0xFF0000, 2}, {0x00FF00, 2}, {0x0000FF, 4}}));
    EXPECT_TRUE(as_solid(std::get<MeshPtr>(node_at(scene->root, {0, 0, 0})->shape)).was_closed);
    EXPECT_THAT(texts_of(scene->warnings), testing::IsEmpty());
  }
  EXPECT_THAT(error_of([&] {
                load_scene(package_of({{"3D/3dmodel.model", painted_model_xml(R"(paint_color="C2")")}}));
              }),
              testing::HasSubstr("3dmodel.model:3:58: triangle: its paint is cut short"));
}

TEST(ThreeMf, SlicesAreDrawnInPlaceOfTheirBox) {
  const auto slice = [](double top, double side) {
    return fmt::format(
        R"(<s:slice ztop="{0}"><s:vertices><s:vertex x="0" y="0"/><s:vertex x="{1}" y="0"/><s:vertex x="0" y="{1}"/></s:vertices>
        <s:polygon startv="0"><s:segment v2="1"/><s:segment v2="2"/><s:segment v2="0"/></s:polygon></s:slice>)",
        top, side);
  };
  const auto scene = load_scene(package_of(
      {{"3D/3dmodel.model",
        model_xml(
            R"(<s:slicestack id="1" zbottom="1"><s:sliceref slicestackid="7" slicepath="/2D/s.model"/></s:slicestack>
            <object id="2" s:slicestackid="1">)" +
                cubes_xml({{0, 0, 0}}) + "</object>",
            R"(<item objectid="2"/>)")},
       {"2D/s.model",
        model_xml("<s:slicestack id=\"7\">" + slice(2, 4) + slice(3, 4) + slice(5, 2) + "</s:slicestack>", "")}}));
  expect_shots(*scene, {{{0.5, 0.5, 9}, -kZ, 4}, {{3, 0.5, 9}, -kZ, 6}, {{-0.5, 0.5, 9}, -kZ, kMiss}}, 1e-4);
  const auto report = check(*scene);
  EXPECT_NEAR(report.volume.value, 8 * 2 + 2 * 2, 0.03);
  EXPECT_NEAR(report.area.value, 2 * 8 + 2 * 6 * (2 + std::sqrt(2)), 0.2);
  EXPECT_THAT(report.warnings, testing::IsEmpty());
}

TEST(ThreeMf, PaintShowsWhereTheProjectGivesNoColors) {
  const auto scene = load_scene(package_of({{"3D/3dmodel.model", painted_model_xml(R"(paint_color="481")")}}));
  EXPECT_THAT(measure_top_areas(*scene),
              testing::ElementsAre(testing::Pair(testing::_, 4.0), testing::Pair(testing::_, 4.0)));
  EXPECT_THAT(texts_of(scene->warnings), testing::ElementsAre(testing::HasSubstr("no color for filament 2")));
}

}  // namespace
}  // namespace kerf::test
