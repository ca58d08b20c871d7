#include "solid/cell.hpp"

#include <algorithm>

namespace kerf::solid {
namespace {

/// Above the jitter of one vertex, and below that between meshes.
constexpr double kFlat = 0x1p12;

double make_odd(double position) { return 2 * std::floor(position / 2) + 1; }

/// Around the part of a triangle on one side of a split.
Bounds clipped_box(const GridPlane& triangle, const Split& split, bool is_upper) {
  const auto is_kept = [&](const GridPoint* corner) { return ((*corner)[split.axis] > split.position) == is_upper; };
  auto [lone, a, b] = triangle.points;
  // Only the margin of its box may reach across.
  if (is_kept(lone) == is_kept(a) && is_kept(a) == is_kept(b))
    return is_kept(a) ? Bounds{glm::min(*lone, glm::min(*a, *b)), glm::max(*lone, glm::max(*a, *b))} : Bounds();
  if (is_kept(lone) == is_kept(a)) {
    std::swap(lone, b);
  } else if (is_kept(lone) == is_kept(b)) {
    std::swap(lone, a);
  }
  const auto crossing = [&, &from = *lone](const GridPoint& to) {
    return from + (to - from) * ((split.position - from[split.axis]) / (to[split.axis] - from[split.axis]));
  };
  const auto first = crossing(*a);
  const auto second = crossing(*b);
  if (is_kept(lone)) a = b = lone;
  return {glm::min(glm::min(first, second) - kBoxMargin, glm::min(*a, *b)),
          glm::max(glm::max(first, second) + kBoxMargin, glm::max(*a, *b))};
}

/// Copies an expression into a cell, less what is constant there. `fill` adds a mesh's fragments and its winding
/// number.
template <class Fill>
class Pruner {
 public:
  Pruner(Cell& cell, const Fill& fill) : cell_(cell), fill_(fill) {}

  /// Appends what is left of the term or, if it is constant, returns its value.
  std::optional<Density> add(const Term* term) {
    auto& terms = cell_.terms;
    const size_t start = terms.size();
    const size_t first = cell_.fragments.size();
    terms.push_back(*term);
    const auto constant = term->is_mesh() ? add_mesh(*term) : add_operands(term, start);
    if (!constant) return std::nullopt;
    const Density density(1, terms[start].label);
    terms.resize(start);
    cell_.fragments.resize(first);
    return *constant != term->negated ? density : Density(0);
  }

 private:
  std::optional<bool> add_mesh(const Term& term) {
    auto& own = cell_.terms.back();
    own.first = cell_.fragments.size();
    own.winding += fill_(term);
    own.end = cell_.fragments.size();
    const bool is_boolean = own.kind == Term::Kind::mesh || own.winding == 0 || own.winding == 1;
    return own.first == own.end && is_boolean ? std::optional(own.winding != 0) : std::nullopt;
  }

  std::optional<bool> add_operands(const Term* term, size_t start) {
    auto& terms = cell_.terms;
    const bool all = term->kind == Term::Kind::all;
    bool is_filled = false;
    for (const Term* operand = term + 1; operand != term + term->size && !is_filled; operand += operand->size) {
      const auto constant = add(operand);
      if (!constant) continue;
      if (constant->x == 0) {
        if (all) return false;
      } else if (!all) {
        // The operands before it may still have other labels.
        terms.push_back({.kind = Term::Kind::all, .label = constant->y});
        is_filled = true;
      } else if (operand == term + 1 && term->label == kMixed) {
        terms[start].label = constant->y;
      }
    }
    if (terms.size() == start + 1) return all;
    auto& group = terms[start];
    group.size = terms.size() - start;
    if (group.label == kMixed) group.label = label_from_operands(&group);
    if (is_filled && group.label != kMixed) return true;
    if (terms[start + 1].size + 1 == group.size) {
      terms[start + 1].negated ^= term->negated;
      terms[start + 1].label = group.label;
      terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(start));
    }
    return std::nullopt;
  }

  Cell& cell_;
  const Fill& fill_;
};

}  // namespace

double Cell::pair_count() const {
  double pairs = static_cast<double>(fragments.size()) * static_cast<double>(fragments.size());
  for (const auto& term : terms) {
    if (term.kind == Term::Kind::regular_mesh) pairs -= 1.0 * (term.end - term.first) * (term.end - term.first);
  }
  return pairs / 2;
}

Cell make_root_cell(const GridMesh& mesh, const std::vector<Term>& terms) {
  Cell cell;
  cell.fragments.reserve(mesh.original.triangles.size());
  const auto fill = [&](const Term& term) {
    for (auto triangle = term.first; triangle < term.end; ++triangle) {
      const auto [a, b, c] = mesh.plane_of(triangle).points;
      cell.fragments.push_back({{glm::min(*a, glm::min(*b, *c)), glm::max(*a, glm::max(*b, *c))}, triangle});
    }
    return 0;
  };
  Pruner(cell, fill).add(terms.data());
  Bounds bounds;
  for (const auto& fragment : cell.fragments) bounds.add(fragment.box);
  if (bounds.empty()) return {};
  // The reference point should lie on no plane that a model is likely to have.
  const auto margin = max_component(bounds.size()) * glm::dvec3(0.0123, 0.0277, 0.0419) + 2.0;
  for (int axis = 0; axis < 3; ++axis) {
    cell.box.low[axis] = make_odd(bounds.low[axis] - margin[axis]);
    cell.box.high[axis] = make_odd(bounds.high[axis] + 2);
  }
  return cell;
}

/// The candidates are the middle and the median of a sample of the fragments, and the cost is the sum of the halves'
/// squared sizes.
std::optional<Split> choose_split(const Cell& cell) {
  constexpr size_t kSample = 24;
  const size_t count = std::min(cell.fragments.size() > 4 * kSample ? kSample : kSample / 2, cell.fragments.size());
  std::array<std::array<double, kSample>, 3> lows;
  std::array<std::array<double, kSample>, 3> highs;
  Bounds all;
  for (size_t i = 0; i < count; ++i) {
    const auto& box = cell.fragments[(2 * i + 1) * cell.fragments.size() / (2 * count)].box;
    all = {glm::min(all.low, box.low), glm::max(all.high, box.high)};
    for (int axis = 0; axis < 3; ++axis)
      std::tie(lows[axis][i], highs[axis][i]) = std::pair(box.low[axis], box.high[axis]);
  }
  std::optional<Split> best;
  double least_cost = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    // A little off the middle, where a symmetric part is apt to have a face. And beside a face that lies across the
    // axis, not through its jitter.
    const auto within = [](double low, double high) {
      return high - low < kFlat ? low - kFlat / 8 : low + 0.4871 * (high - low);
    };
    std::array<double, kSample> middles;
    for (size_t i = 0; i < count; ++i) middles[i] = within(lows[axis][i], highs[axis][i]);
    std::nth_element(middles.begin(), middles.begin() + count / 2, middles.begin() + count);
    for (const double position : {make_odd(within(all.low[axis], all.high[axis])), make_odd(middles[count / 2])}) {
      int below = 0;
      int above = 0;
      for (size_t i = 0; i < count; ++i) {
        below += static_cast<int>(lows[axis][i] < position);
        above += static_cast<int>(highs[axis][i] > position);
      }
      // Where nothing can be parted yet, halving the longest side is the way to get there.
      const double cost = (1 - 0.2 * all.size()[axis] / max_component(all.size())) * (below * below + above * above);
      if (cost >= least_cost || below == 0 || above == 0 || position <= cell.box.low[axis] ||
          position >= cell.box.high[axis])
        continue;
      least_cost = cost;
      best = {axis, position};
    }
  }
  return best;
}

Cell make_half(const GridMesh& mesh, const Cell& cell, const Split& split, bool is_upper) {
  Cell half{.box = cell.box.split(split.axis, split.position).at(is_upper ? 1 : 0)};
  half.terms.reserve(cell.terms.size());
  half.fragments.reserve(cell.fragments.size());
  const int u = (split.axis + 1) % 3;
  const int v = (split.axis + 2) % 3;
  const auto& from = cell.box.low;
  const auto& to = half.box.low;
  const auto fill = [&](const Term& term) {
    int winding = 0;
    for (auto i = term.first; i < term.end; ++i) {
      const auto& [box, triangle] = cell.fragments[i];
      const bool is_below = box.low[split.axis] < split.position;
      const bool is_above = box.high[split.axis] > split.position;
      // The reference point moves along an edge of the cell.
      if (is_upper && is_below && box.low[u] <= from[u] && box.low[v] <= from[v]) {
        const auto plane = mesh.plane_of(triangle);
        const bool enters = is_in_front(plane, from);
        if (enters != is_in_front(plane, to) && pierces(from, to, plane)) winding += enters ? 1 : -1;
      }
      if (is_below && is_above) {
        const auto plane = mesh.plane_of(triangle);
        const auto part = intersection(intersection(box, half.box), clipped_box(plane, split, is_upper));
        if (max_component(part.low - part.high) <= 0 && may_meet(plane, part))
          half.fragments.push_back({part, triangle});
      } else if (is_above == is_upper) {
        half.fragments.push_back({box, triangle});
      }
    }
    return winding;
  };
  Pruner(half, fill).add(cell.terms.data());
  return half;
}

}  // namespace kerf::solid
