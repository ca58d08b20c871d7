#include "viewer/preferences.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "io/json/value.hpp"
#include "kerf/error.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf::viewer {
namespace fs = std::filesystem;
namespace {

constexpr size_t kMaxRecent = 10;
constexpr Range kSide{200, 16384};

fs::path preferences_file() { return os::config_folder() / "viewer.json"; }
fs::path recent_file() { return os::config_folder() / "recent.json"; }

void store(const fs::path& file, const nlohmann::ordered_json& json) try {
  if (os::config_folder().empty()) return;
  create_folder(os::config_folder());
  write_file(file, json_text(json));
} catch (const Error&) {
  return;
}

}  // namespace

Preferences load_preferences() try {
  const JsonFile file(preferences_file(), read_file(preferences_file()));
  const auto json = file.root();
  Preferences preferences{
      .tree = json["tree"].boolean(), .timings = json["timings"].boolean(), .axes = json["axes"].boolean()};
  for (const auto& [name, open] : json["open_sections"].members()) preferences.open_sections[name] = open.boolean();
  preferences.size =
      Size{static_cast<int>(json["width"].number(kSide)), static_cast<int>(json["height"].number(kSide))};
  const auto read = [&](const char* key, auto& field) {
    if (!json.find(key)) return;
    if constexpr (std::is_same_v<decltype(field), bool&>) {
      field = json[key].boolean();
    } else {
      field = json[key].number({kFewestPanelLines, 1000});
    }
  };
  read("timings_of_models", preferences.timings_of_models);
  read("bed", preferences.bed);
  read("left_lines", preferences.left_lines);
  read("right_lines", preferences.right_lines);
  read("console_lines", preferences.console_lines);
  return preferences;
} catch (const Error&) {
  return {};
}

void store_preferences(const Preferences& preferences) {
  const auto side = [](double pixels) { return static_cast<int>(std::clamp(pixels, kSide.low, kSide.high)); };
  store(preferences_file(), {{"kerf_viewer", 1},
                             {"width", side(preferences.size.value().width)},
                             {"height", side(preferences.size.value().height)},
                             {"tree", preferences.tree},
                             {"timings", preferences.timings},
                             {"axes", preferences.axes},
                             {"timings_of_models", preferences.timings_of_models},
                             {"bed", preferences.bed},
                             {"left_lines", preferences.left_lines},
                             {"right_lines", preferences.right_lines},
                             {"console_lines", preferences.console_lines},
                             {"open_sections", preferences.open_sections}});
}

std::vector<fs::path> recent_files() try {
  const JsonFile file(recent_file(), read_file(recent_file()));
  std::vector<fs::path> files;
  for (const auto& item : file.root()["files"].items()) files.emplace_back(item.string());
  return files;
} catch (const Error&) {
  return {};
}

void note_recent(const fs::path& file) {
  std::vector<std::string> files{os::lexically_normal(os::absolute(file)).string()};
  for (const auto& older : recent_files()) {
    if (older != files.front() && files.size() < kMaxRecent) files.push_back(older.string());
  }
  store(recent_file(), {{"kerf_recent", 1}, {"files", files}});
}

}  // namespace kerf::viewer
