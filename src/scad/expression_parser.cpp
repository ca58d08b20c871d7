#include "scad/expression_parser.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scene/limits.hpp"
#include "util/fail.hpp"

namespace kerf::scad {
namespace {

constexpr auto kNoBitwiseOperators = "has no bitwise operators";

Expression bindings_of(std::vector<Expression> items) {
  return {.kind = Expression::Kind::bindings, .operands = std::move(items)};
}

bool is_literal(const Expression& expression) { return expression.kind == Expression::Kind::literal; }

bool ends_expression(const Token& token) {
  return token.kind == Token::Kind::end || token.is("else") || token.is(",") || token.is("]") || token.is(")") ||
         token.is(";") || token.is(":") || token.is("}");
}

}  // namespace

Expression ExpressionParser::expression() {
  // Most of a large file is numbers in lists.
  if (tokens_.peek().kind == Token::Kind::number && ends_expression(tokens_.peek_next())) return primary();
  const auto start = tokens_.peek().location;
  const int depth = depth_;
  tokens_.descend(depth_, limits::kScadExpressionDepth);
  auto result = binary(1);
  if (tokens_.accept("?")) {
    auto if_true = expression();
    tokens_.expect(":", "after the first choice of a \"?\"");
    auto if_false = expression();
    result = make(Kind::conditional, start, std::move(result), std::move(if_true), std::move(if_false));
  }
  depth_ = depth;
  return result;
}

Expression ExpressionParser::binary(int least_precedence) {
  const auto start = tokens_.peek().location;
  auto left = unary();
  while (!ends_expression(tokens_.peek())) {
    const auto* found =
        std::ranges::find_if(kOperators, [&](const auto& each) { return tokens_.peek().is(each.spelling); });
    if (found == kOperators.end() || found->precedence < least_precedence) break;
    const auto op = static_cast<Operator>(found - kOperators.begin());
    if (op >= Operator::bitwise_or && op <= Operator::shift_right)
      tokens_.note_snapshot_syntax(tokens_.peek().location, kNoBitwiseOperators);
    tokens_.advance();
    tokens_.descend(depth_, limits::kScadExpressionDepth);
    const int depth = depth_;
    auto right = binary(found->precedence + 1);
    depth_ = depth;
    left = make(Kind::binary, start, std::move(left), std::move(right));
    left.op = op;
  }
  return left;
}

Expression ExpressionParser::unary() {
  const auto start = tokens_.peek().location;
  const auto operand = [&] {
    tokens_.descend(depth_, limits::kScadExpressionDepth);
    return unary();
  };
  if (tokens_.accept("+")) return operand();
  for (const auto op : {Operator::negate, Operator::logical_not, Operator::bitwise_not}) {
    if (!tokens_.accept(spelling_of(op))) continue;
    if (op == Operator::bitwise_not) tokens_.note_snapshot_syntax(start, kNoBitwiseOperators);
    auto inner = operand();
    if (op == Operator::negate && is_literal(inner) && inner.value.is_number())
      return {.kind = Kind::literal, .location = tokens_.since(start), .value = -inner.value.number()};
    auto result = make(Kind::unary, start, std::move(inner));
    result.op = op;
    return result;
  }
  auto base = postfix();
  if (!tokens_.accept("^")) return base;
  auto exponent = operand();
  auto result = make(Kind::binary, start, std::move(base), std::move(exponent));
  result.op = Operator::power;
  return result;
}

Expression ExpressionParser::postfix() {
  const auto start = tokens_.peek().location;
  for (auto result = primary();; tokens_.descend(depth_, limits::kScadExpressionDepth)) {
    if (tokens_.peek().is("(")) {
      auto given = arguments(result.name != nullptr ? std::string_view(result.name->text) : "the call");
      result = make(Kind::call, start, bindings_of(std::move(given)), std::move(result));
    } else if (tokens_.accept("[")) {
      auto index = expression();
      tokens_.expect("]", "after an index");
      result = make(Kind::index, start, std::move(result), std::move(index));
    } else if (tokens_.accept(".")) {
      const Symbol member = tokens_.identifier("the name of a member");
      result = make(Kind::member, start, std::move(result));
      result.name = member;
    } else {
      return result;
    }
  }
}

Expression ExpressionParser::primary() {
  const Token& token = tokens_.peek();
  const auto literal = [&](Value value) {
    Expression result{.kind = Kind::literal, .location = token.location, .value = std::move(value)};
    tokens_.advance();
    return result;
  };
  if (token.kind == Token::Kind::number) {
    if (token.text.starts_with("0x")) tokens_.note_snapshot_syntax(token.location, "has no hexadecimal numbers");
    return literal(token.number);
  }
  if (token.kind == Token::Kind::string) return literal(Value(token.string));
  if (token.is("[")) return list_or_range();
  if (tokens_.accept("(")) {
    auto inner = expression();
    tokens_.expect(")", "after an expression");
    return inner;
  }
  if (token.is("true") || token.is("false")) return literal(Value(token.is("true")));
  if (token.is("undef")) return literal({});
  for (const std::string_view keyword : {"let", "function", "assert", "echo", "for", "if", "each"}) {
    if (token.is(keyword)) return keyword_expression();
  }
  if (token.is("module") || token.is("else")) tokens_.fail_here("expected a value");
  Expression variable{.location = token.location};
  variable.name = tokens_.identifier("a value");
  variable.kind = variable.name->is_special ? Kind::special_variable : Kind::variable;
  return variable;
}

Expression ExpressionParser::keyword_expression() {
  const auto start = tokens_.peek().location;
  if (tokens_.peek().is("for")) return loop();
  if (tokens_.accept("function")) return function("the function", false);
  if (tokens_.accept("each")) return make(Kind::each, start, expression());
  if (tokens_.accept("let")) {
    auto bindings = bindings_of(assignments("let"));
    auto body = expression();
    const auto kind = body.yields() ? Kind::yield_let : Kind::let;
    return make(kind, start, std::move(bindings), std::move(body));
  }
  if (tokens_.accept("if")) {
    tokens_.expect("(", "after if");
    auto result = make(Kind::yield_if, start, expression());
    tokens_.expect(")", "after the condition of if");
    result.operands.push_back(expression());
    if (tokens_.accept("else")) result.operands.push_back(expression());
    return result;
  }
  const auto& keyword = tokens_.identifier("")->text;
  auto given = bindings_of(arguments(keyword));
  return make(keyword == "echo" ? Kind::echo : Kind::assertion, start, std::move(given),
              ends_expression(tokens_.peek()) ? Expression() : expression());
}

Expression ExpressionParser::loop() {
  const auto start = tokens_.peek().location;
  tokens_.advance();
  tokens_.expect("(", "after for");
  auto variables = argument_list();
  if (tokens_.accept(";")) {
    variables = named_only(std::move(variables), false);
    auto condition = expression();
    tokens_.expect(";", "after the condition of for");
    auto updates = named_only(argument_list(), false);
    tokens_.expect(")", "after the arguments of for");
    for (const auto& update : updates) {
      if (std::ranges::count(variables, update.label, &Expression::label) == 0)
        variables.push_back({.label = update.label});
    }
    return make(Kind::for_while, start, bindings_of(std::move(variables)), std::move(condition),
                bindings_of(std::move(updates)), expression());
  }
  variables = named_only(std::move(variables), true);
  if (variables.empty()) tokens_.fail_here("expected the variable of the loop");
  tokens_.expect(")", "after the arguments of for");
  for (size_t i = 0; i < variables.size(); ++i) tokens_.descend(depth_, limits::kScadExpressionDepth);
  auto body = expression();
  for (; !variables.empty(); variables.pop_back())
    body = make(Kind::for_each, start, make(Kind::bindings, start, std::move(variables.back())), std::move(body));
  return body;
}

Expression ExpressionParser::list_or_range() {
  auto result = make(Kind::list, tokens_.peek().location);
  auto& items = result.operands;
  tokens_.advance();
  accept_commas();
  items.reserve(4);
  if (!tokens_.peek().is("]")) items.push_back(expression());
  if (!items.empty() && tokens_.accept(":")) {
    result.kind = Kind::range;
    items.push_back(expression());
    if (tokens_.accept(":")) items.push_back(expression());
    tokens_.expect("]", "after a range");
  } else {
    while (accept_commas() && !tokens_.peek().is("]")) items.push_back(expression());
    tokens_.expect("]", "after the items of a list");
  }
  result.location = tokens_.since(result.location);
  if (result.kind == Kind::range || !std::ranges::all_of(items, is_literal)) return result;
  return {.kind = Kind::literal, .location = result.location, .value = Value::list(items.size(), [&](size_t i) {
                                                                return std::move(items[i].value);
                                                              })};
}

Expression ExpressionParser::function(std::string_view name, bool is_definition) {
  const auto start = tokens_.peek().location;
  auto declared = bindings_of(parameters(name));
  if (is_definition) tokens_.expect("=", "after the parameters of", name);
  return make(Kind::function, start, std::move(declared), expression());
}

bool ExpressionParser::accept_commas() {
  const bool found = tokens_.peek().is(",");
  while (tokens_.accept(",")) continue;
  return found;
}

std::vector<Expression> ExpressionParser::argument_list() {
  std::vector<Expression> all;
  trailing_comma_.reset();
  accept_commas();
  for (bool more = true; more && !tokens_.peek().is(")") && !tokens_.peek().is(";"); more = accept_commas()) {
    if (all.size() == limits::kScadArguments)
      tokens_.fail_here(fmt::format("more than {} arguments", limits::kScadArguments));
    const Symbol label = tokens_.peek_next().is("=") ? tokens_.identifier("a name") : nullptr;
    if (label != nullptr) tokens_.advance();
    all.push_back(expression());
    all.back().label = label;
    trailing_comma_ = tokens_.peek().is(",") ? std::optional(tokens_.peek().location) : std::nullopt;
  }
  return all;
}

std::vector<Expression> ExpressionParser::arguments(std::string_view owner) {
  auto all = parenthesized(owner);
  if (trailing_comma_) tokens_.note_snapshot_syntax(*trailing_comma_, "takes no comma after the last argument");
  return all;
}

std::vector<Expression> ExpressionParser::parenthesized(std::string_view owner) {
  tokens_.expect("(", "after", owner);
  auto all = argument_list();
  tokens_.expect(")", "after the arguments of", owner);
  return all;
}

std::vector<Expression> ExpressionParser::parameters(std::string_view owner) {
  auto all = parenthesized(owner);
  for (auto& each : all) {
    if (each.label != nullptr) continue;
    if (each.kind != Kind::variable && each.kind != Kind::special_variable)
      fail("{}: expected the name of a parameter", each.location.text());
    each = {.location = each.location, .label = each.name};
  }
  return all;
}

std::vector<Expression> ExpressionParser::named_only(std::vector<Expression> arguments, bool may_repeat) {
  std::vector<Expression> kept;
  for (auto& each : arguments) {
    // A loop runs even if its variable has no name.
    if (each.label == nullptr && may_repeat) each.label = intern("");
    if (each.label == nullptr) {
      tokens_.warn(each.location, "this value is assigned to no name");
    } else if (!may_repeat && std::ranges::count(kept, each.label, &Expression::label) > 0) {
      tokens_.warn(each.location, fmt::format("{} is assigned twice here; the first value holds", each.label->text));
    } else {
      kept.push_back(std::move(each));
    }
  }
  return kept;
}

std::vector<Expression> ExpressionParser::assignments(std::string_view owner, bool may_repeat) {
  return named_only(arguments(owner), may_repeat);
}

}  // namespace kerf::scad
