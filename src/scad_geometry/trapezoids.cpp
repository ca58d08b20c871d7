#include "scad_geometry/trapezoids.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "modeling/operands.hpp"
#include "util/fail.hpp"

namespace kerf::scad {
namespace {

/// Edges that are closer than this share of the figure's size are the same edge.
constexpr double kCoincident = 1e-9;

struct Edge {
  glm::dvec2 low, high;
  const Figure* owner;

  [[nodiscard]] double x_at(double y) const {
    return y == high.y ? high.x : low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y);
  }
};

void collect_edges(const Figure& figure, std::vector<Edge>& edges) {
  for (const auto& outline : figure.outlines) {
    for (size_t i = 0; i < outline.size(); ++i) {
      const auto& a = outline[i];
      const auto& b = outline[(i + 1) % outline.size()];
      if (a.y != b.y) edges.push_back(a.y < b.y ? Edge{a, b, &figure} : Edge{b, a, &figure});
    }
  }
  for (const auto& part : figure.parts) collect_edges(part, edges);
}

class Sweep {
 public:
  Sweep(const Figure& figure, const std::stop_token& stop) : figure_(figure), stop_(stop) {
    collect_edges(figure, edges_);
    std::ranges::sort(edges_, {}, [](const Edge& edge) { return edge.low.y; });
    for (const auto& edge : edges_) {
      levels_.insert(levels_.end(), {edge.low.y, edge.high.y});
      slack_ = std::max(slack_, kCoincident * std::max(glm::length(edge.low), glm::length(edge.high)));
    }
    std::ranges::sort(levels_);
  }

  std::vector<Trapezoid> run() {
    auto next = edges_.cbegin();
    for (size_t i = 1; i < levels_.size(); ++i) {
      for (; next != edges_.end() && next->low.y <= levels_[i - 1]; ++next) active_.push_back(&*next);
      std::erase_if(active_, [&](const Edge* edge) { return edge->high.y <= levels_[i - 1]; });
      if (levels_[i] > levels_[i - 1]) add_band(levels_[i - 1], levels_[i]);
    }
    return std::move(trapezoids_);
  }

 private:
  /// No edge begins or ends within a slab, but a slab is split where two edges cross.
  void add_band(double bottom, double top) {
    throw_if_stopped(stop_);
    const double middle = (bottom + top) / 2;
    std::ranges::sort(active_, {}, [&](const Edge* edge) { return std::pair(edge->x_at(middle), edge); });
    for (size_t i = 1; i < active_.size(); ++i) {
      const double below = active_[i]->x_at(bottom) - active_[i - 1]->x_at(bottom);
      const double above = active_[i]->x_at(top) - active_[i - 1]->x_at(top);
      const double crossing = bottom + (top - bottom) * below / (below - above);
      if (std::min(below, above) < -slack_ && crossing > bottom && crossing < top) {
        add_band(bottom, crossing);
        return add_band(crossing, top);
      }
    }

    decltype(growing_) grown;
    const Edge* left = nullptr;
    for (size_t i = 0; i < active_.size(); ++i) {
      const Edge* edge = active_[i];
      inside_[edge->owner] = !inside_[edge->owner];
      if (i + 1 < active_.size() && active_[i + 1]->x_at(middle) - edge->x_at(middle) <= slack_) continue;
      if (is_inside(figure_) == (left != nullptr)) continue;
      if (left != nullptr) grown[{left, edge}] = grow(*left, *edge, bottom, top);
      left = left == nullptr ? edge : nullptr;
    }
    growing_ = std::move(grown);
  }

  /// Makes the trapezoid between two edges taller, or begins it. Returns its position.
  size_t grow(const Edge& left, const Edge& right, double bottom, double top) {
    const auto below = growing_.find({&left, &right});
    const size_t position = below != growing_.end() ? below->second : trapezoids_.size();
    if (below == growing_.end()) trapezoids_.push_back({.bottom = {bottom, left.x_at(bottom), right.x_at(bottom)}});
    trapezoids_[position].top = {top, left.x_at(top), right.x_at(top)};
    return position;
  }

  bool is_inside(const Figure& figure) {
    if (figure.parts.empty()) return inside_[&figure];
    const auto holds = [&](const Figure& part) { return is_inside(part); };
    if (figure.combine == CsgOp::intersect) return std::ranges::all_of(figure.parts, holds);
    if (figure.combine != CsgOp::subtract) return std::ranges::any_of(figure.parts, holds);
    return holds(figure.parts.front()) && std::none_of(figure.parts.begin() + 1, figure.parts.end(), holds);
  }

  const Figure& figure_;
  const std::stop_token& stop_;
  std::vector<Edge> edges_;
  std::vector<double> levels_;
  double slack_ = 0;

  std::vector<const Edge*> active_;
  std::map<const Figure*, bool> inside_;
  std::map<std::pair<const Edge*, const Edge*>, size_t> growing_;
  std::vector<Trapezoid> trapezoids_;
};

}  // namespace

std::vector<Trapezoid> trapezoids_of(const Figure& figure, const std::stop_token& stop) {
  return Sweep(figure, stop).run();
}

Figure figure_of(const Node& sheet, const glm::dmat4& transform) {
  const auto placed = transform * sheet.transform;
  Figure figure{.outlines = modeling::outlines_of(sheet.shape)};
  for (auto& outline : figure.outlines) {
    for (auto& corner : outline) corner = placed * glm::dvec4(corner, 0, 1);
  }
  if (const auto* combine = std::get_if<CsgOp>(&sheet.shape)) figure.combine = *combine;
  for (const auto& child : sheet.children) figure.parts.push_back(figure_of(*child, placed));
  return figure;
}

}  // namespace kerf::scad
