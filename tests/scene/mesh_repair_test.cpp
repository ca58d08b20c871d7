// Damaged copies of the cube from -1 to 1, whose volume is 8.
#include "scene/mesh_repair.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "scene/mesh_topology.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Corners = std::vector<glm::vec3>;

/// Returns the message.
std::string expect_solid_of(Corners corners, double volume, double tolerance = 1e-6) {
  const auto solid = as_solid(mesh_of(std::move(corners)));
  EXPECT_NE(solid.mesh, nullptr) << solid.message;
  if (!solid.mesh) return "";
  EXPECT_THAT(MeshTopology(*solid.mesh).open, testing::IsEmpty());
  EXPECT_NEAR(signed_volume(*solid.mesh), volume, tolerance);
  return solid.message;
}

/// A negative scale turns the other cube inside out.
Corners cube_and_another(float scale, const glm::vec3& center) {
  auto corners = cube_corners();
  for (const auto& corner : cube_corners()) corners.push_back(center + scale * corner);
  return corners;
}

TEST(MeshRepair, SoundMeshIsLeftAlone) {
  const auto mesh = mesh_of(cube_corners(3));
  EXPECT_EQ(as_solid(mesh).mesh, mesh);
  EXPECT_EQ(as_solid(mesh).message, "");
}

TEST(MeshRepair, CracksAreWelded) {
  Dice dice(1);
  auto corners = cube_corners(4);
  for (auto& corner : corners) corner += dice.point(4e-6);
  EXPECT_THAT(expect_solid_of(corners, 8, 1e-4), has_match("test mesh: .*a crack at \\("));
}

TEST(MeshRepair, EdgesAreSplitAtTJunctions) {
  auto corners = cube_corners();
  const auto middle = (corners[0] + corners[1]) / 2.0F;
  corners.insert(corners.end(), {middle, corners[1], corners[2]});
  corners[1] = middle;
  EXPECT_THAT(expect_solid_of(corners, 8), HasSubstr("a T-junction at (1, 0, -1)"));
}

TEST(MeshRepair, FlippedFacesAndHolesAreMendedWhereverTheyAre) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    auto corners = cube_corners(4);
    for (int i = 0; i < 9; ++i) {
      const auto first = corners.begin() + std::ptrdiff_t{3} * dice.below(static_cast<int>(corners.size() / 3));
      std::swap(first[0], first[1]);
      if (i == 0) corners.erase(first, first + 3);
    }
    EXPECT_THAT(expect_solid_of(corners, 8), has_match("a flipped face at .*a hole at"));
  }
}

TEST(MeshRepair, DuplicateFacesAreDropped) {
  auto corners = cube_corners(3);
  for (const size_t i : {0, 3, 3, 60}) corners.insert(corners.end(), {corners[i + 1], corners[i + 2], corners[i]});
  EXPECT_THAT(expect_solid_of(corners, 8), has_match("solid: a duplicate face at [^;]* and 3 more$"));
}

TEST(MeshRepair, InwardShellIsACavityInsideAnotherAndASolidBesideIt) {
  EXPECT_EQ(expect_solid_of(cube_and_another(-0.5, {0, 0, 0}), 8 - 1), "");
  EXPECT_THAT(expect_solid_of(cube_and_another(-0.5, {5, 0, 0}), 8 + 1), HasSubstr("inside out at (4.5, "));
  auto hollow = cube_and_another(-0.5, {0, 0, 0});
  std::ranges::reverse(hollow);
  EXPECT_THAT(expect_solid_of(hollow, 8 - 1), HasSubstr("inside out"));
}

TEST(MeshRepair, SheetInABooleanIsRefusedOrLeftOut) {
  auto sheet = cube_corners();
  sheet.resize(6);
  write_scratch("sheet.stl", binary_stl(sheet));
  const auto file = write_scratch("cut.json", scene_text(R"({"type": "difference", "children": [
      {"type": "box", "size": 4}, {"type": "file", "path": "sheet.stl"}]})"));
  EXPECT_THAT(error_of([&] { load_scene(file); }),
              testing::AllOf(HasSubstr("/objects/0/children/1/path"), HasSubstr("sheet.stl: the mesh is not closed")));
  const auto rest = load_scene(file, {.skips_open_operands = true});
  EXPECT_THAT(warnings(*rest), ElementsAre(HasSubstr("left out of its boolean")));
  expect_shots(*rest, {{{9, 0, 0}, -kX, 7}}, 1e-5);
}

}  // namespace
}  // namespace kerf::test
