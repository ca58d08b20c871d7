#include "csg/expression.hpp"

#include <optional>

namespace kerf {
namespace {

struct Outcome {
  Containment containment;
  Label label;

  /// A full region still needs its terms if they decide between materials.
  [[nodiscard]] bool has_terms() const {
    return containment == Containment::partial || (containment == Containment::full && label == kMixed);
  }
};

template <class Classify>
class Restriction {
 public:
  Restriction(const Solid& solid, const Bounds& region, const Classify& classify, Expression& out)
      : solid_(solid), region_(region), classify_(classify), out_(out) {}

  /// Appends what is left of the term, if anything.
  Outcome add(const Term* term) {
    if (term->op == Term::Op::inside) {
      const Containment containment = classify_(term->index);
      if (containment == Containment::partial) out_.push_back(*term);
      return {term->negated ? complement(containment) : containment, term->label};
    }
    Outcome outcome{Containment::empty, term->label};
    if (!intersection(solid_.bounds[term->index], region_).empty()) {
      const size_t start = out_.size();
      out_.push_back(*term);
      outcome = term->op == Term::Op::all ? add_all(term) : add_any(term);
      close(start, outcome);
    }
    if (term->negated) outcome.containment = complement(outcome.containment);
    return outcome;
  }

 private:
  Outcome add_all(const Term* term) {
    Outcome whole{Containment::full, term->label};
    for_each_operand(term, [&](const Term* operand) {
      const Outcome part = add(operand);
      if (operand == term + 1 && term->label == kMixed) whole.label = part.label;
      if (part.containment != Containment::full) whole.containment = part.containment;
      return part.containment != Containment::empty;
    });
    return whole;
  }

  Outcome add_any(const Term* term) {
    Containment containment = Containment::empty;
    std::optional<Label> label;
    for_each_operand(term, [&](const Term* operand) {
      const Outcome part = add(operand);
      if (part.containment == Containment::empty) return true;
      label = label.value_or(part.label) == part.label ? part.label : kMixed;
      if (!part.has_terms()) out_.push_back({.index = term->index, .label = part.label, .op = Term::Op::all});
      containment = part.containment;
      return containment != Containment::full;
    });
    return {containment, term->label == kMixed ? label.value_or(0) : term->label};
  }

  /// Closes the group that begins at `start`. A group whose only operand is another group is replaced by it.
  void close(size_t start, const Outcome& outcome) {
    if (!outcome.has_terms()) {
      out_.resize(start);
      return;
    }
    const auto group = out_.begin() + static_cast<std::ptrdiff_t>(start);
    group->size = static_cast<std::uint32_t>(out_.size() - start);
    group->label = outcome.label;
    if (Term& only = group[1]; only.op != Term::Op::inside && only.size + 1 == group->size && !only.negated) {
      only.negated = group->negated;
      only.label = group->label;
      out_.erase(group);
    }
  }

  const Solid& solid_;
  const Bounds& region_;
  const Classify& classify_;
  Expression& out_;
};

Expression restricted(const Solid& solid, const Expression& expression, const Bounds& region, const auto& classify) {
  Expression rest;
  rest.reserve(expression.size());
  if (Restriction(solid, region, classify, rest).add(expression.data()).containment != Containment::partial) return {};
  return rest;
}

}  // namespace

Bounds Solid::polyhedral_bounds() const {
  Bounds all;
  for (const auto& operand : polyhedra) all.add(polyhedron(operand.halfspace).bounds);
  return intersection(all, bounds[expression.front().index]);
}

double Solid::mesh_cell_size() const {
  const auto all = polyhedral_bounds();
  return all.empty() ? kSceneExtent
                     : std::max(max_component(all.size()) / 64, 64 * ROUNDING_ERROR * max_component(all.reach()));
}

Expression pruned_to(const Solid& solid, const Expression& expression, const Bounds& region) {
  return restricted(solid, expression, region,
                    [&](std::uint32_t index) { return classify(solid.halfspaces[index], region); });
}

Expression pruned_by(const Solid& solid, const Expression& expression, const Bounds& region,
                     const std::function<Containment(std::uint32_t)>& classify) {
  return restricted(solid, expression, region, classify);
}

}  // namespace kerf
