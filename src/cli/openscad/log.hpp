#pragma once

#include "scad/location.hpp"

namespace kerf::cli::openscad {

/// Messages in OpenSCAD's form, such as "WARNING: Text in file a.scad, line 3".
class Log {
 public:
  /// What goes only to an `.echo` file is not `shown` on standard error.
  Log(bool is_shown, bool has_hard_warnings) : is_shown_(is_shown), has_hard_warnings_(has_hard_warnings) {}

  void add(const scad::Diagnostic& diagnostic);
  /// Of what OpenSCAD would not warn of. It is no `WARNING:`, which scripts take for a failure.
  void add_note(const std::string& message);
  /// An `Error`'s text, with the calls that led to it.
  void add_error(const std::string& message);
  /// A line with no tag, that says why there is no output.
  void add_verdict(const std::string& line);

  /// Whether `--hardwarnings` has met a warning. Nothing is added after that.
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void add_line(const std::string& line, bool is_error = false);

  bool is_shown_, has_hard_warnings_;
  bool has_stopped_ = false;
  std::string text_;
};

}  // namespace kerf::cli::openscad
