#include <gtest/gtest.h>

#include "modeling/region.hpp"
#include "modeling/tessellation.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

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
