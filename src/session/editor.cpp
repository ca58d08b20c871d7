#include "session/editor.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "util/os.hpp"
#include "util/place.hpp"

namespace kerf {
namespace {

/// Split at blanks, except within double quotes. No shell sees them.
std::vector<std::string> words_of(const std::string& command) {
  std::istringstream text(command);
  std::vector<std::string> words;
  constexpr char kEscape = std::filesystem::path::preferred_separator == '/' ? '\\' : '\0';
  for (std::string word; text >> std::quoted(word, '"', kEscape);) words.push_back(word);
  return words;
}

std::string variable(const char* name) { return std::getenv(name) != nullptr ? std::getenv(name) : ""; }

/// Completes the command of an editor that is named without placeholders.
std::string with_arguments(const std::string& editor) {
  auto name = std::filesystem::path(words_of(editor).front()).stem().string();
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
  };
  if (is_among({"code", "codium", "vscodium", "code-oss", "cursor"})) return editor + " --goto {file}:{line}:{column}";
  if (is_among({"subl", "sublime_text", "zed"})) return editor + " {file}:{line}:{column}";
  if (is_among({"kate", "kwrite"})) return editor + " --line {line} --column {column} {file}";
  if (is_among({"notepad++"})) return editor + " -n{line} -c{column} {file}";
  if (is_among({"openscad", "openscad-nightly", "notepad"})) return editor + " {file}";
  const bool needs_terminal = is_among({"vi", "vim", "nvim", "nano", "micro", "hx", "joe", "editor"});
  return (needs_terminal ? os::in_terminal(editor) : editor) + " +{line} {file}";
}

}  // namespace

std::vector<std::string> editor_command(const SourceSpan& place) {
  std::string command = os::default_editor();
  for (const char* name : {"EDITOR", "VISUAL", "KERF_EDITOR"}) {
    if (const auto chosen = variable(name); !words_of(chosen).empty())
      command = chosen.find("{file}") != std::string::npos ? chosen : with_arguments(chosen);
  }
  auto words = words_of(command);
  for (auto& word : words) {
    // The file comes last, so that nothing in its name is replaced.
    for (const auto& [mark, value] : {std::pair<std::string_view, std::string>("{line}", std::to_string(place.line)),
                                      {"{column}", std::to_string(place.column)},
                                      {"{file}", os::absolute(*place.file).string()}}) {
      if (const size_t at = word.find(mark); at != std::string::npos) word.replace(at, mark.size(), value);
    }
  }
  return words;
}

SourceSpan place_in(const std::string& message) {
  const auto place = split_place(message).place;
  std::error_code ignored;
  return place.file && std::filesystem::is_regular_file(*place.file, ignored) ? place : SourceSpan();
}

}  // namespace kerf
