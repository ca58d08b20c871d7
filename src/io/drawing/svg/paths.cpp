#include "io/drawing/svg/paths.hpp"

#include <algorithm>

#include "scene/degrees.hpp"

namespace kerf::drawings {
namespace {

/// At least four, and one more for each whole 18 degrees.
double svg_arc_segments(double degrees, double radius, const Fineness& fineness) {
  constexpr double kRounding = 1e-9;
  return std::max(std::floor(degrees / 18 + 4 + kRounding), fineness.sides(radius) * degrees / 360 - kRounding);
}

/// Follows the commands of a path's `d`.
class PathTracer {
 public:
  PathTracer(std::string_view data, const Fineness& fineness, Ledger& ledger)
      : scanner_(data), fineness_(fineness), ledger_(ledger) {}

  std::vector<Subpath> trace() {
    // A path that ends this near to its start is closed, in OpenSCAD.
    constexpr double kLargestGap = 0.1;
    scanner_.accept("none");
    while (!scanner_.at_end()) {
      const char letter = scanner_.character("MmLlHhVvCcSsQqTtAaZz", "a command");
      is_relative_ = letter >= 'a';
      auto command = static_cast<char>(letter | ' ');
      do {
        ledger_.spend(1);
        follow(command);
        previous_ = command;
        if (command == 'm') command = 'l';
      } while (command != 'z' && scanner_.at_number());
    }
    // So is the last subpath after any "z".
    if (std::ranges::any_of(subpaths_, &Subpath::is_closed)) subpaths_.back().is_closed = true;
    for (auto& [points, is_closed] : subpaths_)
      is_closed |= glm::distance(points.front(), points.back()) <= kLargestGap;
    return std::move(subpaths_);
  }

 private:
  void follow(char command) {
    if (command == 'm') return subpaths_.push_back({{at_ = next_point()}});
    if (subpaths_.empty() || subpaths_.back().is_closed) subpaths_.push_back({{at_}});
    const auto reflected = [&](std::string_view kin) {
      return kin.find(previous_) == std::string_view::npos ? at_ : 2.0 * at_ - control_;
    };
    switch (command) {
      case 'l': return line_to(next_point());
      case 'h': return line_to({scanner_.number() + origin().x, at_.y});
      case 'v': return line_to({at_.x, scanner_.number() + origin().y});
      case 'c': return curve_to(std::array{at_, next_point(), next_point(), next_point()});
      case 's': return curve_to(std::array{at_, reflected("cs"), next_point(), next_point()});
      case 'q': return curve_to(std::array{at_, next_point(), next_point()});
      case 't': return curve_to(std::array{at_, reflected("qt"), next_point()});
      case 'a': return follow_arc();
      default: subpaths_.back().is_closed = true; at_ = subpaths_.back().points.front();
    }
  }

  [[nodiscard]] glm::dvec2 origin() const { return is_relative_ ? at_ : glm::dvec2(0); }
  glm::dvec2 next_point() { return origin() + scanner_.point(); }
  void line_to(const glm::dvec2& point) { subpaths_.back().points.push_back(at_ = point); }

  /// By de Casteljau's algorithm.
  template <size_t kCount>
  void curve_to(const std::array<glm::dvec2, kCount>& controls) {
    const int segments = fineness_.curve_segments;
    ledger_.spend(segments);
    for (int step = 1; step < segments; ++step) {
      auto points = controls;
      for (size_t left = kCount - 1; left > 0; --left) {
        for (size_t i = 0; i < left; ++i) points[i] += (points[i + 1] - points[i]) * (1.0 * step / segments);
      }
      line_to(points[0]);
    }
    line_to(controls.back());
    control_ = controls[kCount - 2];
  }

  /// SVG 1.1, appendix F.6. It works in the space where the ellipse is a unit circle.
  void follow_arc() {
    const auto radii = glm::abs(scanner_.point());
    const glm::dmat2 turn(turning(scanner_.number()));
    const bool is_large = scanner_.character("01", "a flag") == '1';
    const double sense = scanner_.character("01", "a flag") == '1' ? 1 : -1;
    const auto end = next_point();
    const auto half_chord = glm::transpose(turn) * (end - at_) / (2.0 * radii);
    const double half_length = glm::length(half_chord);
    if (half_length > 0 && std::isfinite(half_length)) {
      const double growth = std::max(half_length, 1.0);
      const auto half = half_chord / growth;
      const double apothem = std::sqrt(std::max(1 - glm::dot(half, half), 0.0)) * (is_large ? -1 : 1);
      const auto spoke = glm::dvec2(half_chord.y, -half_chord.x) / half_length * apothem * sense - half;
      const double degrees = 2 * atan2_degrees(glm::length(half), apothem);
      const auto axes = turn * glm::dmat2(scaling(radii * growth));
      add_inner_points({at_ - axes * spoke, axes, atan2_degrees(spoke.y, spoke.x), sense * degrees},
                       svg_arc_segments(degrees, std::max(radii.x, radii.y) * growth, fineness_),
                       subpaths_.back().points, ledger_);
    }
    line_to(end);
  }

  SvgScanner scanner_;
  const Fineness& fineness_;
  Ledger& ledger_;
  std::vector<Subpath> subpaths_;
  glm::dvec2 at_{0}, control_{0};
  char previous_ = 'm';
  bool is_relative_ = false;
};

glm::dvec2 user_point(pugi::xml_node element, std::string_view x, std::string_view y) {
  return {user_length(element, x), user_length(element, y)};
}

Polyline ellipse_points(const glm::dvec2& center, const glm::dvec2& radii, const Fineness& fineness, Ledger& ledger) {
  constexpr int kLeastSides = 40;
  if (radii.x <= 0 || radii.y <= 0) return {};
  const Arc arc{center, {0, radii.y, radii.x, 0}};
  Polyline points{arc.point_at(0)};
  add_inner_points(arc, std::max(fineness.sides(std::max(radii.x, radii.y)), kLeastSides), points, ledger);
  return points;
}

Polyline rectangle_points(pugi::xml_node element, const Fineness& fineness, Ledger& ledger) {
  const auto half = user_point(element, "width", "height") / 2.0;
  if (half.x <= 0 || half.y <= 0) return {};
  const auto center = user_point(element, "x", "y") + half;
  const auto given = glm::max(user_point(element, "rx", "ry"), 0.0);
  const auto radii = glm::min(glm::dvec2(given.x > 0 ? given.x : given.y, given.y > 0 ? given.y : given.x), half);
  Polyline points;
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const Arc corner{center + glm::sign(direction_at(90 * quadrant + 45)) * (half - radii), glm::dmat2(scaling(radii)),
                     90.0 * quadrant, 90};
    points.push_back(corner.point_at(0));
    if (radii.x == 0) continue;
    add_inner_points(corner, svg_arc_segments(90, std::max(radii.x, radii.y), fineness), points, ledger);
    points.push_back(corner.point_at(1));
  }
  return points;
}

Polyline listed_points(pugi::xml_node element, Ledger& ledger) {
  Polyline points;
  for (SvgScanner scanner(attribute_of(element, "points")); !scanner.at_end(); ledger.spend(1))
    points.push_back(scanner.point());
  return points;
}

}  // namespace

std::optional<std::vector<Subpath>> trace_shape(pugi::xml_node element, const Fineness& fineness, Ledger& ledger) {
  const auto name = local_name(element.name());
  const auto only = [](Polyline points, bool is_closed) {
    return std::vector<Subpath>{{std::move(points), is_closed}};
  };
  if (name == "path") return PathTracer(attribute_of(element, "d"), fineness, ledger).trace();
  if (name == "rect") return only(rectangle_points(element, fineness, ledger), true);
  if (name == "line") return only({user_point(element, "x1", "y1"), user_point(element, "x2", "y2")}, false);
  if (name == "polygon" || name == "polyline") return only(listed_points(element, ledger), name == "polygon");
  if (name != "circle" && name != "ellipse") return std::nullopt;
  const auto radii = name == "circle" ? user_point(element, "r", "r") : user_point(element, "rx", "ry");
  return only(ellipse_points(user_point(element, "cx", "cy"), radii, fineness, ledger), true);
}

}  // namespace kerf::drawings
