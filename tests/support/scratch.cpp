#include "support/scratch.hpp"

#include "util/files.hpp"

namespace kerf::test {
namespace fs = std::filesystem;
namespace {

/// Each test starts with no settings, and leaves the user's alone.
class OwnSettings : public testing::Environment {
  void SetUp() override {
    setenv("XDG_CONFIG_HOME", (scratch() / "config").c_str(), 1);
    setenv("XDG_DATA_HOME", (scratch() / "data").c_str(), 1);
  }
};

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

Finished run_kerf(std::vector<std::string> arguments, const std::vector<std::string>& variables) {
  arguments.insert(arguments.begin(), KERF_PROGRAM);
  arguments.insert(arguments.begin(), variables.begin(), variables.end());
  arguments.insert(arguments.begin(), "env");
  return Process(arguments).wait();
}

std::vector<std::string> two_cpus() {
  const auto vendors = write_scratch("vendors/pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd")).parent_path() / "";
  return {"-u", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=" + vendors.string(), "POCL_DEVICES=pthread pthread"};
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace kerf::test
