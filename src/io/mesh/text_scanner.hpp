#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace kerf::meshes {

/// Reads the words and lines of a text format. A line ends with LF, CRLF or CR.
class TextScanner {
 public:
  /// In the text, a line break that a backslash has cancelled. It is a blank, but counts in line numbers.
  static constexpr char kJoinedLine = '\v';

  TextScanner(std::filesystem::path file, std::string_view text)
      : file_(std::move(file)), start_(text.data()), at_(start_), end_(start_ + text.size()) {}

  [[nodiscard]] bool at_end() const { return at_ == end_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  /// Goes back to where `rest` once started.
  void seek(std::string_view rest) { at_ = rest.data(); }

  /// Empty at the end of the text.
  std::string_view word() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
    return word_on_line();
  }
  /// Empty at the end of the line.
  std::string_view word_on_line() {
    skip_blanks_on_line();
    const char* first = at_;
    while (at_ != end_ && !is_blank(*at_)) ++at_;
    return {first, at_};
  }
  /// Without blanks at either end. The line break stays unread.
  std::string_view rest_of_line();

  /// Throws unless the word is one.
  [[nodiscard]] double number(std::string_view word) const;

  /// The line of a character of the text, from 1.
  [[nodiscard]] size_t line_of(const char* position) const;
  [[noreturn]] void fail_at(const char* position, std::string_view cause) const;
  [[noreturn]] void fail_here(std::string_view cause) const { fail_at(at_, cause); }

 private:
  static bool is_blank(unsigned char c) { return c <= ' '; }
  [[nodiscard]] bool at_line_end() const { return at_ == end_ || *at_ == '\n' || *at_ == '\r'; }
  void skip_blanks_on_line() {
    while (!at_line_end() && is_blank(*at_)) ++at_;
  }

  std::filesystem::path file_;
  const char *start_, *at_, *end_;
};

/// Also takes a leading plus, a decimal comma and Fortran's exponent.
std::optional<double> parse_number(std::string_view word);

/// Whether the word is the keyword, which is in lower case, in any case of letters.
bool is_keyword(std::string_view word, std::string_view keyword);

}  // namespace kerf::meshes
