#pragma once

#include <filesystem>

#include "util/line_index.hpp"

namespace kerf::scad {

struct SourceFile {
  std::filesystem::path path;  ///< The files that it names are relative to this.
  LineIndex lines;
  std::string text;                      ///< Kept only if some of it is parsed later.
  std::filesystem::path program_folder;  ///< Of the main or used file that it is, or that includes it.
  bool is_main = true;                   ///< It is neither included nor used.
};

/// The offsets of the first and last byte of a construct.
struct Location {
  const SourceFile* file = nullptr;
  std::uint32_t first = 0, last = 0;

  [[nodiscard]] SourceSpan span() const { return file->lines.span(first, last); }
  /// "file:line:column".
  [[nodiscard]] std::string text() const { return file->lines.location(first); }
};

/// An echo or a warning.
struct Diagnostic {
  std::string location, text;
  bool is_echo = false;
  bool is_note = false;  ///< OpenSCAD gives no `WARNING:` there, so its command line must give none.
};

}  // namespace kerf::scad
