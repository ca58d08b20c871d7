// A tree-walking interpreter. evaluate_expressions.cpp and evaluate_statements.cpp hold its two halves.
#pragma once

#include <numbers>

#include "scad/builtins.hpp"
#include "scad/frame.hpp"
#include "scad/parser.hpp"

namespace kerf::scad {

constexpr auto kQuotesHint = R"(text needs quotes, as in -D "NAME=\"TEXT\"")";

/// A program with its `use` statements and the user's definitions, for one evaluation.
struct LinkedFile {
  /// A function or module that the file does not define: a used file's, or a built-in one, or neither.
  template <class Definition, class Builtin>
  struct Import {
    Definition* definition = nullptr;
    LinkedFile* file = nullptr;
    Builtin builtin = nullptr;
  };
  using FunctionImport = Import<Expression, BuiltinFunction>;
  using ModuleImport = Import<Module, BuiltinModule>;

  std::shared_ptr<Program> program;
  std::vector<LinkedFile*> used;  ///< The last comes first.
  std::vector<Expression> definitions;
  std::unordered_map<Symbol, FunctionImport> functions;
  std::unordered_map<Symbol, ModuleImport> modules;
};

/// A running call of a user's module, for `children`.
struct ModuleCall {
  const Block& children;
  Frame& frame;  ///< That of the call; in 2021.01, with the children's assignments.
};

/// Every error is thrown as a `Fault`, and leaves the evaluator as it was then, so that `report` can say where.
class Evaluator {
 public:
  explicit Evaluator(Environment& environment);
  ~Evaluator();
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  void run(LinkedFile& file, Evaluation& result);

  /// The cause, after the place of the innermost call, and then the calls that led to it.
  [[nodiscard]] std::string report(std::string_view cause) const;

  [[nodiscard]] bool has_read_undeclared(Symbol name) const { return read_undeclared_.contains(name); }

 private:
  using Elements = std::vector<Element>;

  // Expressions.
  Value evaluate(const Expression& expression, Frame& frame);
  Value evaluate_compound(const Expression& expression, Frame& frame);
  Value evaluate_with_tail_calls(const Expression* expression, Frame* frame);
  Value binary(const Expression& expression, Frame& frame);
  Value range(const Expression& expression, Frame& frame);
  Value list(const Expression& expression, Frame& frame);
  Value undefined_operation(const Expression& expression, const Value& a, const Value& b);
  /// Pushes the items that an expression in a list yields.
  void yield(const Expression& expression, Frame& frame);
  void yield_each(const Expression& expression, Frame& frame);
  void yield_while(const Expression& expression, Frame& frame);
  void echo(std::span<const Expression> arguments, Frame& frame, const Location& location);
  void check_assertion(std::span<const Expression> arguments, Frame& frame, const Location& location);

  // Variables.
  /// Unset if there is none.
  const Value& find_variable(const Expression& variable, Frame& frame);
  Value unknown_variable(const Expression& variable, Frame& frame);
  void assign(Frame& frame, size_t slot, Value value);
  void set_undeclared(Frame& frame, Symbol name, Value value);
  /// A frame in which the bindings have been evaluated in order.
  Ref<Frame> bind(std::span<const Expression> bindings, Frame& parent);
  /// Whether the next step of a loop must leave this frame to the function values that have kept it.
  [[nodiscard]] bool needs_own_frame(const Ref<Frame>& frame) const {
    return frame->is_shared() && environment_.rules.closes_over_loop_step;
  }
  /// Calls `body` with a frame for each value of the variable.
  void iterate(const Expression& variable, Frame& parent, size_t longest_range, const auto& body);
  void for_each_item(const Value& values, const Location& location, size_t longest_range, const auto& visit);

  // Calls.
  struct Callee {
    const Expression* function = nullptr;
    Ref<Frame> scope;
    BuiltinFunction builtin = nullptr;
    Value self;
  };
  /// A member of `container`. A function with a parameter `this` becomes a method, which gets the container there.
  Value bind_method(Value member, const Value& container);
  /// Parses a definition that was skipped.
  template <class Definition>
  void complete_definition(Definition& definition, Program& program);
  Callee callee_of(Expression& definition, Ref<Frame> scope);
  Callee refuse_call(const Expression& call, Frame& frame, const char* format, std::string_view what,
                     Symbol unknown = nullptr);
  void warn_of_argument(const Expression& argument, std::span<const Expression> parameters, const char* format);
  Callee find_function(const Expression& call, Frame& frame);
  Value call_builtin(BuiltinFunction function, const Expression& call, Frame& frame);
  /// Pushes their values, and returns where those start.
  size_t push_arguments(std::span<const Expression> arguments, Frame& frame);
  Ref<Frame> bind_arguments(std::span<const Expression> parameters, Frame& scope, std::span<const Expression> arguments,
                            Frame& caller);
  /// Runs the assignments of a file's top level, as OpenSCAD does for each call into a used file.
  Ref<Frame> enter_file(LinkedFile& file);
  Ref<Frame> enter_used_file(LinkedFile& file);

  // Statements.
  void execute(const Block& block, Frame& parent, Elements& out);
  void execute(const Statement& statement, Frame& frame, Elements& out);
  /// Each fills in the element, and returns whether the statement makes one.
  bool instantiate(const Statement& statement, Frame& frame, Element& element);
  bool instantiate_builtin(const Statement& statement, BuiltinModule builtin, Frame& frame, Element& element);
  bool instantiate_children(const Statement& statement, Frame& frame, Element& element);
  void instantiate_user_module(const Statement& statement, Module& module, Frame& scope, Frame& frame,
                               Element& element);
  Resolution read_resolution(const Location& location);
  void make_operation(const Statement& statement, BuiltinModule builtin, Frame& frame, Element& element);
  void execute_loop(const Statement& statement, size_t variable, Frame& frame, Elements& out);
  Ref<Frame> frame_for(const Block& block, Frame& parent);
  /// The frame in which a call's arguments are evaluated, if the assignments among its children have not run yet.
  static Ref<Frame> unassigned_frame(const Block& block, Frame& parent) {
    return block.declarations ? Frame::make(block.declarations->assignments, &parent) : &parent;
  }
  void read_viewport(const LinkedFile& file, Viewport& viewport);

  [[noreturn]] void fail_at(const Location& location, const std::string& cause);
  void push(Value value) {
    if (stack_.size() == stack_.capacity()) require_memory(3.0 * static_cast<double>(stack_.size() * sizeof(Value)));
    stack_.push_back(std::move(value));
  }

  Environment& environment_;
  Closure::Registry closures_;
  SpecialVariables specials_;
  std::vector<Value> stack_;  ///< The arguments of built-ins, and the items of the lists that are being made.
  std::vector<std::uint8_t> is_set_undeclared_;  ///< By symbol. Such a name may be in any frame, so it is searched for.
  const Value unset_ = Value::unset();
  const Value pi_ = std::numbers::pi;
  Value child_count_;
  std::unordered_set<Symbol> read_undeclared_;
  const Symbol pi_symbol_ = intern("PI");
  const Symbol this_symbol_ = intern("this");
  const Symbol is_undef_symbol_ = intern("is_undef");
  const std::array<Symbol, 4> resolution_symbols_{intern("$fn"), intern("$fa"), intern("$fs"), intern("$fe")};
  const Symbol children_symbol_ = intern("$children");
  const Symbol parent_modules_symbol_ = intern("$parent_modules");
  size_t element_count_ = 0;
  int depth_ = 0;
};

/// Finds a name that the file does not define among those it uses, and then among the built-ins.
template <class Import, class Table>
const Import& find_import(std::unordered_map<Symbol, Import>& known, const LinkedFile& file, Symbol name,
                          Table Declarations::*table, auto find_builtin) {
  if (const auto found = known.find(name); found != known.end()) return found->second;
  for (LinkedFile* used : file.used) {
    auto& definitions = used->program->top.declarations.get()->*table;
    if (definitions.contains(name)) return known[name] = {&definitions.at(name), used};
  }
  return known[name] = {.builtin = find_builtin(name->text)};
}

void Evaluator::for_each_item(const Value& values, const Location& location, size_t longest_range, const auto& visit) {
  if (values.is_list()) {
    for (const auto& item : values.items()) visit(item);
  } else if (values.is_range()) {
    const Range& range = values.range();
    const size_t size = range.size();
    if (size > longest_range) return environment_.warn_of_long_range(location, size, longest_range);
    for (size_t i = 0; i < size; ++i) visit(Value(range[i]));
  } else if (values.is_string()) {
    for (size_t i = 0; i < values.character_count(); ++i) visit(Value(std::string(values.character(i))));
  } else if (values.is_object()) {
    for (const auto& member : values.members()) visit(Value(member.first));
  } else if (!values.is_undefined()) {
    visit(values);
  }
}

void Evaluator::iterate(const Expression& variable, Frame& parent, size_t longest_range, const auto& body) {
  auto frame = Frame::make({&variable, 1}, &parent);
  for_each_item(evaluate(variable, *frame), variable.location, longest_range, [&](const Value& item) {
    check_budget();
    if (needs_own_frame(frame)) frame = Frame::make({&variable, 1}, &parent);
    const size_t mark = specials_.mark();
    assign(*frame, 0, item);
    body(*frame);
    specials_.unwind(mark);
  });
}

template <class Definition>
[[gnu::noinline]] void Evaluator::complete_definition(Definition& definition, Program& program) {
  const auto known = std::ssize(program.warnings);
  complete(definition, program);
  if (const auto& syntax = program.snapshot_syntax) environment_.require_snapshot(syntax->location, syntax->cause);
  for (const auto& [location, text] : std::span(program.warnings).subspan(known)) environment_.warn(location, text);
  is_set_undeclared_.resize(symbol_count());
}

inline void Evaluator::assign(Frame& frame, size_t slot, Value value) {
  if (const Symbol name = frame.bindings[slot].label; name->is_special) specials_.bind(name, value);
  frame.values()[slot] = std::move(value);
}

inline Value Evaluator::evaluate(const Expression& expression, Frame& frame) {
  if (expression.kind == Expression::Kind::literal) return expression.value;
  if (expression.kind == Expression::Kind::variable && expression.address.is_known() &&
      is_set_undeclared_[expression.name->id] == 0) {
    if (const Value& value = frame.ancestor(expression.address.depth).values()[expression.address.slot];
        !value.is_unset())
      return value;
  }
  return evaluate_compound(expression, frame);
}

}  // namespace kerf::scad
