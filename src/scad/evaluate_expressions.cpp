#include <algorithm>
#include <numbers>

#include "scad/evaluator.hpp"
#include "scad/operators.hpp"
#include "scad/printing.hpp"
#include "scad/suggestions.hpp"

namespace kerf::scad {
namespace {

/// OpenSCAD's limit on a range in a list comprehension, on a `for` with a condition, and on a chain of tail calls.
constexpr size_t kMostSteps = 1'000'000;

/// The number of bindings, if none has that name.
size_t slot_of(Symbol name, std::span<const Expression> bindings) {
  return std::ranges::find(bindings, name, &Expression::label) - bindings.begin();
}

}  // namespace

Value Evaluator::evaluate_compound(const Expression& expression, Frame& frame) {
  using enum Expression::Kind;
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case variable:
    case special_variable: {
      const Value& value = find_variable(expression, frame);
      return value.is_unset() ? unknown_variable(expression, frame) : value;
    }
    case unary: {
      const auto operand = evaluate(operands[0], frame);
      auto result = apply_unary(expression.op, operand);
      return result.is_unset() ? undefined_operation(expression, operand, {}) : std::move(result);
    }
    case Expression::Kind::binary: return this->binary(expression, frame);
    case index: {
      const auto container = evaluate(operands[0], frame);
      auto item = item_of(container, evaluate(operands[1], frame));
      return container.is_object() ? bind_method(std::move(item), container) : std::move(item);
    }
    case member: {
      const auto container = evaluate(operands[0], frame);
      if (container.is_list() && environment_.rules.has_swizzles) return swizzle(container, expression.name->text);
      return bind_method(member_of(container, expression.name->text), container);
    }
    case Expression::Kind::range: return this->range(expression, frame);
    case Expression::Kind::list: return this->list(expression, frame);
    case function: return {Value::Type::function, new Closure(expression, frame, closures_)};
    case missing: return {};
    default: return evaluate_with_tail_calls(&expression, &frame);
  }
}

/// Loops through conditionals, `let`, `echo`, `assert` and calls, so that a call in tail position takes no stack.
Value Evaluator::evaluate_with_tail_calls(const Expression* expression, Frame* frame) {
  using Kind = Expression::Kind;
  const size_t mark = specials_.mark();
  const size_t depth = environment_.calls.size();
  Ref<Frame> owner;
  Value result;
  for (size_t count = 0;;) {
    const auto& operands = expression->operands;
    if (expression->kind == Kind::conditional) {
      expression = &operands[evaluate(operands[0], *frame).is_true() ? 1 : 2];
    } else if (expression->kind == Kind::let) {
      frame = (owner = bind(expression->bindings(), *frame)).get();
      expression = &operands[1];
    } else if (expression->kind == Kind::echo || expression->kind == Kind::assertion) {
      expression->kind == Kind::echo ? echo(expression->bindings(), *frame, expression->location)
                                     : check_assertion(expression->bindings(), *frame, expression->location);
      expression = &operands[1];
    } else if (expression->kind != Kind::call) {
      result = evaluate(*expression, *frame);
      break;
    } else if (const auto callee = find_function(*expression, *frame); callee.function != nullptr) {
      frame =
          (owner = bind_arguments(callee.function->bindings(), *callee.scope, expression->bindings(), *frame)).get();
      if (callee.self.is_object()) frame->values()[slot_of(this_symbol_, callee.function->bindings())] = callee.self;
      // Of a chain of tail calls, the first and the latest are kept for messages.
      if (count > 1) environment_.calls.pop_back();
      environment_.calls.push_back({&expression->location, operands[1].name});
      if (++count > kMostSteps) throw Fault(fmt::format("the recursion has not ended after {} calls", kMostSteps));
      check_budget();
      expression = &callee.function->body();
    } else {
      if (callee.builtin != nullptr) result = call_builtin(callee.builtin, *expression, *frame);
      break;
    }
  }
  environment_.calls.resize(depth);
  specials_.unwind(mark);
  return result;
}

Value Evaluator::binary(const Expression& expression, Frame& frame) {
  using enum Operator;
  const auto op = expression.op;
  const auto a = evaluate(expression.operands[0], frame);
  if (op == logical_and) return Value(a.is_true() && evaluate(expression.operands[1], frame).is_true());
  if (op == logical_or) return Value(a.is_true() || evaluate(expression.operands[1], frame).is_true());
  const auto b = evaluate(expression.operands[1], frame);
  auto result = apply_binary(op, a, b);
  return result.is_unset() ? undefined_operation(expression, a, b) : std::move(result);
}

[[gnu::noinline]] Value Evaluator::undefined_operation(const Expression& expression, const Value& a, const Value& b) {
  const auto sign = spelling_of(expression.op);
  environment_.warn(expression.location,
                    expression.operands.size() == 1
                        ? fmt::format("{}{} is undefined", sign, describe_type(a))
                        : fmt::format("{} {} {} is undefined", describe_type(a), sign, describe_type(b)));
  return {};
}

[[gnu::noinline]] Value Evaluator::range(const Expression& expression, Frame& frame) {
  const auto& operands = expression.operands;
  const auto begin = evaluate(operands[0], frame);
  const auto end = begin.is_number() ? evaluate(operands.back(), frame) : Value();
  const auto step = end.is_number() && operands.size() == 3 ? evaluate(operands[1], frame) : Value(1.0);
  if (!end.is_number() || !step.is_number()) return {};
  Range result{begin.number(), step.number(), end.number()};
  if (operands.size() == 2 && result.begin > result.end && environment_.rules.reverses_ranges) {
    environment_.deprecate(expression.location,
                           "this range ends below its start, so it is turned round; that is deprecated");
    std::swap(result.begin, result.end);
  } else if (result.step * (result.end - result.begin) < 0 &&
             std::ranges::all_of(operands, [](const auto& each) { return each.kind == Expression::Kind::literal; })) {
    environment_.warn(expression.location, "this range is empty, as its step leads away from its end");
  }
  return Value(result);
}

Value Evaluator::list(const Expression& expression, Frame& frame) {
  const auto& operands = expression.operands;
  if (std::ranges::none_of(operands, &Expression::yields))
    return Value::list(operands.size(), [&](size_t i) { return evaluate(operands[i], frame); });
  const size_t first = stack_.size();
  for (const auto& operand : operands) yield(operand, frame);
  auto result = Value::list(stack_.size() - first, [&](size_t i) { return std::move(stack_[first + i]); });
  stack_.resize(first);
  return result;
}

void Evaluator::yield(const Expression& expression, Frame& frame) {
  using enum Expression::Kind;
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case for_each:
      return iterate(expression.bindings()[0], frame, kMostSteps - 1, [&](Frame& inner) { yield(operands[1], inner); });
    case for_while: return yield_while(expression, frame);
    case yield_if:
      if (evaluate(operands[0], frame).is_true()) return yield(operands[1], frame);
      if (operands.size() == 3) yield(operands[2], frame);
      return;
    case yield_let: {
      const size_t mark = specials_.mark();
      yield(operands[1], *bind(expression.bindings(), frame));
      return specials_.unwind(mark);
    }
    case each: return yield_each(expression, frame);
    default: push(evaluate(expression, frame));
  }
}

void Evaluator::yield_each(const Expression& expression, Frame& frame) {
  const size_t first = stack_.size();
  yield(expression.operands[0], frame);
  const auto inner = Value::list(stack_.size() - first, [&](size_t i) { return std::move(stack_[first + i]); });
  stack_.resize(first);
  for (const auto& values : inner.items())
    for_each_item(values, expression.location, kMostSteps - 1, [&](const Value& item) { push(item); });
}

void Evaluator::yield_while(const Expression& expression, Frame& frame) {
  const auto& variables = expression.bindings();
  const size_t mark = specials_.mark();
  auto inner = Frame::make(variables, &frame);
  for (size_t i = 0; i < variables.size() && variables[i].kind != Expression::Kind::missing; ++i)
    assign(*inner, i, evaluate(variables[i], *inner));
  for (size_t count = 0; evaluate(expression.operands[1], *inner).is_true(); ++count) {
    if (count == kMostSteps)
      fail_at(expression.location, fmt::format("this loop has not ended after {} steps", kMostSteps));
    check_budget();
    yield(expression.body(), *inner);
    if (needs_own_frame(inner)) {
      const auto kept = std::exchange(inner, Frame::make(variables, &frame));
      std::ranges::copy(kept->values(), inner->values().begin());
    }
    for (const auto& update : expression.operands[2].operands)
      assign(*inner, slot_of(update.label, variables), evaluate(update, *inner));
  }
  specials_.unwind(mark);
}

[[gnu::noinline]] void Evaluator::echo(std::span<const Expression> arguments, Frame& frame, const Location& location) {
  std::string line;
  for (const auto& argument : arguments) {
    if (&argument != arguments.data()) line += ", ";
    if (argument.label != nullptr) line += argument.label->text + " = ";
    line += to_text(evaluate(argument, frame));
  }
  environment_.echo(location, std::move(line));
}

[[gnu::noinline]] void Evaluator::check_assertion(std::span<const Expression> arguments, Frame& frame,
                                                  const Location& location) {
  const size_t version_reads = environment_.version_reads;
  const Expression* condition = nullptr;
  bool holds = false;
  Value message;
  size_t position = 0;
  for (const auto& argument : arguments) {
    auto value = evaluate(argument, frame);
    if (environment_.rules.skips_named_parameters && condition != nullptr) position = std::max<size_t>(position, 1);
    const size_t index = argument.label == nullptr             ? position++
                         : argument.label->text == "condition" ? 0
                         : argument.label->text == "message"   ? 1
                                                               : 2;
    if (index == 0) std::tie(condition, holds) = std::pair(&argument, value.is_true());
    if (index == 1) message = std::move(value);
  }
  if (holds) return;
  if (environment_.version_reads > version_reads)
    environment_.require_snapshot(location, "fails this assertion of the version");
  environment_.result.fails_assertion = true;
  // An editor shows only the first line.
  auto text = to_plain_text(message);
  text.erase(0, text.find_first_not_of(" \n"));
  fail_at(location, fmt::format("assertion {}failed{}", condition != nullptr ? to_text(*condition) + " " : "",
                                message.is_undefined() ? "" : ": " + text));
}

const Value& Evaluator::find_variable(const Expression& variable, Frame& frame) {
  const Symbol name = variable.name;
  if (name == children_symbol_ && frame.call != nullptr)
    return child_count_ = static_cast<double>(frame.call->children.statements.size());
  if (name->is_special) return specials_.get(name);
  if (is_set_undeclared_[name->id] == 0) {
    if (!variable.address.is_known()) return name == pi_symbol_ ? pi_ : unset_;
    if (const Value& value = frame.ancestor(variable.address.depth).values()[variable.address.slot]; !value.is_unset())
      return value;
  }
  for (Frame* scope = &frame; scope != nullptr; scope = scope->parent.get()) {
    for (size_t i = 0; i < scope->values().size(); ++i) {
      if (scope->bindings[i].label == name && !scope->values()[i].is_unset()) return scope->values()[i];
    }
    if (!scope->undeclared) continue;
    const auto& others = *scope->undeclared;
    const auto found =
        std::find_if(others.rbegin(), others.rend(), [&](const auto& each) { return each.first == name; });
    if (found == others.rend()) continue;
    read_undeclared_.insert(name);
    return found->second;
  }
  return name == pi_symbol_ ? pi_ : unset_;
}

[[gnu::noinline]] Value Evaluator::unknown_variable(const Expression& variable, Frame& frame) {
  const auto text = fmt::format("unknown variable \"{}\"", variable.name->text);
  if (environment_.dialect == Dialect::csg) fail_at(variable.location, text);
  const bool is_defined_by_user = variable.location.file->path.string().starts_with("-D");
  environment_.warn(variable.location, text, [&] {
    return is_defined_by_user ? fmt::format("; {}", kQuotesHint) : suggest_variable(variable.name, frame);
  });
  return {};
}

void Evaluator::set_undeclared(Frame& frame, Symbol name, Value value) {
  if (name->is_special) return specials_.bind(name, std::move(value));
  is_set_undeclared_[name->id] = 1;
  if (!frame.undeclared) frame.undeclared = std::make_unique<std::vector<std::pair<Symbol, Value>>>();
  frame.undeclared->emplace_back(name, std::move(value));
}

Ref<Frame> Evaluator::bind(std::span<const Expression> bindings, Frame& parent) {
  auto frame = Frame::make(bindings, &parent);
  for (size_t i = 0; i < bindings.size(); ++i) assign(*frame, i, evaluate(bindings[i], *frame));
  return frame;
}

Evaluator::Callee Evaluator::callee_of(Expression& definition, Ref<Frame> scope) {
  if (definition.operands.empty()) complete_definition(definition, *scope->file->program);
  return {&definition, std::move(scope)};
}

Value Evaluator::bind_method(Value member, const Value& container) {
  if (!member.is_function() || !container.is_object()) return member;
  const auto& function = *closure_of(member).function;
  if (slot_of(this_symbol_, function.bindings()) == function.bindings().size()) return member;
  auto* method = new Closure(function, *closure_of(member).frame, closures_);
  method->self = container;
  return {Value::Type::function, method};
}

[[gnu::noinline]] Evaluator::Callee Evaluator::refuse_call(const Expression& call, Frame& frame, const char* format,
                                                           std::string_view what, Symbol unknown) {
  environment_.warn(call.location, fmt::format(fmt::runtime(format), what),
                    [&] { return unknown != nullptr ? suggest_function(unknown, frame) : ""; });
  return {};
}

/// A variable that holds a function comes before any function of its name.
Evaluator::Callee Evaluator::find_function(const Expression& call, Frame& frame) {
  const auto& callee = call.operands[1];
  const bool is_name = callee.kind == Expression::Kind::variable || callee.kind == Expression::Kind::special_variable;
  if (!is_name || callee.address.is_known() || callee.name->is_special || is_set_undeclared_[callee.name->id] != 0) {
    const auto value = is_name ? find_variable(callee, frame) : evaluate(callee, frame);
    if (value.is_function() && is_name && callee.name->is_special && !environment_.rules.calls_special_variables)
      return refuse_call(call, frame, "OpenSCAD 2021.01 does not call a special variable such as {}",
                         callee.name->text);
    if (value.is_function())
      return {closure_of(value).function, closure_of(value).frame, nullptr, closure_of(value).self};
    if (!is_name) return refuse_call(call, frame, "a {} cannot be called", value.type_name());
  }
  if (call.definition != nullptr) return callee_of(*call.definition, &frame.ancestor(call.address.depth));
  const auto& found =
      find_import(frame.file->functions, *frame.file, callee.name, &Declarations::functions, find_builtin_function);
  if (found.definition != nullptr) return callee_of(*found.definition, enter_used_file(*found.file));
  return found.builtin != nullptr ? Callee{.builtin = found.builtin}
                                  : refuse_call(call, frame, "unknown function \"{}\"", callee.name->text, callee.name);
}

size_t Evaluator::push_arguments(std::span<const Expression> arguments, Frame& frame) {
  const size_t first = stack_.size();
  for (const auto& argument : arguments) push(evaluate(argument, frame));
  return first;
}

Value Evaluator::call_builtin(BuiltinFunction function, const Expression& call, Frame& frame) {
  const auto& written = call.bindings();
  const Symbol name = call.operands[1].name;
  // Asking whether a variable is defined gives no warning.
  if (name == is_undef_symbol_ && written.size() == 1 && written[0].operands.empty() && written[0].name != nullptr) {
    const Value& value = find_variable(written[0], frame);
    return Value(value.is_unset() || value.is_undefined());
  }
  const size_t first = push_arguments(written, frame);
  environment_.calls.push_back({&call.location, name});
  auto result = function({Items(stack_).subspan(first), written, name, call.location, environment_});
  stack_.resize(first);
  return result;
}

[[gnu::noinline]] void Evaluator::warn_of_argument(const Expression& argument, std::span<const Expression> parameters,
                                                   const char* format) {
  environment_.warn(
      argument.location, fmt::format(fmt::runtime(format), argument.label != nullptr ? argument.label->text : ""), [&] {
        const bool is_unknown = argument.label != nullptr && slot_of(argument.label, parameters) == parameters.size();
        return is_unknown ? suggest_parameter(argument.label, parameters) : "";
      });
}

Ref<Frame> Evaluator::bind_arguments(std::span<const Expression> parameters, Frame& scope,
                                     std::span<const Expression> arguments, Frame& caller) {
  auto frame = Frame::make(parameters, &scope);
  const auto values = frame->values();
  // Special variables change only once all the arguments are known.
  std::vector<std::pair<Symbol, Value>> others;
  size_t position = 0;
  for (const auto& argument : arguments) {
    auto value = evaluate(argument, caller);
    while (position < values.size() && !values[position].is_unset() && environment_.rules.skips_named_parameters)
      ++position;
    const size_t slot = argument.label == nullptr ? position++ : slot_of(argument.label, parameters);
    if (slot < values.size()) {
      if (!values[slot].is_unset()) warn_of_argument(argument, parameters, "this argument replaces an earlier one");
      values[slot] = std::move(value);
    } else if (argument.label == nullptr) {
      warn_of_argument(argument, parameters, "there is no parameter left for this argument");
    } else {
      if (!argument.label->is_special) warn_of_argument(argument, parameters, "there is no parameter {}");
      others.emplace_back(argument.label, std::move(value));
    }
  }
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i].is_unset())
      values[i] = parameters[i].kind == Expression::Kind::missing ? Value() : evaluate(parameters[i], scope);
    if (parameters[i].label->is_special) others.emplace_back(parameters[i].label, values[i]);
  }
  for (auto& [name, value] : others) set_undeclared(*frame, name, std::move(value));
  return frame;
}

[[gnu::noinline]] Ref<Frame> Evaluator::enter_file(LinkedFile& file) {
  check_budget();
  const auto& [assignments, slots, functions, modules] = *file.program->top.declarations;
  auto frame = Frame::make(assignments, nullptr);
  frame->file = &file;
  for (size_t i = 0; i < assignments.size(); ++i) {
    const auto defined = std::ranges::find(file.definitions, assignments[i].label, &Expression::label);
    assign(*frame, i, evaluate(defined != file.definitions.end() ? *defined : assignments[i], *frame));
  }
  for (const auto& definition : file.definitions) {
    if (!slots.contains(definition.label)) set_undeclared(*frame, definition.label, evaluate(definition, *frame));
  }
  return frame;
}

Ref<Frame> Evaluator::enter_used_file(LinkedFile& file) {
  const size_t mark = specials_.mark();
  auto frame = enter_file(file);
  if (!environment_.rules.used_file_hides_specials) specials_.unwind(mark);
  return frame;
}

}  // namespace kerf::scad
