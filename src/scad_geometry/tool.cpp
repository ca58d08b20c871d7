#include "scad_geometry/tool.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/packages.hpp"
#include "util/process.hpp"

namespace kerf::scad {
namespace fs = std::filesystem;
namespace {

struct Run {
  Finished finished;
  std::vector<std::string> messages;
  bool has_errors = false;
};

[[noreturn]] void fail_without_program(std::string_view cause) {
  fail("{}. This needs OpenSCAD: install it{}, or name the program in KERF_OPENSCAD", cause, package_hint("openscad"));
}

/// kerf may be on PATH under OpenSCAD's name, and is passed over.
std::string program_name() {
  if (const char* chosen = std::getenv("KERF_OPENSCAD"); chosen != nullptr && *chosen != '\0') return chosen;
  for (const auto& name : os::openscad_programs()) {
    for (const auto& folder : os::path_list("PATH")) {
      const auto found = os::find_program(os::absolute(folder / name).string());
      if (std::error_code ignored; !found.empty() && !fs::equivalent(found, os::own_program(), ignored))
        return found.string();
    }
  }
  fail_without_program("cannot find openscad");
}

/// A snap has a temporary folder of its own, but shares ~/snap/NAME/common.
fs::path exchange_folder() {
  const auto program = os::find_program(program_name());
  const auto folder = program.parent_path();
  if (folder.filename() != "bin" || folder.parent_path().filename() != "snap") return fs::temp_directory_path();
  auto common = os::home_folder() / "snap" / program.filename() / "common";
  create_folder(common);
  return common;
}

Run run_openscad(std::vector<std::string> words, const std::vector<std::string>& definitions,
                 const std::stop_token& stop) {
  words.insert(words.begin(), program_name());
  for (const auto& definition : definitions) words.insert(words.end(), {"-D", definition});
  Run run;
  try {
    run.finished = Process(words).wait(stop);
  } catch (const Error& error) {
    fail_without_program(error.what());
  }
  throw_if_stopped(stop);

  std::istringstream lines(run.finished.err);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    const auto tag = line.substr(0, line.find(':'));
    run.has_errors |= tag == "ERROR";
    if (tag.ends_with("WARNING") || tag == "ERROR" || tag == "TRACE" || tag == "DEPRECATED" || tag == "ECHO") {
      run.messages.push_back(line);
    }
  }
  // Where only the last few messages fit, echoes must not crowd out the rest.
  std::stable_partition(run.messages.begin(), run.messages.end(),
                        [](const auto& message) { return message.starts_with("ECHO"); });
  return run;
}

[[noreturn]] void fail_with(const Run& run) {
  if (run.has_errors) fail("OpenSCAD failed:\n{}", fmt::join(run.messages, "\n"));
  fail("OpenSCAD ended with status {}:\n{}", run.finished.status, run.finished.err);
}

/// A rule for make: the target, then one file a line, each after a tab and with its spaces escaped.
void report_dependencies(const fs::path& rule, const LoadOptions& options) {
  if (!options.on_file || !fs::exists(rule)) return;
  std::istringstream lines(read_file(rule));
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.starts_with('\t')) continue;
    if (line.ends_with(" \\")) line.resize(line.size() - 2);
    for (size_t at = 0; (at = line.find("\\ ", at)) != std::string::npos;) line.erase(at, 1);
    options.on_file(line.substr(1));
  }
}

/// That rule leaves out the libraries and includes that do not exist yet, and is not written after a syntax error.
void report_unreadable(const std::vector<std::string>& messages, const fs::path& model, const LoadOptions& options) {
  if (!options.on_file) return;
  for (const auto& message : messages) {
    const auto report = [&](std::string_view before, std::string_view after, const fs::path& folder) {
      if (!message.starts_with(before)) return;
      options.on_file(folder / message.substr(before.size(), message.rfind(after) - before.size()));
    };
    report("WARNING: Can't open include file '", "'", model.parent_path());
    report("WARNING: Can't open library '", "'", model.parent_path());
    report("ERROR: Parser error: syntax error in file ", ", line", {});
  }
}

/// OpenSCAD appends the definitions to the model, and blames lines that the file does not have.
void blame_definitions(std::vector<std::string>& messages, const fs::path& model) {
  const auto lines = std::ranges::count(read_file(model), '\n') + 1;
  const auto mark = model.filename().string() + ", line ";
  for (auto& message : messages) {
    const size_t at = message.rfind(mark);
    if (at != std::string::npos && std::atol(&message[at + mark.size()]) > lines)
      message += R"( (past the end, where the definitions go; text needs quotes, as in -D "NAME=\"TEXT\""))";
  }
}

}  // namespace

Export run_to_csg(const fs::path& model, const LoadOptions& options) try {
  const TemporaryFolder folder(exchange_folder());
  const auto tree = folder.path() / "model.csg";
  const auto rule = folder.path() / "model.d";
  // Without --render, $preview is true and the model may be another one.
  auto run = run_openscad({"--render", "-o", tree.string(), "-d", rule.string(), os::absolute(model).string()},
                          options.definitions, options.stop);
  report_dependencies(rule, options);
  report_unreadable(run.messages, model, options);
  if (!options.definitions.empty()) blame_definitions(run.messages, model);
  // A failed assertion does not change the exit status.
  if (run.finished.status != 0 || run.has_errors) fail_with(run);
  return {read_file(tree, limits::kSceneFileBytes), std::move(run.messages)};
} catch (const Error& error) {
  fail("{}: {}", model.string(), error.what());
}

}  // namespace kerf::scad
