#pragma once

#include "scad/token_stream.hpp"

namespace kerf::scad {

/// Recursive descent, with precedence climbing for the binary operators. Lists of literals become literals.
class ExpressionParser {
 public:
  explicit ExpressionParser(TokenStream& tokens) : tokens_(tokens) {}

  Expression expression();

  // Each of these reads a list in parentheses. `owner` is for messages.
  std::vector<Expression> arguments(std::string_view owner);
  std::vector<Expression> parameters(std::string_view owner);
  /// Arguments that all have names. Unless `may_repeat`, one that repeats a name is left out, with a warning.
  std::vector<Expression> assignments(std::string_view owner, bool may_repeat = false);

  /// From its parameters on. A definition has "=" before its body.
  Expression function(std::string_view name, bool is_definition);

 private:
  using Kind = Expression::Kind;

  Expression binary(int least_precedence);
  Expression unary();
  Expression postfix();
  Expression primary();
  Expression keyword_expression();
  Expression list_or_range();
  Expression loop();
  std::vector<Expression> parenthesized(std::string_view owner);
  std::vector<Expression> argument_list();
  std::vector<Expression> named_only(std::vector<Expression> arguments, bool may_repeat);
  bool accept_commas();

  template <class... Operands>
  Expression make(Kind kind, Location start, Operands... operands) {
    Expression result{.kind = kind, .location = tokens_.since(start)};
    result.operands.reserve(sizeof...(operands));
    (result.operands.push_back(std::move(operands)), ...);
    return result;
  }

  TokenStream& tokens_;
  int depth_ = 0;
  std::optional<Location> trailing_comma_;  ///< Of the latest list of arguments.
};

}  // namespace kerf::scad
