#include "util/user_folders.hpp"

#include <cstdlib>

namespace kerf {
namespace fs = std::filesystem;
namespace {

fs::path user_folder(const char* variable, const char* under_home) {
  const char* chosen = std::getenv(variable);
  if (chosen != nullptr && chosen[0] == '/') return fs::path(chosen) / "kerf";
  const char* home = std::getenv("HOME");
  return home != nullptr ? fs::path(home) / under_home / "kerf" : fs::path();
}

}  // namespace

fs::path cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }
fs::path config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }
fs::path data_folder() { return user_folder("XDG_DATA_HOME", ".local/share"); }

}  // namespace kerf
