// The winding numbers at a point are those at the cell's reference point, plus the triangles that lie between the two.
// A point that counts is on some triangles itself. Those are left out at first, and then the numbers are corrected to
// those of a point that is just in front of each.
#include "solid/stubs.hpp"

#include <algorithm>

namespace kerf::solid {
namespace {

bool has_vertex(const glm::uvec3& corners, std::uint32_t vertex) {
  return corners.x == vertex || corners.y == vertex || corners.z == vertex;
}

/// The part of an edge that may be in a box, from 0 at its start to 1 at its end. None if `first > last`.
struct Stretch {
  double first = 0, last = 1;
};

Stretch stretch_within(const Bounds& box, const GridPoint& from, const GridPoint& to) {
  // In steps of the grid. It is above the rounding error.
  constexpr double kMargin = 64;
  // An edge of no extent on an axis gives infinities there.
  const auto inverse = 1.0 / (to - from);
  const auto low = (box.low - kMargin - from) * inverse;
  const auto high = (box.high + kMargin - from) * inverse;
  return {std::max(max_component(glm::min(low, high)), 0.0), std::min(-max_component(-glm::max(low, high)), 1.0)};
}

class StubFinder {
 public:
  StubFinder(const GridMesh& mesh, const Cell& cell, Stubs& stubs)
      : mesh_(mesh), cell_(cell), reference_(cell.box.low), stubs_(stubs), windings_(cell.terms.size()) {
    faces_.reserve(cell.fragments.size());
    for (const auto& term : cell.terms) {
      if (!term.is_mesh()) continue;
      for (auto i = term.first; i < term.end; ++i) {
        const auto triangle = cell.fragments[i].triangle;
        const auto plane = mesh.plane_of(triangle);
        faces_.push_back({plane, mesh.original.triangles[triangle], triangle, &term, is_in_front(plane, reference_)});
      }
    }
  }

  void find_multiplicities(std::span<Density> multiplicities) {
    std::vector<std::pair<std::uint32_t, const Face*>> corners;
    corners.reserve(3 * faces_.size());
    for (const auto& face : faces_) {
      for (int i = 0; i < 3; ++i) {
        if (cell_.contains(*face.plane.points.at(i))) corners.emplace_back(face.corners[i], &face);
      }
    }
    std::ranges::sort(corners);
    std::vector<const Face*> fan;
    for (size_t i = 0; i < corners.size(); ++i) {
      fan.push_back(corners[i].second);
      if (i + 1 < corners.size() && corners[i + 1].first == corners[i].first) continue;
      add_vertex(corners[i].first, fan, multiplicities);
      fan.clear();
    }
  }

  /// Returns how many crossings it has looked at.
  size_t find_crossings() {
    find_pairs();
    std::ranges::sort(piercings_, {}, [](const Piercing& each) { return std::pair(each.point(), each.half_edge); });
    for (auto first = piercings_.begin(), last = first; first != piercings_.end(); first = last) {
      last =
          std::find_if(first, piercings_.end(), [&](const Piercing& each) { return each.point() != first->point(); });
      add_double_point({first, last});
    }
    return piercings_.size() / 2 + 3 * find_triple_points();
  }

 private:
  struct Face {
    GridPlane plane;
    glm::uvec3 corners;
    std::uint32_t triangle;
    const Term* term;
    bool faces_reference;
    std::uint32_t first_partner = 0, partner_count = 0;
    std::uint32_t latest_partner = ~0U;                       ///< Among the faces before it.
    mutable std::optional<std::array<Stretch, 3>> stretches;  ///< Of its edges in the cell, once they are needed.

    [[nodiscard]] bool is_regular() const { return term->kind == Term::Kind::regular_mesh; }
  };

  /// An edge of one face passes through another.
  struct Piercing {
    std::uint32_t low, high;
    const Face *pierced, *face;
    std::uint32_t half_edge;
    bool enters;  ///< From its low vertex, which is then in front.

    [[nodiscard]] std::tuple<std::uint32_t, std::uint32_t, const Face*> point() const { return {low, high, pierced}; }
  };

  /// Fills `partners_` and `piercings_`.
  [[gnu::noinline]] void find_pairs() {
    const auto& fragments = cell_.fragments;
    std::vector<std::uint32_t> others(faces_.size());
    partners_.reserve(2 * faces_.size());
    piercings_.reserve(4 * faces_.size());
    for (std::uint32_t i = 0; i < faces_.size(); ++i) {
      const auto box = fragments[i].box;
      // Branches that cannot be predicted would cost more than these tests.
      size_t near = 0;
      for (auto k = faces_[i].is_regular() ? faces_[i].term->end : i + 1; k < faces_.size(); ++k) {
        others[near] = k;
        near += static_cast<size_t>(
            max_component(glm::max(box.low - fragments[k].box.high, fragments[k].box.low - box.high)) <= 0);
      }
      size_t meeting = 0;
      for (const auto k : std::span(others).first(near)) {
        const auto common = intersection(box, fragments[k].box);
        others[meeting] = k;
        meeting += static_cast<size_t>(may_meet(faces_[i].plane, common)) &
                   static_cast<size_t>(may_meet(faces_[k].plane, common));
      }
      faces_[i].first_partner = partners_.size();
      for (const auto k : std::span(others).first(meeting)) {
        if (cross(faces_[i], faces_[k])) partners_.push_back(k);
      }
      faces_[i].partner_count = partners_.size() - faces_[i].first_partner;
    }
  }

  /// Returns how many it has looked at.
  [[gnu::noinline]] size_t find_triple_points() {
    const auto& fragments = cell_.fragments;
    const auto partners_of = [&](std::uint32_t face) {
      return std::span(partners_).subspan(faces_[face].first_partner, faces_[face].partner_count);
    };
    size_t count = 0;
    for (std::uint32_t a = 0; a < faces_.size(); ++a) {
      for (const auto b : partners_of(a)) faces_[b].latest_partner = a;
      for (const auto b : partners_of(a)) {
        for (const auto c : partners_of(b)) {
          if (faces_[c].latest_partner != a) continue;
          const auto common = intersection(intersection(fragments[a].box, fragments[b].box), fragments[c].box);
          if (max_component(common.low - common.high) > 0) continue;
          ++count;
          if (may_meet(faces_[a].plane, common) && may_meet(faces_[b].plane, common) &&
              may_meet(faces_[c].plane, common))
            add_triple_point({&faces_[a], &faces_[b], &faces_[c]}, common);
        }
      }
    }
    return count;
  }

  /// What the face adds to its mesh's winding number on the way from the reference point. An edge counts only if
  /// `bounds` holds for its two vertices.
  int winding_of(const Face& face, const auto& point, const auto& bounds) const {
    if (is_in_front(face.plane, point) == face.faces_reference) return 0;
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      if (bounds(face.corners[i], face.corners[next]) &&
          is_in_front({reference_, *face.plane.points[i], *face.plane.points[next]}, point) == face.faces_reference)
        return 0;
    }
    return face.faces_reference ? 1 : -1;
  }

  /// Moves on to a point that lies on the faces `own`. Both must outlive the work on it.
  void visit(const ImplicitPoint& point, std::span<const Face* const> own) {
    point_ = &point;
    own_ = own;
    ++visits_;
  }

  /// At that point. It is worked out when it is first needed, as one operand often settles the expression.
  int& winding(const Term& term) {
    auto& known = windings_[&term - cell_.terms.data()];
    if (known.visit != visits_) known = {visits_, count_winding(term)};
    return known.number;
  }

  /// That of a regular mesh which the point lies on does not matter.
  [[nodiscard]] int count_winding(const Term& term) const {
    const bool is_own = std::ranges::count(own_, &term, &Face::term) != 0;
    if (is_own && term.kind == Term::Kind::regular_mesh) return 0;
    const auto reach = point_->near + point_->error;
    int number = term.winding;
    for (auto i = term.first; i < term.end; ++i) {
      if (max_component(cell_.fragments[i].box.low - reach) > 0) continue;
      if (is_own && std::ranges::count(own_, &faces_[i]) != 0) continue;
      number += winding_of(faces_[i], *point_, [](auto, auto) { return true; });
    }
    return number;
  }

  /// What is to be added to the winding number to get just in front of a face, from the side of the reference point.
  static int step_to_front(const Face& face) { return face.is_regular() || face.faces_reference ? 0 : -1; }

  /// The same from a point on an edge of the face, past the other faces that have that edge.
  [[nodiscard]] int step_from_edge(const Face& face, std::uint32_t a, std::uint32_t b,
                                   std::span<const Face* const> others) const {
    if (face.is_regular()) return 0;
    const auto& inward = mesh_.points[face.corners.x + face.corners.y + face.corners.z - a - b];
    int step = step_to_front(face);
    for (const Face* other : others) {
      if (other != &face && has_vertex(other->corners, a) && has_vertex(other->corners, b))
        step += winding_of(*other, inward, [&](auto from, auto to) { return from + to == a + b; });
    }
    return step;
  }

  /// The expression's mixed difference across the faces, from the winding numbers in front of them all.
  Density difference_across(std::span<const Face* const> faces) {
    if (faces.empty()) return density_of(cell_.terms.data(), [&](const Term& term) { return winding(term); });
    const auto in_front = difference_across(faces.subspan(1));
    ++winding(*faces[0]->term);
    const auto behind = difference_across(faces.subspan(1));
    --winding(*faces[0]->term);
    return behind - in_front;
  }

  void add_vertex(std::uint32_t vertex, std::span<const Face* const> fan, std::span<Density> multiplicities) {
    const bool is_regular = fan[0]->is_regular();
    const ImplicitPoint point{mesh_.points[vertex]};
    visit(point, is_regular ? fan.first(1) : fan);
    const int at_vertex = winding(*fan[0]->term);
    auto multiplicity = difference_across(fan.first(1));
    for (const Face* face : fan) {
      for (int i = 0; i < 3; ++i) {
        const auto [low, high] = std::minmax(face->corners[i], face->corners[(i + 1) % 3]);
        if (low != vertex) continue;
        if (!is_regular) {
          winding(*face->term) = at_vertex + step_along_edge(low, high, fan) + step_from_edge(*face, low, high, fan);
          multiplicity = difference_across({&face, 1});
        }
        multiplicities[3 * face->triangle + i] = multiplicity;
      }
    }
  }

  /// What the faces around a vertex add to the winding number of a point that has just left it along an edge.
  [[nodiscard]] int step_along_edge(std::uint32_t vertex, std::uint32_t end, std::span<const Face* const> fan) const {
    int step = 0;
    for (const Face* face : fan) {
      if (!has_vertex(face->corners, end))
        step +=
            winding_of(*face, mesh_.points[end], [&](auto from, auto to) { return from == vertex || to == vertex; });
    }
    return step;
  }

  /// Where the corners of one face are, as seen from another.
  struct Sides {
    glm::ivec3 signs;  ///< 1 in front, -1 behind, and 0 if it is shared.
    std::array<Bounded, 3> heights;

    [[nodiscard]] bool straddle() const {
      return std::min({signs.x * signs.y, signs.y * signs.z, signs.z * signs.x}) < 0;
    }
  };

  [[gnu::always_inline]] static Sides sides_of(const Face& face, const Face& other) {
    const bool may_share = face.term == other.term;
    Sides sides;
    for (int i = 0; i < 3; ++i) {
      const auto& corner = *face.plane.points[i];
      const bool is_shared = may_share && has_vertex(other.corners, face.corners[i]);
      sides.heights[i] = other.plane.height_of(corner);
      sides.signs[i] = is_shared ? 0 : 2 * static_cast<int>(is_in_front(other.plane, corner)) - 1;
    }
    return sides;
  }

  /// Notes where the edges of each may pass through the other within the cell. Returns whether the faces may cross.
  bool cross(const Face& a, const Face& b) {
    const auto sides_of_a = sides_of(a, b);
    if (!sides_of_a.straddle()) return false;
    const auto sides_of_b = sides_of(b, a);
    if (!sides_of_b.straddle()) return false;
    return add_piercings(a, sides_of_a, b) + add_piercings(b, sides_of_b, a) > 0;
  }

  /// Returns how many edges pass through the other face, or through its plane outside the cell.
  int add_piercings(const Face& face, const Sides& sides, const Face& other) {
    if (const auto [a, b, c] = face.plane.points; !face.stretches)
      face.stretches = {stretch_within(cell_.box, *a, *b), stretch_within(cell_.box, *b, *c),
                        stretch_within(cell_.box, *c, *a)};
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      if (sides.signs[i] * sides.signs[next] >= 0) continue;
      const auto [first, last] = (*face.stretches)[i];
      const auto &from = sides.heights[i], &to = sides.heights[next];
      const double at_first = from.value + first * (to.value - from.value);
      const double at_last = from.value + last * (to.value - from.value);
      const double error = 2 * (from.error + to.error);
      if (first > last || std::min(at_first, at_last) > error || std::max(at_first, at_last) < -error) {
        ++count;
        continue;
      }
      const auto [low, high] = std::minmax(face.corners[i], face.corners[next]);
      if (!pierces(mesh_.points[low], mesh_.points[high], other.plane)) continue;
      piercings_.push_back(
          {low, high, &other, &face, 3 * face.triangle + i, sides.signs[face.corners[i] == low ? i : next] > 0});
      ++count;
    }
    return count;
  }

  [[nodiscard]] bool is_in_cell(const ImplicitPoint& point) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (is_below(point, axis, cell_.box.low[axis]) || !is_below(point, axis, cell_.box.high[axis])) return false;
    }
    return true;
  }

  [[nodiscard]] Bounds original_box(std::initializer_list<std::uint32_t> vertices) const {
    Bounds box;
    for (const auto vertex : vertices) box.add(mesh_.original.vertices[vertex]);
    return box;
  }
  [[nodiscard]] Bounds original_box(const Face& face) const {
    return original_box({face.corners.x, face.corners.y, face.corners.z});
  }

  /// Clamping takes all the jitter out of a coordinate that a face or an edge has throughout.
  std::uint32_t add_crossing(const ImplicitPoint& point, std::initializer_list<Bounds> boxes) {
    auto position = mesh_.center + mesh_.step * point.near;
    for (const auto& box : boxes) position = glm::clamp(position, box.low, box.high);
    stubs_.crossings.push_back(position);
    return stubs_.crossings.size() - 1;
  }

  void add_line_stub(const Face& face, const Face& other, std::uint32_t crossing, const Density& starts) {
    const auto [first, second] = std::minmax(face.triangle, other.triangle);
    if (starts != Density(0))
      stubs_.on_lines.push_back({first, second, crossing, first == face.triangle ? starts : -starts});
  }

  /// They are of one edge and one pierced face.
  void add_double_point(std::span<const Piercing> piercings) {
    const auto [low, high, pierced] = piercings[0].point();
    const auto point = intersect_segment(pierced->plane, mesh_.points[low], mesh_.points[high]);
    if (!is_in_cell(point)) return;
    around_ = {pierced};
    for (const auto& each : piercings) around_.push_back(each.face);
    visit(point, around_);
    winding(*pierced->term) += step_to_front(*pierced);

    const size_t first = stubs_.on_edges.size();
    const auto crossing = static_cast<std::uint32_t>(stubs_.crossings.size());
    bool counts = false;
    Density difference(0);
    for (const auto& each : piercings) {
      if (!each.face->is_regular() || &each == piercings.data()) {
        const int step = step_from_edge(*each.face, low, high, around_);
        winding(*each.face->term) += step;
        difference = difference_across(std::array{each.face, pierced});
        winding(*each.face->term) -= step;
      }
      counts |= difference != Density(0);
      stubs_.on_edges.push_back({low, each.half_edge, crossing, each.enters ? difference : -difference});
      // Where the face's outline leaves the back of the pierced face, the line takes over.
      const bool ascends = each.face->corners[static_cast<int>(each.half_edge % 3)] == low;
      add_line_stub(*each.face, *pierced, crossing, each.enters == ascends ? -difference : difference);
    }
    if (!counts) return stubs_.on_edges.resize(first);
    add_crossing(point, {original_box(*pierced), original_box({low, high})});
  }

  /// For a point in the face's plane.
  static bool is_within(const Face& face, const ImplicitPoint& point) {
    const auto size = absolute(face.plane.normal) - face.plane.normal_error;
    const int axis = Bounds{glm::dvec3(0), size}.longest_axis();
    int turns = 0;
    for (size_t i = 0; i < 3; ++i) {
      const auto& from = *face.plane.points.at(i);
      auto raised = from;
      raised[axis] += 1;
      turns += is_in_front({from, *face.plane.points.at((i + 1) % 3), raised}, point) ? 1 : 0;
    }
    return turns % 3 == 0;
  }

  /// `box` holds all that the faces have in common in the cell.
  void add_triple_point(const std::array<const Face*, 3>& faces, const Bounds& box) {
    const auto& [a, b, c] = faces;
    for (int i = 0; i < 3; ++i) {
      if (has_vertex(b->corners, a->corners[i]) && has_vertex(c->corners, a->corners[i])) return;
    }
    const auto [point, handedness] = intersect_planes(a->plane, b->plane, c->plane);
    if (handedness == 0 || !box.overlaps({point.near - point.error, point.near + point.error}) || !is_in_cell(point))
      return;
    if (!is_within(*a, point) || !is_within(*b, point) || !is_within(*c, point)) return;
    visit(point, faces);
    for (const Face* face : faces) winding(*face->term) += step_to_front(*face);
    const auto difference = difference_across(faces);
    if (difference == Density(0)) return;
    const auto crossing = add_crossing(point, {original_box(*a), original_box(*b), original_box(*c)});
    for (size_t i = 0; i < 3; ++i)
      add_line_stub(*faces.at(i), *faces.at((i + 1) % 3), crossing, -handedness * difference);
  }

  const GridMesh& mesh_;
  const Cell& cell_;
  const GridPoint& reference_;
  Stubs& stubs_;
  struct Winding {
    size_t visit = 0;
    int number = 0;
  };
  std::vector<Winding> windings_;  ///< One for each term.
  size_t visits_ = 0;
  const ImplicitPoint* point_ = nullptr;
  std::span<const Face* const> own_;
  std::vector<Face> faces_;              ///< One for each fragment.
  std::vector<std::uint32_t> partners_;  ///< For each face, the later ones that it may cross.
  std::vector<Piercing> piercings_;
  std::vector<const Face*> around_;
};

}  // namespace

size_t find_stubs(const GridMesh& mesh, const Cell& cell, std::span<Density> multiplicities, Stubs& stubs) {
  if (cell.terms.size() > 1 || cell.terms[0].kind != Term::Kind::regular_mesh) {
    StubFinder finder(mesh, cell, stubs);
    finder.find_multiplicities(multiplicities);
    return finder.find_crossings();
  }
  for (const auto& fragment : cell.fragments) {
    const auto& corners = mesh.original.triangles[fragment.triangle];
    for (int i = 0; i < 3; ++i) {
      if (cell.contains(mesh.points[std::min(corners[i], corners[(i + 1) % 3])]))
        multiplicities[3 * fragment.triangle + i] = (cell.terms[0].negated ? -1 : 1) * Density(1, cell.terms[0].label);
    }
  }
  return 0;
}

}  // namespace kerf::solid
