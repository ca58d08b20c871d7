#include "io/drawing/dxf/spline.hpp"

#include <algorithm>

namespace kerf::drawings {
namespace {

/// A non-uniform rational B-spline.
struct Nurbs {
  static constexpr int kHighestDegree = 25;

  int degree;
  std::vector<glm::dvec3> controls;  ///< In homogeneous coordinates.
  std::vector<double> knots;

  /// By de Boor's algorithm. `u` is between knot `span` and the next, which differ.
  [[nodiscard]] glm::dvec2 point_at(int span, double u) const {
    std::array<glm::dvec3, kHighestDegree + 1> points{};
    std::copy_n(&controls[span - degree], degree + 1, points.begin());
    for (int level = 1; level <= degree; ++level) {
      for (int i = degree; i >= level; --i) {
        const double low = knots[span - degree + i];
        points.at(i) = glm::mix(points.at(i - 1), points.at(i), (u - low) / (knots[span + 1 + i - level] - low));
      }
    }
    return glm::dvec2(points.at(degree)) / points.at(degree).z;
  }

  /// LibreCAD has written splines without knots.
  void make_uniform(bool is_closed) {
    for (int i = 0; is_closed && i < degree; ++i) controls.push_back(controls[i]);
    const auto count = static_cast<int>(controls.size());
    for (int i = 0; i <= count + degree; ++i) knots.push_back(is_closed ? i : std::clamp(i, degree, count));
  }
};

}  // namespace

Polyline trace_spline(const DxfRecord& entity, int segments, Ledger& ledger) {
  enum { kKnot = 40, kWeight = 41, kDegree = 71 };
  const auto refuse = [&](std::string_view cause) {
    ledger.warn(entity.location(), fmt::format("a SPLINE is left out, as {}", cause));
    return Polyline();
  };
  Nurbs curve{.degree = static_cast<int>(entity.number(kDegree, 3)), .knots = entity.numbers(kKnot)};
  const auto xs = entity.numbers(kDxfPoint);
  const auto ys = entity.numbers(kDxfPoint + 10);
  const auto weights = entity.numbers(kWeight);
  if (curve.degree < 1 || curve.degree > Nurbs::kHighestDegree) return refuse("its degree is not from 1 to 25");
  if (std::ssize(xs) <= curve.degree || xs.size() != ys.size()) return refuse("it lacks control points");
  for (size_t i = 0; i < xs.size(); ++i)
    curve.controls.push_back(glm::dvec3(xs[i], ys[i], 1) * (i < weights.size() && weights[i] > 0 ? weights[i] : 1));
  const bool is_closed = (entity.flags() & 1) != 0;
  if (curve.knots.empty()) curve.make_uniform(is_closed);
  if (curve.knots.size() != curve.controls.size() + curve.degree + 1 || !std::ranges::is_sorted(curve.knots))
    return refuse("its knots do not fit its control points");

  if (curve.degree == 1) segments = 1;
  Polyline points;
  for (int span = curve.degree; span < std::ssize(curve.controls); ++span) {
    if (curve.knots[span] == curve.knots[span + 1]) continue;
    ledger.spend(segments);
    for (int i = points.empty() ? 0 : 1; i <= segments; ++i)
      points.push_back(curve.point_at(span, glm::mix(curve.knots[span], curve.knots[span + 1], 1.0 * i / segments)));
  }
  if (is_closed && !points.empty()) points.push_back(points.front());
  return points;
}

}  // namespace kerf::drawings
