#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include "kerf/kerf.hpp"
#include "util/process.hpp"

namespace kerf::test {

/// A folder that lasts as long as the test process.
const std::filesystem::path& scratch();

/// Writes a file in the scratch folder and returns its path.
std::filesystem::path write_scratch(const std::string& name, std::string_view bytes);

/// A scene file with these objects, and any other members (each followed by a comma).
std::string scene_text(const std::string& objects, const std::string& members = "");
std::shared_ptr<const Scene> scene_of(const std::string& objects, const std::string& members = "");

/// Text, or a path as text.
struct Word : std::string {
  Word(const char* text) : std::string(text) {}
  Word(const std::string& text) : std::string(text) {}
  Word(const std::filesystem::path& path) : std::string(path.string()) {}
};

/// A command line.
struct Words : std::vector<std::string> {
  Words() = default;
  Words(std::initializer_list<Word> words) : vector(words.begin(), words.end()) {}
  Words(const std::vector<std::string>& words) : vector(words) {}
  void start_with(const Words& first) { insert(begin(), first.begin(), first.end()); }
  void add(const Words& more) { insert(end(), more.begin(), more.end()); }
};

inline Finished run_tool(const Words& line) { return Process(line).wait(); }

/// The one of this build, unless KERF_TESTED_PROGRAM names another.
std::string kerf_program();

/// `variables` are "NAME=VALUE", or a "NAME" to remove.
std::unique_ptr<Process> start_kerf(const Words& arguments, const std::vector<std::string>& variables = {});
Finished run_kerf(const Words& arguments, const std::vector<std::string>& variables = {});

/// Text in which a POSIX extended expression matches. GoogleTest's own expressions are far simpler on Windows.
testing::Matcher<std::string> has_match(const std::string& expression);

/// The message of the `Error` that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// Whether the condition comes true in time.
bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds patience = std::chrono::minutes(2));

/// The variables for a driver that fails while the scratch folder holds a file "fail". See failing_driver.cpp.
inline std::vector<std::string> failing_driver() {
  return {"LD_PRELOAD=" KERF_FAILING_DRIVER, "FAILING_DRIVER=" + (scratch() / "fail").string()};
}

/// The variables with which a program finds two PoCL devices, and no other.
std::vector<std::string> two_cpus();

}  // namespace kerf::test
