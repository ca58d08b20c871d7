// The abstract syntax tree of the OpenSCAD language.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "scad/location.hpp"
#include "scad/symbol.hpp"
#include "scad/value.hpp"

namespace kerf::scad {

enum class Operator : std::uint8_t {
  logical_or,
  logical_and,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  bitwise_or,
  bitwise_and,
  shift_left,
  shift_right,
  add,
  subtract,
  multiply,
  divide,
  modulo,
  power,
  negate,
  logical_not,
  bitwise_not,
};

struct OperatorSyntax {
  std::string_view spelling;
  int precedence;  ///< Of a left-associative binary operator, or else 0.
};
/// In the order of `Operator`.
constexpr std::array<OperatorSyntax, 21> kOperators{{{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<", 4},  {"<=", 4},
                                                     {">", 4},  {">=", 4}, {"|", 5},  {"&", 6},  {"<<", 7}, {">>", 7},
                                                     {"+", 8},  {"-", 8},  {"*", 9},  {"/", 9},  {"%", 9},  {"^", 0},
                                                     {"-", 0},  {"!", 0},  {"~", 0}}};

inline std::string_view spelling_of(Operator op) { return kOperators.at(static_cast<size_t>(op)).spelling; }

/// Where a variable is stored, or where a function or module was defined: so many frames up from its use.
struct Address {
  static constexpr std::uint32_t kNone = UINT32_MAX;
  std::uint32_t depth = kNone, slot = 0;

  [[nodiscard]] bool is_known() const { return depth != kNone; }
};

struct Expression {
  /// With the operands of each. `bindings` is a list in parentheses, whose items have labels.
  enum class Kind : std::uint8_t {
    literal,
    variable,
    special_variable,
    missing,      ///< In place of a parameter's default.
    unary,        ///< a
    binary,       ///< a, b
    conditional,  ///< condition, a, b
    index,        ///< a, index
    member,       ///< a
    range,        ///< begin, [step,] end
    list,         ///< items...
    bindings,     ///< items...
    let,          ///< bindings, body
    echo,         ///< bindings, body
    assertion,    ///< bindings, body
    function,     ///< bindings, body
    call,         ///< bindings, callee
    // These stand only among the items of a list, and yield any number of them.
    for_each,   ///< bindings (one), body
    for_while,  ///< bindings, condition, bindings to update, body
    yield_if,   ///< condition, a[, b]
    yield_let,  ///< bindings, body
    each,       ///< a
  };

  Kind kind = Kind::missing;
  Operator op = Operator::add;
  Location location;
  Symbol name = nullptr;   ///< Of a variable or a member.
  Symbol label = nullptr;  ///< The name that it is assigned to, if any.
  Value value;             ///< Of a literal.
  std::vector<Expression> operands;

  // Set by `resolve_names`.
  Address address;                   ///< Of a variable, or of a call's `definition`.
  Expression* definition = nullptr;  ///< The function that a call names, if its own file has it.

  [[nodiscard]] bool yields() const { return kind >= Kind::for_each; }
  [[nodiscard]] const std::vector<Expression>& bindings() const { return operands.front().operands; }
  [[nodiscard]] const Expression& body() const { return operands.back(); }
};

struct Statement;
struct Declarations;
struct Module;

struct Block {
  std::vector<Statement> statements;
  std::unique_ptr<Declarations> declarations;  ///< If it has none, it needs no frame.
};

struct Modifiers {
  bool root = false, highlight = false, background = false;
};

struct Statement {
  enum class Kind : std::uint8_t { call, conditional, for_each, intersection_for, let, assign };

  Kind kind = Kind::call;
  Modifiers modifiers;
  Symbol name = nullptr;
  Location location;
  std::vector<Expression> arguments;
  Block body;
  std::unique_ptr<Block> otherwise;

  // Set by `resolve_names`, if the call names a module of its own file.
  Address address;
  Module* definition = nullptr;
};

struct Module {
  std::vector<Expression> parameters;
  Block body;
  Location unparsed;  ///< Its text from the parameters on, if that has been skipped. A function then has no operands.
};

struct Declarations {
  /// One for each name: its last assignment, at the position of its first.
  std::vector<Expression> assignments;
  std::unordered_map<Symbol, std::uint32_t> slots;
  std::unordered_map<Symbol, Expression> functions;
  std::unordered_map<Symbol, Module> modules;
};

/// What an `include` or a `use` names.
struct LibraryName {
  std::string name;
  Location location;
};

/// A construct that OpenSCAD 2021.01 does not have. It is thrown to start the evaluation again, as a snapshot.
struct SnapshotFeature {
  Location location;
  std::string cause;  ///< Completes "OpenSCAD 2021.01 ...".
};

/// A file with all that it includes.
struct Program {
  Block top;  ///< It always has declarations.
  std::vector<LibraryName> uses, missing_includes;
  std::vector<std::pair<Location, std::string>> warnings;
  std::optional<SnapshotFeature> snapshot_syntax;        ///< The first.
  std::vector<std::shared_ptr<const SourceFile>> files;  ///< Its own is the first.
};

}  // namespace kerf::scad
