// Each formula is written once, for both kinds of number. With coordinates of 52 bits, a normal has 106, a point where
// three planes meet has 375 in homogeneous form, and its height over a fourth has 483.
#include "solid/predicates.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "scene/bounds.hpp"

namespace kerf::solid {
namespace {

using Wide = boost::multiprecision::int512_t;

/// A point whose doubles may be farther off than this many steps of the grid is worked out exactly. It is below the
/// tolerance within which vertices are welded.
constexpr double kLargestError = 0x1p20;
/// Of rounding a point's coordinates to doubles.
constexpr double kLeastError = 2;

constexpr double kRounding = 1.2e-16;

}  // namespace

static Bounded operator+(const Bounded& a, const Bounded& b) {
  return {a.value + b.value, a.error + b.error + kRounding * std::abs(a.value + b.value)};
}
static Bounded operator-(const Bounded& a, const Bounded& b) { return a + Bounded{-b.value, b.error}; }
static Bounded operator*(const Bounded& a, const Bounded& b) {
  return {a.value * b.value, a.error * (std::abs(b.value) + b.error) + std::abs(a.value) * b.error +
                                 kRounding * std::abs(a.value * b.value)};
}

namespace {

/// Boost's own conversion takes as long as several products.
double to_double(const Wide& number) {
  constexpr double kBase = 1.0 + static_cast<double>(std::numeric_limits<boost::multiprecision::limb_type>::max());
  double sum = 0;
  for (auto i = number.backend().size(); i-- > 0;) sum = sum * kBase + static_cast<double>(number.backend().limbs()[i]);
  return sum * number.sign();
}

template <class T>
using Vector = std::array<T, 3>;

template <class T>
Vector<T> vector_between(const GridPoint& from, const GridPoint& to) {
  const auto number = [&](int axis) {
    if constexpr (std::is_same_v<T, Wide>) {
      return Wide(static_cast<std::int64_t>(to[axis] - from[axis]));
    } else {
      return Bounded{to[axis] - from[axis]};
    }
  };
  return {number(0), number(1), number(2)};
}

template <class T>
T dot_product(const Vector<T>& a, const Vector<T>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class T>
Vector<T> cross_product(const Vector<T>& a, const Vector<T>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector<Wide> normal_through(const GridPoint* const* points) {
  return cross_product(vector_between<Wide>(*points[0], *points[1]), vector_between<Wide>(*points[0], *points[2]));
}

/// The point `base + offset / weight`.
template <class T>
struct Homogeneous {
  GridPoint base;
  Vector<T> offset;
  T weight;
};

/// `normal_of` gives that of the point's first, second or third plane.
template <class T>
Homogeneous<T> construct(const ImplicitPoint& point, const auto& normal_of) {
  const auto& given = point.definition;
  const Vector<T> first = normal_of(0);
  if (given[5] == nullptr) {
    const auto along = vector_between<T>(*given[3], *given[4]);
    const T depth = dot_product(first, vector_between<T>(*given[3], *given[0]));
    return {*given[3], {along[0] * depth, along[1] * depth, along[2] * depth}, dot_product(first, along)};
  }
  // Cramer's rule.
  const Vector<T> second = normal_of(1);
  const Vector<T> third = normal_of(2);
  const auto u = cross_product(third, first);
  const auto v = cross_product(first, second);
  const T s = dot_product(second, vector_between<T>(*given[0], *given[3]));
  const T t = dot_product(third, vector_between<T>(*given[0], *given[6]));
  return {*given[0], {s * u[0] + t * v[0], s * u[1] + t * v[1], s * u[2] + t * v[2]}, dot_product(third, v)};
}

Homogeneous<Wide> construct_exactly(const ImplicitPoint& point) {
  return construct<Wide>(point, [&](size_t plane) { return normal_through(&point.definition.at(3 * plane)); });
}

[[gnu::flatten]] Homogeneous<Bounded> construct_roughly(const ImplicitPoint& point,
                                                        const std::array<const GridPlane*, 3>& planes) {
  return construct<Bounded>(point, [&](size_t plane) {
    const auto& [points, normal, error] = *planes[plane];
    return Vector<Bounded>{{{normal.x, error.x}, {normal.y, error.y}, {normal.z, error.z}}};
  });
}

/// Fills in the point's doubles, and returns the sign of its weight.
int approximate(ImplicitPoint& point, const std::array<const GridPlane*, 3>& planes) {
  const auto rough = construct_roughly(point, planes);
  const auto& weight = rough.weight;
  if (std::abs(weight.value) > 2 * weight.error) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto& [value, error] = rough.offset.at(axis);
      const double offset = value / weight.value;
      point.rough[axis] = rough.base[axis] + offset;
      point.error[axis] = kLeastError + 1e-15 * std::abs(offset) +
                          2 * (error + std::abs(offset) * weight.error) / std::abs(weight.value);
    }
    if (max_component(point.error) <= kLargestError) return weight.value > 0 ? 1 : -1;
  }
  const auto exact = construct_exactly(point);
  if (exact.weight == 0) return 0;
  for (int axis = 0; axis < 3; ++axis)
    point.rough[axis] = exact.base[axis] + to_double(exact.offset.at(axis)) / to_double(exact.weight);
  point.error = kLeastError + 1e-15 * (glm::abs(point.rough) + glm::abs(exact.base));
  return exact.weight.sign();
}

/// The sign of the point's height over the plane through `origin`.
int height_sign(const Vector<Wide>& normal, const GridPoint& origin, const ImplicitPoint& point) {
  const auto [base, offset, weight] = construct_exactly(point);
  const Wide height = dot_product(normal, vector_between<Wide>(origin, base)) * weight + dot_product(normal, offset);
  return height.sign() * weight.sign();
}

}  // namespace

ImplicitPoint intersect_segment(const GridPlane& plane, const GridPoint& from, const GridPoint& to) {
  const auto& [a, b, c] = plane.points;
  ImplicitPoint point{.rough = from, .definition = {a, b, c, &from, &to}};
  approximate(point, {&plane});
  return point;
}

TriplePoint intersect_planes(const GridPlane& a, const GridPlane& b, const GridPlane& c) {
  TriplePoint triple{};
  auto* next = triple.point.definition.data();
  for (const auto* plane : {&a, &b, &c}) next = std::copy_n(plane->points.data(), 3, next);
  triple.handedness = approximate(triple.point, {&a, &b, &c});
  return triple;
}

bool is_exactly_in_front(const GridPlane& plane, const ImplicitPoint& point) {
  if (point.definition[0] == nullptr) return is_exactly_in_front(plane, point.rough);
  return height_sign(normal_through(plane.points.data()), *plane.points[0], point) > 0;
}

bool is_exactly_in_front(const GridPlane& plane, const GridPoint& point) {
  return dot_product(normal_through(plane.points.data()), vector_between<Wide>(*plane.points[0], point)) > 0;
}

bool is_exactly_below(const ImplicitPoint& point, int axis, double position) {
  Vector<Wide> normal{};
  normal.at(axis) = 1;
  return height_sign(normal, GridPoint(position), point) < 0;
}

}  // namespace kerf::solid
