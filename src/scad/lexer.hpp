#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scad/location.hpp"

namespace kerf::scad {

/// The text that OpenSCAD writes as a `.csg` differs a little from what it reads as a `.scad`.
enum class Dialect { scad, csg };

struct Token {
  enum class Kind { end, identifier, number, string, punctuation, include, use, comment };

  Kind kind = Kind::end;
  std::string_view text;  ///< As written. For `include` and `use`, the path.
  Location location;
  double number = 0;
  std::string string;  ///< With its escapes replaced.

  /// Whether it is that punctuation or word.
  [[nodiscard]] bool is(std::string_view wanted) const {
    return text.size() == wanted.size() && (kind == Kind::punctuation || kind == Kind::identifier) &&
           text[0] == wanted[0] && (text.size() == 1 || text == wanted);
  }
};

class Lexer {
 public:
  /// The text and the file must outlive the tokens.
  Lexer(std::string_view text, const SourceFile& file, Dialect dialect, size_t start = 0);

  /// Throws with the place if the text is malformed.
  void read(Token& token);

  /// Having read the "(" of a function's or module's parameters, passes over the rest of its definition, and returns
  /// the offset of the last byte. It leaves one that is not plain to see the end of, or that tells of a later version.
  std::optional<std::uint32_t> skip_definition(bool is_module);

 private:
  void skip_blanks();
  size_t comment_length();
  [[nodiscard]] bool follows_file_keyword() const;
  size_t read_word(Token& token);
  size_t read_string(Token& token);
  [[nodiscard]] size_t unescaped_text_length() const;
  [[nodiscard]] std::uint32_t offset() const { return static_cast<std::uint32_t>(text_.size() - rest_.size()); }
  [[noreturn]] void fail_here(std::string_view cause) const;

  std::string_view text_, rest_;
  const SourceFile* file_;
  Dialect dialect_;
};

}  // namespace kerf::scad
