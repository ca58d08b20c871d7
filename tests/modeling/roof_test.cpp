#include "modeling/roof/roof.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "modeling/region.hpp"
#include "scene/degrees.hpp"
#include "scene/mesh_node.hpp"
#include "scene/mesh_repair.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

using modeling::Region;

Outline rectangle_at(const glm::dvec2& low, const glm::dvec2& size) {
  return {low, low + glm::dvec2(size.x, 0), low + size, low + glm::dvec2(0, size.y)};
}

Triangles roof_over(const Region& outlines, bool is_straight) {
  const auto region = modeling::filled(outlines, modeling::FillRule::even_odd, modeling::Grid::fine);
  return is_straight ? modeling::straight_roof(region, {})
                     : modeling::voronoi_roof(region, [](double /*radius*/) { return 720; }, {});
}

/// By the divergence theorem, about a point off the floor, so that a hole anywhere would show.
double roof_volume(const Region& outlines, bool is_straight) {
  const auto surface = roof_over(outlines, is_straight);
  const glm::dvec3 apex(outlines[0][0] + 0.3, -7);
  double volume = 0;
  for (size_t i = 0; i < surface.size(); i += 3)
    volume += glm::determinant(glm::dmat3(surface[i] - apex, surface[i + 1] - apex, surface[i + 2] - apex)) / 6;
  return volume;
}

class EitherRoof : public testing::TestWithParam<bool> {};
INSTANTIATE_TEST_SUITE_P(Roof, EitherRoof, testing::Bool());

TEST_P(EitherRoof, OfARectangleIsHipped) {
  EXPECT_NEAR(roof_volume({rectangle_at({0, 0}, {10, 4})}, GetParam()), 4 * 4 * (3 * 10 - 4) / 12.0, 1e-6);
  EXPECT_NEAR(roof_volume({rectangle_at({1e6, -1e6}, {2, 2})}, GetParam()), 4 / 3.0, 1e-6);
  EXPECT_THAT(roof_over({}, GetParam()), testing::IsEmpty());
}

TEST_P(EitherRoof, OfARegularPolygonIsAPyramid) {
  for (const int sides : {3, 4, 7, 360}) {
    Outline polygon;
    for (int i = 0; i < sides; ++i) polygon.push_back(direction_at(360.0 * i / sides));
    EXPECT_NEAR(roof_volume({polygon}, GetParam()), modeling::signed_area(polygon) * cos_degrees(180.0 / sides) / 3,
                1e-7);
  }
}

TEST_P(EitherRoof, OfSquaresThatTouchIsAPyramidOnEach) {
  Region board;
  for (int i = 0; i < 25; i += 2) board.push_back(rectangle_at({i % 5, i / 5}, {1, 1}));
  EXPECT_NEAR(roof_volume(board, GetParam()), 13 / 6.0, 1e-6);
}

/// A frame of width 2 has a ridge of height 1 over its middle line, which is 32 long.
TEST(Roof, ReflexCornerHasAValleyOrACone) {
  const Region frame{rectangle_at({0, 0}, {10, 10}), rectangle_at({2, 2}, {6, 6})};
  EXPECT_NEAR(roof_volume(frame, true), 32, 1e-6);
  // The midpoint rule, over one corner of the frame.
  constexpr int kSteps = 400;
  double corner = 0;
  for (int i = 0; i < kSteps * kSteps; ++i) {
    const auto point = (glm::dvec2(i % kSteps, i / kSteps) + 0.5) * (2.0 / kSteps);
    corner += std::min({point.x, point.y, glm::distance(point, glm::dvec2(2))}) * 4 / (kSteps * kSteps);
  }
  EXPECT_NEAR(roof_volume(frame, false), 24 + 4 * corner, 1e-3);
}

/// Over cells of a grid, the straight roof's height is the distance to the outside in the maximum norm. That is linear
/// in each of the eight triangles of a cell, so their centroids integrate it exactly.
TEST(Roof, StraightOneOverCellsIsTheirChebyshevDistance) {
  constexpr int kSide = 7;
  Dice dice(25);
  for (int trial = 0; trial < 40; ++trial) {
    Region cells;
    std::vector<glm::dvec2> outside;
    for (int i = 0; i < (kSide + 2) * (kSide + 2); ++i) {
      const glm::ivec2 cell(i % (kSide + 2), i / (kSide + 2));
      const bool is_inside = cell == glm::clamp(cell, 1, kSide) && dice.below(5) > 0;
      is_inside ? cells.push_back(rectangle_at(cell, {1, 1})) : outside.push_back(glm::dvec2(cell) + 0.5);
    }
    double expected = 0;
    for (const auto& cell : cells) {
      for (int i = 0; i < 8; ++i) {
        const auto sign = glm::dvec2(i & 1, i >> 1 & 1) * 2.0 - 1.0;
        const auto point = cell[0] + 0.5 + sign * (i < 4 ? glm::dvec2(2, 1) : glm::dvec2(1, 2)) / 6.0;
        double height = kSide;
        for (const auto& center : outside)
          height = std::min(height, max_component({glm::abs(point - center), 0}) - 0.5);
        expected += height / 8;
      }
    }
    EXPECT_NEAR(roof_volume(cells, true), expected, 1e-4) << trial;
  }
}

TEST_P(EitherRoof, OfAScribbleIsClosedAndSlopesAt45Degrees) {
  Dice dice(26);
  for (int trial = 0; trial < 30; ++trial) {
    Outline scribble(12);
    for (auto& point : scribble) point = dice.point(5);
    const auto surface = roof_over({scribble}, GetParam());
    double slopes = 0;
    double floor = 0;
    for (size_t i = 0; i < surface.size(); i += 3) {
      const auto normal = glm::cross(surface[i + 1] - surface[i], surface[i + 2] - surface[i]);
      (normal.z > 0 ? slopes : floor) += glm::length(normal);
    }
    EXPECT_NEAR(slopes / floor, std::numbers::sqrt2, 1e-4) << trial;
    EXPECT_TRUE(as_solid(std::get<MeshPtr>(make_mesh_node(surface, {})->shape)).was_closed) << trial;
  }
}

}  // namespace
}  // namespace kerf::test
