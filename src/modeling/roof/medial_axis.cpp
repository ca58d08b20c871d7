// The Voronoi diagram of a region's edges and corners divides it into cells, each of the points that are nearest to one
// such site. Over an edge's cell the distance is a plane, and over a reflex corner's it is a cone. A cone is cut into
// triangles by rays from its corner, which divide the border of its cell. Both cells of a border use the same points on
// it, and those lie exactly on the plane, where one cell has a plane.
#include "modeling/roof/medial_axis.hpp"

#include <algorithm>
#include <boost/polygon/voronoi_builder.hpp>
#include <boost/polygon/voronoi_diagram.hpp>
#include <numbers>
#include <unordered_map>

namespace kerf::modeling {
namespace {

class MedialAxis {
 public:
  MedialAxis(const std::vector<RoofCorner>& corners, const std::function<int(double)>& sides)
      : corners_(corners), sides_(sides) {
    boost::polygon::voronoi_builder<std::int32_t> builder;
    for (const auto& corner : corners) {
      const glm::ivec2 from(corner.point);
      const glm::ivec2 to(corners[corner.next].point);
      builder.insert_segment(from.x, from.y, to.x, to.y);
      roof_.nodes.emplace_back(corner.point, 0);
    }
    builder.construct(&diagram_);
  }

  std::optional<RoofFaces> make_faces(const std::stop_token& stop) {
    for (const auto& cell : diagram_.cells()) {
      throw_if_stopped(stop);
      if (cell.contains_point() && !is_reflex(corner_of(cell))) continue;
      const auto border = inner_border(cell);
      if (border.empty()) return std::nullopt;
      if (cell.contains_segment()) {
        roof_.faces.push_back(border);
        continue;
      }
      for (size_t i = 2; i < border.size(); ++i) roof_.faces.push_back({border[0], border[i - 1], border[i]});
    }
    return std::move(roof_);
  }

 private:
  using Diagram = boost::polygon::voronoi_diagram<double>;
  using Site = Diagram::cell_type;
  using Border = Diagram::edge_type;
  using Junction = Diagram::vertex_type;

  /// For an edge, the one at which it starts.
  [[nodiscard]] std::uint32_t corner_of(const Site& site) const {
    const auto index = static_cast<std::uint32_t>(site.source_index());
    return site.source_category() == boost::polygon::SOURCE_CATEGORY_SEGMENT_END_POINT ? corners_[index].next : index;
  }

  [[nodiscard]] glm::dvec2 direction_from(std::uint32_t corner) const {
    return corners_[corners_[corner].next].point - corners_[corner].point;
  }

  [[nodiscard]] bool is_reflex(std::uint32_t corner) const {
    const glm::i64vec2 in(direction_from(corners_[corner].previous));
    const glm::i64vec2 out(direction_from(corner));
    return in.x * out.y < in.y * out.x;
  }

  [[nodiscard]] bool is_at(const Junction* junction, std::uint32_t corner) const {
    constexpr double kRounding = 1e-2;
    return junction != nullptr && glm::distance({junction->x(), junction->y()}, corners_[corner].point) < kRounding;
  }

  [[nodiscard]] double distance_to(const Site& site, const glm::dvec2& point) const {
    const auto offset = point - corners_[corner_of(site)].point;
    return site.contains_point() ? glm::length(offset)
                                 : perp_dot(glm::normalize(direction_from(corner_of(site))), offset);
  }

  /// The nodes around the part of a cell that is within the region, from its site on. Empty if it is unbounded.
  std::vector<std::uint32_t> inner_border(const Site& site) {
    const auto last = corner_of(site);
    const auto first = site.contains_point() ? last : corners_[last].next;
    const Border* border = site.incident_edge();
    if (border == nullptr) return {};
    while (!is_at(border->vertex0(), first) || is_at(border->vertex1(), first)) {
      border = border->next();
      if (border == site.incident_edge()) return {};
    }
    std::vector<std::uint32_t> nodes{first};
    for (const Border* start = border; border->is_finite();) {
      append(nodes, inner_nodes(*border));
      if (is_at(border->vertex1(), last)) {
        if (last != first) nodes.push_back(last);
        return nodes;
      }
      nodes.push_back(node_of(*border->vertex1(), site));
      border = border->next();
      if (border == start) break;
    }
    return {};
  }

  std::uint32_t add_node(const glm::dvec2& point, const Site& site) {
    roof_.nodes.emplace_back(point, distance_to(site, point));
    return roof_.nodes.size() - 1;
  }

  /// Boost's color is a number for the user. It holds the node, which is never 0 here.
  std::uint32_t node_of(const Junction& junction, const Site& site) {
    if (junction.color() == 0) junction.color(add_node({junction.x(), junction.y()}, site));
    return junction.color();
  }

  /// Those between the ends of a border.
  std::vector<std::uint32_t> inner_nodes(const Border& border) {
    if (border.is_secondary() || (border.cell()->contains_segment() && border.twin()->cell()->contains_segment()))
      return {};
    const Border* own = border.cell()->contains_point() ? &border : border.twin();
    if (own->twin()->cell()->contains_point()) own = std::min(own, own->twin());
    const auto [entry, is_new] = divided_.try_emplace(own);
    if (is_new) entry->second = divide(*own);
    auto nodes = entry->second;
    if (own != &border) std::ranges::reverse(nodes);
    return nodes;
  }

  /// By equal angles about the corner whose cell it bounds.
  std::vector<std::uint32_t> divide(const Border& border) {
    const auto focus = corners_[corner_of(*border.cell())].point;
    const auto& other = *border.twin()->cell();
    const auto from = glm::dvec2(border.vertex0()->x(), border.vertex0()->y()) - focus;
    const auto to = glm::dvec2(border.vertex1()->x(), border.vertex1()->y()) - focus;
    const double angle = std::atan2(perp_dot(from, to), glm::dot(from, to));
    const int sides = sides_(std::max(glm::length(from), glm::length(to)));
    constexpr double kRounding = 1e-4;
    const double steps = std::ceil(angle / (2 * std::numbers::pi) * sides - kRounding);
    require_few_points(6 * (static_cast<double>(roof_.nodes.size()) + steps));

    const auto apart = corners_[corner_of(other)].point - focus;
    const auto along = glm::normalize(direction_from(corner_of(other)));
    std::vector<std::uint32_t> nodes;
    for (int i = 1; i < steps; ++i) {
      const double heading = std::atan2(from.y, from.x) + angle * i / steps;
      const glm::dvec2 ray(std::cos(heading), std::sin(heading));
      const double radius = other.contains_point() ? glm::dot(apart, apart) / (2 * glm::dot(apart, ray))
                                                   : distance_to(other, focus) / (1 - perp_dot(along, ray));
      nodes.push_back(add_node(focus + radius * ray, *border.cell()));
    }
    return nodes;
  }

  const std::vector<RoofCorner>& corners_;
  const std::function<int(double)>& sides_;
  Diagram diagram_;
  RoofFaces roof_;
  std::unordered_map<const Border*, std::vector<std::uint32_t>> divided_;
};

}  // namespace

std::optional<RoofFaces> medial_axis_faces(const std::vector<RoofCorner>& corners,
                                           const std::function<int(double radius)>& sides,
                                           const std::stop_token& stop) {
  return MedialAxis(corners, sides).make_faces(stop);
}

}  // namespace kerf::modeling
