#pragma once

#include "csg/expression.hpp"

namespace kerf {

struct FaceId {
  std::uint32_t halfspace = NO_INDEX, face = NO_INDEX;
  auto operator<=>(const FaceId&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// Four points on a face's normal, from the top down. `kAbove` and `kBelow` are just beside the face. `kFront` and
/// `kBack` lie beyond all faces that are flush with it.
enum Layer { kFront, kAbove, kBelow, kBack, kLayerCount };

/// An operand at one point of a face.
struct Occupancy {
  std::uint32_t halfspace;
  std::array<bool, kLayerCount> is_inside{};
  std::uint32_t coincident_face = NO_INDEX;  ///< The first of its faces between `kAbove` and `kBelow`.
  std::uint32_t flush_face = NO_INDEX;       ///< The first between `kFront` and `kBack`.
};

/// A segment on a face, across which an operand's occupancy may change.
struct Border {
  Segment segment;
  Line line;  ///< More accurate than the direction of a short segment.
  std::uint32_t halfspace;
};

/// Where the polyhedra of an expression cross one face, or lie flush with it.
class FaceContacts {
 public:
  /// `reach` is the size of the solid's coordinates.
  FaceContacts(const Solid& solid, const Expression& expression, FaceId id, double reach);

  /// For a point that is on no border.
  [[nodiscard]] Occupancy occupancy(std::uint32_t halfspace, const glm::dvec2& point) const;

 private:
  struct FlushFace {
    FaceId id;
    bool coincides;
  };
  struct FlushEdge {
    Segment segment;  ///< From its lesser end.
    bool coincides;
    int direction;
  };

  void add_operand(std::uint32_t halfspace);
  void add_face(FaceId other_id, std::vector<FlushEdge>& edges);
  [[nodiscard]] std::optional<double> distance_over_overlap(const Polyhedron::Face& other,
                                                            std::span<const glm::dvec2> projected) const;
  void add_outline(std::vector<FlushEdge> edges, std::uint32_t halfspace);
  void add_border(Border border);

  const Solid& solid_;
  FaceId id_;
  const Polyhedron::Face& face_;
  double reach_;
  std::array<Line, 4> sides_{};
  std::vector<FlushFace> flush_;  ///< Sorted.

 public:
  PlaneFrame frame;
  ConvexPolygon polygon;
  std::vector<Border> borders;  ///< Sorted by halfspace.
  bool is_touched = false;      ///< By another operand, perhaps only along an edge.
  double gap = 0;               ///< The farthest that a corner is from a face on which it was meant to lie.
};

}  // namespace kerf
