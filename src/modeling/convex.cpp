#include "modeling/convex.hpp"

#include <libqhull_r/libqhull_r.h>
extern "C" {
#include <libqhull_r/poly_r.h>
}

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "modeling/region.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {

constexpr size_t kMostPieces = 2000;
/// A point is on a plane within this share of the operands' size. It is above the error of a float.
constexpr double kOnPlane = 2e-7;

struct HullFace {
  glm::dvec4 plane;  ///< Positive outside.
  Points corners;    ///< Counter-clockwise from outside.

  [[nodiscard]] double height_of(const glm::dvec3& point) const { return glm::dot(plane, glm::dvec4(point, 1)); }

  void sort_corners() {
    glm::dvec3 middle(0);
    for (const auto& corner : corners) middle += (corner - corners[0]) / static_cast<double>(corners.size());
    middle += corners[0];
    const auto u = corners[0] - middle;
    const auto v = glm::cross(glm::dvec3(plane), u);
    std::ranges::sort(
        corners, {}, [&](const glm::dvec3& p) { return std::atan2(glm::dot(p - middle, v), glm::dot(p - middle, u)); });
  }
};
using Hull = std::vector<HullFace>;

Points distinct(Points points) {
  std::ranges::sort(points, {}, [](const glm::dvec3& point) { return std::tie(point.x, point.y, point.z); });
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

/// Grows a tetrahedron greedily, and tests its height.
bool has_volume(const Points& points) {
  if (points.size() < 4) return false;
  const auto farthest = [&](const auto& measure) {
    return std::ranges::max(points, {}, [&](const glm::dvec3& point) { return measure(point - points[0]); }) -
           points[0];
  };
  const auto edge = farthest([](const glm::dvec3& to) { return glm::dot(to, to); });
  const auto normal =
      glm::cross(edge, farthest([&](const glm::dvec3& to) { return glm::length(glm::cross(edge, to)); }));
  const double height =
      glm::dot(normal, farthest([&](const glm::dvec3& to) { return std::abs(glm::dot(normal, to)); }));
  return std::abs(height) > 1e-11 * glm::length(normal) * (glm::length(edge) + glm::length(points[0])) &&
         glm::length(normal) > 1e-11 * glm::dot(edge, edge);
}

/// Qhull reports an error by a `longjmp`, which needs a target of ours once `qh_new_qhull` has returned. No local here
/// has a destructor for it to skip.
bool read_faces(qhT* qh, Hull& hull) {
  if (setjmp(qh->errexit) != 0) return false;
  qh->NOerrexit = False;
  for (facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
    hull.push_back({{facet->normal[0], facet->normal[1], facet->normal[2], facet->offset}});
    setT* vertices = qh_facet3vertex(qh, facet);
    for (int i = qh_setsize(qh, vertices); i-- > 0;)
      hull.back().corners.push_back(glm::make_vec3(SETelemt_(vertices, i, vertexT)->point));
    qh_settempfree(qh, &vertices);
  }
  qh->NOerrexit = True;
  return true;
}

/// Empty if Qhull fails.
Hull run_qhull(Points& points, std::string command) {
  // Qhull has no way to be quiet.
  static std::FILE* const messages = std::tmpfile();
  const auto release = [](qhT* qh) {
    int unused = 0;
    qh_freeqhull(qh, False);
    qh_memfreeshort(qh, &unused, &unused);
    delete qh;
  };
  const std::unique_ptr<qhT, decltype(release)> state(new qhT, release);
  qhT* qh = state.get();
  qh_zero(qh, messages);
  if (qh_new_qhull(qh, 3, static_cast<int>(points.size()), &points[0].x, False, command.data(), nullptr, messages) != 0)
    return {};
  Hull hull;
  return read_faces(qh, hull) ? hull : Hull();
}

Hull hull_of(const Points& all) {
  auto points = distinct(all);
  if (!has_volume(points)) return {};
  // Where merging nearly coplanar facets fails, joggling the input does not.
  for (const char* command : {"qhull Pp", "qhull Pp QJ"}) {
    if (auto hull = run_qhull(points, command); !hull.empty()) return hull;
  }
  fail("Qhull finds no hull of its {} points", points.size());
}

Points corners_of(const Hull& hull) {
  Points corners;
  for (const auto& face : hull) append(corners, face.corners);
  return distinct(std::move(corners));
}

/// The part on the inner side of a plane, by Sutherland-Hodgman clipping of each face. It is empty if that is flat.
Hull inner_part(const Hull& hull, const glm::dvec4& plane, double tolerance) {
  Hull part;
  HullFace cap{plane};
  bool has_inside = false;
  for (const auto& [own_plane, corners] : hull) {
    HullFace kept{own_plane};
    for (size_t i = 0; i < corners.size(); ++i) {
      const auto& next = corners[(i + 1) % corners.size()];
      const double from = cap.height_of(corners[i]);
      const double to = cap.height_of(next);
      has_inside |= from < -tolerance;
      if (from <= tolerance) kept.corners.push_back(corners[i]);
      if (std::abs(from) <= tolerance) cap.corners.push_back(corners[i]);
      if (std::min(from, to) >= -tolerance || std::max(from, to) <= tolerance) continue;
      // From the inner end, so that both faces of the edge get the same point.
      kept.corners.push_back(from < 0 ? glm::mix(corners[i], next, from / (from - to))
                                      : glm::mix(next, corners[i], to / (to - from)));
      cap.corners.push_back(kept.corners.back());
    }
    if (kept.corners.size() >= 3) part.push_back(std::move(kept));
  }
  if (!has_inside) return {};
  cap.corners = distinct(std::move(cap.corners));
  if (cap.corners.size() < 3) return part;
  cap.sort_corners();
  part.push_back(std::move(cap));
  return part;
}

/// Returns the common part, and adds the rest of the piece to `outside`, if that is given.
Hull split(Hull piece, const Hull& cutter, double tolerance, Pieces* outside, const std::stop_token& stop) {
  for (const auto& face : cutter) {
    throw_if_stopped(stop);
    const auto reaches_out = [&](const HullFace& own) {
      return std::ranges::any_of(own.corners,
                                 [&](const glm::dvec3& corner) { return face.height_of(corner) > tolerance; });
    };
    if (std::ranges::none_of(piece, reaches_out)) continue;
    if (outside != nullptr) outside->push_back(corners_of(inner_part(piece, -face.plane, tolerance)));
    if (outside != nullptr && outside->size() > kMostPieces) break;
    piece = inner_part(piece, face.plane, tolerance);
  }
  return piece;
}

double volume_of(const Triangles& surface) {
  double volume = 0;
  for (size_t i = 0; i < surface.size(); i += 3)
    volume +=
        glm::dot(surface[i] - surface[0], glm::cross(surface[i + 1] - surface[0], surface[i + 2] - surface[0])) / 6;
  return std::abs(volume);
}

}  // namespace

Triangles hull_surface(const Points& points) {
  Triangles surface;
  for (const auto& [plane, corners] : hull_of(points)) {
    for (size_t i = 2; i < corners.size(); ++i) surface.insert(surface.end(), {corners[0], corners[i - 1], corners[i]});
  }
  return surface;
}

Points hull_corners(const Points& points) {
  const auto hull = hull_of(points);
  return hull.empty() ? distinct(points) : corners_of(hull);
}

bool is_convex(const Triangles& surface) {
  const double whole = volume_of(hull_surface(surface));
  return std::abs(volume_of(surface) - whole) <= 1e-6 * whole;
}

std::optional<Pieces> combined(CsgOp op, Pieces a, const Pieces& b, const std::stop_token& stop) {
  const bool subtracts = op == CsgOp::subtract;
  Pieces result;
  for (const auto& other : b) {
    const auto cutter = hull_of(other);
    const auto reach = bounds_of(other);
    for (const auto& points : a) {
      const auto bounds = bounds_of(points);
      const double tolerance = kOnPlane * std::min(max_component(bounds.size()), max_component(reach.size())) +
                               1e-15 * max_component(bounds.reach());
      const auto piece = bounds.overlaps(reach) && !cutter.empty() ? hull_of(points) : Hull();
      const auto common = split(piece, cutter, tolerance, nullptr, stop);
      if (subtracts && !common.empty()) split(piece, cutter, tolerance, &result, stop);
      if (subtracts == common.empty()) result.push_back(subtracts ? points : corners_of(common));
      if (result.size() > kMostPieces) return std::nullopt;
    }
    if (subtracts) a = std::exchange(result, {});
  }
  return subtracts ? a : result;
}

std::optional<Pieces> minkowski_sum(const Pieces& a, const Pieces& b, const std::stop_token& stop) {
  if (a.size() * b.size() > kMostPieces) return std::nullopt;
  Pieces sums;
  for (const auto& piece : a) {
    const auto corners = hull_corners(piece);
    for (const auto& other : b) {
      throw_if_stopped(stop);
      const auto offsets = distinct(other);
      require_few_points(static_cast<double>(corners.size() * offsets.size()));
      Points points;
      for (const auto& p : corners) {
        for (const auto& q : offsets) points.push_back(p + q);
      }
      sums.push_back(hull_corners(points));
    }
  }
  return sums;
}

}  // namespace kerf::modeling
