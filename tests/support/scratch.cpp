#include "support/scratch.hpp"

#include <unistd.h>

#include "base/files.hpp"

namespace kerf::test {
namespace fs = std::filesystem;

const fs::path& scratch() {
  struct Folder {
    fs::path path = fs::temp_directory_path() / ("kerf-test-" + std::to_string(getpid()));
    Folder() { fs::create_directories(path); }
    ~Folder() {
      std::error_code ignored;
      fs::remove_all(path, ignored);
    }
  };
  static const Folder folder;
  return folder.path;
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

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace kerf::test
