#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "scad/lexer.hpp"
#include "scad/syntax.hpp"

namespace kerf::scad {

struct SourceText {
  std::filesystem::path path;
  std::string text;
  bool is_library = false;  ///< It is included or used, so a definition in it may be parsed when it is first called.
};

/// Finds and reads the file that an `include` in another file names.
using IncludeReader = std::function<std::optional<SourceText>(std::string_view name, const SourceFile& from)>;

/// The tokens of a file, with those of each included file in place of its `include`. Files, `use` statements and
/// warnings go to the program.
class TokenStream {
 public:
  TokenStream(SourceText source, Dialect dialect, IncludeReader read_include, Program& program);
  /// The tokens of a definition that was skipped.
  TokenStream(Location definition, Program& program);

  [[nodiscard]] const Token& peek() const { return current_; }
  [[nodiscard]] const Token& peek_next() const { return next_; }
  void advance();

  bool accept(std::string_view wanted) {
    if (!current_.is(wanted)) return false;
    advance();
    return true;
  }
  /// `where` and `what` complete the message: "after the arguments of", "cube".
  void expect(std::string_view wanted, std::string_view where, std::string_view what = "");
  Symbol identifier(std::string_view what);

  /// At the name of a function or module. In a large library it passes over the definition, and returns where that is.
  std::optional<Location> skip_definition(bool is_module);
  void note_snapshot_syntax(Location location) {
    if (!program_.snapshot_syntax) program_.snapshot_syntax = location;
  }

  /// From `start` through the last token that was taken.
  [[nodiscard]] Location since(Location start) const;
  [[noreturn]] void fail_here(std::string_view cause) const;
  void warn(Location location, std::string text, bool is_note = false) {
    program_.warnings.push_back({location.text(), std::move(text), false, is_note});
  }

  /// Counts a level of nesting in `depth`, and throws past the limit.
  void descend(int& depth, int limit) const;

 private:
  void open(SourceText source);
  void include(const Token& token);
  void read_next();
  void warn_of_bad_byte(const Token& literal);

  Dialect dialect_ = Dialect::scad;
  IncludeReader read_include_;
  Program& program_;
  std::deque<std::string> texts_;  ///< Of the files that do not keep theirs.
  size_t bytes_ = 0;
  std::vector<std::pair<Lexer, std::filesystem::path>> open_;
  Token current_, next_;
  Location previous_;
};

}  // namespace kerf::scad
