#include "scad_geometry/evaluation.hpp"

#include <algorithm>
#include <cstdlib>

#include "scad/file_names.hpp"
#include "scad_geometry/model.hpp"
#include "scad_geometry/tool.hpp"
#include "util/files.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kEchoTag = "ECHO: ";

Evaluation evaluate_with_openscad(const fs::path& file, const LoadOptions& options) {
  // OpenSCAD silently accepts a definition of any name, and its tree does not name the fonts that the model uses.
  auto unused = options.definitions;
  std::vector<fs::path> fonts;
  bool reads_time = false;
  auto watching = options;
  watching.on_file = [&](const fs::path& read) {
    if (options.on_file) options.on_file(read);
    if (extension_of(read) == ".ttf" || extension_of(read) == ".otf") fonts.push_back(read);
    if (extension_of(read) != ".scad" || !fs::is_regular_file(read)) return;
    const auto source = read_file(read);
    reads_time |= source.find("$t") != std::string::npos;
    std::erase_if(unused, [&](const std::string& each) {
      return each.starts_with('$') || source.find(defined_name(each)) != std::string::npos;
    });
  };
  auto [tree, said] = run_to_csg(file, watching);
  auto result = evaluate_csg(file.string() + " (as .csg)", std::move(tree), options);
  std::vector<Diagnostic> messages;
  for (const auto& line : said) {
    const bool echoes = line.starts_with(kEchoTag);
    messages.push_back({file.string(), line.substr(echoes ? kEchoTag.size() : 0), echoes});
  }
  for (const auto& each : unused)
    messages.push_back({file.string(), each + " sets a variable that the model does not have"});
  result.messages.insert(result.messages.begin(), messages.begin(), messages.end());
  std::ranges::for_each(fonts, modeling::add_font_file);
  std::tie(result.fonts, result.reads_time) = std::tie(fonts, reads_time);
  return result;
}

}  // namespace

LoadOptions with_environment(LoadOptions options) {
  const char* program = std::getenv("KERF_OPENSCAD");
  options.runs_openscad |= program != nullptr && *program != '\0';
  return options;
}

Evaluation evaluate_as_asked(const fs::path& file, const LoadOptions& options, ProgramCache& cache) {
  return options.runs_openscad && extension_of(file) == ".scad" ? evaluate_with_openscad(file, options)
                                                                : evaluate(file, options, cache);
}

Message to_message(const Diagnostic& diagnostic) {
  const auto text = std::string(diagnostic.is_echo ? kEchoTag : "") + diagnostic.text;
  Message message(diagnostic.location.empty() ? text : diagnostic.location + ": " + text, diagnostic.is_echo);
  message.is_note = diagnostic.is_note;
  return message;
}

}  // namespace kerf::scad
