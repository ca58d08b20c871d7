#include "csg/face_contacts.hpp"

#include <algorithm>
#include <utility>

namespace kerf {
namespace {

// As shares of the solid's coordinates.
constexpr double kNoise = 1e-12;       ///< Bounds the error of arithmetic in doubles.
constexpr double kCoincident = 1e-10;  ///< Faces that are closer than this have no order.

/// The cosine between faces that may be flush.
constexpr double kFlushCosine = 0.9;

}  // namespace

FaceContacts::FaceContacts(const Solid& solid, const Expression& expression, FaceId id, double reach)
    : solid_(solid),
      id_(id),
      face_(solid.polyhedron(id.halfspace).faces[id.face]),
      reach_(reach),
      frame(face_.storage[0], face_.normal, face_.storage[1] - face_.storage[0]),
      polygon(face_.corner_count) {
  for (size_t i = 0; i < polygon.size(); ++i) polygon[i] = frame.project(face_.storage[i]);
  for (size_t i = 0; i < polygon.size(); ++i) sides_[i] = Line::through(polygon[i], polygon[(i + 1) % polygon.size()]);
  for (const Term& term : expression) {
    if (term.op == Term::Op::inside && solid.halfspaces[term.index].polyhedron) add_operand(term.index);
  }
  std::ranges::sort(flush_, {}, &FlushFace::id);
  std::ranges::stable_sort(borders, {}, &Border::halfspace);
}

void FaceContacts::add_operand(std::uint32_t halfspace) {
  const Polyhedron& operand = solid_.polyhedron(halfspace);
  if (halfspace == id_.halfspace && operand.is_regular) return;
  const double tolerance = face_.tolerance + kCoincident * reach_;
  const auto region = face_.bounds().grown(glm::dvec3(tolerance));
  const auto is_near = [&](const Bounds& box) {
    return box.overlaps(region) &&
           std::abs(frame.height_of(box.center())) <= glm::dot(glm::abs(frame.normal), box.size()) / 2 + tolerance;
  };
  std::vector<FlushEdge> edges;
  operand.tree.for_each(is_near, [&](std::uint32_t face) { add_face({halfspace, face}, edges); });
  if (!edges.empty()) add_outline(std::move(edges), halfspace);
}

void FaceContacts::add_face(FaceId other_id, std::vector<FlushEdge>& edges) {
  const auto& other = solid_.polyhedron(other_id.halfspace).faces[other_id.face];
  if (other_id == id_ || other.normal == glm::dvec3(0)) return;
  const size_t count = other.corner_count;
  const double tolerance = std::max({face_.tolerance, other.tolerance, kCoincident * reach_});
  std::array<double, 4> heights{};
  for (size_t i = 0; i < count; ++i) heights[i] = frame.height_of(other.storage[i]);
  const auto [lowest, highest] = std::ranges::minmax(std::span(heights).first(count));
  if (lowest > tolerance || highest < -tolerance) return;

  is_touched |= other_id.halfspace != id_.halfspace;
  const bool is_parallel = std::abs(glm::dot(other.normal, frame.normal)) > kFlushCosine;
  for (const auto& corner : face_.corners()) {
    const double distance = std::abs(other.height_of(corner));
    if (!is_parallel && distance <= tolerance && distance > kNoise * reach_) gap = std::max(gap, distance);
  }

  std::array<glm::dvec2, 4> storage{};
  const auto projected = std::span(storage).first(count);
  for (size_t i = 0; i < count; ++i) projected[i] = frame.project(other.storage[i]);
  for (const Line& side : std::span(sides_).first(polygon.size())) {
    if (std::ranges::all_of(projected, [&](const auto& p) { return side.distance(p) > -kNoise * reach_; })) return;
  }

  if (is_parallel) {
    const auto distance = distance_over_overlap(other, projected);
    if (!distance) return;
    if (*distance <= tolerance) {
      const bool coincides = *distance <= kCoincident * reach_;
      flush_.push_back({other_id, coincides});
      for (size_t i = 0; i < count; ++i) {
        const auto& a = projected[i];
        const auto& b = projected[(i + 1) % count];
        const bool ascends = std::tie(a.x, a.y) < std::tie(b.x, b.y);
        edges.push_back({ascends ? Segment{a, b} : Segment{b, a}, coincides, ascends ? 1 : -1});
      }
      if (coincides) return;
    }
  }

  if (lowest > 0 || highest <= 0) return;
  Segment crossing{};
  for (size_t i = 0; i < count; ++i) {
    const size_t next = (i + 1) % count;
    if ((heights[i] > 0) != (heights[next] > 0))
      crossing[heights[i] > 0 ? 0 : 1] =
          glm::mix(projected[i], projected[next], heights[i] / (heights[i] - heights[next]));
  }
  const auto normal = glm::normalize(glm::dvec2(glm::dot(other.normal, frame.x), glm::dot(other.normal, frame.y)));
  add_border({crossing, {normal, glm::dot(normal, crossing[0] + crossing[1]) / 2}, other_id.halfspace});
}

/// The largest distance to a face where it lies over this one, if it does.
std::optional<double> FaceContacts::distance_over_overlap(const Polyhedron::Face& other,
                                                          std::span<const glm::dvec2> projected) const {
  const double facing = glm::dot(other.normal, frame.normal);
  auto overlap = polygon;
  for (size_t i = 0; i < projected.size(); ++i) {
    const auto edge = Line::through(projected[i], projected[(i + 1) % projected.size()]);
    const auto side = facing > 0 ? edge : edge.reversed();
    if (std::ranges::all_of(overlap, [&](const auto& p) { return side.distance(p) > -kNoise * reach_; }))
      return std::nullopt;
    overlap = clipped(overlap, side, 0);
  }
  double distance = 0;
  for (const auto& corner : overlap)
    distance = std::max(distance, std::abs(other.height_of(frame.lift(corner)) / facing));
  return distance;
}

/// An edge between two flush faces is no border, unless it matters which of them lies over a point.
void FaceContacts::add_outline(std::vector<FlushEdge> edges, std::uint32_t halfspace) {
  const bool keeps_inner_edges = halfspace == id_.halfspace || solid_.polyhedron(halfspace).has_attributes();
  const auto key = [](const FlushEdge& e) {
    return std::tie(e.segment[0].x, e.segment[0].y, e.segment[1].x, e.segment[1].y, e.coincides);
  };
  std::ranges::sort(edges, {}, key);
  int sum = 0;
  for (size_t i = 0; i < edges.size(); ++i) {
    sum += edges[i].direction;
    if (i + 1 < edges.size() && key(edges[i]) == key(edges[i + 1])) continue;
    const auto& segment = edges[i].segment;
    if (std::exchange(sum, 0) != 0 || keeps_inner_edges)
      add_border({segment, Line::through(segment[0], segment[1]), halfspace});
  }
}

void FaceContacts::add_border(Border border) {
  for (const Line& side : std::span(sides_).first(polygon.size())) {
    const auto inside = clipped(border.segment, side, kNoise * reach_);
    if (!inside) return;
    border.segment = *inside;
  }
  borders.push_back(border);
}

Occupancy FaceContacts::occupancy(std::uint32_t halfspace, const glm::dvec2& point) const {
  const Polyhedron& operand = solid_.polyhedron(halfspace);
  if (halfspace == id_.halfspace && operand.is_regular) {
    const bool up = operand.is_mirrored;
    return {halfspace, {up, up, !up, !up}, id_.face, id_.face};
  }
  auto at_point = frame;
  at_point.origin = frame.lift(point);
  Occupancy result{halfspace};
  std::array<int, kLayerCount> winding{};
  const auto cross_face = [&](std::uint32_t face, Layer first_behind, int sign) {
    for (int layer = first_behind; layer < kLayerCount; ++layer) winding[layer] += sign;
    if (first_behind == kBelow) result.coincident_face = std::min(result.coincident_face, face);
    if (first_behind != kFront) result.flush_face = std::min(result.flush_face, face);
  };
  if (halfspace == id_.halfspace) cross_face(id_.face, kBelow, 1);
  for (const auto& [face, height, sign] : operand.crossings(at_point, face_.tolerance + kCoincident * reach_)) {
    const FaceId other{halfspace, face};
    if (other == id_) continue;
    const auto flush = std::ranges::lower_bound(flush_, other, {}, &FlushFace::id);
    if (flush != flush_.end() && flush->id == other) {
      cross_face(face, flush->coincides ? kBelow : height > 0 ? kAbove : kBack, sign);
    } else if (height > 0) {
      cross_face(face, kFront, sign);
    }
  }
  std::ranges::transform(winding, result.is_inside.begin(), [](int number) { return number != 0; });
  return result;
}

}  // namespace kerf
