// The straight skeleton (Aichholzer, Aurenhammer, Alberts and Gärtner 1995), by simulating its wavefront.
//
// Time is height. Each edge of the region moves inwards at unit speed, and so sweeps a face of the roof. The wavefront
// is loops of vertices. Each vertex runs up the ray in which two faces meet, and a segment joins it to the next. In an
// edge event a segment shrinks to nothing, and its two vertices become one. In a split event a reflex vertex runs into
// a segment, and becomes two. The corners are jittered, so no two events coincide, and there is no third kind.
//
// Between opposite edges a vertex is as fast as the jitter is small. So vertices are rays in space, which stay well
// conditioned, and not velocities. Times along such a ridge differ by the square of the jitter, hence the long doubles.
//
// Split events are sought one slab of time after another, in a grid of what each segment and vertex sweeps in that
// slab.
#include "modeling/roof/straight_skeleton.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <queue>
#include <random>

namespace kerf::modeling {
namespace {

class Wavefront {
 public:
  Wavefront(const std::vector<RoofCorner>& corners, double jitter) : arcs_(corners.size()) {
    std::mt19937_64 random(std::bit_cast<std::uint64_t>(jitter));
    const auto draw = [&] { return static_cast<Real>(random()) * 0x1p-63L - 1; };
    std::vector<Vec2> points;
    for (const auto& [point, previous, next] : corners) {
      const Real reach =
          jitter * std::min(glm::distance(point, corners[previous].point), glm::distance(point, corners[next].point));
      points.push_back(Vec2(point) + reach * Vec2{draw(), draw()});
      roof_.nodes.emplace_back(points.back(), 0);
      bounds_.add(roof_.nodes.back());
    }
    for (Index i = 0; i < corners.size(); ++i) {
      slopes_.push_back({points[i], glm::normalize(points[corners[i].next] - points[i])});
      arcs_[i][i] = corners[i].next;
    }
    for (Index i = 0; i < corners.size(); ++i)
      add_vertex({.origin = {points[i], 0},
                  .node = i,
                  .left = corners[i].previous,
                  .right = i,
                  .previous = corners[i].previous,
                  .next = corners[i].next});
    const auto count = static_cast<double>(corners.size());
    const auto size = bounds_.size();
    spacing_ = std::max(std::sqrt(size.x * size.y / count), max_component(size) / count);
    cell_counts_ = glm::ivec2(size / spacing_) + 1;
  }

  std::optional<RoofFaces> propagate(const std::stop_token& stop) {
    // There are fewer than three vertices for each corner, unless events are out of order.
    const size_t most_vertices = 8 * vertices_.size();
    for (Index i = 0; i < vertices_.size(); ++i) find_edge_event(i);
    for (Real now = 0; std::ranges::any_of(vertices_, &Vertex::is_alive); now = slab_end_) {
      if (now > max_component(bounds_.size())) return std::nullopt;
      begin_slab(now, stop);
      while (!events_.empty() && events_.top().point.z <= slab_end_) {
        throw_if_stopped(stop);
        if (vertices_.size() > most_vertices) return std::nullopt;
        const auto event = events_.top();
        events_.pop();
        handle(event);
      }
    }
    return chain_faces();
  }

 private:
  using Real = long double;
  using Vec2 = glm::vec<2, Real>;
  using Vec3 = glm::vec<3, Real>;
  using Index = std::uint32_t;
  static constexpr Index kNone = UINT32_MAX;

  /// The plane of a face.
  struct Slope {
    Vec2 start, along;
    [[nodiscard]] Vec2 inward() const { return {-along.y, along.x}; }
  };
  struct Vertex {
    Vec3 origin;
    Index node;
    Index left, right;  ///< The faces of the segments that end and start here.
    Index previous, next;
    /// The sine and cosine of half the angle by which the wavefront turns left. In the right face, that is its
    /// direction along the edge and up.
    Real sine = 0, cosine = 0;
    Vec3 direction{0};
    bool is_alive = true;
  };
  /// Of the segment from `first` to `second`. It is void once that has changed.
  struct Event {
    Vec3 point;
    Index first, second;
    Index splitter = kNone;
    bool operator<(const Event& other) const { return point.z > other.point.z; }
  };
  /// Segments are known by their first vertex.
  struct GridCell {
    std::vector<Index> segments, reflex_vertices;
  };

  Index add_vertex(Vertex vertex) {
    const auto& in = slopes_[vertex.left].along;
    const auto& out = slopes_[vertex.right];
    vertex.cosine = glm::length(in + out.along) / 2;
    vertex.sine = std::copysign(glm::length(in - out.along) / 2, in.x * out.along.y - in.y * out.along.x);
    vertex.direction = {vertex.sine * out.along + vertex.cosine * out.inward(), vertex.cosine};
    vertices_.push_back(vertex);
    return vertices_.size() - 1;
  }

  /// Each face gets the arc as a part of its border, counter-clockwise.
  void end_vertex(Index index, Index node) {
    auto& vertex = vertices_[index];
    vertex.is_alive = false;
    if (vertex.node == node) return;
    arcs_[vertex.left][vertex.node] = node;
    arcs_[vertex.right][node] = vertex.node;
  }

  /// Starts a vertex between two that go on.
  Index insert_vertex(const Vec3& point, Index previous, Index next) {
    const auto node = static_cast<Index>(roof_.nodes.size() - 1);
    return vertices_[previous].next = vertices_[next].previous =
               add_vertex({point, node, vertices_[previous].right, vertices_[next].left, previous, next});
  }

  void handle(const Event& event) {
    const auto& [point, first, second, splitter] = event;
    if (!vertices_[first].is_alive || vertices_[first].next != second) return;
    if (splitter != kNone && (!vertices_[splitter].is_alive || !may_split(splitter, first))) return;
    const auto node = static_cast<Index>(roof_.nodes.size());
    roof_.nodes.emplace_back(point);
    const Index previous = vertices_[splitter == kNone ? first : splitter].previous;
    const Index next = vertices_[splitter == kNone ? second : splitter].next;
    if (splitter != kNone) {
      end_vertex(splitter, node);
      for (const Index vertex : {insert_vertex(point, previous, second), insert_vertex(point, first, next)})
        find_events(vertex);
      return;
    }
    end_vertex(first, node);
    end_vertex(second, node);
    // A triangle vanishes in one point.
    previous == next ? end_vertex(next, node) : find_events(insert_vertex(point, previous, next));
  }

  void find_events(Index vertex) {
    for (const Index segment : {vertices_[vertex].previous, vertex}) {
      find_edge_event(segment);
      enter_segment(segment);
    }
    enter_if_reflex(vertex);
  }

  /// Where the segment's two rays cross, in the coordinates of its face.
  void find_edge_event(Index segment) {
    const auto& a = vertices_[segment];
    const auto& b = vertices_[a.next];
    const Real closing = a.sine * b.cosine + b.sine * a.cosine;
    if (!(closing > 0)) return;
    const Real apart = glm::dot(slopes_[a.right].along, Vec2(b.origin - a.origin));
    const Real run = (apart * b.cosine + (b.origin.z - a.origin.z) * b.sine) / closing;
    events_.push({a.origin + run * a.direction, segment, a.next});
  }

  /// A vertex meets the segments beside its own in edge events.
  [[nodiscard]] bool may_split(Index vertex, Index segment) const {
    const auto& own = vertices_[vertex];
    const auto& first = vertices_[segment];
    return first.right != own.left && first.right != own.right && segment != own.next && first.next != own.previous;
  }

  void find_split_event(Index vertex, Index segment) {
    const auto& ray = vertices_[vertex];
    const auto& a = vertices_[segment];
    if (!ray.is_alive || !a.is_alive || !may_split(vertex, segment)) return;
    const auto& slope = slopes_[a.right];
    const Real gap = glm::dot(slope.inward(), Vec2(ray.origin) - slope.start) - ray.origin.z;
    const Real closing = ray.direction.z - glm::dot(slope.inward(), Vec2(ray.direction));
    if (!(gap > 0 && closing > 0)) return;
    const auto point = ray.origin + gap / closing * ray.direction;
    const auto& b = vertices_[a.next];
    if (point.z > slab_end_ || point.z < std::max(a.origin.z, b.origin.z)) return;
    const auto lead_over = [&](const Vertex& end, Real sine) {
      return glm::dot(slope.along, Vec2(point - end.origin)) * end.cosine - (point.z - end.origin.z) * sine;
    };
    if (lead_over(a, a.sine) >= 0 && lead_over(b, -b.sine) <= 0) events_.push({point, segment, a.next, vertex});
  }

  void begin_slab(Real start, const std::stop_token& stop) {
    slab_start_ = start;
    slab_end_ = start + spacing_;
    cells_.assign(static_cast<size_t>(cell_counts_.x) * cell_counts_.y, {});
    for (Index i = 0; i < vertices_.size(); ++i) {
      if (!vertices_[i].is_alive) continue;
      throw_if_stopped(stop);
      enter_segment(i);
      enter_if_reflex(i);
    }
  }

  /// Adds where a vertex is, and how far it can take a segment of that face within the slab. A convex one only
  /// shortens it, so the face's own motion bounds that.
  void add_sweep(const Vertex& vertex, Index face, Bounds& box) const {
    const Real from = std::max(vertex.origin.z, slab_start_);
    const auto at = [&](Real time) {
      return Vec2(vertex.origin) + (time - vertex.origin.z) / vertex.cosine * Vec2(vertex.direction);
    };
    box.add(glm::dvec3(at(from), 0));
    box.add(glm::dvec3(vertex.sine < 0 ? at(slab_end_) : at(from) + (slab_end_ - from) * slopes_[face].inward(), 0));
  }

  void for_each_cell(const Bounds& box, const auto& visit) {
    constexpr double kMargin = 1e-3;
    const auto index = [&](const glm::dvec3& point, int axis, double margin) {
      return static_cast<int>(
          std::fmin(std::fmax((point[axis] - bounds_.low[axis]) / spacing_ + margin, 0), cell_counts_[axis] - 1));
    };
    for (int y = index(box.low, 1, -kMargin); y <= index(box.high, 1, kMargin); ++y) {
      for (int x = index(box.low, 0, -kMargin); x <= index(box.high, 0, kMargin); ++x)
        visit(cells_[static_cast<size_t>(y) * cell_counts_.x + x]);
    }
  }

  /// Enters an item in the cells of a box, and tests it once against each item of the other kind there.
  void enter(Index item, const Bounds& box, std::vector<Index> GridCell::*own, std::vector<Index> GridCell::*others,
             const auto& test) {
    last_tested_.resize(vertices_.size());
    ++entries_;
    for_each_cell(box, [&](GridCell& cell) {
      (cell.*own).push_back(item);
      for (const Index other : cell.*others) {
        if (std::exchange(last_tested_[other], entries_) != entries_) test(other);
      }
    });
  }

  void enter_segment(Index segment) {
    const auto& first = vertices_[segment];
    Bounds box;
    add_sweep(first, first.right, box);
    add_sweep(vertices_[first.next], first.right, box);
    enter(segment, box, &GridCell::segments, &GridCell::reflex_vertices,
          [&](Index vertex) { find_split_event(vertex, segment); });
  }

  void enter_if_reflex(Index vertex) {
    if (vertices_[vertex].sine >= 0) return;
    Bounds box;
    add_sweep(vertices_[vertex], vertices_[vertex].right, box);
    enter(vertex, box, &GridCell::reflex_vertices, &GridCell::segments,
          [&](Index segment) { find_split_event(vertex, segment); });
  }

  std::optional<RoofFaces> chain_faces() {
    for (Index face = 0; face < arcs_.size(); ++face) {
      auto& nodes = roof_.faces.emplace_back();
      Index node = face;
      for (auto arc = arcs_[face].extract(node); !arc.empty(); arc = arcs_[face].extract(node))
        nodes.push_back(std::exchange(node, arc.mapped()));
      if (node != face || !arcs_[face].empty()) return std::nullopt;
    }
    return std::move(roof_);
  }

  std::vector<Slope> slopes_;
  std::vector<Vertex> vertices_;
  std::priority_queue<Event> events_;
  RoofFaces roof_;
  std::vector<std::map<Index, Index>> arcs_;  ///< For each face, from a node of its border to the next.

  Bounds bounds_;
  double spacing_;  ///< Of the grid, and of the slabs.
  glm::ivec2 cell_counts_;
  std::vector<GridCell> cells_;
  Real slab_start_ = 0, slab_end_ = 0;
  size_t entries_ = 0;
  std::vector<size_t> last_tested_;  ///< For each item, the last entry that it was tested against.
};

}  // namespace

std::optional<RoofFaces> straight_skeleton_faces(const std::vector<RoofCorner>& corners, double jitter,
                                                 const std::stop_token& stop) {
  return corners.empty() ? RoofFaces() : Wavefront(corners, jitter).propagate(stop);
}

}  // namespace kerf::modeling
