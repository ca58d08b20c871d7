#include "io/mesh/text_scanner.hpp"

#include <algorithm>
#include <charconv>

#include "util/fail.hpp"

namespace kerf::meshes {

std::string_view TextScanner::rest_of_line() {
  skip_blanks_on_line();
  const char* first = at_;
  while (!at_line_end()) ++at_;
  const char* last = at_;
  while (last != first && is_blank(last[-1])) --last;
  return {first, last};
}

double TextScanner::number(std::string_view word) const {
  const auto value = parse_number(word);
  if (!value) fail_here(fmt::format("expected a number, found \"{:.40}\"", word));
  return *value;
}

size_t TextScanner::line_of(const char* position) const {
  size_t line = 1;
  for (const char* c = start_; c != position; ++c)
    line += *c == '\n' || *c == kJoinedLine || (*c == '\r' && (c + 1 == end_ || c[1] != '\n')) ? 1 : 0;
  return line;
}

void TextScanner::fail_at(const char* position, std::string_view cause) const {
  fail("{}:{}: {}", file_.string(), line_of(position), cause);
}

std::optional<double> parse_number(std::string_view word) {
  double value = 0;
  const auto parses = [&](std::string_view digits) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    return error == std::errc() && end == digits.end();
  };
  if (parses(word)) return value;
  std::string digits(word.substr(word.starts_with('+') ? 1 : 0));
  std::ranges::replace(digits, ',', '.');
  std::ranges::replace_if(
      digits, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  return parses(digits) ? std::optional(value) : std::nullopt;
}

bool is_keyword(std::string_view word, std::string_view keyword) {
  return std::ranges::equal(word, keyword, [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a | ' ' : a) == b; });
}

}  // namespace kerf::meshes
