#include <fmt/format.h>

#include <glm/gtc/matrix_transform.hpp>

#include "bvh/builder.hpp"
#include "support/reference.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"
#include "util/files.hpp"

namespace kerf::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;

TEST(Meshes, NoRayLeaksThroughSharedEdgesOrCorners) {
  Dice dice(1);
  for (const double scale : {1e-3, 1.0, 1e4}) {
    const auto placed = glm::scale(glm::translate(glm::dmat4(1), dice.point(20 * scale)), glm::dvec3(scale));
    const auto turned = placed * dice.rotation();
    auto corners = cube_corners(24);
    for (auto& corner : corners) corner = turned * glm::dvec4(glm::normalize(glm::dvec3(corner)), 1);

    std::vector<Ray> rays;
    for (size_t i = 0; i < corners.size(); ++i) {
      const glm::dvec3 from = placed * glm::dvec4(dice.point(0.5), 1);
      const glm::dvec3 corner = corners[i];
      const glm::dvec3 next = corners[i % 3 == 2 ? i - 2 : i + 1];
      for (const double along : {0.0, 0.5, dice.between(0, 1)})
        rays.push_back(ray(from, glm::mix(corner, next, along) - from));
    }
    const auto found = distances(scene_with({make_node({.shape = mesh_of(corners)})}), rays);
    EXPECT_EQ(std::ranges::count(found, kMiss), 0) << "at scale " << scale;
  }
}

TEST(Meshes, AxisAlignedRaysHitExactlyOnGridLines) {
  std::vector<Ray> rays;
  for (int x = -3; x <= 3; ++x) {
    for (int y = -3; y <= 3; ++y) rays.push_back(ray({x / 4.0, y / 4.0, 3}, {0, 0, -1}));
  }
  EXPECT_THAT(distances(scene_with({make_node({.shape = mesh_of(cube_corners(8))})}), rays),
              testing::Each(FloatNear(2, 1e-6)));
}

TEST(Meshes, InstancesMatchTheReference) {
  Dice dice(2);
  const auto cube = make_node({.shape = mesh_of(cube_corners(5))});
  std::vector<NodePtr> objects;
  std::vector<Ray> rays;
  for (int i = 0; i < 60; ++i) {
    const auto moved = glm::translate(glm::dmat4(1), dice.point(3));
    const auto turned = moved * dice.rotation();
    objects.push_back(make_node({.children = {cube}, .transform = glm::scale(turned, 0.4 + dice.point(0.3))}));
  }
  for (int i = 0; i < 1500; ++i) {
    const auto origin = dice.point(3);
    rays.push_back(ray(origin, dice.direction()));
  }
  EXPECT_GT(expect_reference_hits(scene_with(objects), rays, 1), 400);
}

int depth_of(std::uint32_t ref, const std::vector<gpu::BvhNode>& nodes) {
  if (ref >= REF_TRIANGLES) return 0;
  return 1 + std::max(depth_of(nodes[ref].children.x, nodes), depth_of(nodes[ref].children.y, nodes));
}

TEST(Meshes, BvhOfALopsidedSceneFitsTheKernelsStack) {
  std::vector<FloatBox> boxes(5000, {glm::vec3(0), glm::vec3(0)});
  for (int i = -100; i < 40; ++i) boxes.push_back({glm::vec3(0), glm::vec3(std::ldexp(1.0F, i))});
  std::vector<gpu::BvhNode> nodes;
  const auto bvh = build_bvh(boxes, {.first_leaf = REF_CELL}, nodes);
  EXPECT_EQ(nodes.size(), boxes.size() - 1);
  EXPECT_LE(depth_of(bvh.root, nodes), gpu::MAX_BVH_DEPTH);
}

// The triangle (0, 0, 2), (4, 0, 2), (0, 4, 2) in each format.
const std::string kAsciiStl =
    "solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 2\nvertex 4 0 2\nvertex 0 4 2\nendloop\nendfacet\nendsolid "
    "t\n";
const std::vector<glm::vec3> kTriangle{{0, 0, 2}, {4, 0, 2}, {0, 4, 2}};

std::string ply_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
         "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
}
std::string ascii_ply() { return ply_header("ascii") + "0 0 2\n4 0 2\n0 4 2\n3 0 1 2\n"; }
std::string binary_ply() {
  return ply_header("binary_little_endian").append(bytes_of<glm::vec3>(kTriangle)).append({3, 0, 1, 2});
}
std::string gltf() {
  write_scratch("t.bin", bytes_of<glm::vec3>(kTriangle));
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
      "nodes": [{"translation": [0, 0, 1], "children": [1]}, {"translation": [0, 0, -1], "mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "t.bin", "byteLength": 36}]})";
}

TEST(MeshFiles, EveryFormatIsCastInItsOwnCoordinates) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.stl", kAsciiStl},
      {"b.STL", binary_stl(kTriangle)},
      {"padded.stl", binary_stl(kTriangle).replace(0, 5, "solid") + "\r\n"},
      {"line.stl",
       "\xEF\xBB\xBFSOLID a b FACET NORMAL 0 0 1 OUTER LOOP VERTEX 0 0 +2 VERTEX 4,0 0 2 VERTEX 0 .4E1 2 ENDLOOP "
       "ENDFACET ENDSOLID"},
      {"c.obj", "v 0 0 2\r\nv 4 0 2\r\nv 0 4 2\r\nf 1 2 3\r\n"},
      {"d.ply", ascii_ply()},
      {"e.ply", binary_ply()},
      {"f.gltf", gltf()},
      {"g.obj", "\uFEFFv 0 0 2\nv 4 0 2\nv 0 4 2\nv 9 9 9\nf 1 2 3\n"},
      {"h.ply", "\uFEFF" + ascii_ply()},
      {"i.gltf", "\uFEFF" + gltf()}};
  for (const auto& [name, bytes] : files) {
    const auto found =
        distances(*load_scene(write_scratch(name, bytes)), {ray({1, 1, 5}, {0, 0, -1}), ray({3, 3, 5}, {0, 0, -1})});
    EXPECT_THAT(found, ElementsAre(FloatNear(3, 1e-6), kMiss)) << name;
  }
}

TEST(MeshFiles, AFileCutShortAnywhereIsRefused) {
  const std::vector<std::pair<std::string, std::string>> files{{"a.stl", kAsciiStl.substr(0, kAsciiStl.size() - 3)},
                                                               {"b.stl", binary_stl(cube_corners())},
                                                               {"d.ply", ascii_ply().substr(0, ascii_ply().size() - 1)},
                                                               {"e.ply", binary_ply()},
                                                               {"f.gltf", gltf()}};
  for (const auto& [name, bytes] : files) {
    for (size_t length = 0; length < bytes.size(); ++length) {
      const auto file = write_scratch(name, bytes.substr(0, length));
      EXPECT_THAT(error_of([&] { load_scene(file); }), HasSubstr(name)) << length << " bytes";
    }
  }
}

TEST(MeshFiles, NanCornerIsRefused) {
  auto corners = cube_corners();
  corners[4].y = std::nanf("");
  EXPECT_THAT(error_of([&] { load_scene(write_scratch("nan.stl", binary_stl(corners))); }),
              AllOf(HasSubstr("nan.stl: triangle 2"), HasSubstr("nan,")));
}

std::string drilled(const std::vector<glm::vec3>& corners) {
  write_scratch("part.stl", binary_stl(corners));
  return R"({"type": "difference", "children": [{"type": "file", "path": "part.stl"},
             {"type": "cylinder", "radius": 0.5, "height": 2}]})";
}

TEST(MeshFiles, ClosedMeshIsAnOperandEvenInsideOut) {
  auto corners = cube_corners(3);
  for (int turn = 0; turn < 2; ++turn) {
    const auto found =
        distances(*scene_of(drilled(corners)),
                  {ray({0.1, 0.2, 5}, {0, 0, -1}), ray({0, 0, 0}, {0, 1, 0}), ray({0.7, 0, 5}, {0, 0, -1})});
    EXPECT_THAT(found, ElementsAre(kMiss, FloatNear(0.5, 1e-5), FloatNear(4, 1e-5)));
    std::ranges::reverse(corners);
  }
}

TEST(MeshFiles, MeshWithAHoleIsAnOperandWithAWarning) {
  auto corners = cube_corners();
  corners.resize(corners.size() - 3);
  const auto scene = scene_of(drilled(corners));
  EXPECT_THAT(warnings(*scene), ElementsAre(HasSubstr("part.stl: repaired to make a solid: a hole at (")));
  expect_shots(*scene, {{{-0.7, 0.8, -5}, kZ, 4}, {{0.8, -0.7, -5}, kZ, 4}, {{0, 0, -5}, kZ, kMiss}}, 1e-5);
}

}  // namespace
}  // namespace kerf::test
