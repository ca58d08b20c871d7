#include "csg/cells.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <list>
#include <numeric>

#include "csg/decision.hpp"
#include "util/fail.hpp"

namespace kerf {
namespace {

/// Where many surfaces meet along a line, no split separates them. A cell budget, divided among the cells by the size
/// of their expressions, keeps the work linear in the input.
constexpr double kCellsPerTerm = 128;
/// Long surfaces, such as concentric rings, are copied into ever more cells. So the budget counts terms too: this many
/// are as much as a cell.
constexpr double kTermsPerCell = 6;
/// More, for cutting the cells that test a mesh down to size.
constexpr double kCellsAtMeshes = 16384;
constexpr size_t kParallelTerms = 500;
/// In margins.
constexpr double kMinCellMargins = 64;
/// A cell may have as many surfaces as a truth table has inputs. A small solid can afford smaller cells and a search
/// for the best split, which makes rays 5% faster and building several times slower.
constexpr size_t kMaxTermsOfASmallSolid = 1000;
constexpr size_t kSurfacesPerSmallCell = 5;

/// A box, and the expression pruned to within `margin` of it.
struct PendingCell {
  Bounds box;
  Expression expression;
  double tolerance = 0;

  /// A cell's bounds are padded by this much, so that rays enter it before they reach a surface on its border.
  [[nodiscard]] double margin() const {
    return 2 * (tolerance + ROUNDING_ERROR * max_component(glm::max(glm::max(box.low, -box.high), 0.0)));
  }
};

/// Bounds the surface of one term within a cell.
struct Face {
  Bounds box;
  std::uint32_t halfspace;
};

struct SplitPlane {
  int axis;
  double position;
};

double volume(const glm::dvec3& size) { return size.x * size.y * size.z; }

double half_area(const Bounds& box) {
  const auto size = box.size();
  return box.empty() ? 0 : size.x * (size.y + size.z) + size.y * size.z;
}

/// A little off the middle, where a symmetric part is apt to have a face.
SplitPlane middle_split(const Bounds& box, int axis) { return {axis, glm::mix(box.low[axis], box.high[axis], 0.5137)}; }

/// The distance from a split to halfway to the next face. Rays from a distant origin may test a cell slightly beyond
/// its margin, where its pruned expression can be wrong, so splits stay well clear of faces.
double face_clearance(const PendingCell& cell, const std::vector<Face>& faces, const SplitPlane& cut, double away) {
  constexpr double kMaxShare = 0.04;
  double room = kMaxShare * std::min(cut.position - cell.box.low[cut.axis], cell.box.high[cut.axis] - cut.position);
  for (const auto& face : faces) {
    for (const double side : {face.box.low[cut.axis], face.box.high[cut.axis]}) {
      if (const double ahead = away * (side - cut.position); ahead > 0) room = std::min(room, ahead / 2);
    }
  }
  return room;
}

/// Splits beside the face with the most volume behind it, which favors large faces and even halves. Splitting beside a
/// face, not on it, keeps it out of one half.
SplitPlane choose_cut(const PendingCell& cell, const std::vector<Face>& faces) {
  constexpr double kThinnestSlice = 0.08;
  const double gap = 3 * cell.margin();
  const auto size = cell.box.size();
  const int longest = cell.box.longest_axis();
  SplitPlane best{longest, cell.box.center()[longest]};
  double best_score = 0;
  double away = 0;
  for (const auto& face : faces) {
    const auto extent = face.box.size() + gap;
    for (int axis = 0; axis < 3; ++axis) {
      const double area = extent[(axis + 1) % 3] * extent[(axis + 2) % 3];
      if (area * size[axis] <= 2 * best_score) continue;
      const double least_depth = std::max(kThinnestSlice * std::min(size[axis], max_component(extent)), 2 * gap);
      for (const double position : {face.box.low[axis] - gap, face.box.high[axis] + gap}) {
        const double depth = std::min(position - cell.box.low[axis], cell.box.high[axis] - position);
        if (depth <= least_depth || area * depth <= best_score) continue;
        best_score = area * depth;
        best = {axis, position};
        away = position < face.box.low[axis] ? -1 : 1;
      }
    }
  }
  best.position += away * face_clearance(cell, faces, best, away);
  return best;
}

/// Joins the results of parallel tasks in a deterministic order.
using Batches = std::list<Cells>;

Cells joined(Batches batches) {
  Cells all;
  all.cells.reserve(std::transform_reduce(batches.begin(), batches.end(), size_t{0}, std::plus(),
                                          [](const Cells& batch) { return batch.cells.size(); }));
  for (; !batches.empty(); batches.pop_front()) {
    const auto& [cells, steps] = batches.front();
    for (const auto& cell : cells)
      all.cells.emplace_back(cell).first_step += static_cast<std::uint32_t>(all.steps.size());
    all.steps.insert(all.steps.end(), steps.begin(), steps.end());
  }
  return all;
}

class CellBuilder {
 public:
  CellBuilder(const Solid& solid, const std::stop_token& stop)
      : solid_(solid),
        stop_(stop),
        is_small_(solid.expression.size() <= kMaxTermsOfASmallSolid),
        mesh_cell_size_(solid.mesh_cell_size()) {}

  /// The part of `whole` that lies in `box`.
  [[nodiscard]] PendingCell part_of(const PendingCell& whole, const Bounds& box) const {
    PendingCell part{.box = box, .tolerance = whole.tolerance};
    const auto seen = box.grown(glm::dvec3(2 * part.margin()));
    const Bounds region{seen.low - 2.0 * ROUNDING_ERROR * glm::abs(seen.low),
                        seen.high + 2.0 * ROUNDING_ERROR * glm::abs(seen.high)};
    part.expression = pruned_to(solid_, whole.expression, region);
    part.tolerance = 0;
    for (const Term& term : part.expression) {
      if (term.op == Term::Op::inside)
        part.tolerance = std::max(part.tolerance, solid_.halfspaces[term.index].tolerance);
    }
    return part;
  }

  void split(PendingCell cell, double budget, Batches& out) const {
    if (stop_.stop_requested()) return;
    const double least_budget = static_cast<double>(cell.expression.size()) / kTermsPerCell;
    const auto cut = tighten_and_cut(cell, budget >= std::max(2.0, least_budget));
    if (cell.box.empty()) return;
    if (!cut) return add_cell(cell, out.back());

    auto halves = halves_of(cell, *cut);
    const size_t terms = halves[0].expression.size() + halves[1].expression.size();
    if (terms == 0) return;
    cell.expression = Expression();

    // A split that leaves one half empty also uses up budget, or a run of them would never end.
    const double per_term = (budget - 1) / static_cast<double>(terms);
    const auto descend = [&](PendingCell& half, Batches& into) {
      const double fraction = per_term * static_cast<double>(half.expression.size());
      split(std::move(half), fraction, into);
    };
    if (terms < kParallelTerms) {
      for (auto& half : halves) descend(half, out);
    } else {
      Batches later(1);
      tbb::parallel_invoke([&] { descend(halves[0], out); }, [&] { descend(halves[1], later); });
      out.splice(out.end(), later);
    }
  }

  void add_cell(const PendingCell& cell, Cells& out) const {
    const auto table = TruthTable::of(solid_, cell.expression);
    compile_decision(solid_, cell.expression, table, out.steps);
    const float tolerance = std::max(static_cast<float>(cell.tolerance), std::numeric_limits<float>::min());
    out.cells.push_back({float_box(cell.box.grown(glm::dvec3(cell.margin()))),
                         may_have_flush_faces(cell, table) ? tolerance : 0,
                         static_cast<std::uint32_t>(out.steps.size() - 1)});
  }

 private:
  /// Shrinks the cell to its surfaces, or to nothing if it has none, and returns a split if it needs one.
  std::optional<SplitPlane> tighten_and_cut(PendingCell& cell, bool may_cut) const {
    const auto faces = faces_of(cell);
    const double old_volume = volume(cell.box.size());
    cell.box = {};
    for (const auto& face : faces) cell.box.add(face.box);
    if (cell.box.empty()) return std::nullopt;
    may_cut = may_cut && max_component(cell.box.size()) > kMinCellMargins * cell.margin();
    if (may_cut && has_too_many_surfaces(cell, faces)) return choose_cut(cell, faces);
    if (volume(cell.box.size()) < 0.7 * old_volume) {
      cell = part_of(cell, cell.box);
      return tighten_and_cut(cell, may_cut);
    }
    if (may_cut && is_too_large_for_a_mesh(cell, faces)) return middle_split(cell.box, cell.box.longest_axis());
    return may_cut && is_small_ ? sah_split(cell) : std::nullopt;
  }

  [[nodiscard]] bool is_too_large_for_a_mesh(const PendingCell& cell, const std::vector<Face>& faces) const {
    return max_component(cell.box.size()) > mesh_cell_size_ &&
           std::ranges::any_of(cell.expression,
                               [&](const Term& term) {
                                 return term.op == Term::Op::inside && solid_.halfspaces[term.index].polyhedron;
                               }) &&
           std::ranges::none_of(faces,
                                [&](const Face& face) { return solid_.halfspaces[face.halfspace].is_moving_or_mesh; });
  }

  /// The split near the middle with the lowest SAH cost, if it saves more than a traversal step costs.
  [[nodiscard]] std::optional<SplitPlane> sah_split(const PendingCell& cell) const {
    constexpr double kWorthwhile = 0.8;
    std::optional<SplitPlane> best;
    double least_area = kWorthwhile * half_area(cell.box);
    for (int axis = 0; axis < 3; ++axis) {
      if (!cell.box.finite() || cell.box.size()[axis] < kMinCellMargins * cell.margin()) continue;
      const auto cut = middle_split(cell.box, axis);
      double area = 0;
      for (auto& half : halves_of(cell, cut)) {
        tighten_and_cut(half, false);
        area += half_area(half.box);
      }
      if (area < least_area) best = cut;
      least_area = std::min(least_area, area);
    }
    return best;
  }

  [[nodiscard]] std::array<PendingCell, 2> halves_of(const PendingCell& cell, const SplitPlane& cut) const {
    const auto [below, above] = cell.box.split(cut.axis, cut.position);
    return {part_of(cell, below), part_of(cell, above)};
  }

  [[nodiscard]] std::vector<Face> faces_of(const PendingCell& cell) const {
    std::vector<Face> faces;
    if (cell.expression.empty()) return faces;
    faces.reserve(cell.expression.size());
    add_faces(cell.expression.data(), cell.box, faces);
    if (const auto table = TruthTable::of(solid_, cell.expression)) {
      std::erase_if(faces, [&](const Face& face) { return !table->depends_on(face.halfspace); });
    }
    return faces;
  }

  void add_faces(const Term* term, const Bounds& region, std::vector<Face>& faces) const {
    if (term->op == Term::Op::inside) {
      if (solid_.halfspaces[term->index].polyhedron) return;
      const auto box = surface_within(solid_.halfspaces[term->index], region);
      if (!box.empty()) faces.push_back({box, term->index});
      return;
    }
    const auto inner = intersection(region, solid_.bounds[term->index]);
    if (inner.empty()) return;
    for_each_operand(term, [&](const Term* operand) {
      add_faces(operand, inner, faces);
      return true;
    });
  }

  /// A surface that may be anywhere in the cell does not count: no split could remove it.
  [[nodiscard]] bool has_too_many_surfaces(const PendingCell& cell, const std::vector<Face>& faces) const {
    std::array<std::uint32_t, TruthTable::kMaxInputs> seen{};
    size_t count = 0;
    for (const auto& [box, halfspace] : faces) {
      if (solid_.halfspaces[halfspace].is_moving_or_mesh && 2 * volume(box.size()) >= volume(cell.box.size())) continue;
      if (std::ranges::count(std::span(seen).first(count), halfspace) != 0) continue;
      if (count == (is_small_ ? kSurfacesPerSmallCell : seen.size())) return true;
      seen[count++] = halfspace;
    }
    return false;
  }

  [[nodiscard]] bool may_have_flush_faces(const PendingCell& cell, const std::optional<TruthTable>& table) const {
    if (!table) return true;
    for (int i = 0; i < table->input_count; ++i) {
      const auto& one = solid_.halfspaces[table->inputs[i]];
      // The shells of a mesh may touch each other.
      if (one.kind == gpu::SURFACE_MESH) return true;
      for (int j = 0; j < i; ++j) {
        if (may_be_flush(one, solid_.halfspaces[table->inputs[j]], cell.box, cell.margin()) &&
            faces_meet(cell, table->inputs[i], table->inputs[j])) {
          return true;
        }
      }
    }
    return false;
  }

  [[nodiscard]] bool faces_meet(const PendingCell& cell, std::uint32_t one, std::uint32_t other) const {
    std::vector<Face> faces;
    add_faces(cell.expression.data(), cell.box.grown(glm::dvec3(2 * cell.margin())), faces);
    Bounds of_one;
    Bounds of_other;
    for (const auto& [box, halfspace] : faces) {
      if (halfspace == one) of_one.add(box);
      if (halfspace == other) of_other.add(box);
    }
    return !intersection(of_one.grown(glm::dvec3(cell.margin())), of_other).empty();
  }

  const Solid& solid_;
  const std::stop_token& stop_;
  bool is_small_;
  double mesh_cell_size_;
};

/// Adds a cell for each box that none holds yet.
void cover(std::span<const Bounds> boxes, const PendingCell& whole, const CellBuilder& builder, Cells& cells,
           const std::stop_token& stop) {
  std::vector<FloatBox> covered(cells.cells.size());
  std::ranges::transform(cells.cells, covered.begin(), &Cells::Cell::box);
  const BoxTree tree(covered, stop);
  for (const auto& box : boxes) {
    throw_if_stopped(stop);
    const auto holds = [&](const Bounds& outer) { return outer.contains(box); };
    if (tree.any_of(holds, [&](std::uint32_t i) { return holds({covered[i].low, covered[i].high}); })) continue;
    if (const auto cell = builder.part_of(whole, box); !cell.expression.empty()) builder.add_cell(cell, cells);
  }
}

}  // namespace

Cells split_into_cells(const Solid& solid, std::span<const Bounds> undecided, const std::stop_token& stop) {
  const Bounds box = solid.bounds[solid.expression.front().index];
  if (box.empty()) return {};
  PendingCell whole{box, solid.expression};
  for (const auto& halfspace : solid.halfspaces) whole.tolerance = std::max(whole.tolerance, halfspace.tolerance);
  const CellBuilder splitter(solid, stop);
  Batches batches(1);
  const double budget =
      kCellsPerTerm * static_cast<double>(solid.expression.size()) + (solid.polyhedra.empty() ? 0 : kCellsAtMeshes);
  splitter.split(splitter.part_of(whole, box), budget, batches);
  throw_if_stopped(stop);
  auto cells = joined(std::move(batches));
  if (!undecided.empty()) cover(undecided, whole, splitter, cells, stop);
  return cells;
}

}  // namespace kerf
