#pragma once

#include <filesystem>

namespace kerf {

// kerf's folders, by the XDG rules. They may not exist yet, and are empty paths for a user who has no home.
std::filesystem::path cache_folder();
std::filesystem::path config_folder();
std::filesystem::path data_folder();

}  // namespace kerf
