// Both constructions need outlines that touch nowhere, which a region does not promise. So they get the region in a
// frame of whole numbers, inset by a hair. The roof of an inset is the top of the roof that is wanted: that is raised
// by the inset, and its eaves are put back where they were.
//
// Rounding can spoil the inset or the faces, in a few of a thousand outlines that touch themselves. So each result
// is verified by its area, and made again from shaken corners if that is wrong.
#include "modeling/roof/roof.hpp"

#include <algorithm>
#include <random>

#include "modeling/ear_clipping.hpp"
#include "modeling/region.hpp"
#include "modeling/roof/medial_axis.hpp"
#include "modeling/roof/straight_skeleton.hpp"
#include "modeling/tessellation.hpp"
#include "solid/disjoint_sets.hpp"

namespace kerf::modeling {
namespace {

class RoofPlan {
 public:
  /// Any attempt but the first shakes the corners, by far less than the inset.
  RoofPlan(Region region, int attempt, const std::stop_token& stop) {
    const auto bounds = bounds_of(region);
    // Powers of two keep round coordinates exact.
    unit_ = std::exp2(std::ceil(std::log2(max_component(bounds.size())))) / kSize;
    origin_ = (glm::floor(glm::dvec2(bounds.low) / unit_) - kSize / 4) * unit_;
    for (auto& outline : region) {
      for (auto& point : outline) point = (point - origin_) / unit_;
    }
    const auto floor = tessellate(region, stop);
    for (const auto& [a, b, c] : floor.triangles) area_ += perp_dot(b - a, c - a) / 2;
    for (const auto& [from, to] : floor.boundary) perimeter_ += glm::distance(from, to);
    if (attempt > 0) {
      std::minstd_rand random(attempt);
      const auto draw = [&] { return kInset / 8 * static_cast<double>(random()) / std::minstd_rand::max(); };
      for (auto& outline : region) {
        for (auto& point : outline) point += glm::dvec2{draw(), draw()};
      }
      region = filled(region, FillRule::even_odd, Grid::fine);
    }
    for (const auto& outline : offset(region, -kInset, Join::miter, {}, Grid::fine)) add_corners(outline);
  }

  [[nodiscard]] const std::vector<RoofCorner>& corners() const { return corners_; }
  [[nodiscard]] double unit() const { return unit_; }

  /// None if the faces do not cover the region just once. The floor has their triangles too, so the surface is closed.
  [[nodiscard]] std::optional<Triangles> make_solid(const RoofFaces& roof, const std::stop_token& stop) const {
    Triangles surface;
    double covered = 0;
    auto welded = weld_close_nodes(roof);
    // A face may be a hair wide in places, so it is simple only before welding.
    for (const auto& face : roof.faces) {
      Points plan;
      for (const auto node : face) plan.emplace_back(glm::dvec2(roof.nodes[node]), 0);
      for (const auto& corners : triangulate_face(plan, stop)) {
        covered += std::abs(signed_area({plan[corners[0]], plan[corners[1]], plan[corners[2]]}));
        const auto [a, b, c] = std::array{welded.root_of(face[corners[0]]), welded.root_of(face[corners[1]]),
                                          welded.root_of(face[corners[2]])};
        if (a != b && b != c && c != a)
          surface.insert(surface.end(), {place_node(roof, a), place_node(roof, b), place_node(roof, c)});
      }
    }
    if (!(std::abs(covered - area_) <= 4 * kInset * perimeter_)) return std::nullopt;
    require_few_points(2.0 * static_cast<double>(surface.size()));
    for (size_t i = surface.size(); i-- > 0;) surface.emplace_back(glm::dvec2(surface[i]), 0);
    return surface;
  }

 private:
  /// Of the region, at most. With its margin, its coordinates are positive and have 31 bits.
  static constexpr double kSize = 0x1p30;
  static constexpr double kInset = 32;

  /// Rounding may make corners equal or collinear, and those are left out.
  void add_corners(const Outline& outline) {
    const auto is_redundant = [](const glm::dvec2& before, const glm::dvec2& corner, const glm::dvec2& after) {
      const glm::i64vec2 in(corner - before);
      const glm::i64vec2 out(after - corner);
      return in.x * out.y == in.y * out.x || glm::distance(corner, after) < kInset / 4;
    };
    Outline kept;
    for (const auto& point : outline) {
      while (kept.size() >= 2 && is_redundant(kept.end()[-2], kept.back(), glm::round(point))) kept.pop_back();
      kept.push_back(glm::round(point));
    }
    while (kept.size() >= 3) {
      const bool drops_last = is_redundant(kept.end()[-2], kept.back(), kept[0]);
      if (!drops_last && !is_redundant(kept.back(), kept[0], kept[1])) break;
      kept.erase(drops_last ? kept.end() - 1 : kept.begin());
    }
    const auto first = static_cast<std::uint32_t>(corners_.size());
    const auto count = static_cast<std::uint32_t>(kept.size());
    for (std::uint32_t i = 0; i < count && count >= 3; ++i)
      corners_.push_back({kept[i], first + (i + count - 1) % count, first + (i + 1) % count});
  }

  /// Where many faces meet, as at the tip of a pyramid, rounding has made several nodes of one.
  [[nodiscard]] solid::DisjointSets weld_close_nodes(const RoofFaces& roof) const {
    solid::DisjointSets sets(roof.nodes.size());
    for (const auto& face : roof.faces) {
      for (size_t i = 0; i < face.size(); ++i) {
        const auto [a, b] = std::minmax(face[i], face[(i + 1) % face.size()]);
        if (a >= corners_.size() && glm::distance(roof.nodes[a], roof.nodes[b]) < kInset) sets.join(a, b);
      }
    }
    return sets;
  }

  [[nodiscard]] glm::dvec3 place_node(const RoofFaces& roof, std::uint32_t node) const {
    if (node >= corners_.size()) return (roof.nodes[node] + glm::dvec3(0, 0, kInset)) * unit_ + glm::dvec3(origin_, 0);
    const auto& [point, previous, next] = corners_[node];
    const auto sum = glm::normalize(point - corners_[previous].point) + glm::normalize(corners_[next].point - point);
    const auto miter = glm::dvec2(sum.y, -sum.x) * (2 / glm::dot(sum, sum));
    return {(point + kInset * miter) * unit_ + origin_, 0};
  }

  double unit_;
  glm::dvec2 origin_;
  double area_ = 0, perimeter_ = 0;  ///< Before the inset.
  std::vector<RoofCorner> corners_;
};

Triangles make_verified_roof(const Region& region, const std::stop_token& stop, const auto& make_faces) {
  constexpr int kAttempts = 10;
  if (region.empty()) return {};
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    const RoofPlan plan(region, attempt, stop);
    const std::optional<RoofFaces> faces = make_faces(plan, attempt);
    if (auto solid = faces ? plan.make_solid(*faces, stop) : std::nullopt) return std::move(*solid);
  }
  fail("no roof was found that covers the outline; the other method, or an offset of the outline, may help");
}

}  // namespace

Triangles voronoi_roof(const Region& region, const std::function<int(double radius)>& sides,
                       const std::stop_token& stop) {
  return make_verified_roof(region, stop, [&](const RoofPlan& plan, int /*attempt*/) {
    return medial_axis_faces(
        plan.corners(), [&](double radius) { return sides(radius * plan.unit()); }, stop);
  });
}

Triangles straight_roof(const Region& region, const std::stop_token& stop) {
  return make_verified_roof(region, stop, [&](const RoofPlan& plan, int attempt) {
    return straight_skeleton_faces(plan.corners(), 1e-8 * std::exp2(attempt), stop);
  });
}

}  // namespace kerf::modeling
