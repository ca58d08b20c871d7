#include "cli/openscad/log.hpp"

#include "cli/console.hpp"
#include "scad_geometry/evaluation.hpp"
#include "util/place.hpp"

namespace kerf::cli::openscad {
namespace {

std::string tagged(std::string_view tag, const PlacedText& message) {
  const auto& [place, text] = message;
  return place.file ? fmt::format("{}: {} in file {}, line {}", tag, text, *place.file, place.line)
                    : fmt::format("{}: {}", tag, text);
}

}  // namespace

void Log::add(const scad::Diagnostic& diagnostic) {
  if (diagnostic.is_echo) return add_line("ECHO: " + diagnostic.text);
  const auto message = scad::to_message(diagnostic).text;
  if (diagnostic.is_note) return add_note(message);
  add_line(tagged("WARNING", split_place(message)), has_hard_warnings_);
  has_stopped_ = has_hard_warnings_;
}

void Log::add_note(const std::string& message) { add_line(tagged("NOTE", split_place(message))); }

void Log::add_error(const std::string& message) {
  auto [cause, calls] = split_error(message);
  // Scripts look for "ERROR: Assertion". A text with no place may start with a file's name.
  if (cause.place.file && !cause.text.empty())
    cause.text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(cause.text[0])));
  add_line(tagged("ERROR", cause), true);
  for (const auto& call : calls) add_line(tagged("TRACE", call));
}

void Log::add_verdict(const std::string& line) { add_line(line, true); }

void Log::add_line(const std::string& line, bool is_error) {
  if (has_stopped_) return;
  text_ += line + '\n';
  if (is_shown_) write_to_stderr(line + '\n', is_error);
}

}  // namespace kerf::cli::openscad
