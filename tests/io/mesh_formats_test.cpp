// STL, PLY and OBJ as programs and people write them.
#include <fmt/core.h>

#include <regex>

#include "modeling/ear_clipping.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/scene.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "support/studio.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The parts of a mesh file, each with its material.
struct LoadedParts {
  LoadedParts(const std::string& name, std::string_view bytes) : scene(load_scene(write_scratch(name, bytes))) {}

  [[nodiscard]] const Node& node(size_t i = 0) const {
    return *scene->root.children.at(0)->children.at(i)->children.at(0);
  }
  [[nodiscard]] const Mesh& mesh(size_t i = 0) const { return *std::get<MeshPtr>(node(i).shape); }
  [[nodiscard]] const Material& material(size_t i = 0) const {
    return scene->materials.at(node(i).material.value_or(0));
  }

  std::shared_ptr<const Scene> scene;
};

const std::string kObjTriangle = "v 0 0 2\nv 4 0 2\nv 0 4 2\n";

TEST(TextMeshes, ReadTheSameWithAnyLineEndsSpacingOrByteOrderMark) {
  const std::map<std::string, std::string> files{
      {"a.obj", "# a part\n" + kObjTriangle + "f 1 \\\n 2 3\n"},
      {"a.stl",
       "solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 2\nvertex 4 0 2\nvertex 0 4 2\nendloop\nendfacet\nendsolid "
       "t\n"},
      {"a.ply",
       "ply\nformat ascii 1.0\ncomment a part\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
       "element face 1\nproperty list uchar int vertex_index\nend_header\n0 0 2\n4 0 2\n0 4 2\n3 0 1 2\n"}};
  for (const auto& [name, text] : files) {
    std::vector<std::string> forms{text, "\uFEFF" + text, text.substr(0, text.size() - 1), "\xFF\xFE", "\xFE\xFF"};
    for (const char c : text) {
      forms[3] += {c, '\0'};
      forms[4] += {'\0', c};
    }
    for (const char* end : {"\r\n", "\r", " \t\n\t "}) forms.push_back(std::regex_replace(text, std::regex("\n"), end));
    forms.push_back(std::regex_replace(text, std::regex(" "), " \t "));
    for (const auto& form : forms) {
      const LoadedParts parts(name, form);
      EXPECT_THAT(parts.mesh().corners, ElementsAre(glm::vec3(0, 0, 2), glm::vec3(4, 0, 2), glm::vec3(0, 4, 2)))
          << form;
      EXPECT_THAT(texts_of(parts.scene->warnings), ElementsAre()) << form;
    }
  }
}

TEST(Obj, FaultsHaveTheirLine) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {kObjTriangle + "f 1 2 4\n", "a.obj:4: the face names vertex 4, but there are 3"},
           {kObjTriangle + "\r\n\rf 1 \\\n2 x\n", "a.obj:7: expected an index, found \"x\""},
           {kObjTriangle + "f 0 1 2\n", "a.obj:4: vertices are numbered from 1"},
           {kObjTriangle + "f -4 1 2\n", "a.obj:4: the face has the index -4"},
           {"v 1 2\n" + kObjTriangle + "f 1 2 3\n", "a.obj:1: expected three numbers, found \"1 2\""}}) {
    const auto file = write_scratch("a.obj", text);
    EXPECT_THAT(error_of([&] { load_scene(file); }), HasSubstr(message));
  }
}

TEST(Obj, SmoothingGroupSharesNormalsWithinItself) {
  const std::string roof = "v 0 0 1\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns 1\nf 1 3 2\n";
  EXPECT_EQ(glm::normalize(LoadedParts("a.obj", roof + "f 1 2 4\n").mesh().normals.at(0)), glm::vec3(0, 0, 1));
  EXPECT_EQ(LoadedParts("a.obj", roof + "s 2\nf 1 2 4\n").mesh().normals.at(0), glm::vec3(1, 0, 1));
}

TEST(Obj, TextureOptionsScaleAndOffsetWhereVRunsUpwards) {
  save_picture({.size = {1, 1}, .pixels = {255, 0, 0, 255}}, scratch() / "Red Oak.png");
  write_scratch("a.mtl", "newmtl Material #25\n  MAP_KD -s 2 4 1 -clamp on -o .5 0.25 red oak.PNG # wood\n");
  const LoadedParts parts("a.obj",
                          "mtllib renamed.mtl\nusemtl Material #25\nvt 0.5 0.125\n" + kObjTriangle + "f 1/1 2/1 3/1");
  EXPECT_THAT(texts_of(parts.scene->warnings), ElementsAre());
  const Texture& map = parts.material().maps->color;
  EXPECT_EQ(map.transform * glm::vec3(glm::vec2(parts.mesh().uvs.at(0)), 1), glm::vec2(1.5, 1 - 0.75));
  EXPECT_EQ(map.wrap[1], Texture::Wrap::clamp);
}

TEST(Ply, StripsFacesBeforeVerticesAndTexturesByCornerAreRead) {
  const std::string vertices = "element vertex 4\nproperty double x\nproperty double y\nproperty double z\n";
  const std::string square = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
  const LoadedParts strips(
      "a.ply", "ply\nformat ascii 1.0\nelement tristrips 1\nproperty list int int vertex_indices\n" + vertices +
                   "end_header\n8 0 1 2 3 -1 2 1 3\n" + square);
  const auto& corners = strips.mesh().corners;
  ASSERT_EQ(corners.size(), 9);
  for (size_t i = 0; i < 9; i += 3)
    EXPECT_EQ(glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]).z, 1);

  save_picture({.size = {1, 1}, .pixels = {255, 0, 0, 255}}, scratch() / "scan.png");
  const LoadedParts scan(
      "a.ply", "ply\nformat ascii 1.0\ncomment TextureFile scan.png\n" + vertices +
                   "element face 1\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n"
                   "end_header\n" +
                   square + "3 0 1 2 6 0 0 0.5 0.25 0 1\n");
  EXPECT_EQ(glm::vec2(scan.mesh().uvs.at(1)), glm::vec2(0.5, 0.75));
  EXPECT_EQ(scan.material().maps->color.bitmap->width, 1);
}

TEST(Stl, FaceColorsFollowEitherConvention) {
  const auto colored = [](const std::string& header, std::uint16_t first, std::uint16_t second) {
    auto corners = cube_corners();
    corners.resize(6);
    auto bytes = binary_stl(corners).replace(0, header.size(), header);
    bytes.replace(84 + 48, 2, bytes_of<std::uint16_t>({&first, 1}))
        .replace(84 + 98, 2, bytes_of<std::uint16_t>({&second, 1}));
    return LoadedParts("a.stl", bytes);
  };
  const auto viscam = colored("", 0x801F, 0xFC00);
  EXPECT_THAT(viscam.mesh().colors.at(0), is_color({0, 0, 1}, 1e-5));
  EXPECT_THAT(viscam.mesh().colors.at(3), is_color({1, 0, 0}, 1e-5));
  const auto materialise = colored(std::string("COLOR=\0\xFF\0\xFF", 10), 0x001F, 0x8000);
  EXPECT_THAT(materialise.mesh().colors.at(0), is_color({1, 0, 0}, 1e-5));
  EXPECT_THAT(materialise.mesh().colors.at(3), is_color({0, 1, 0}, 1e-5));
  EXPECT_EQ(colored("", 0xCCCC, 0xCCCC).node().material, std::nullopt);
}

TEST(Faces, TrianglesOfAConcaveFaceCoverItOnce) {
  Dice dice(3);
  for (int round = 0; round < 300; ++round) {
    // A skyline on whole numbers, which has straight and repeated corners, in any plane.
    Outline outline{{0, 0}};
    const int width = 2 + dice.below(30);
    for (int x = 1; x <= width; ++x) outline.emplace_back(x, 0);
    for (int x = width; x > 0; --x) {
      const int height = 1 + dice.below(4);
      outline.insert(outline.end(), {{x, height}, {x - 1, height}});
    }
    std::rotate(outline.begin(), outline.begin() + dice.below(width), outline.end());
    const glm::dvec3 across(dice.below(5) - 2, 1, dice.below(5) - 2);
    const glm::dvec3 up(dice.below(2) * 6 - 3, 0, dice.below(9) - 4);
    modeling::Points corners;
    for (const auto& point : outline) corners.push_back(point.x * across + point.y * up);
    double area = 0;
    for (const auto& [a, b, c] : modeling::triangulate_face(corners, {}))
      area += std::abs(modeling::signed_area({outline[a], outline[b], outline[c]}));
    EXPECT_EQ(area, modeling::signed_area(outline)) << round;
  }
}

constexpr std::array kSurveyPoints{"500000.001 5400000.002 99.7", "500001.001 5400000.002 99.7",
                                   "500000.001 5400000.703 99.7"};

void expect_survey_bounds(const Node& node) {
  EXPECT_LT(glm::distance(finite_bounds(node).low, {500000.001, 5400000.002, 99.7}), 1e-6);
  EXPECT_LT(glm::distance(finite_bounds(node).high, {500001.001, 5400000.703, 99.7}), 1e-6);
}

TEST(MapCoordinates, KeepTheirMillimetersInEachFormat) {
  const auto& [a, b, c] = kSurveyPoints;
  // The first vertex, which no face uses, is a scanner's mark for a miss.
  const std::map<std::string, std::string> files{
      {"a.obj", fmt::format("v 0 0 0\nv {}\nv {}\nv {}\nf 2 3 4\n", a, b, c)},
      {"a.stl", fmt::format("solid\nfacet\nouter loop\nvertex {}\nvertex {}\nvertex {}\nendloop\nendfacet\nendsolid\n",
                            a, b, c)},
      {"a.ply",
       fmt::format("ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\nproperty double z\n"
                   "element face 1\nproperty list uchar int vertex_index\nend_header\n0 0 0\n{}\n{}\n{}\n3 1 2 3\n",
                   a, b, c)}};
  for (const auto& [name, text] : files) {
    SCOPED_TRACE(name);
    expect_survey_bounds(LoadedParts(name, text).scene->root);
  }
}

TEST(MapCoordinates, KeepTheirMillimetersWhenPartsAreJoinedOrAnotherIsAtZero) {
  const auto& [a, b, c] = kSurveyPoints;
  const auto front = fmt::format("v {}\nv {}\nv {}\no front\nf 1 2 3\n", a, b, c);
  const auto joined = with_parts_joined(LoadedParts("a.obj", front + "o back\nf 3 2 1\n").scene->root.children.at(0));
  ASSERT_EQ(joined->children.size(), 1);
  expect_survey_bounds(*joined);
  expect_survey_bounds(LoadedParts("a.obj", front + kObjTriangle + "o larger\nf 4 5 6\n").node(1));
}

TEST(TextMeshes, ByteThatCannotBeDecodedIsNamedWithItsPlace) {
  const LoadedParts parts("a.gltf",
                          "{\"nodes\": [{\"mesh\": 0}],\n\"meshes\": [{\"name\": \"T\xFCr\","
                          R"( "primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}]})");
  EXPECT_EQ(parts.node().name, "T\uFFFDr");
  EXPECT_EQ(parts.scene->millimeters_per_unit, 1000);
  EXPECT_THAT(texts_of(parts.scene->warnings), ElementsAre(HasSubstr("a.gltf:2:23: this byte is not UTF-8")));
  const std::string lone_surrogate("\xFF\xFE\n\0v\0\0\xD8v\0", 10);
  EXPECT_THAT(error_of([&] { LoadedParts("a.obj", lone_surrogate); }),
              HasSubstr("a.obj:2:2: the file starts as UTF-16"));
}

}  // namespace
}  // namespace kerf::test
