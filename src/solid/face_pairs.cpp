#include "solid/face_pairs.hpp"

namespace kerf::solid {
namespace {

/// Unlike `Bounds::empty`, it has one branch.
[[gnu::always_inline]] inline bool is_empty(const Bounds& box) { return max_component(box.low - box.high) > 0; }

/// Around the point where a segment crosses a plane, by the heights of its ends.
[[gnu::always_inline]] inline Bounds crossing_box(const GridPoint& from, const GridPoint& to, const Bounded& first,
                                                  const Bounded& last) {
  const double error = first.error + last.error;
  const double inverse = 1 / (std::abs(first.value) + std::abs(last.value) + 1);
  const auto along = to - from;
  const auto point = from + std::abs(first.value) * inverse * along;
  const auto margin = kBoxMargin + std::min((2 * error + 1) * inverse, 1.0) * absolute(along);
  return {point - margin, point + margin};
}

/// Where the corners of one face are, as seen from another.
struct Sides {
  glm::ivec3 signs;  ///< 1 in front, -1 behind, and 0 if it is shared.
  std::array<Bounded, 3> heights;

  [[nodiscard]] bool straddle() const {
    return std::min({signs.x * signs.y, signs.y * signs.z, signs.z * signs.x}) < 0;
  }
};

[[gnu::always_inline]] inline Sides sides_of(const CellFace& face, const CellFace& other) {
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

/// Where a face meets the plane of another: a segment, each end of which is on an edge or at a shared corner.
struct Section {
  std::array<int, 2> edges;  ///< -1 for a corner.
  std::array<Bounds, 2> ends;

  [[nodiscard]] Bounds box() const {
    return {glm::min(ends[0].low, ends[1].low), glm::max(ends[0].high, ends[1].high)};
  }
};

[[gnu::always_inline]] inline Section section_of(const CellFace& face, const Sides& sides) {
  Section section;
  size_t count = 0;
  for (int i = 0; i < 3; ++i) {
    const int next = (i + 1) % 3;
    const auto& corner = *face.plane.points[i];
    if (sides.signs[i] != 0 && sides.signs[i] * sides.signs[next] >= 0) continue;
    section.edges[count] = sides.signs[i] == 0 ? -1 : i;
    section.ends[count++] = sides.signs[i] == 0
                                ? Bounds{corner, corner}
                                : crossing_box(corner, *face.plane.points[next], sides.heights[i], sides.heights[next]);
  }
  return section;
}

void add_piercings(const GridMesh& mesh, const CellFace& face, const Sides& sides, const Section& section,
                   const CellFace& other, const Bounds& box, std::vector<Piercing>& piercings) {
  for (size_t end = 0; end < 2; ++end) {
    const int i = section.edges[end];
    if (i < 0 || is_empty(intersection(section.ends[end], box))) continue;
    const int next = (i + 1) % 3;
    const auto [low, high] = std::minmax(face.corners[i], face.corners[next]);
    if (pierces(mesh.points[low], mesh.points[high], other.plane))
      piercings.push_back(
          {low, high, &other, &face, 3 * face.triangle + i, sides.signs[face.corners[i] == low ? i : next] > 0});
  }
}

}  // namespace

FacePairs::FacePairs(const GridMesh& mesh, const Cell& cell, std::span<const CellFace> faces)
    : mesh_(mesh), cell_(cell), faces_(faces) {
  const auto& fragments = cell_.fragments;
  std::vector<std::uint32_t> others(faces_.size());
  starts_.reserve(faces_.size() + 1);
  starts_.push_back(0);
  partners_.reserve(2 * faces_.size());
  piercings.reserve(4 * faces_.size());
  for (std::uint32_t i = 0; i < faces_.size(); ++i) {
    const auto box = fragments[i].box;
    // Branches that cannot be predicted would cost more than these tests.
    size_t met = 0;
    for (auto k = faces_[i].is_regular() ? faces_[i].term->end : i + 1; k < faces_.size(); ++k) {
      others[met] = k;
      met += static_cast<size_t>(!is_empty(intersection(box, fragments[k].box)));
    }
    size_t meeting = 0;
    for (const auto k : std::span(others).first(met)) {
      const auto common = intersection(box, fragments[k].box);
      others[meeting] = k;
      meeting += static_cast<size_t>(may_meet(faces_[i].plane, common)) &
                 static_cast<size_t>(may_meet(faces_[k].plane, common));
    }
    for (const auto k : std::span(others).first(meeting)) cross(i, k);
    starts_.push_back(partners_.size());
  }
}

/// Notes whether two faces may cross within the cell, and where the edges of each pass through the other.
void FacePairs::cross(std::uint32_t first, std::uint32_t second) {
  const CellFace& a = faces_[first];
  const CellFace& b = faces_[second];
  const auto sides_of_a = sides_of(a, b);
  if (!sides_of_a.straddle()) return;
  const auto sides_of_b = sides_of(b, a);
  if (!sides_of_b.straddle()) return;
  const auto section_of_a = section_of(a, sides_of_a);
  const auto section_of_b = section_of(b, sides_of_b);
  const auto box = intersection(intersection(section_of_a.box(), section_of_b.box()),
                                intersection(cell_.fragments[first].box, cell_.fragments[second].box));
  if (is_empty(box)) return;
  partners_.push_back({box, second});
  add_piercings(mesh_, a, sides_of_a, section_of_a, b, box, piercings);
  add_piercings(mesh_, b, sides_of_b, section_of_b, a, box, piercings);
}

size_t FacePairs::for_each_triple(const std::function<void(const Triple&)>& visit) const {
  const auto partners_of = [&](std::uint32_t face) {
    return std::span(partners_).first(starts_[face + 1]).subspan(starts_[face]);
  };
  size_t count = 0;
  std::vector<const Partner*> partner_of_a(faces_.size());
  for (std::uint32_t a = 0; a < faces_.size(); ++a) {
    for (const auto& b : partners_of(a)) partner_of_a[b.face] = &b;
    for (const auto& b : partners_of(a)) {
      for (const auto& c : partners_of(b.face)) {
        if (partner_of_a[c.face] == nullptr) continue;
        ++count;
        if (const auto box = intersection(intersection(b.box, c.box), partner_of_a[c.face]->box); !is_empty(box))
          visit({{&faces_[a], &faces_[b.face], &faces_[c.face]}, box});
      }
    }
    for (const auto& b : partners_of(a)) partner_of_a[b.face] = nullptr;
  }
  return count;
}

}  // namespace kerf::solid
