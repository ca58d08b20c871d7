#include "io/mesh/source.hpp"

#include <algorithm>
#include <cctype>

#include "io/image/images.hpp"
#include "scene/limits.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"

namespace kerf::meshes {

void Source::warn(std::string_view message) const {
  if (scene.warnings.size() > limits::kMeshWarnings) return;
  if (scene.warnings.size() == limits::kMeshWarnings) message = "further warnings are left out";
  const auto warning = fmt::format("{}: {}", file.string(), message);
  if (std::ranges::count(scene.warnings, warning) == 0) scene.warnings.push_back(warning);
}

void Source::warn_of(const Error& error, std::string_view consequence) const {
  std::string_view cause = error.what();
  if (const auto prefix = file.string() + ": "; cause.starts_with(prefix)) cause.remove_prefix(prefix.size());
  warn(fmt::format("{}; {}", cause, consequence));
}

std::filesystem::path Source::locate(std::string name) const {
  std::ranges::replace(name, '\\', '/');
  auto stated = file.parent_path() / name;
  const auto leaf = stated.filename().string();
  const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  std::error_code unreadable;
  for (const auto& folder : {stated.parent_path(), file.parent_path()}) {
    if (exists(folder / leaf, unreadable)) return folder / leaf;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
      if (std::ranges::equal(entry.path().filename().string(), leaf, same_letter)) return entry.path();
    }
  }
  return stated;
}

std::string Source::read_other(const std::filesystem::path& other) const {
  if (options.on_file) options.on_file(other);
  return read_file(other);
}

std::shared_ptr<const Bitmap> Source::bitmap_from(std::string_view name,
                                                  const std::function<std::string()>& read) const {
  throw_if_stopped(options.stop);
  try {
    return std::make_shared<Bitmap>(decode_bitmap(read()));
  } catch (const Error& error) {
    warn(fmt::format("texture \"{}\" is not drawn: {}", name, error.what()));
    return nullptr;
  }
}

}  // namespace kerf::meshes
