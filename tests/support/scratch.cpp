#include "support/scratch.hpp"

#include <regex>
#include <thread>

#include "util/files.hpp"
#include "util/timing.hpp"

namespace kerf::test {
namespace fs = std::filesystem;
namespace {

/// Each test starts with no settings, and leaves the user's alone.
class OwnSettings : public testing::Environment {
  void SetUp() override {
    os::set_environment("XDG_CONFIG_HOME", (scratch() / "config").string());
    os::set_environment("XDG_DATA_HOME", (scratch() / "data").string());
  }
};

MATCHER_P(HasMatch, expression, "") { return std::regex_search(arg, std::regex(expression, std::regex::extended)); }

const auto* const kOwnSettings = testing::AddGlobalTestEnvironment(new OwnSettings);

}  // namespace

const fs::path& scratch() {
  static const TemporaryFolder folder;
  return folder.path();
}

fs::path write_scratch(const std::string& name, std::string_view bytes) {
  auto path = scratch() / name;
  fs::create_directories(path.parent_path());
  write_file(path, bytes);
  return path;
}

std::string scene_text(const std::string& objects, const std::string& members) {
  return R"({"kerf": 1, )" + members + R"( "objects": [)" + objects + "]}";
}

std::shared_ptr<const Scene> scene_of(const std::string& objects, const std::string& members) {
  return load_scene(write_scratch("scene.json", scene_text(objects, members)));
}

std::string kerf_program() {
  const char* other = std::getenv("KERF_TESTED_PROGRAM");
  return other != nullptr ? other : KERF_PROGRAM;
}

std::unique_ptr<Process> start_kerf(const Words& arguments, const std::vector<std::string>& variables) {
  std::vector<std::pair<std::string, std::optional<std::string>>> before;
  for (const auto& variable : variables) {
    const size_t equals = variable.find('=');
    const auto name = variable.substr(0, equals);
    const char* value = std::getenv(name.c_str());
    before.emplace(before.begin(), name, value != nullptr ? std::optional<std::string>(value) : std::nullopt);
    os::set_environment(name, equals != std::string::npos ? std::optional(variable.substr(equals + 1)) : std::nullopt);
  }
  std::vector line{kerf_program()};
  line.insert(line.end(), arguments.begin(), arguments.end());
  auto process = std::make_unique<Process>(line);
  for (const auto& [name, value] : before) os::set_environment(name, value);
  return process;
}

Finished run_kerf(const Words& arguments, const std::vector<std::string>& variables) {
  return start_kerf(arguments, variables)->wait();
}

std::vector<std::string> two_cpus() {
  const auto vendors = write_scratch("vendors/pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd")).parent_path() / "";
  return {"OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=" + vendors.string(), "POCL_DEVICES=pthread pthread"};
}

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds patience) {
  for (const Stopwatch waited; waited.milliseconds() < static_cast<double>(patience.count());
       std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    if (condition()) return true;
  }
  return false;
}

testing::Matcher<std::string> has_match(const std::string& expression) { return HasMatch(expression); }

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace kerf::test
