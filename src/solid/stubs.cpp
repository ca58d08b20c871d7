// The winding numbers at a point are those at the cell's reference point, plus the triangles that lie between the two.
// A point that counts is on some triangles itself. Those are left out at first, and then the numbers are corrected to
// those of a point that is just in front of each.
#include "solid/stubs.hpp"

#include <algorithm>

#include "solid/face_pairs.hpp"

namespace kerf::solid {
namespace {

class StubFinder {
  using Face = CellFace;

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
    FacePairs pairs(mesh_, cell_, faces_);
    auto& piercings = pairs.piercings;
    std::ranges::sort(piercings, {}, [](const Piercing& each) { return std::pair(each.point(), each.half_edge); });
    for (auto first = piercings.begin(), last = first; first != piercings.end(); first = last) {
      last = std::find_if(first, piercings.end(), [&](const Piercing& each) { return each.point() != first->point(); });
      add_double_point({first, last});
    }
    const size_t triples = pairs.for_each_triple([&](const auto& each) { add_triple_point(each.faces, each.box); });
    return piercings.size() / 2 + 3 * triples;
  }

 private:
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
    const auto reach = point_->rough + point_->error;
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
    auto position = mesh_.center + mesh_.step * point.rough;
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
    if (handedness == 0 || !box.overlaps({point.rough - point.error, point.rough + point.error}) || !is_in_cell(point))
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
  std::vector<Face> faces_;  ///< One for each fragment.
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
