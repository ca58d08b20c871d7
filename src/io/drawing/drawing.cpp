#include "io/drawing/drawing.hpp"

#include <algorithm>

#include "scene/degrees.hpp"

namespace kerf::drawings {

void Ledger::spend(double points) {
  throw_if_stopped(stop_);
  points_ += points;
  if (!(points_ <= limits::kDrawingPoints))
    fail("{}: it has more than {} points, with each copy counted", file_, limits::kDrawingPoints);
}

void Ledger::warn(const std::string& place, const std::string& text) {
  const bool is_kept = warnings_.size() < limits::kWarnings || warnings_.contains(text);
  ++warnings_.try_emplace(is_kept ? text : "more is wrong or left out", Warning{place}).first->second.count;
}

std::vector<std::string> Ledger::warnings() const {
  std::vector<std::string> lines;
  lines.reserve(warnings_.size());
  for (const auto& [text, warning] : warnings_) {
    lines.push_back(warning.first_place + ": " + text +
                    (warning.count > 1 ? fmt::format(" (and {} more like it)", warning.count - 1) : ""));
  }
  return lines;
}

bool is_in_range(const Polyline& points) {
  return std::ranges::all_of(points, [](const glm::dvec2& point) {
    return std::abs(point.x) <= limits::kMagnitude && std::abs(point.y) <= limits::kMagnitude;
  });
}

glm::dmat3 turning(double degrees) {
  const auto x = direction_at(degrees);
  return affine({x.x, x.y, -x.y, x.x});
}

void transform_points(Polyline& points, const glm::dmat3& matrix) {
  for (auto& point : points) point = matrix * glm::dvec3(point, 1);
}

glm::dvec2 Arc::point_at(double share) const { return center + axes * direction_at(start + share * sweep); }

void add_inner_points(const Arc& arc, double segments, Polyline& points, Ledger& ledger) {
  if (!(segments > 1)) return;
  ledger.spend(segments);
  const auto count = static_cast<int>(std::ceil(segments));
  for (int i = 1; i < count; ++i) points.push_back(arc.point_at(1.0 * i / count));
}

}  // namespace kerf::drawings
