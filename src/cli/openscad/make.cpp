#include "cli/openscad/make.hpp"

#include <iterator>
#include <sstream>

#include "cli/console.hpp"
#include "util/process.hpp"

namespace kerf::cli::openscad {
namespace {

std::string escape_for_make(const std::filesystem::path& file) {
  std::string text;
  for (const char letter : file.string()) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter == std::filesystem::path::preferred_separator ? '/' : letter;
  }
  return text;
}

}  // namespace

void collect_imports(const scad::Element& element, std::set<std::filesystem::path>& files) {
  if (const auto* file = element.file(); file != nullptr && !file->empty()) files.insert(*file);
  for (const auto& child : element.children) collect_imports(child, files);
}

void make_file(const std::string& command, const std::filesystem::path& file) {
  std::istringstream stream(command);
  std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  if (words.empty()) return;
  words.push_back(file.string());
  // If it fails, the file is still missing, and that is the warning.
  const auto finished = Process(words).wait();
  print_to_stderr("{}{}", finished.out, finished.err);
}

std::string write_rule(const std::vector<std::filesystem::path>& targets,
                       const std::vector<std::filesystem::path>& prerequisites) {
  std::string rule;
  for (const auto& target : targets) rule += (rule.empty() ? "" : " ") + escape_for_make(target);
  rule += ':';
  for (const auto& file : prerequisites) rule += " \\\n\t" + escape_for_make(file);
  return rule + '\n';
}

}  // namespace kerf::cli::openscad
