// The warnings of one evaluation, folded so that those a modeller can act on stand out.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>

#include "scad/syntax.hpp"

namespace kerf::scad {

/// A call that is running.
struct Site {
  const Location* location;
  Symbol name;  ///< Null for a function that has none.
};

/// " (and at 2 more places)", or nothing for 0.
std::string describe_more_places(size_t count);

/// The same warning from many places is given once. Those from inside a library are given at the model's own call that
/// led there, one for each call. A library is what lies in a library folder, other than the model's own project.
class Warnings {
 public:
  /// Makes the end of a text, which may take long. It is called only for a warning that is shown.
  using Hint = std::function<std::string()>;

  /// They go to `messages`, among the echoes.
  Warnings(std::vector<Diagnostic>& messages, const std::filesystem::path& model)
      : messages_(messages), model_(model) {}

  void add(const Location& location, std::string text, bool is_note, std::span<const Site> calls,
           const Hint& hint = {});
  /// It goes before all other messages, which it often explains.
  void add_missing_library(const LibraryName& library);
  /// Writes the counts of what was folded. Call it once, last. Returns the number of missing libraries.
  size_t finish();

 private:
  struct Shown {
    size_t position;  ///< In `messages_`.
    size_t folded = 0;
    bool is_from_library = false;
  };
  using Place = std::pair<const SourceFile*, std::uint32_t>;

  bool is_library(const SourceFile& file);

  std::vector<Diagnostic>& messages_;
  const std::filesystem::path& model_;
  std::vector<Diagnostic> missing_;
  std::vector<Shown> shown_;
  std::map<std::string, size_t> by_text_;             ///< Positions in `shown_`.
  std::map<std::pair<Place, bool>, size_t> by_call_;  ///< Notes are kept apart.
  std::set<std::pair<Place, std::string>> seen_;
  std::map<const SourceFile*, bool> is_library_;
};

}  // namespace kerf::scad
