#include "modeling/hull.hpp"

#include <libqhull_r/libqhull_r.h>
extern "C" {
#include <libqhull_r/poly_r.h>
}

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "modeling/meshing.hpp"
#include "modeling/region.hpp"
#include "scene/facets.hpp"
#include "util/fail.hpp"

namespace kerf::modeling {
namespace {

/// The corners of each face, counter-clockwise from outside.
using Hull = std::vector<Points>;

/// The directions in which points spread, from a tetrahedron that is grown greedily.
struct Spread {
  explicit Spread(const Points& points) {
    const auto farthest = [&](const auto& measure) {
      return std::ranges::max(points, {}, [&](const glm::dvec3& point) { return measure(point - points[0]); }) -
             points[0];
    };
    edge = farthest([](const glm::dvec3& to) { return glm::dot(to, to); });
    normal = glm::cross(edge, farthest([&](const glm::dvec3& to) { return glm::length(glm::cross(edge, to)); }));
    const double height =
        glm::dot(normal, farthest([&](const glm::dvec3& to) { return std::abs(glm::dot(normal, to)); }));
    const double noise = 1e-13 * (glm::length(edge) + glm::length(points[0]));
    has_area = glm::length(normal) > noise * glm::length(edge);
    has_volume = has_area && std::abs(height) > noise * glm::length(normal);
  }

  glm::dvec3 edge, normal;
  bool has_area, has_volume;
};

/// Qhull reports an error by a `longjmp`, which needs a target of ours once `qh_new_qhull` has returned. No local here
/// has a destructor for it to skip.
bool read_faces(qhT* qh, Hull& hull) {
  if (setjmp(qh->errexit) != 0) return false;
  qh->NOerrexit = False;
  for (facetT* facet = qh->facet_list; facet->next != nullptr; facet = facet->next) {
    hull.emplace_back();
    setT* vertices = qh_facet3vertex(qh, facet);
    for (int i = qh_setsize(qh, vertices); i-- > 0;)
      hull.back().push_back(glm::make_vec3(SETelemt_(vertices, i, vertexT)->point));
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
  if (points.size() < 4 || !Spread(points).has_volume) return {};
  const auto scale = shortening_of(bounds_of(points));
  for (auto& point : points) point *= scale;
  // Where merging nearly coplanar facets fails, joggling the input does not.
  for (const char* command : {"qhull Pp", "qhull Pp QJ"}) {
    auto hull = run_qhull(points, command);
    for (auto& face : hull) {
      for (auto& corner : face) corner /= scale;
    }
    if (!hull.empty()) return hull;
  }
  fail("Qhull finds no hull of its {} points", points.size());
}

void add_convex_face(const Points& corners, Triangles& surface) {
  for_each_triangle(0, corners.size() - 1, [&](size_t a, size_t b, size_t c) {
    surface.insert(surface.end(), {corners[a], corners[b], corners[c]});
  });
}

}  // namespace

Points distinct(Points points) {
  std::ranges::sort(points, {}, [](const glm::dvec3& point) { return std::tie(point.x, point.y, point.z); });
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

Triangles hull_surface(const Points& points) {
  Triangles surface;
  for (const auto& face : hull_of(points)) add_convex_face(face, surface);
  return surface;
}

Triangles any_hull_surface(const Points& points) {
  auto surface = hull_surface(points);
  if (!surface.empty() || points.empty()) return surface;
  const Spread spread(points);
  const auto [first, last] =
      std::ranges::minmax(points, {}, [&](const glm::dvec3& p) { return glm::dot(p, spread.edge); });
  if (!spread.has_area) return {first, last, last};
  const auto u = glm::normalize(spread.edge);
  const auto v = glm::normalize(glm::cross(spread.normal, u));
  Outline flat;
  for (const auto& point : points) flat.emplace_back(glm::dot(point - points[0], u), glm::dot(point - points[0], v));
  for (const auto& outline : convex_hull(std::move(flat))) {
    Points corners;
    for (const auto& corner : outline) corners.push_back(points[0] + corner.x * u + corner.y * v);
    add_convex_face(corners, surface);
  }
  append(surface, Triangles(surface.rbegin(), surface.rend()));
  return surface;
}

}  // namespace kerf::modeling
