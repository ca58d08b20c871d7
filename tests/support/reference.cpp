#include "support/reference.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "support/shapes.hpp"
#include "util/overloaded.hpp"

namespace kerf::test {
namespace {

using glm::dvec3;
constexpr double kFar = 1e15;

/// The distances at which a ray enters and leaves a solid, in turn.
using Spans = std::vector<double>;

template <class Keep>
Spans merge(const Spans& a, const Spans& b, Keep keep) {
  Spans all;
  std::ranges::merge(a, b, std::back_inserter(all));
  const auto inside = [](const Spans& spans, double t) {
    return (std::ranges::upper_bound(spans, t) - spans.begin()) % 2 == 1;
  };
  Spans result;
  for (const double t : all) {
    if (keep(inside(a, t), inside(b, t)) != (result.size() % 2 == 1)) result.push_back(t);
  }
  return result;
}

Spans both(const Spans& a, const Spans& b) { return merge(a, b, std::logical_and()); }

/// A polynomial in t, lowest power first.
using Polynomial = std::vector<double>;

double value_at(const Polynomial& p, double t) {
  double value = 0;
  for (size_t i = p.size(); i-- > 0;) value = value * t + p[i];
  return value;
}

/// Where the polynomial is negative. Between the roots of its derivative it is monotonic, so bisection finds every
/// root.
Spans negative_spans(const Polynomial& p) {
  Spans ends{-kFar};
  if (p.size() > 2) {
    Polynomial derivative;
    for (size_t i = 1; i < p.size(); ++i) derivative.push_back(static_cast<double>(i) * p[i]);
    std::ranges::copy(negative_spans(derivative), std::back_inserter(ends));
  }
  ends.push_back(kFar);
  Spans spans;
  if (value_at(p, -kFar) < 0) spans.push_back(-kFar);
  for (size_t i = 0; i + 1 < ends.size(); ++i) {
    double low = ends[i];
    double high = ends[i + 1];
    const bool starts_inside = value_at(p, low) < 0;
    if (starts_inside == (value_at(p, high) < 0)) continue;
    if (p.size() == 2) low = high = -p[0] / p[1];
    for (double t = (low + high) / 2; high - low > 1e-13 * (1 + std::abs(t)); t = (low + high) / 2) {
      ((value_at(p, t) < 0) == starts_inside ? low : high) = t;
    }
    spans.push_back(low);
  }
  if (spans.size() % 2 == 1) spans.push_back(kFar);
  return spans;
}

struct Line {
  dvec3 o, d;

  [[nodiscard]] Spans slab(int axis, double low, double high) const {
    return both(negative_spans({o[axis] - high, d[axis]}), negative_spans({low - o[axis], -d[axis]}));
  }
  [[nodiscard]] Spans box(const dvec3& low, const dvec3& high) const {
    return both(slab(0, low.x, high.x), both(slab(1, low.y, high.y), slab(2, low.z, high.z)));
  }
  /// The squared distance from the origin, over the axes that `mask` keeps, less `less`.
  [[nodiscard]] Polynomial squared(const dvec3& mask, double less) const {
    return {glm::dot(o * mask, o) - less, 2 * glm::dot(o * mask, d), glm::dot(d * mask, d)};
  }
  /// Cuts `spans` down to the inside of the facets between two regular polygons, given as radius and height.
  [[nodiscard]] Spans within_band(Spans spans, int sides, const glm::dvec2& lower, const glm::dvec2& upper) const {
    for (int i = 0; i < sides; ++i) {
      const auto corner = [&](int k, const glm::dvec2& ring) {
        const double angle = glm::radians(360.0 * k / sides);
        return dvec3(ring.x * std::cos(angle), ring.x * std::sin(angle), ring.y);
      };
      const auto normal = glm::cross(corner(i + 1, {1, 0}) - corner(i, {1, 0}), corner(i, upper) - corner(i, lower));
      spans = both(spans, negative_spans({glm::dot(normal, o - corner(i, lower)), glm::dot(normal, d)}));
    }
    return spans;
  }
  [[nodiscard]] Spans sphere(const Sphere& s) const {
    if (s.sides == 0) return negative_spans(squared(dvec3(1), s.radius * s.radius));
    const int rings = (s.sides + 1) / 2;
    const auto ring = [&](int i) {
      const double polar = glm::radians(180 * (i + 0.5) / rings);
      return s.radius * glm::dvec2(std::sin(polar), std::cos(polar));
    };
    auto spans = slab(2, -ring(0).y, ring(0).y);
    for (int i = 1; i < rings; ++i) spans = within_band(spans, s.sides, ring(i), ring(i - 1));
    return spans;
  }
  [[nodiscard]] Spans cone(const Cone& c) const {
    if (c.facets.count > 0)
      return within_band(slab(2, c.bottom, c.top), c.facets.count, {c.radius, c.bottom}, {c.top_radius, c.top});
    const double slope = (c.top_radius - c.radius) / (c.top - c.bottom);
    const double r = c.radius + slope * (o.z - c.bottom);
    auto p = squared({1, 1, 0}, r * r);
    p[1] -= 2 * r * slope * d.z;
    p[2] -= slope * d.z * slope * d.z;
    return both(negative_spans(p), slab(2, c.bottom, c.top));
  }
  /// (|p|^2 + R^2 - r^2)^2 < 4 R^2 (x^2 + y^2), or the core in which a fat torus overlaps itself.
  [[nodiscard]] Spans torus(const Torus& t) const {
    const auto a = squared(dvec3(1), t.tube_radius * t.tube_radius - t.radius * t.radius);
    const auto b = squared({1, 1, 0}, 0);
    Polynomial p(5);
    for (size_t i = 0; i < 9; ++i) p[i / 3 + i % 3] += a[i / 3] * a[i % 3];
    for (size_t i = 0; i < 3; ++i) p[i] -= 4 * t.radius * t.radius * b[i];
    return merge(negative_spans(p), negative_spans(a), std::logical_or());
  }
};

Line into(const Node& node, const Line& line, double time) {
  auto placed = node.transform;
  if (node.spin)
    placed = glm::rotate(glm::dmat4(1), glm::radians(node.spin->degrees_per_second * time), node.spin->axis) * placed;
  const auto inverse = glm::inverse(placed);
  return {inverse * glm::dvec4(line.o, 1), inverse * glm::dvec4(line.d, 0)};
}

Spans spans_of(const Node& node, const Line& outer, double time) {
  const Line line = into(node, outer, time);
  const auto combined = [&](CsgOp how) {
    Spans spans;
    for (size_t i = 0; i < node.children.size(); ++i) {
      spans = merge(spans, spans_of(*node.children[i], line, time), [&](bool a, bool b) {
        return i == 0 ? b : how == CsgOp::intersect ? a && b : how == CsgOp::subtract ? a && !b : a || b;
      });
    }
    return spans;
  };
  return std::visit(
      Overloaded{combined, [&](const Box& box) { return line.box(box.low, box.high); },
                 [&](const Sphere& s) { return line.sphere(s); }, [&](const Cone& cone) { return line.cone(cone); },
                 [&](const Torus& torus) { return line.torus(torus); },
                 [&](Plane) {
                   return negative_spans({line.o.z, line.d.z});
                 },
                 [&](const MeshPtr& mesh) { return line.box(mesh->bounds.low, mesh->bounds.high); }},
      node.shape);
}

/// Spans and gaps shorter than `sliver` are what rounding left of flush faces.
double first_surface(const Node& node, const Line& line, double time, double sliver) {
  double nearest = kFar;
  if (node.is(CsgOp::group)) {
    for (const auto& child : node.children) {
      nearest = std::min(nearest, first_surface(*child, into(node, line, time), time, sliver));
    }
    return nearest;
  }
  const auto spans = spans_of(node, line, time);
  for (size_t i = 0; i < spans.size(); ++i) {
    if (i + 1 < spans.size() && spans[i + 1] - spans[i] < sliver) {
      ++i;
    } else if (spans[i] > 0) {
      return spans[i];
    }
  }
  return nearest;
}

}  // namespace

double reference_distance(const Node& tree, const dvec3& origin, const dvec3& direction) {
  static_assert(kFar >= kReferenceMiss);
  return first_surface(tree, {origin, direction}, 0, 1e-9);
}

int expect_reference_hits(const Scene& scene, const std::vector<Ray>& rays, double scale, double time,
                          const DeviceOptions& device) {
  const double tolerance = 2e-4 * scale;
  const auto found = cast(scene, rays, {.time = time, .device = device}).distances;
  int hits = 0;
  for (size_t i = 0; i < rays.size(); ++i) {
    const Line line{glm::make_vec3(rays[i].origin.data()), glm::make_vec3(rays[i].direction.data())};
    const auto answer = [&](const dvec3& nudge, double sliver = 1e-9) {
      return first_surface(scene.root, {line.o + 1e-5 * scale * nudge, line.d}, time, sliver * scale);
    };
    const double expected = answer(dvec3(0));
    const auto agrees = [&](double t) { return std::abs(std::min(t, kFar) - expected) < tolerance + 2e-4 * expected; };
    if (agrees(found[i])) {
      hits += expected < kFar ? 1 : 0;
    } else if (agrees(answer(dvec3(0), 1e-4)) &&
               std::ranges::all_of(std::array<dvec3, 4>{{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}}, agrees,
                                   answer)) {
      ADD_FAILURE() << "ray " << i << ": expected " << expected << ", found " << found[i];
    }
  }
  return hits;
}

}  // namespace kerf::test
