#include "scad/printing.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "scad/frame.hpp"

namespace kerf::scad {
namespace {

std::string six_digits(double number) {
  if (!std::isfinite(number)) return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
  if (std::abs(number) < 1e6 && number == std::floor(number)) return std::to_string(static_cast<int>(number));
  // Halves round up, not to even, so the digits are rounded here.
  const auto exact = fmt::format("{:.24e}", std::abs(number));
  int exponent = std::stoi(exact.substr(exact.find('e') + 1));
  auto digits = std::to_string((std::stoi(exact.substr(0, 1) + exact.substr(2, 6)) + 5) / 10);
  if (digits.size() > 6) ++exponent;
  digits.erase(digits.find_last_not_of('0') + 1);

  const bool is_scientific = exponent < -5 || exponent >= 6;
  if (!is_scientific && exponent < 0) digits.insert(0, -exponent, '0');
  const size_t whole = is_scientific || exponent < 0 ? 1 : exponent + 1;
  digits.size() > whole ? digits.insert(whole, 1, '.') : digits.append(whole - digits.size(), '0');
  return (number < 0 ? "-" : "") + digits + (is_scientific ? fmt::format("e{:+}", exponent) : "");
}

void append_value(const Value& value, bool escapes, std::string& text) {
  using enum Value::Type;
  check_budget();
  require_memory(2.0 * static_cast<double>(text.size()));
  switch (value.type()) {
    case boolean: text += value.is_true() ? "true" : "false"; break;
    case number: text += six_digits(value.number()); break;
    case string: text += escapes ? string_literal(value.text()) : '"' + value.text() + '"'; break;
    case list:
      text += '[';
      for (const auto& item : value.items()) {
        if (&item != value.items().data()) text += ", ";
        append_value(item, escapes, text);
      }
      text += ']';
      break;
    case range:
      text += fmt::format("[{} : {} : {}]", six_digits(value.range().begin), six_digits(value.range().step),
                          six_digits(value.range().end));
      break;
    case function: text += to_text(*closure_of(value).function); break;
    case object:
      text += "{ ";
      for (const auto& [name, member] : value.members()) {
        append_value(member, escapes, text += name + " = ");
        text += "; ";
      }
      text += '}';
      break;
    default: text += "undef";
  }
}

std::string joined(const std::vector<Expression>& expressions, std::string_view separator) {
  std::vector<std::string> parts;
  for (const auto& each : expressions) {
    const auto value = to_text(each);
    parts.push_back(each.label == nullptr ? value : each.label->text + (value.empty() ? "" : " = ") + value);
  }
  return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace

std::string to_text(const Value& value) {
  std::string text;
  append_value(value, false, text);
  return text;
}

std::string to_plain_text(const Value& value) { return value.is_string() ? value.text() : to_text(value); }

std::string to_text(const Expression& expression) {
  using enum Expression::Kind;
  check_budget();
  const auto& operands = expression.operands;
  const auto form = [&](std::string_view pattern) {
    std::array<std::string, 4> parts;
    for (size_t i = 0; i < operands.size(); ++i) parts.at(i) = to_text(operands[i]);
    return fmt::format(fmt::runtime(pattern), parts[0], parts[1], parts[2], parts[3]);
  };
  std::string text;
  switch (expression.kind) {
    case literal: append_value(expression.value, true, text); break;
    case variable:
    case special_variable: return expression.name->text;
    case missing: break;
    case unary: return std::string(spelling_of(expression.op)) + form("{}");
    case binary: return form(fmt::format("({{}} {} {{}})", spelling_of(expression.op)));
    case conditional: return form("({} ? {} : {})");
    case index: return form("{}[{}]");
    case member: return form("{}.") + expression.name->text;
    case range: return '[' + joined(operands, " : ") + ']';
    case list: return '[' + joined(operands, ", ") + ']';
    case bindings: return joined(operands, ", ");
    case let: return form("let({}) {}");
    case echo: return form(operands[1].kind == missing ? "echo({})" : "echo({}) {}");
    case assertion: return form(operands[1].kind == missing ? "assert({})" : "assert({}) {}");
    case function: return form("function({}) {}");
    case call: return form(operands[1].kind == variable ? "{1}({0})" : "({1})({0})");
    case for_each: return form("for({}) ({})");
    case for_while: return form("for({};{};{}) {}");
    case yield_if: return form(operands.size() == 2 ? "if({}) ({})" : "if({}) ({}) else ({})");
    case yield_let: return form("let({}) ({})");
    case each: return form("each ({})");
  }
  return text;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const size_t escape = std::string_view("\"\\\n\t\r").find(c);
    literal += escape == std::string_view::npos ? std::string{c} : std::string{'\\', "\"\\ntr"[escape]};
  }
  return literal + '"';
}

}  // namespace kerf::scad
