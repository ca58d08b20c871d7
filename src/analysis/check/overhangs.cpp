#include "analysis/check/overhangs.hpp"

#include <map>
#include <numeric>

#include "analysis/check/ceilings.hpp"
#include "solid/disjoint_sets.hpp"

namespace kerf::checking {
namespace {

constexpr glm::dvec3 kDown{0, 0, -1};
/// The area of the finest piece, over the square of the coarsest one's length.
constexpr double kFinestShare = 1e-3;

/// Whether there is material under a point of the surface, or so little air that a layer would not notice.
bool rests_on_material(const PrintedSolid& solid, const glm::dvec3& point) {
  return solid.surface.cast(point, kDown, PrintedSolid::epsilon_at(point), solid.negligible).has_value();
}

struct Piece {
  Triangle corners;
  std::uint32_t triangle;
  bool passes;
};

/// Cuts the overhanging triangles into pieces that pass or fail as a whole.
class SupportSearch {
 public:
  SupportSearch(const PrintedSolid& solid, double degrees, double bridge)
      : solid_(solid), bridge_(bridge * (1 + 1e-5)), overhangs_(solid, degrees), vaults_(solid, degrees / 2) {}

  [[nodiscard]] std::vector<Piece> classify() const {
    return solid_.collect<Piece>(overhangs_.triangles().size(), [&](std::uint32_t i, std::vector<Piece>& pieces) {
      const auto triangle = overhangs_.triangles()[i];
      if (!is_ledge(triangle)) subdivide(triangle, solid_.surface.triangle(triangle), pieces);
    });
  }

  /// The length of the largest piece that is judged by a few of its points.
  [[nodiscard]] double coarsest_at(std::uint32_t triangle) const {
    const double diagonal = overhangs_.around(triangle).diagonal();
    return std::clamp(bridge_ / 2, diagonal / 50, diagonal / 2);
  }

 private:
  /// A sliver along a wall.
  [[nodiscard]] bool is_ledge(std::uint32_t triangle) const {
    const auto corners = solid_.surface.triangle(triangle);
    return width_of(corners) < solid_.negligible &&
           overhangs_.around(triangle).is_held_within(center_of(corners), solid_.negligible);
  }

  [[nodiscard]] bool passes_at(std::uint32_t triangle, const glm::dvec3& point) const {
    return overhangs_.around(triangle).is_bridged(point, bridge_) ||
           vaults_.around(triangle).is_bridged(point, bridge_) || rests_on_material(solid_, point);
  }

  void subdivide(std::uint32_t triangle, Triangle corners, std::vector<Piece>& pieces) const {
    const auto side = [&](size_t i) { return glm::distance(corners.at(i), corners.at((i + 1) % 3)); };
    const int longest = side(1) > std::max(side(0), side(2)) ? 1 : side(2) > side(0) ? 2 : 0;
    std::rotate(corners.begin(), corners.begin() + longest, corners.end());
    if (const double coarsest = coarsest_at(triangle); side(0) <= coarsest) {
      const auto center = center_of(corners);
      const bool passes = passes_at(triangle, center);
      const auto agrees = [&](const glm::dvec3& corner) {
        return passes_at(triangle, glm::mix(corner, center, 0.1)) == passes;
      };
      if (area_of(corners) <= kFinestShare * coarsest * coarsest || std::ranges::all_of(corners, agrees))
        return pieces.push_back({corners, triangle, passes});
    }
    const size_t first = pieces.size();
    const auto middle = (corners[0] + corners[1]) / 2.0;
    subdivide(triangle, {corners[0], middle, corners[2]}, pieces);
    subdivide(triangle, {middle, corners[1], corners[2]}, pieces);
    if (pieces.size() != first + 2 || pieces[first].passes != pieces.back().passes) return;
    pieces.pop_back();
    pieces.back().corners = corners;
  }

  const PrintedSolid& solid_;
  double bridge_;
  Ceilings overhangs_;
  Ceilings vaults_;  ///< A bridge may also reach across steeper faces, such as the roof of a teardrop.
};

/// The failing pieces of triangles that adjoin each other.
std::map<std::uint32_t, std::vector<Triangle>> group_failures(const PrintedSolid& solid,
                                                              const std::vector<Piece>& pieces) {
  std::vector<bool> fails(solid.surface.size());
  for (const auto& piece : pieces) fails[piece.triangle] = fails[piece.triangle] || !piece.passes;
  solid::DisjointSets sets(fails.size());
  for (std::uint32_t half_edge = 0; half_edge < solid.twins.size(); ++half_edge) {
    if (fails[half_edge / 3] && fails[solid.neighbor(half_edge)]) sets.join(half_edge / 3, solid.neighbor(half_edge));
  }
  std::map<std::uint32_t, std::vector<Triangle>> groups;
  for (const auto& piece : pieces) {
    if (!piece.passes) groups[sets.root_of(piece.triangle)].push_back(piece.corners);
  }
  return groups;
}

/// It is placed near its middle.
Finding finding_of(const std::vector<Triangle>& pieces) {
  Finding finding;
  glm::dvec3 moment(0);
  for (const auto& piece : pieces) {
    finding.area += area_of(piece);
    moment += area_of(piece) * center_of(piece);
    std::ranges::copy(piece, std::back_inserter(finding.triangles));
  }
  const auto center = moment / finding.area;
  const auto nearest = std::ranges::min(
      pieces, {}, [&](const Triangle& each) { return glm::distance(closest_point(each, center), center); });
  finding.at = glm::mix(closest_point(nearest, center), center_of(nearest), 0.2);
  return finding;
}

}  // namespace

OverhangFindings find_overhangs(const PrintedSolid& solid, double degrees, double bridge) {
  const SupportSearch search(solid, degrees, bridge);
  const auto pieces = search.classify();
  OverhangFindings findings;
  for (const auto& [corners, triangle, passes] : pieces) {
    if (passes) std::ranges::copy(corners, std::back_inserter(findings.bridges));
    const double area = area_of(corners);
    const bool is_cut_finest = area < 0.6 * area_of(solid.surface.triangle(triangle)) &&
                               area <= kFinestShare * std::pow(search.coarsest_at(triangle), 2);
    if (is_cut_finest) findings.uncertain_area += area / 2;
  }
  for (const auto& [first, group] : group_failures(solid, pieces)) {
    auto finding = finding_of(group);
    // The few directions that are tried leave crumbs of a bridge.
    const double crumb = std::pow(search.coarsest_at(first), 2) / 100;
    if (finding.area > std::max(solid.speck_area(), std::min(crumb, bridge * bridge / 400)))
      findings.unsupported.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings.unsupported, std::greater(), &Finding::area);
  return findings;
}

// The surface is swept upwards. Each piece starts at a local minimum, and ends where it joins one that started lower
// (the elder rule of persistent homology). It is an island if it lasts, and has air under its start.
std::vector<glm::dvec3> find_islands(const PrintedSolid& solid) {
  const auto& vertices = solid.surface.mesh().vertices;
  std::vector<std::uint32_t> by_height(vertices.size());
  std::iota(by_height.begin(), by_height.end(), 0);
  std::ranges::stable_sort(by_height, {}, [&](std::uint32_t i) { return vertices[i].z; });
  std::vector<std::uint32_t> ranks(vertices.size());
  for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) ranks[by_height[rank]] = rank;
  const auto point_of = [&](std::uint32_t rank) { return vertices[by_height[rank]]; };

  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;        // The higher end first.
  std::vector<std::uint32_t> undersides(vertices.size(), NO_INDEX);  // The triangle at each that most faces down.
  for (std::uint32_t half_edge = 0; half_edge < solid.twins.size(); ++half_edge) {
    const auto from = ranks[solid::corner_at(solid.surface.mesh(), half_edge)];
    const auto to = ranks[solid::corner_at(solid.surface.mesh(), half_edge, 1)];
    if (from > to) edges.emplace_back(from, to);
    auto& underside = undersides[from];
    if (underside == NO_INDEX || solid.surface.normal(half_edge / 3).z < solid.surface.normal(underside).z)
      underside = half_edge / 3;
  }
  std::ranges::sort(edges);
  solid::DisjointSets pieces(vertices.size());
  std::vector<double> ends(vertices.size(), HUGE_VAL);
  for (const auto& [high, low] : edges) {
    const auto [elder, younger] = std::minmax({pieces.root_of(high), pieces.root_of(low)});
    if (elder != younger) ends[younger] = point_of(high).z;
    pieces.join(elder, younger);
  }

  std::vector<glm::dvec3> islands;
  for (std::uint32_t rank = 0; rank < ends.size(); ++rank) {
    const auto start = point_of(rank);
    if (undersides[rank] == NO_INDEX ||
        std::min(ends[rank] - start.z, start.z - solid.surface.bounds().low.z) < solid.negligible)
      continue;
    if (rests_on_material(solid, start) || solid.surface.contains(start + solid.negligible / 2 * kDown)) continue;
    // A point within a face tells which primitive made it.
    const auto inward = center_of(solid.surface.triangle(undersides[rank])) - start;
    islands.push_back(start + std::min(1.0, solid.negligible / 5 / std::max(inward.z, 1e-9)) * inward);
  }
  return islands;
}

}  // namespace kerf::checking
