// A face is split by a 2D BSP tree along the borders of other operands. Each split prunes the expression, as in a cell.
#include "csg/face_clipping.hpp"

#include <algorithm>

#include "util/fail.hpp"

namespace kerf {
namespace {

/// An expression at one point of a face, given the operands that are not the same in all layers.
class Evaluation {
 public:
  struct Value {
    bool is_inside;
    Label label;
  };

  explicit Evaluation(std::span<const Occupancy> operands) : operands_(operands) {}

  [[nodiscard]] const Occupancy& occupancy(std::uint32_t halfspace) const {
    return *std::ranges::find(operands_, halfspace, &Occupancy::halfspace);
  }

  [[nodiscard]] Value value(const Term* term, Layer layer) const {
    const bool all = term->op == Term::Op::all;
    Value result{term->op == Term::Op::inside ? occupancy(term->index).is_inside[layer] : all, term->label};
    for_each_operand(term, [&](const Term* operand) {
      const Value part = value(operand, layer);
      if (term->label == kMixed && (all ? operand == term + 1 : part.is_inside)) result.label = part.label;
      result.is_inside = part.is_inside;
      return part.is_inside == all;
    });
    result.is_inside ^= term->negated;
    return result;
  }

  [[nodiscard]] bool differs(const Term* term, Layer one, Layer other) const {
    return value(term, one).is_inside != value(term, other).is_inside;
  }

  /// The first operand that makes a term differ between two layers.
  [[nodiscard]] const Occupancy& cause(const Term* term, Layer one, Layer other) const {
    while (term->op != Term::Op::inside) {
      ++term;
      while (!differs(term, one, other)) term += term->size;
    }
    return occupancy(term->index);
  }

 private:
  std::span<const Occupancy> operands_;
};

/// A convex part of a face, and what is still to be decided there.
struct Region {
  ConvexPolygon polygon;
  std::vector<Border> borders;
  Expression expression;
  std::vector<Occupancy> layered;  ///< The operands that have no border here, and are not the same in all layers.
};

class FaceClipper {
 public:
  FaceClipper(const Solid& solid, const Expression& expression, FaceId id, const ClipConfig& config)
      : solid_(solid),
        id_(id),
        config_(config),
        contacts_(solid, expression, id, config.reach),
        tolerance_(config.overlap / 8) {}

  ClippedFace run(const Expression& expression) {
    const bool is_uniform = clip({contacts_.polygon, std::move(contacts_.borders), expression});
    // A face among its own neighbors shares their corners, which is watertight.
    const bool is_exact = is_uniform && !contacts_.is_touched && contacts_.gap == 0;
    for (const auto& [polygon, appearance] : pieces_) {
      if (!appearance) continue;
      auto& corners = result_.pieces.emplace_back(ClippedFace::Piece{{}, *appearance}).corners;
      if (is_exact) {
        std::ranges::copy(face().corners(), std::back_inserter(corners));
      } else {
        // Where a skin between flush faces is dropped, the faces around it must span its thickness.
        for (const auto& corner : grown(polygon, config_.overlap + 2.5 * contacts_.gap))
          corners.push_back(contacts_.frame.lift(corner));
      }
    }
    return std::move(result_);
  }

 private:
  struct Piece {
    ConvexPolygon polygon;
    std::optional<Appearance> appearance;
  };

  [[nodiscard]] const Polyhedron::Face& face() const { return solid_.polyhedron(id_.halfspace).faces[id_.face]; }

  /// Appends the region's pieces, and returns whether it is just one.
  bool clip(Region region) {
    throw_if_stopped(config_.stop);
    Bounds box;
    for (const auto& corner : region.polygon) box.add(contacts_.frame.lift(corner));
    const auto live = prune(region, box.grown(glm::dvec3(face().tolerance + config_.overlap)));
    if (!std::ranges::binary_search(live, id_.halfspace)) return add(std::move(region.polygon), std::nullopt);
    const bool is_polyhedral =
        std::ranges::all_of(live, [&](auto index) { return solid_.halfspaces[index].polyhedron != nullptr; });
    if (!is_polyhedral && max_component(box.size()) <= config_.cell_size) {
      result_.undecided.push_back(box);
      return add(std::move(region.polygon), std::nullopt);
    }
    if (is_polyhedral && region.borders.empty()) return add(std::move(region.polygon), appearance_of(region));

    const auto line = choose_split(region);
    const bool first_is_one = clip(part_behind(region, line));
    const bool second_is_one = clip(part_behind(region, line.reversed()));
    if (!first_is_one || !second_is_one || pieces_.back().appearance != pieces_.end()[-2].appearance) return false;
    pieces_.pop_back();
    pieces_.back().polygon = std::move(region.polygon);
    return true;
  }

  bool add(ConvexPolygon polygon, const std::optional<Appearance>& appearance) {
    pieces_.push_back({std::move(polygon), appearance});
    return true;
  }

  /// Decides the operands that have no border in the region. Returns the halfspaces that still matter, sorted.
  std::vector<std::uint32_t> prune(Region& region, const Bounds& box) const {
    std::erase_if(region.borders,
                  [&](const Border& border) { return !straddles(region.polygon, border.line, tolerance_); });
    const auto point = generic_point(region.polygon);
    region.expression = pruned_by(solid_, region.expression, box, [&](std::uint32_t index) {
      if (!solid_.halfspaces[index].polyhedron) return classify(solid_.halfspaces[index], box);
      if (std::ranges::binary_search(region.borders, index, {}, &Border::halfspace) ||
          std::ranges::count(region.layered, index, &Occupancy::halfspace) != 0) {
        return Containment::partial;
      }
      const auto occupancy = contacts_.occupancy(index, point);
      const auto layers_inside = std::ranges::count(occupancy.is_inside, true);
      if (layers_inside % kLayerCount == 0) return layers_inside == 0 ? Containment::empty : Containment::full;
      region.layered.push_back(occupancy);
      return Containment::partial;
    });
    std::vector<std::uint32_t> live;
    for (const Term& term : region.expression) {
      if (term.op == Term::Op::inside) live.push_back(term.index);
    }
    std::ranges::sort(live);
    std::erase_if(region.borders,
                  [&](const Border& border) { return !std::ranges::binary_search(live, border.halfspace); });
    return live;
  }

  [[nodiscard]] Region part_behind(const Region& region, const Line& line) const {
    Region part{clipped(region.polygon, line, tolerance_), {}, region.expression, region.layered};
    for (const Border& border : region.borders) {
      if (const auto rest = clipped(border.segment, line, tolerance_))
        part.borders.push_back({*rest, border.line, border.halfspace});
    }
    return part;
  }

  /// Across the middle of the region's longer side.
  static Line bisector(const ConvexPolygon& polygon) {
    Bounds box;
    for (const auto& corner : polygon) box.add(glm::dvec3(corner, 0));
    const glm::dvec2 normal = box.size().x > box.size().y ? glm::dvec2(1, 0) : glm::dvec2(0, 1);
    return {normal, glm::dot(normal, glm::dvec2(box.center()))};
  }

  /// The best of a few borders and the bisector, by the surface area heuristic. That keeps pieces compact.
  [[nodiscard]] Line choose_split(const Region& region) const {
    constexpr size_t kCandidates = 4;
    const auto& borders = region.borders;
    if (borders.empty()) return bisector(region.polygon);
    if (borders.size() == 1) return borders.front().line;
    Line best{};
    double least_cost = std::numeric_limits<double>::infinity();
    const auto consider = [&](const Line& line) {
      double cost = 0;
      for (const Line& side : {line, line.reversed()}) {
        const auto count = std::ranges::count_if(borders, [&](const Border& border) {
          return std::min(side.distance(border.segment[0]), side.distance(border.segment[1])) < -tolerance_;
        });
        cost += perimeter(clipped(region.polygon, side, tolerance_)) * static_cast<double>(count);
      }
      if (cost < least_cost) best = line;
      least_cost = std::min(least_cost, cost);
    };
    const size_t count = std::min(kCandidates, borders.size());
    for (size_t i = 0; i < count; ++i) consider(borders[(2 * i + 1) * borders.size() / (2 * count)].line);
    if (const auto middle = bisector(region.polygon);
        borders.size() > kCandidates && straddles(region.polygon, middle, 64 * tolerance_))
      consider(middle);
    return best;
  }

  /// None unless the solid ends at this face, and is no mere skin or seam there. Of coincident faces, one is kept.
  [[nodiscard]] std::optional<Appearance> appearance_of(const Region& region) const {
    const Evaluation at(region.layered);
    const Term* root = region.expression.data();
    if (!at.differs(root, kAbove, kBelow) || !at.differs(root, kFront, kBack)) return std::nullopt;
    if (const auto& owner = at.cause(root, kAbove, kBelow); FaceId{owner.halfspace, owner.coincident_face} != id_)
      return std::nullopt;

    // Flush faces look as they would if they coincided.
    const auto back = at.value(root, kBack);
    const MaterialId material = back.is_inside ? back.label : at.value(root, kFront).label;
    const auto& shown = at.cause(root, kFront, kBack);
    const auto material_override = solid_.surfaces[shown.halfspace].material_override;
    Appearance appearance{!back.is_inside, material, material_override != NO_INDEX ? material_override : material};
    if (const auto& polyhedron = solid_.polyhedron(shown.halfspace); polyhedron.has_attributes()) {
      appearance.source = {shown.halfspace, shown.flush_face};
      const Mesh& mesh = *polyhedron.operand.mesh();
      if (mesh.has_own_look())
        appearance.surface = polyhedron.operand.materials[mesh.parts.empty() ? 0 : mesh.parts[shown.flush_face]];
    }
    return appearance;
  }

  const Solid& solid_;
  FaceId id_;
  const ClipConfig& config_;
  FaceContacts contacts_;
  double tolerance_;  ///< No split leaves a thinner piece.
  std::vector<Piece> pieces_;
  ClippedFace result_;
};

}  // namespace

ClippedFace clip_face(const Solid& solid, const Expression& expression, FaceId id, const ClipConfig& config) {
  if (solid.polyhedron(id.halfspace).faces[id.face].normal == glm::dvec3(0)) return {};
  return FaceClipper(solid, expression, id, config).run(expression);
}

}  // namespace kerf
