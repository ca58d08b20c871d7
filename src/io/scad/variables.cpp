#include "io/scad/variables.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace kerf::scad {
namespace {

constexpr size_t kLongestVector = 4;
/// With the bytes of a byte order mark.
constexpr std::string_view kSpace = " \t\r\n\xEF\xBB\xBF";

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

/// The length of the string, comment, or single character that a text starts with.
size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end, size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size();
  };
  if (text.starts_with("//")) return through("\n", 0) - 1;
  if (text.starts_with("/*")) return through("*/", 2);
  // These two need no semicolon.
  for (const std::string_view start : {"include <", "include<", "use <", "use<"}) {
    if (text.starts_with(start)) return through(">", 0);
  }
  if (!text.starts_with('"')) return 1;
  size_t length = 1;
  while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
  return length + 1;
}

/// "[10:100]", "[0:0.5:10]", "[50]", "[a, b]" or "[1:Small, 2:Large]".
void read_hint(std::string_view hint, Variable& variable) {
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
    if (parts.empty()) continue;
    const std::string value(parts.front());
    std::string label(parts.back());
    std::erase(label, '"');
    variable.choices.push_back({is_text && !value.starts_with('"') ? '"' + value + '"' : value, label});
  }
}

std::optional<Variable> assignment(std::string_view statement) {
  const size_t sign = statement.find('=');
  if (sign == std::string_view::npos) return std::nullopt;
  const auto name = trimmed(statement.substr(0, sign));
  const auto value = trimmed(statement.substr(sign + 1));
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$'; };
  const bool is_literal = value == "true" || value == "false" || !numbers_in(value).empty() ||
                          (value.starts_with('"') && token_length(value) == value.size());
  if (name.empty() || !std::ranges::all_of(name, is_letter) || !is_literal) return std::nullopt;
  return Variable{std::string(name), std::string(value)};
}

class Scanner {
 public:
  void take(std::string_view token) {
    if (token.starts_with("//")) return take_comment(trimmed(token.substr(2)));
    if (token.starts_with("/*")) {
      const auto group = trimmed(token.substr(2, std::max<size_t>(token.size(), 4) - 4));
      if (is_bracketed(group)) hidden_ = group == "[Hidden]";
      return;
    }
    if (token == "\n" && std::exchange(line_, Line::empty) == Line::empty) help_.clear();
    if (token.size() == 1 && kSpace.find(token) != std::string_view::npos && statement_.empty()) return;
    line_ = Line::code;
    depth_ += token == "{" ? 1 : token == "}" ? -1 : 0;
    statement_ += token;
    if (token == ";" && depth_ == 0 && !hidden_) add(assignment(statement_.substr(0, statement_.size() - 1)));
    if (token == ";" || token == "}" || (token.size() > 1 && token.ends_with('>'))) statement_ = help_ = "";
  }

  std::vector<Variable> variables;

 private:
  enum class Line { empty, comment, code, variable };

  void take_comment(std::string_view comment) {
    if (line_ == Line::variable) read_hint(comment, variables.back());
    if (line_ != Line::empty) return;
    help_ = comment;
    line_ = Line::comment;
  }

  /// As in OpenSCAD, the last assignment wins.
  void add(std::optional<Variable> variable) {
    if (!variable) return;
    variable->help = help_;
    std::erase_if(variables, [&](const Variable& each) { return each.name == variable->name; });
    variables.push_back(std::move(*variable));
    line_ = Line::variable;
  }

  std::string statement_, help_;
  Line line_ = Line::empty;
  int depth_ = 0;
  bool hidden_ = false;
};

}  // namespace

std::vector<Variable> variables_of(std::string_view source) {
  constexpr size_t kMost = 500;
  Scanner scanner;
  while (!source.empty() && scanner.variables.size() < kMost) {
    const auto token = source.substr(0, token_length(source));
    scanner.take(token);
    source.remove_prefix(token.size());
  }
  return std::move(scanner.variables);
}

std::vector<double> numbers_in(std::string_view literal) {
  literal = trimmed(literal);
  if (!is_bracketed(literal)) return all_numbers({literal});
  const auto parts = split(literal.substr(1, literal.size() - 2), ',');
  return parts.size() <= kLongestVector ? all_numbers(parts) : std::vector<double>();
}

}  // namespace kerf::scad
