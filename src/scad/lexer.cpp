#include "scad/lexer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "scad/value.hpp"
#include "util/fail.hpp"
#include "util/text.hpp"

namespace kerf::scad {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) { return is_digit(c) || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_'; }

bool starts_comment(std::string_view text) {
  return text.size() > 1 && text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

size_t punctuation_length(std::string_view text) {
  if (text.size() > 1 && (text[1] == '=' || text[1] == text[0])) {
    for (const std::string_view pair : {"==", "!=", "<=", ">=", "&&", "||", "<<", ">>"}) {
      if (text.starts_with(pair)) return 2;
    }
  }
  return std::ranges::any_of(std::string_view(",[]();={}+-*/%^!#<>?:.&|~"), [&](char c) { return c == text[0]; }) ? 1
                                                                                                                  : 0;
}

/// Appends the character for an escape, which is given without its backslash. Returns the escape's length.
size_t append_escape(std::string_view escape, std::string& text) {
  const char kind = escape.front();
  const size_t digits = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 6 : 0;
  if (std::uint32_t code = 0; digits > 0 && escape.size() > digits) {
    const auto hex = escape.substr(1, digits);
    if (std::from_chars(hex.begin(), hex.end(), code, 16).ptr == hex.end() && (kind != 'x' || code < 0x80)) {
      text += to_utf8(code).empty() ? " " : to_utf8(code);
      return 1 + digits;
    }
  }
  if (kind != '\n' && kind != '\r') text += kind == 'n' ? '\n' : kind == 't' ? '\t' : kind == 'r' ? '\r' : kind;
  return 1;
}

}  // namespace

Lexer::Lexer(std::string_view text, const SourceFile& file, Dialect dialect, size_t start)
    : text_(text), rest_(text.substr(start)), file_(&file), dialect_(dialect) {
  if (has_utf16_mark(text)) fail_here("the file is UTF-16; save it as UTF-8");
}

void Lexer::read(Token& token) {
  using enum Token::Kind;
  skip_blanks();
  size_t length = 0;
  if (rest_.empty()) {
    token.kind = end;
  } else if (const char c = rest_[0];
             is_word_character(c) || c == '$' || (c == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
    length = read_word(token);
  } else if (c == '"') {
    token.kind = string;
    length = read_string(token);
  } else if (starts_comment(rest_)) {
    token.kind = comment;
    length = comment_length();
  } else {
    token.kind = punctuation;
    length = punctuation_length(rest_);
    if (length == 0)
      fail_here(c > ' ' && c <= '~' ? fmt::format("unexpected \"{}\"", c)
                                    : "this character may stand only in a string or a comment");
  }
  if (token.kind != include && token.kind != use) token.text = rest_.substr(0, length);
  token.location = {file_, offset(), static_cast<std::uint32_t>(offset() + std::max<size_t>(length, 1) - 1)};
  rest_.remove_prefix(length);
}

std::optional<std::uint32_t> Lexer::skip_definition(bool is_module) {
  const auto start = rest_;
  Token string;
  char previous = '(';
  for (int depth = 1; !rest_.empty();) {
    const char c = rest_[0];
    if (static_cast<unsigned char>(c) <= ' ' || starts_comment(rest_)) {
      rest_.remove_prefix(c == '/' ? comment_length() : 1);
      continue;
    }
    const bool names_file = c == '<' && previous == 'e' && follows_file_keyword();
    if (names_file || (c == ')' && previous == ',') || (is_module && depth == 0 && c != '{') || depth < 0) break;
    depth += c == '(' || c == '{' ? 1 : c == ')' || c == '}' ? -1 : 0;
    rest_.remove_prefix(c == '"' ? read_string(string) : 1);
    if (depth == 0 && c == (is_module ? '}' : ';')) return offset() - 1;
    previous = c;
  }
  rest_ = start;
  return std::nullopt;
}

bool Lexer::follows_file_keyword() const {
  const auto before = text_.substr(0, text_.find_last_not_of(" \t\r\n", offset() - 1) + 1);
  return before.ends_with("include") || before.ends_with("use");
}

void Lexer::skip_blanks() {
  while (!rest_.empty()) {
    const char c = rest_.front();
    // With the no-break space of Latin-1 and of UTF-8, and the byte order mark.
    if (c == ' ' || (c >= '\t' && c <= '\r') || c == '\xA0') {
      rest_.remove_prefix(1);
    } else if ((c & 0x80) != 0 && (rest_.starts_with("\xC2\xA0") || rest_.starts_with("\xEF\xBB\xBF"))) {
      rest_.remove_prefix(c == '\xC2' ? 2 : 3);
    } else {
      return;
    }
  }
}

size_t Lexer::comment_length() {
  if (rest_[1] == '/') return std::min(rest_.find('\n'), rest_.size());
  const size_t end = rest_.find("*/", 2);
  if (end == std::string_view::npos) fail_here("the file ends inside this comment");
  return end + 2;
}

/// A name may start with a digit, so a number is a word only if that reading is no shorter.
size_t Lexer::read_word(Token& token) {
  const size_t length = std::find_if_not(rest_.begin() + 1, rest_.end(), is_word_character) - rest_.begin();
  const auto word = rest_.substr(0, length);
  token.kind = Token::Kind::number;
  if (is_digit(word[0]) || word[0] == '.' || (dialect_ == Dialect::csg && (word == "inf" || word == "nan"))) {
    const bool is_hex = word.size() > 2 && word[0] == '0' && word[1] == 'x';
    const auto [end, error] =
        std::from_chars(rest_.begin() + (is_hex ? 2 : 0), is_hex ? word.end() : rest_.end(), token.number,
                        is_hex ? std::chars_format::hex : std::chars_format::general);
    const auto digits = rest_.substr(0, end - rest_.begin());
    if (error == std::errc::result_out_of_range)
      token.number = digits.find('-') == std::string_view::npos ? INFINITY : 0;
    if (digits.size() >= length || word[0] == '.') return digits.size();
  }
  token.kind = Token::Kind::identifier;
  const size_t open = word == "include" || word == "use" ? rest_.find_first_not_of(" \t\r\n", length) : rest_.size();
  if (open >= rest_.size() || rest_[open] != '<') return length;
  const size_t close = rest_.find('>', open);
  if (close == std::string_view::npos) fail_here(fmt::format("the file ends before the \">\" of this {}", word));
  token.kind = word == "use" ? Token::Kind::use : Token::Kind::include;
  token.text = rest_.substr(open + 1, close - open - 1);
  return close + 1;
}

size_t Lexer::read_string(Token& token) {
  if (const size_t length = unescaped_text_length(); length > 0) {
    token.string = rest_.substr(1, length - 2);
    return length;
  }
  token.string.clear();
  for (size_t i = 1; i < rest_.size(); ++i) {
    if (rest_[i] == '"') return i + 1;
    if (rest_[i] == '\\' && i + 1 < rest_.size()) {
      i += append_escape(rest_.substr(i + 1), token.string);
    } else if (rest_[i] != '\n' && rest_[i] != '\r') {
      token.string += rest_[i];
    }
  }
  fail_here("the file ends inside this string");
}

/// OpenSCAD does not escape the string of `text` in a `.csg`, so its end is found by the arguments that always follow.
size_t Lexer::unescaped_text_length() const {
  constexpr std::string_view kNext = "\", size = ";
  if (dialect_ != Dialect::csg || !text_.substr(0, offset()).ends_with("text(text = ")) return 0;
  for (size_t end = rest_.find(kNext, 1); end != std::string_view::npos; end = rest_.find(kNext, end + 1)) {
    const auto after = rest_.substr(std::min(rest_.find(',', end + kNext.size()), rest_.size()));
    if (after.starts_with(", spacing = ") && rest_[end + kNext.size()] != '"') return end + 1;
  }
  return 0;
}

void Lexer::fail_here(std::string_view cause) const { fail("{}: {}", file_->lines.location(offset()), cause); }

}  // namespace kerf::scad
