#include "scad/resolver.hpp"

#include <algorithm>

#include "util/fail.hpp"

namespace kerf::scad {
namespace {

/// Mirrors the frames that the evaluator makes.
class Resolver {
 public:
  Resolver& open(Declarations& declarations) {
    scopes_.push_back({declarations.assignments, &declarations});
    return *this;
  }

  /// The arguments of a module call are in the scope of its children, as in OpenSCAD 2021.01.
  void resolve(Block& block, std::span<Expression> arguments = {}) {
    if (auto* declarations = block.declarations.get()) {
      open(*declarations);
      resolve_in_order(declarations->assignments);
      for (auto& [name, function] : declarations->functions) resolve(function);
      for (auto& [name, module] : declarations->modules) resolve(module);
    }
    for (auto& argument : arguments) resolve(argument);
    for (auto& statement : block.statements) resolve(statement);
    if (block.declarations) scopes_.pop_back();
  }

  void resolve(Module& module) { resolve_callable(module.parameters, module.body); }

  void resolve(Expression& expression, bool may_yield = false) {
    using enum Expression::Kind;
    auto& operands = expression.operands;
    if (expression.yields() && !may_yield)
      fail("{}: for, if and each make items, so they need a list around them", expression.location.text());
    switch (expression.kind) {
      case variable: expression.address = find_variable(expression.name); return;
      case function:
        if (!operands.empty()) resolve_callable(operands[0].operands, operands[1]);
        return;
      case let:
      case yield_let:
      case for_each:
      case for_while:
        scopes_.push_back({operands[0].operands});
        resolve_in_order(operands[0].operands);
        for (auto& operand : std::span(operands).subspan(1))
          resolve(operand, expression.yields() && &operand == &operands.back());
        return scopes_.pop_back();
      case call:
        if (operands[1].kind == variable)
          expression.definition = find_definition(operands[1].name, &Declarations::functions, expression.address);
        break;
      default: break;
    }
    for (auto& operand : operands) {
      resolve(operand, expression.kind == list || expression.kind == each ||
                           (expression.kind == yield_if && &operand != operands.data()));
    }
  }

 private:
  struct Scope {
    std::span<const Expression> bindings;
    Declarations* declarations = nullptr;
    size_t assigned = SIZE_MAX;  ///< How many of the bindings have their values at this point.
  };

  void resolve(Statement& statement) {
    using enum Statement::Kind;
    const size_t depth = scopes_.size();
    if (statement.kind == call) {
      statement.definition = find_definition(statement.name, &Declarations::modules, statement.address);
      return resolve(statement.body, statement.arguments);
    }
    if (statement.kind == conditional) resolve(statement.arguments[0]);
    // A loop has a frame for each variable.
    const size_t step = statement.kind == let || statement.kind == assign ? statement.arguments.size() : 1;
    for (size_t i = 0; i < statement.arguments.size() && statement.kind != conditional; i += step) {
      const auto bindings = std::span(statement.arguments).subspan(i, step);
      scopes_.push_back({bindings});
      resolve_in_order(bindings);
    }
    resolve(statement.body);
    if (statement.otherwise) resolve(*statement.otherwise);
    scopes_.resize(depth);
  }

  void resolve_in_order(std::span<Expression> bindings) {
    for (size_t i = 0; i < bindings.size(); ++i) {
      scopes_.back().assigned = i;
      resolve(bindings[i]);
    }
    scopes_.back().assigned = SIZE_MAX;
  }

  /// Defaults are evaluated outside the call's frame. All of it runs later, when more may have been assigned.
  void resolve_callable(std::vector<Expression>& parameters, auto& body) {
    const size_t outer = std::exchange(first_immediate_, scopes_.size());
    for (auto& parameter : parameters) resolve(parameter);
    scopes_.push_back({parameters});
    resolve(body);
    scopes_.pop_back();
    first_immediate_ = outer;
  }

  [[nodiscard]] Address find_variable(Symbol name) const {
    for (size_t i = scopes_.size(); i-- > 0;) {
      const auto& [bindings, declarations, assigned] = scopes_[i];
      size_t slot = bindings.size();
      if (declarations == nullptr) {
        slot = std::ranges::find(bindings, name, &Expression::label) - bindings.begin();
      } else if (const auto found = declarations->slots.find(name); found != declarations->slots.end()) {
        slot = found->second;
      }
      if (slot < bindings.size() && (slot < assigned || i < first_immediate_))
        return {static_cast<std::uint32_t>(scopes_.size() - 1 - i), static_cast<std::uint32_t>(slot)};
    }
    return {};
  }

  template <class Definition>
  Definition* find_definition(Symbol name, std::unordered_map<Symbol, Definition> Declarations::*table,
                              Address& address) const {
    for (size_t i = scopes_.size(); i-- > 0;) {
      if (scopes_[i].declarations == nullptr) continue;
      auto& definitions = scopes_[i].declarations->*table;
      if (const auto found = definitions.find(name); found != definitions.end()) {
        address.depth = static_cast<std::uint32_t>(scopes_.size() - 1 - i);
        return &found->second;
      }
    }
    return nullptr;
  }

  std::vector<Scope> scopes_;
  size_t first_immediate_ = 0;  ///< The scopes before this one lie outside the current function or module.
};

}  // namespace

void resolve_names(Program& program) { Resolver().resolve(program.top); }

void resolve_names(Expression& expression, const Program& program) {
  Resolver().open(*program.top.declarations).resolve(expression);
}

void resolve_names(Module& module, const Program& program) {
  Resolver().open(*program.top.declarations).resolve(module);
}

}  // namespace kerf::scad
