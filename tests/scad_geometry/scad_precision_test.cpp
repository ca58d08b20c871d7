// Huge, tiny, flat and distant operands. Each volume is a closed form.
#include <fmt/core.h>

#include <numbers>

#include "analysis/check/text.hpp"
#include "analysis/primitive_distance.hpp"
#include "kerf/ray_caster.hpp"
#include "scene/cropping.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"
#include "support/shapes.hpp"

namespace kerf::test {
namespace {

using std::numbers::pi;

struct KnownVolume {
  std::string model;
  double volume;
};

/// The sum of the chords of parallel lines, which start on a Fibonacci lattice.
double traced_volume(const Scene& scene, const Bounds& bounds) {
  constexpr int kLines = 60'000;
  const glm::dvec3 slant(0.13, 0.21, 1);
  const auto direction = glm::normalize(slant * bounds.size());
  const auto floats = [](const glm::vec3& v) { return std::array{v.x, v.y, v.z}; };
  std::vector<Ray> rays;
  for (int i = 0; i < kLines; ++i) {
    const glm::dvec3 start(1.13 * (i + 0.5) / kLines - 0.13, 1.21 * glm::fract(i * std::numbers::phi) - 0.21, 0);
    rays.push_back({.origin = floats((start - 0.1 * slant) * bounds.size()), .direction = floats(direction)});
  }
  // Rays are floats, so the solid comes to them.
  const auto moved = std::make_shared<Scene>(scene);
  moved->root.children = {make_node({.children = scene.root.children, .transform = translation(-bounds.low)})};
  RayCaster caster(moved);
  double chords = 0;
  for (double sign = -1; !rays.empty(); sign = -sign) {
    std::vector<RayHit> hits(rays.size());
    caster.intersect(rays, hits);
    std::vector<Ray> onward;
    for (size_t i = 0; i < rays.size(); ++i) {
      if (!hits[i].found()) continue;
      chords += sign * hits[i].distance;
      onward.emplace_back(rays[i]).tmin = hits[i].distance * 1.00001F;
    }
    rays = std::move(onward);
  }
  return chords * direction.z * 1.13 * 1.21 * bounds.size().x * bounds.size().y / kLines;
}

/// Of the solid that is meshed, and of the one that is traced.
void expect_volumes(const std::vector<KnownVolume>& cases, const LoadOptions& options = {}) {
  for (const auto& [model, volume] : cases) {
    const auto scene = load_scene(write_scratch("m.scad", model), options);
    const auto report = check(*scene);
    EXPECT_NEAR(report.volume.value, volume, 2e-3 * volume) << model;
    // Lines miss bodies that are far apart.
    if (const Bounds bounds{as_vector(report.low), as_vector(report.high)}; report.bodies.size() == 1) {
      EXPECT_NEAR(traced_volume(*scene, bounds), volume, 3e-3 * volume) << model;
    }
  }
}

double polygon_area(int sides, double radius) { return sides * radius * radius * std::sin(2 * pi / sides) / 2; }

/// A block of 20 by 20, under a plane that starts at a height of 4 and rises by 10 degrees.
const double kSlope = 20 * (80 + 200 * std::tan(pi / 18));
std::string sloped_by(const std::string& cutter) {
  return "difference() { cube([20, 20, 10]); translate([0, 0, 4]) rotate([10, 0, 0]) " + cutter + " }";
}

TEST(HugeOperand, OfAnyShapeStandsForAHalfSpace) {
  for (const char* size : {"1e4", "1e7", "1e11"}) {
    std::vector<KnownVolume> cases;
    for (const char* cutter :
         {"translate([0, 0, s / 2]) cube(s, center = true);", "cylinder(r = s, h = s);",
          "mirror([0, 0, 1]) translate([0, 0, -s]) cylinder(r1 = 0, r2 = s, h = s);",
          "scale(s) translate([-0.5, -0.5, 0]) cube(1);", "linear_extrude(s) polygon([[-s, -s], [s, -s], [0, s]]);",
          "hull() for (a = [0, 120, 240]) rotate(a) translate([s, 0, 0]) cube(s / 9);",
          "rotate([0, -90, 0]) translate([s * cos(30), 0, 0]) rotate(30) cylinder(s, s, s, true, $fn = 6);",
          "translate([0, 0, s * cos(22.5)]) sphere(s, $fn = 8);", "rotate_extrude() square(s);"})
      cases.push_back({fmt::format("s = {}; {}", size, sloped_by(cutter)), kSlope});
    expect_volumes(cases);
  }
}

TEST(HugeOperand, ThatIsCurvedKeepsItsCurve) {
  // The ball lies above its tangent plane by r^2 / 2R, whose mean over the block is 800 / 3 / 2R.
  expect_volumes(
      {{"difference() { cube([20, 20, 10]); translate([0, 0, 1e4 + 1]) sphere(1e4); }", 400 * (1 + 0.04 / 3)},
       {sloped_by("translate([0, 0, 1e8]) sphere(1e8);"), kSlope},
       {sloped_by("translate([0, 0, 1e8]) rotate([0, 90, 0]) cylinder(r = 1e8, h = 1e9, center = true);"), kSlope}},
      {.smooth = true});
}

TEST(HugeOperand, StandsForAnEndlessBore) {
  const auto drilled = [](const std::string& drill) {
    return "difference() { cube([20, 20, 10], center = true); rotate([20, 0, 0]) " + drill + " }";
  };
  const double length = 10 / std::cos(pi / 9);
  expect_volumes(
      {{drilled("cylinder(r = 4, h = 99999999999, center = true, $fn = 16);"), 4000 - polygon_area(16, 4) * length},
       {drilled("linear_extrude(1e12, center = true) polygon([[0, 0], [6, 0], [0, 6]]);"), 4000 - 18 * length},
       {drilled("cube([5, 5, 1e15], center = true);"), 4000 - 25 * length}});
}

TEST(HugeOperand, AmongOthersLeavesTheirSmallCommonPart) {
  // Steinmetz's solid, and a die that six half-spaces leave.
  expect_volumes({{"rotate([20, 30, 40]) intersection() { cylinder(r = 5, h = 1e10, center = true);"
                   "rotate([90, 0, 0]) cylinder(r = 5, h = 1e10, center = true); }",
                   16.0 / 3 * 125},
                  {"rotate([20, 30, 40]) difference() { cube(1e7, center = true);"
                   "for (r = [[0, 0, 0], [0, 90, 0], [0, 0, 90]], m = [0, 1])"
                   "rotate(r) mirror([m, 0, 0]) translate([2e7 + 5, 0, 0]) cube(4e7, center = true); }",
                   1000}},
                 {.smooth = true});
}

TEST(HugeOperand, CutsOutlines) {
  const std::string halved =
      "difference() { square(10, center = true); rotate(10) translate([-5e10, 0]) square(1e11); }";
  const double centroid = 100 * std::tan(pi / 18) / 12 / 5;
  expect_volumes(
      {{"linear_extrude(2) " + halved, 100},
       {"linear_extrude(2) offset(delta = 0) " + halved, 100},
       {"rotate_extrude($fn = 6) translate([20, 0]) " + halved, 6 * std::sin(pi / 3) * 50 * (20 + centroid)}});
}

TEST(HugeOperand, KeepsItsOwnSmallDetails) {
  for (const char* size : {"1e5", "1e9"}) {
    const auto cut_by = [&](const char* cutter) {
      return fmt::format(
          "s = {}; module around() difference() {{ cube(s, center = true); children(); }}"
          "module around_2d() difference() {{ square(s, center = true); square(10, center = true); }}"
          "difference() {{ cube(10, center = true); {} }}",
          size, cutter);
    };
    // The second is the usual way to shrink a solid.
    expect_volumes(
        {{cut_by("rotate_extrude($fn = 8) translate([0.5, -9]) square(s);"), 10 * polygon_area(8, 0.5)},
         {cut_by("minkowski() { around() cube(10, center = true); cube(2, center = true); }"), 512},
         {cut_by("linear_extrude(s, center = true) offset(delta = 1) around_2d();"), 640},
         {cut_by("linear_extrude(s, center = true) minkowski() { around_2d(); square(2, center = true); }"), 640},
         {cut_by("linear_extrude(s, center = true) projection() around() cube([8, 8, 2 * s], center = true);"), 640}});
  }
}

TEST(HugeOperand, ThatNothingCutsDownIsRefusedWithItsPlace) {
  EXPECT_THAT(error_of([] { load_scene(write_scratch("m.scad", "cube(1);\ncube(1e10);")); }),
              testing::HasSubstr("m.scad:2:1: 1e+10 is past the limit"));
}

TEST(HugeOperand, IsCroppedToTheSameSolid) {
  Dice dice(22);
  int cropped_trees = 0;
  const std::function<NodePtr(int)> random_tree = [&](int depth) {
    Node node{.transform = translation(dice.point(2)) * dice.rotation()};
    if (depth > 0) {
      node.shape = std::array{CsgOp::unite, CsgOp::subtract, CsgOp::intersect}.at(dice.below(3));
      node.children = {random_tree(depth - 1), random_tree(dice.below(depth))};
      return make_node(node);
    }
    const double wide = dice.below(2) == 0 ? 3 : 1e6;
    const double high = dice.below(2) == 0 ? 3 : 1e7;
    node.shape = std::array<Node::Shape, 3>{
        Box{{-1, -wide, 0}, {wide, 2, high}}, Cone{wide, wide / 2, -high, 1, {7 * dice.below(2)}},
        Sphere{wide,
               12}}.at(dice.below(3));
    return make_node(node);
  };
  for (int i = 0; i < 200; ++i) {
    const Node tree{.shape = CsgOp::intersect, .children = {make_node({.shape = Sphere{5}}), random_tree(3)}};
    const auto cropped = crop_operands(tree).tree;
    cropped_trees += cropped.children != tree.children ? 1 : 0;
    for (int k = 0; k < 100; ++k) {
      const auto point = dice.point(6);
      ASSERT_EQ(contains(cropped, point, 0), contains(tree, point, 0)) << i;
    }
  }
  EXPECT_GT(cropped_trees, 150);
}

TEST(DistantGeometry, KeepsItsDetail) {
  const std::string far = "f = [500000.3, 5400000.7, 0]; ";
  expect_volumes(
      {{far + "hull() { translate(f) cube(1); translate(f + [2.3, 0, 0]) cube(1); }", 3.3},
       {far + "polyhedron([f, f + [1.3, 0, 0], f + [0, 1.3, 0], f + [0, 0, 6]], [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, "
              "3, 2]]);",
        1.69},
       {far + "hull() difference() { translate(f) cube(2); translate(f + [0.3, -1, -1]) cube(4); }", 1.2},
       {far + "rotate(33) translate(f) difference() { sphere(1, $fn = 4); cube(2); }", 7.0 / 8 * std::sqrt(2.0)},
       {far + "linear_extrude(1) offset(delta = 0.1) translate(f) square(1);", 1.44},
       {far + "cube(2); translate(f) cube([2, 2, 0.3]);", 9.2}});
}

TEST(HugeOperand, KeepsALongBoreAndANeedlesProfile) {
  for (const std::string size : {"s = 1e6;", "s = 1e9;"}) {
    expect_volumes(
        {{size + "linear_extrude(1) intersection() { square(3, true); projection() difference() { cube(s, true); "
                 "cylinder(r = 1, h = 2 * s, center = true, $fn = 16); } }",
          9 - polygon_area(16, 1)},
         {size + "intersection() { cube(10, true); minkowski() { cube([0.5, 0.5, s], true); "
                 "linear_extrude(1) { square([3, 1]); square([1, 3]); } } }",
          10 * (3.5 * 3.5 - 4)},
         {size + "intersection() { cube(10, true); linear_extrude(s, center = true, scale = 3) square(1); }", 40}});
  }
}

TEST(DistantGeometry, LooksAsItDoesAtTheOrigin) {
  const auto picture_at = [](const std::string& place) {
    const auto model = "translate(" + place + ") difference() { cube(2); sphere(1.3, $fn = 20); }";
    return render(*load_scene(write_scratch("m.scad", model)), {.size = {24, 24}, .samples = 32});
  };
  const auto near = picture_at("[0, 0, 0]");
  const auto far = picture_at("[500000.3, 5400000.7, 1000.1]");
  double difference = 0;
  for (size_t i = 0; i < near.radiance.size(); ++i) difference += std::abs(near.radiance[i] - far.radiance[i]);
  EXPECT_LT(difference / static_cast<double>(near.radiance.size()), 0.02 * mean_radiance(near).r);
}

TEST(Outlines, ThatAbutOrAreCutFlushLeaveNoHairlineForAnOffset) {
  std::vector<KnownVolume> cases;
  for (const int angle : {7, 41, 133}) {
    const auto turned = [&](const std::string& text) {
      return fmt::format("module r(x, y, w, h) rotate({}) translate([x, y]) square([w, h]); linear_extrude(1) {}",
                         angle, text);
    };
    cases.push_back({turned("offset(delta = -1) { r(0, 0, 20, 10); r(20, 2, 6, 7); }"), 174});
    cases.push_back({turned("offset(delta = 1) difference() { r(0, 0, 20, 10); r(7, 0, 13, 10); }"), 108});
    cases.push_back(
        {turned("offset(delta = -1) scale(10) for (i = [0:4]) r(0.3 * i, 0.1 * i, 0.3, 1);"), 13 * 8 - 4 * 2});
    cases.push_back({turned("fill() { r(0, 0, 9, 2); r(0.5, 2, 2, 5); r(6.5, 2, 2, 5); r(0, 7, 9, 2); }"), 76});
  }
  expect_volumes(cases);
}

TEST(OperandWithNoVolume, CountsInAHullASumAndAShadow) {
  expect_volumes({{"hull() for (z = [0, 6]) translate([0, 0, z]) scale([1, 1, 0]) cube(2);", 24},
                  {"minkowski() { cube(2); scale([1, 0, 0]) cube(3); }", 20},
                  {"minkowski() { cube(2); cube([1e-10, 1e-10, 3]); }", 20},
                  {"linear_extrude(1) hull() { square(2); for (y = [0, 2]) translate([5, y]) circle(1e-12); }", 10},
                  {"linear_extrude(1) minkowski() { square(2); square([1e-10, 3]); }", 10},
                  {"linear_extrude(1) projection() scale([1, 1, 0]) cube(3);", 9}});
}

}  // namespace
}  // namespace kerf::test
