#include "csg/decision.hpp"

#include <algorithm>
#include <span>

#include "util/fail.hpp"

namespace kerf {
namespace {

constexpr std::uint64_t kAlways = ~std::uint64_t{0};
/// The truth table of each input by itself.
constexpr std::array<std::uint64_t, TruthTable::kMaxInputs> kInputTables{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC,
                                                                         0xF0F0F0F0F0F0F0F0, 0xFF00FF00FF00FF00,
                                                                         0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};

/// The table with one input held fixed.
std::uint64_t cofactor(std::uint64_t values, int input, bool inside) {
  const int distance = 1 << input;
  const std::uint64_t half = (inside ? values >> distance : values) & ~kInputTables[input];
  return half | half << distance;
}

int position_of(const TruthTable& table, std::uint32_t halfspace) {
  const auto inputs = std::span(table.inputs).first(table.input_count);
  return static_cast<int>(std::ranges::find(inputs, halfspace) - inputs.begin());
}

std::uint64_t tabulate(const TruthTable& table, const Term* term) {
  std::uint64_t values = term->op == Term::Op::all ? kAlways : 0;
  if (term->op == Term::Op::inside) values = kInputTables[position_of(table, term->index)];
  for_each_operand(term, [&](const Term* operand) {
    values = term->op == Term::Op::all ? values & tabulate(table, operand) : values | tabulate(table, operand);
    return true;
  });
  return term->negated ? ~values : values;
}

/// Writes a program back to front, so that every jump target is already known.
class Assembler {
 public:
  /// A step's index or, if negative, the complement of a result.
  using Target = std::int64_t;
  static constexpr Target kEmpty = ~Target{gpu::TERMINAL_EMPTY};
  /// The material of the term being compiled.
  static constexpr Target kOwnMaterial = ~Target{0};

  Assembler(const Solid& solid, std::vector<gpu::DecisionStep>& steps) : solid_(solid), steps_(steps) {}

  static Target terminal(Label label) { return ~Target{gpu::TERMINAL + label}; }

  /// A reduced binary decision diagram: no path tests a halfspace twice, or one that does not matter.
  Target add_table(const TruthTable& table, std::uint64_t values, int input, Target yes) {
    if (values == 0) return kEmpty;
    if (values == kAlways) return yes;
    const auto outside = cofactor(values, input, false);
    const auto inside = cofactor(values, input, true);
    if (outside == inside) return add_table(table, values, input + 1, yes);
    const auto known = std::span(subtables_).first(subtable_count_);
    if (const auto same = std::ranges::find(known, values, &Subtable::values); same != known.end()) return same->start;

    const Target from_outside = add_table(table, outside, input + 1, yes);
    const Target start = add_step(table.inputs[input], add_table(table, inside, input + 1, yes), from_outside);
    subtables_.at(subtable_count_++) = {values, start};
    return start;
  }

  /// Short-circuit evaluation, for an expression of any size.
  Target add_term(const Term* term, Target yes, Target no) {
    if (yes == kOwnMaterial && term->label != kMixed) yes = terminal(term->label);
    if (term->negated) std::swap(yes, no);
    if (term->op == Term::Op::inside) return add_step(term->index, yes, no);

    std::vector<const Term*> operands;
    for_each_operand(term, [&](const Term* operand) { return operands.emplace_back(operand) != nullptr; });
    const bool all = term->op == Term::Op::all;
    // The operand that gives an intersection its material must be evaluated last.
    if (!(all && yes == kOwnMaterial)) std::ranges::reverse(operands);
    Target next = all ? yes : no;
    for (const Term* operand : operands) next = all ? add_term(operand, next, no) : add_term(operand, yes, next);
    return next;
  }

  /// Makes sure that the program starts at its last step.
  void finish(Target start, std::uint32_t any_halfspace) {
    if (start != std::ssize(steps_) - 1 || start < 0) add_step(any_halfspace, start, start);
  }

 private:
  struct Subtable {
    std::uint64_t values;
    Target start;
  };

  Target add_step(std::uint32_t index, Target from_inside, Target from_outside) {
    const Target here = std::ssize(steps_);
    const auto jump = [&](Target target) {
      if (target >= 0 && here - target >= gpu::TERMINAL) {
        fail("more than {} surfaces of one solid meet or move in the same place", gpu::TERMINAL - 1);
      }
      return static_cast<std::uint32_t>(target < 0 ? ~target : here - target);
    };
    const auto tagged_surface = index * sizeof(gpu::Surface) + solid_.halfspaces[index].kind;
    steps_.emplace_back(tagged_surface, jump(from_outside) | jump(from_inside) << 16);
    return here;
  }

  const Solid& solid_;
  std::vector<gpu::DecisionStep>& steps_;
  std::array<Subtable, (1 << TruthTable::kMaxInputs) / 2> subtables_{};
  size_t subtable_count_ = 0;
};

}  // namespace

std::optional<TruthTable> TruthTable::of(const Solid& solid, const Expression& expression) {
  TruthTable table;
  for (const Term& term : expression) {
    if (term.op != Term::Op::inside || position_of(table, term.index) < table.input_count) continue;
    if (table.input_count == kMaxInputs) return std::nullopt;
    table.inputs[table.input_count++] = term.index;
  }
  std::ranges::sort(std::span(table.inputs).first(table.input_count), {},
                    [&](std::uint32_t index) { return std::pair(solid.halfspaces[index].kind, index); });
  table.values = tabulate(table, expression.data());
  return table;
}

bool TruthTable::depends_on(std::uint32_t halfspace) const {
  const int input = position_of(*this, halfspace);
  return cofactor(values, input, false) != cofactor(values, input, true);
}

void compile_decision(const Solid& solid, const Expression& expression, const std::optional<TruthTable>& table,
                      std::vector<gpu::DecisionStep>& steps) {
  Assembler assembler(solid, steps);
  const Term& root = expression.front();
  const auto start = table && root.label != kMixed
                         ? assembler.add_table(*table, table->values, 0, Assembler::terminal(root.label))
                         : assembler.add_term(&root, Assembler::kOwnMaterial, Assembler::kEmpty);
  assembler.finish(start, 0);
}

}  // namespace kerf
