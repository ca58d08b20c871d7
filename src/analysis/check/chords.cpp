#include "analysis/check/chords.hpp"

#include <numeric>
#include <set>

#include "solid/disjoint_sets.hpp"

namespace kerf::checking {
namespace {

/// Faces oppose each other within 15 degrees. Along the normal, a prism of 13 sides then measures within 3% of its
/// width.
constexpr double kOpposingSine = 0.26, kOpposingCosine = 0.9656;
/// A flank leans by up to 80 degrees.
constexpr double kFlankCosine = 0.17;
/// A groove that turns by less than 30 degrees has a face that opposes all that the groove itself would.
constexpr double kGrooveCosine = 0.866;
constexpr double kTinyShare = 0.1;

double sine_of(double cosine) { return std::sqrt(std::max(1 - cosine * cosine, 0.0)); }

bool is_unobstructed(const MeshTree& surface, const glm::dvec4& chord, const glm::dvec3& direction) {
  const double margin = PrintedSolid::epsilon_at(chord) + 1e-6 * chord.w;
  return chord.w > margin && !surface.cast(chord, direction, margin, chord.w - margin);
}

/// Whether some of the box is in front of each plane. Their offsets count from `origin`.
bool may_meet(const Bounds& box, const auto& planes, const glm::dvec3& origin) {
  const auto center = box.center() - origin;
  const auto half = box.size() / 2.0;
  return std::ranges::all_of(planes, [&](const glm::dvec4& plane) {
    return glm::dot(glm::dvec3(plane), center) + glm::dot(glm::abs(glm::dvec3(plane)), half) + plane.w >= 0;
  });
}

/// The space behind a triangle.
class Prism {
 public:
  Prism(const PrintedSolid& solid, std::uint32_t triangle, double depth)
      : solid_(solid),
        surface_(solid.surface),
        triangle_(triangle),
        origin_(surface_.triangle(triangle)[0]),
        inward_(-surface_.normal(triangle)),
        bounds_(bounds_of(surface_.triangle(triangle))),
        planes_{{{inward_, 0}, {-inward_, depth}}} {
    bounds_.add(bounds_.moved(depth * inward_));
    for (std::uint32_t i = 0; i < 3; ++i) {
      const auto way = surface_.way_in(3 * triangle + i);
      planes_.at(2 + i) = {way, glm::dot(way, origin_ - surface_.edge(3 * triangle + i)[0])};
    }
  }

  /// Calls `visit` with at least each triangle within it that faces away, and the cosine by which it does.
  void for_each_exit(const auto& visit) const {
    const auto overlaps = [&](const Bounds& box) { return box.overlaps(bounds_) && may_meet(box, planes_, origin_); };
    surface_.for_each(overlaps, [&](std::uint32_t other) {
      if (const double cosine = glm::dot(surface_.normal(other), inward_); cosine > 1e-3) visit(other, cosine);
    });
  }

  void add_face(std::uint32_t other, double cosine, std::vector<ChordBundle>& bundles) const {
    add(surface_.triangle(other), sine_of(cosine), other, bundles);
  }

  void add_edges_and_vertices(std::uint32_t other, std::vector<ChordBundle>& bundles) const {
    for (auto half_edge = 3 * other; half_edge < 3 * other + 3; ++half_edge) {
      const auto edge = surface_.edge(half_edge);
      const double taper = std::abs(glm::dot(glm::normalize(edge[1] - edge[0]), inward_));
      if (taper <= kOpposingSine && is_crease_across(half_edge)) add(edge, taper, other, bundles);
      if (is_nearest_of_its_fan(half_edge)) add(std::span(edge).first(1), 0, other, bundles);
    }
  }

 private:
  [[nodiscard]] double height(const glm::dvec4& plane, const glm::dvec3& point) const {
    return glm::dot(plane, glm::dvec4(point - origin_, 1));
  }

  /// Whether the edge is a ridge or a groove as seen from here, and neither of its faces opposes by itself.
  [[nodiscard]] bool is_crease_across(std::uint32_t half_edge) const {
    const auto twin = solid_.twins[half_edge];
    const double other_cosine = glm::dot(surface_.normal(twin / 3), inward_);
    return other_cosine > 0 && other_cosine < kOpposingCosine &&
           glm::dot(surface_.way_in(half_edge), inward_) * glm::dot(surface_.way_in(twin), inward_) > 0;
  }

  /// Whether the half-edge starts at the bottom of a pit.
  [[nodiscard]] bool is_nearest_of_its_fan(std::uint32_t first) const {
    auto half_edge = first;
    do {
      const auto [from, to] = surface_.edge(half_edge);
      if (glm::dot(to - from, inward_) <= kOpposingSine * glm::distance(from, to)) return false;
      half_edge = solid_.twins[half_edge];
      half_edge += half_edge % 3 == 2 ? -2 : 1;
    } while (half_edge != first);
    return true;
  }

  /// Sutherland and Hodgman (1974). A segment and a point are polygons too.
  [[nodiscard]] std::vector<glm::dvec3> clip(std::span<const glm::dvec3> feature) const {
    for (const auto& plane : planes_) {
      if (std::ranges::all_of(feature, [&](const glm::dvec3& point) { return height(plane, point) < 0; })) return {};
    }
    std::vector polygon(feature.begin(), feature.end());
    std::vector<glm::dvec3> kept;
    for (const auto& plane : planes_) {
      for (size_t i = 0; i < polygon.size(); ++i) {
        const auto& next = polygon[(i + 1) % polygon.size()];
        const double from = height(plane, polygon[i]);
        const double to = height(plane, next);
        if (from >= 0) kept.push_back(polygon[i]);
        if (from * to < 0) kept.push_back(glm::mix(polygon[i], next, from / (from - to)));
      }
      polygon.swap(kept);
      kept.clear();
    }
    return polygon;
  }

  void add(std::span<const glm::dvec3> feature, double taper, std::uint32_t other,
           std::vector<ChordBundle>& bundles) const {
    const auto polygon = clip(feature);
    if (polygon.size() < feature.size()) return;
    ChordBundle bundle{{}, inward_, taper, triangle_, other};
    for (const auto& point : polygon) {
      const double depth = std::max(height(planes_[0], point), 0.0);
      bundle.corners.emplace_back(point - depth * inward_, depth);
    }
    // The other side runs the other way round.
    std::ranges::reverse(bundle.corners);
    // What only grazes the prism belongs to the next one.
    const double extent = glm::length(bounds_of(polygon).size());
    const double rounding = 1e-6 * glm::length(bounds_.size());
    if ((feature.size() == 3 && bundle.area() <= rounding * extent) || (feature.size() > 1 && extent <= rounding))
      return;
    if (is_unobstructed(surface_, bundle.center(), inward_)) bundles.push_back(std::move(bundle));
  }

  const PrintedSolid& solid_;
  const MeshTree& surface_;
  std::uint32_t triangle_;
  glm::dvec3 origin_, inward_;
  Bounds bounds_;
  std::array<glm::dvec4, 5> planes_;  ///< They face inwards, and count from `origin_`.
};

/// The sharp, concave edges, and the chords between them.
class Grooves {
 public:
  explicit Grooves(const PrintedSolid& solid) : solid_(solid), surface_(solid.surface) {
    std::vector<FloatBox> boxes;
    for (std::uint32_t half_edge = 0; half_edge < solid.twins.size(); ++half_edge) {
      const auto twin = solid.twins[half_edge];
      const auto& normal = surface_.normal(half_edge / 3);
      if (half_edge > twin || glm::dot(normal, surface_.normal(twin / 3)) > kGrooveCosine) continue;
      if (!(glm::dot(normal, surface_.way_in(twin)) > 0)) continue;
      half_edges_.push_back(half_edge);
      boxes.push_back(float_box(bounds_of(surface_.edge(half_edge))));
    }
    tree_ = {boxes, solid.stop};
  }

  [[nodiscard]] std::vector<ChordBundle> find_necks(double depth) const {
    return solid_.collect<ChordBundle>(half_edges_.size(), [&](std::uint32_t own, std::vector<ChordBundle>& bundles) {
      const auto half_edge = half_edges_[own];
      const auto edge = surface_.edge(half_edge);
      const auto around = bounds_of(edge).grown(glm::dvec3(depth));
      const auto along = glm::normalize(edge[1] - edge[0]);
      const std::array<glm::dvec4, 4> fan{{{along, 0},
                                           {-along, length_of(edge)},
                                           {-surface_.way_in(half_edge), 0},
                                           {-surface_.way_in(solid_.twins[half_edge]), 0}}};
      tree_.for_each([&](const Bounds& box) { return box.overlaps(around) && may_meet(box, fan, edge[0]); },
                     [&](std::uint32_t other) { add_neck(half_edge, half_edges_[other], depth, bundles); });
    });
  }

 private:
  /// Whether both faces of the groove fall away behind a chord that leaves it in that direction.
  [[nodiscard]] bool points_along(std::uint32_t half_edge, const glm::dvec3& direction) const {
    return glm::dot(surface_.way_in(half_edge), direction) < -0.02 &&
           glm::dot(surface_.way_in(solid_.twins[half_edge]), direction) < -0.02;
  }

  void add_neck(std::uint32_t own, std::uint32_t other, double depth, std::vector<ChordBundle>& bundles) const {
    const auto a = surface_.edge(own);
    const auto b = surface_.edge(other);
    const auto along = glm::normalize(a[1] - a[0]);
    const bool are_parallel = std::abs(glm::dot(along, glm::normalize(b[1] - b[0]))) > kOpposingCosine;
    // Grooves that run side by side are measured where they do, and others where they cross or else from the middle.
    auto span = are_parallel ? Segment{closest_point(a, b[0]), closest_point(a, b[1])} : a;
    if (length_of(span) <= 1e-6 * length_of(a)) return;
    auto chord = closest_points(a, b);
    const auto is_square_to = [&](const Segment& edge) {
      return std::abs(glm::dot(chord[1] - chord[0], edge[1] - edge[0])) < 1e-3 * length_of(chord) * length_of(edge);
    };
    if (!are_parallel && is_square_to(a) && is_square_to(b)) {
      for (const int end : {0, 1}) span.at(end) = closest_point(a, chord[0] + (end - 0.5) * length_of(chord) * along);
    } else {
      const double share = glm::dot(center_of(span) - b[0], along) / glm::dot(b[1] - b[0], along);
      if (!(std::abs(share - 0.5) <= 0.5001)) return;
      chord = {center_of(span), glm::mix(b[0], b[1], share)};
    }
    const double width = length_of(chord);
    const auto direction = (chord[1] - chord[0]) / width;
    if (!(width < depth) || !points_along(own, direction) || !points_along(other, -direction)) return;
    if (!is_unobstructed(surface_, {chord[0], width}, direction)) return;
    if (glm::dot(span[1] - span[0], along) < 0) std::swap(span[0], span[1]);
    for (const auto half_edge : {own, solid_.twins[own]}) {
      const auto step = width / 2 * surface_.way_in(half_edge);
      bundles.push_back({{{span[0], width}, {span[1], width}, {span[1] + step, width}, {span[0] + step, width}},
                         direction,
                         0,
                         half_edge / 3,
                         other / 3,
                         true});
      std::swap(span[0], span[1]);
    }
  }

  const PrintedSolid& solid_;
  const MeshTree& surface_;
  std::vector<std::uint32_t> half_edges_;
  BoxTree tree_;
};

/// For a triangle that is tiny beside the depth, one ray stands for the prism.
void add_by_ray(const MeshTree& surface, std::uint32_t triangle, double depth, std::vector<ChordBundle>& bundles) {
  const auto corners = surface.triangle(triangle);
  const auto from = center_of(corners);
  const auto inward = -surface.normal(triangle);
  const auto exit = surface.cast(from, inward, PrintedSolid::epsilon_at(from), depth);
  const double cosine = exit ? glm::dot(surface.normal(exit->triangle), inward) : 0;
  if (!exit || cosine < kOpposingCosine) return;
  auto& bundle = bundles.emplace_back(ChordBundle{{}, inward, sine_of(cosine), triangle, exit->triangle});
  for (const auto& corner : corners) {
    const double length = exit->distance + glm::dot(from - corner, surface.normal(exit->triangle)) / cosine;
    bundle.corners.emplace_back(corner, std::max(length, 0.0));
  }
}

/// For each triangle, the first of the flat face that it is part of.
std::vector<std::uint32_t> flat_faces(const PrintedSolid& solid) {
  const auto& surface = solid.surface;
  solid::DisjointSets sets(surface.size());
  for (std::uint32_t half_edge = 0; half_edge < solid.twins.size(); ++half_edge) {
    if (glm::distance(surface.normal(half_edge / 3), surface.normal(solid.neighbor(half_edge))) < 1e-4)
      sets.join(half_edge / 3, solid.neighbor(half_edge));
  }
  std::vector<std::uint32_t> faces(surface.size());
  for (std::uint32_t i = 0; i < faces.size(); ++i) faces[i] = sets.root_of(i);
  return faces;
}

}  // namespace

glm::dvec4 ChordBundle::center() const {
  return std::accumulate(corners.begin(), corners.end(), glm::dvec4(0)) / static_cast<double>(corners.size());
}

std::vector<Triangle> ChordBundle::triangles() const {
  std::vector<Triangle> fan;
  for (size_t i = 2; i < corners.size(); ++i) fan.push_back({corners[0], corners[i - 1], corners[i]});
  return fan;
}

double ChordBundle::area() const {
  double sum = 0;
  for (size_t i = 2; i < corners.size(); ++i) sum += area_of({corners[0], corners[i - 1], corners[i]});
  return sum;
}

std::vector<ChordBundle> find_normal_chords(const PrintedSolid& solid, double depth) {
  auto all = solid.collect<ChordBundle>(solid.surface.size(), [&](std::uint32_t own, std::vector<ChordBundle>& found) {
    if (solid.surface.normal(own) == glm::dvec3(0)) return;
    if (kTinyShare * depth > glm::length(bounds_of(solid.surface.triangle(own)).size()))
      return add_by_ray(solid.surface, own, depth, found);
    const Prism prism(solid, own, depth);
    prism.for_each_exit([&](std::uint32_t other, double cosine) {
      cosine >= kOpposingCosine ? prism.add_face(other, cosine, found) : prism.add_edges_and_vertices(other, found);
    });
  });
  std::ranges::move(Grooves(solid).find_necks(depth), std::back_inserter(all));
  return all;
}

std::vector<ChordBundle> find_flanks(const PrintedSolid& solid, const std::vector<ChordBundle>& bundles, double depth) {
  const auto faces = flat_faces(solid);
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
  std::vector<bool> has_pair(faces.size());
  for (const auto& bundle : bundles) {
    if (bundle.is_neck || glm::dot(solid.surface.normal(bundle.opposite), bundle.direction) >= kOpposingCosine)
      continue;
    pairs.emplace(faces[bundle.triangle], faces[bundle.opposite]);
    has_pair[faces[bundle.triangle]] = true;
  }
  return solid.collect<ChordBundle>(faces.size(), [&](std::uint32_t own, std::vector<ChordBundle>& found) {
    if (!has_pair[faces[own]]) return;
    const Prism prism(solid, own, depth);
    prism.for_each_exit([&](std::uint32_t other, double cosine) {
      if (cosine > kFlankCosine && pairs.contains({faces[own], faces[other]})) prism.add_face(other, cosine, found);
    });
  });
}

}  // namespace kerf::checking
