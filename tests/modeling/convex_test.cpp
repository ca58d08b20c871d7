#include "modeling/convex.hpp"

#include <gtest/gtest.h>

#include "modeling/region.hpp"
#include "modeling/tessellation.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

modeling::Points box_corners(const Bounds& box, const glm::dmat4& turn) {
  modeling::Points corners;
  for (int i = 0; i < 8; ++i) corners.push_back(box.corner(i));
  return modeling::transformed(corners, turn);
}

double volume_of(const modeling::Pieces& pieces) {
  double volume = 0;
  for (const auto& piece : pieces) {
    const auto surface = modeling::hull_surface(piece);
    for (size_t i = 0; i < surface.size(); i += 3)
      volume += glm::dot(surface[i], glm::cross(surface[i + 1], surface[i + 2])) / 6;
  }
  return volume;
}

TEST(ConvexPieces, OfTurnedBoxesHaveTheVolumesOfTheirBooleansAndSum) {
  const auto volume = [](const glm::dvec3& size) {
    return std::max(size.x, 0.0) * std::max(size.y, 0.0) * std::max(size.z, 0.0);
  };
  Dice dice(11);
  for (int round = 0; round < 200; ++round) {
    // Whole numbers make many faces flush.
    const auto box = [&] {
      const auto low = glm::round(dice.point(2));
      return Bounds{low, low + 1.0 + glm::abs(glm::round(dice.point(3)))};
    };
    const auto a = box();
    const auto b = box();
    const auto turn = dice.rotation();
    const modeling::Pieces first{box_corners(a, turn)};
    const modeling::Pieces second{box_corners(b, turn)};
    const double common = volume(intersection(a, b).size());
    EXPECT_NEAR(volume_of(modeling::combined(CsgOp::intersect, first, second, {}).value()), common, 1e-9);
    EXPECT_NEAR(volume_of(modeling::combined(CsgOp::subtract, first, second, {}).value()), volume(a.size()) - common,
                1e-9);
    EXPECT_NEAR(volume_of(modeling::minkowski_sum(first, second, {}).value()), volume(a.size() + b.size()), 1e-9);
  }
}

TEST(ConvexParts, OfARandomPolygonAreConvexAndCoverIt) {
  Dice dice(12);
  for (int round = 0; round < 100; ++round) {
    Outline scribble;
    for (int i = 0; i < 12; ++i) scribble.emplace_back(dice.point(10));
    const auto region = modeling::filled({scribble}, modeling::FillRule::even_odd, modeling::Grid::fine);
    double left = 0;
    for (const auto& outline : region) left += modeling::signed_area(outline);
    for (const auto& part : modeling::convex_parts(region, {})) {
      left -= modeling::signed_area(part);
      for (const auto& hull : modeling::convex_hull(part))
        EXPECT_NEAR(modeling::signed_area(hull), modeling::signed_area(part), 1e-6);
    }
    EXPECT_NEAR(left, 0, 1e-5);
  }
}

}  // namespace
}  // namespace kerf::test
