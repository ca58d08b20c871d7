#include "scad/variables.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "kerf/error.hpp"
#include "scad/lexer.hpp"
#include "scad/printing.hpp"

namespace kerf::scad {
namespace {

constexpr size_t kLongestVector = 4;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0, end = 0; end < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
  }
  return parts;
}

std::vector<double> all_numbers(const std::vector<std::string_view>& parts) {
  std::vector<double> numbers;
  for (const auto part : parts) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), numbers.emplace_back());
    if (error != std::errc() || end != part.end() || !std::isfinite(numbers.back())) return {};
  }
  return numbers;
}

bool is_bracketed(std::string_view text) { return text.starts_with('[') && text.ends_with(']'); }

/// "[10:100]", "[0:0.5:10]", "[50]", "[a, b]", "[1:Small, 2:Large]", or a step such as "0.5".
void read_hint(std::string_view hint, Variable& variable) {
  if (const auto step = all_numbers({hint}); !step.empty()) variable.step = std::max(step[0], 0.0);
  if (!is_bracketed(hint)) return;
  hint = hint.substr(1, hint.size() - 2);
  const bool is_text = variable.value.starts_with('"');
  if (const auto n = all_numbers(split(hint, ':')); !is_text && !n.empty()) {
    const Variable::Slider slider{n.size() > 1 ? n[0] : 0, n.size() > 2 ? n[1] : 0, n.back()};
    if (slider.low < slider.high && slider.step >= 0) variable.slider = slider;
    return;
  }
  for (const auto item : split(hint, ',')) {
    const auto parts = split(item, ':');
    if (parts.empty() || parts.front().empty()) continue;
    const auto unquoted = [](std::string_view text) { return string_in(text).value_or(std::string(text)); };
    if (!is_text && numbers_in(parts.front()).empty()) return variable.choices.clear();
    variable.choices.push_back(
        {is_text ? string_literal(unquoted(parts.front())) : std::string(parts.front()), unquoted(parts.back())});
  }
}

class Scanner {
 public:
  explicit Scanner(std::string_view source) : source_(source) {}

  void take(const Token& token) {
    const auto line = token.location.span().line;
    if (token.kind == Token::Kind::comment) return take_comment(token.text, line);
    last_code_line_ = line;
    depth_ += token.is("{") ? 1 : token.is("}") ? -1 : 0;
    is_past_parameters_ |= token.is("{") || token.is("module");
    if (statement_.empty()) help_ = line == comment_line_ + 1 ? comment_ : "";
    statement_.push_back(token);
    if (token.is(";") && depth_ == 0) add_assignment(line);
    if (token.is(";") || token.is("}") || token.kind == Token::Kind::include || token.kind == Token::Kind::use)
      statement_.clear();
  }

  std::vector<Variable> variables;

 private:
  void take_comment(std::string_view comment, std::uint32_t line) {
    if (comment.starts_with("/*")) {
      const size_t open = comment.find('[');
      const size_t close = comment.find(']');
      if (open < close && close != std::string_view::npos && comment.find('\n') == std::string_view::npos &&
          depth_ == 0)
        group_ = trimmed(comment.substr(open + 1, close - open - 1));
    } else if (line == variable_line_) {
      read_hint(trimmed(comment.substr(2)), variables.back());
    } else if (line != last_code_line_) {
      std::tie(comment_, comment_line_) = std::pair(trimmed(comment.substr(2)), line);
    }
  }

  /// As in OpenSCAD, the last assignment wins.
  void add_assignment(std::uint32_t line) {
    if (statement_.size() < 4 || statement_[0].kind != Token::Kind::identifier || !statement_[1].is("=")) return;
    const auto name = statement_[0].text;
    const size_t first = statement_[2].location.first;
    const auto value = source_.substr(first, statement_.end()[-2].location.last + 1 - first);
    std::erase_if(variables, [&](const Variable& each) { return each.name == name; });
    variable_line_ = 0;
    if (value != "true" && value != "false" && numbers_in(value).empty() && !string_in(value)) return;
    variables.push_back({.name = std::string(name),
                         .value = std::string(value),
                         .help = help_,
                         .group = group_,
                         .is_shown = !is_past_parameters_ && group_ != "Hidden"});
    variable_line_ = line;
  }

  std::string_view source_;
  std::vector<Token> statement_;
  std::string comment_, help_, group_;
  std::uint32_t comment_line_ = 0, variable_line_ = 0, last_code_line_ = 0;
  int depth_ = 0;
  bool is_past_parameters_ = false;
};

/// Stops where the text is malformed, which the parser reports.
void for_each_token(std::string_view text, const auto& visit) try {
  const SourceFile file{{}, {"", text}};
  Lexer lexer(text, file, Dialect::scad);
  Token token;
  for (lexer.read(token); token.kind != Token::Kind::end && visit(token);) lexer.read(token);
} catch (const Error&) {
  return;
}

}  // namespace

std::vector<Variable> variables_of(std::string_view source) {
  constexpr size_t kMost = 2000;
  Scanner scanner(source);
  for_each_token(source, [&](const Token& token) {
    scanner.take(token);
    return scanner.variables.size() < kMost;
  });
  return std::move(scanner.variables);
}

std::optional<std::string> string_in(std::string_view literal) {
  std::optional<std::string> text;
  for_each_token(literal, [&](const Token& token) {
    if (token.kind == Token::Kind::string && token.text == trimmed(literal)) text = token.string;
    return false;
  });
  return text;
}

std::vector<double> numbers_in(std::string_view literal) {
  literal = trimmed(literal);
  if (!is_bracketed(literal)) return all_numbers({literal});
  const auto parts = split(literal.substr(1, literal.size() - 2), ',');
  return parts.size() <= kLongestVector ? all_numbers(parts) : std::vector<double>();
}

}  // namespace kerf::scad
