#include "session/document.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "compile/defaults.hpp"
#include "loading/loader.hpp"
#include "loading/settings.hpp"
#include "util/fail.hpp"
#include "util/files.hpp"
#include "util/os.hpp"

namespace kerf {
namespace fs = std::filesystem;
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kMaxHistoryBytes = size_t{256} << 20;

Json rounded(double number, int digits = 6) { return Json::parse(fmt::format("{:.{}g}", number + 0.0, digits)); }

Json rounded(const glm::dvec3& v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

Json json_of(const Camera& camera) {
  const auto exact = [](const glm::dvec3& v) { return Json{v.x, v.y, v.z}; };
  Json json{
      {"eye", exact(camera.eye)}, {"target", exact(camera.target)}, {"up", exact(camera.up)}, {"fov", camera.fov}};
  if (camera.orthographic) json["projection"] = "orthographic";
  if (camera.aperture > 0) json["aperture"] = camera.aperture;
  if (camera.focus_distance) json["focus_distance"] = *camera.focus_distance;
  return json;
}

Json json_of(const Sun& sun) {
  return {{"type", "sun"},
          {"direction", rounded(sun.direction)},
          {"irradiance", rounded(sun.irradiance)},
          {"diameter", rounded(sun.diameter)}};
}

Json json_of(const PointLight& point) {
  Json json{{"type", "point"}, {"position", rounded(point.position)}, {"intensity", rounded(point.intensity)}};
  if (const auto& spot = point.spot) {
    const double outer = std::clamp(spot->outer_angle, 0.5, 180.0);
    json["spot"] = {{"direction", rounded(spot->direction)},
                    {"inner_angle", rounded(std::clamp(spot->inner_angle, 0.0, outer))},
                    {"outer_angle", rounded(outer)}};
  }
  return json;
}

/// Its environments must be built in.
void write_lighting(const Scene& scene, Json& json) {
  for (const auto& light : scene.lights)
    json["lights"].push_back(std::visit([](const auto& each) { return json_of(each); }, light));
  for (const auto& sky : scene.environments)
    json["environments"][sky.name] = {{"cubemap", scene.is_studio && sky.name == "studio" ? "stage" : sky.name}};
  if (scene.is_studio) json["studio"] = true;
  if (!scene.environments.empty()) json["environment"] = scene.environments.front().name;
}

void for_each_file_node(Json& nodes, const std::function<void(Json&)>& visit) {
  for (auto& node : nodes) {
    if (node.contains("path")) visit(node);
    if (node.contains("children")) for_each_file_node(node["children"], visit);
  }
}

/// Makes relative paths start from another folder.
void move_paths(Json& scene, const fs::path& from, const fs::path& to) {
  const auto real = os::canonical;
  const auto move = [&](Json& path) {
    auto text = path.get<std::string>();
    std::ranges::replace(text, '\\', '/');
    if (os::is_absolute(text) || real(from) == real(to)) return;
    const auto whole = real((from / text).parent_path()) / fs::path(text).filename();
    // What shares only the root with the scene is not going to move with it.
    const auto way = whole.lexically_relative(real(to));
    const bool is_far = way.empty() || std::ranges::count(way, fs::path("..")) + 1 >= std::ranges::distance(real(to));
    path = is_far ? whole.string() : way.generic_string();
  };
  for_each_file_node(scene["objects"], [&](Json& node) { move(node["path"]); });
  if (!scene.contains("environments")) return;
  for (auto& environment : scene["environments"]) {
    if (environment.contains("image")) move(environment["image"]);
    if (environment.contains("cubemap") && environment["cubemap"].is_array())
      std::ranges::for_each(environment["cubemap"], move);
  }
}

void require_replaceable(const fs::path& file) {
  if (extension_of(file) != ".json") fail("{}: a scene is saved as .json", file.string());
  require_writable(file);
  if (!fs::exists(file)) return;
  const auto old = Json::parse(read_file(file), nullptr, false);
  if (!old.contains("kerf"))
    fail("{}: the file has comments, or is no scene; choose another name, so that nothing is lost", file.string());
}

}  // namespace

Document::Document(fs::path origin, Json json)
    : origin_(std::move(origin)),
      json_(std::make_shared<Json>(std::move(json))),
      text_(std::make_shared<const std::string>(compact_json(*json_))),
      saved_(text_) {}

Document Document::of_scene(const std::shared_ptr<const JsonFile>& file, Scene scene,
                            const std::vector<std::string>& overriding) {
  auto json = file->root().json();
  for_each_file_node(json["objects"], [&](Json& node) {
    if (!node.contains("define")) return;
    std::erase_if(node["define"].get_ref<Json::array_t&>(), [&](const Json& each) {
      return std::ranges::count(overriding, defined_name(each.get_ref<const std::string&>()), defined_name) > 0;
    });
  });
  if (add_lights_if_unlit(scene)) write_lighting(scene, json);
  Document document(file->path(), std::move(json));
  document.on_disk_ = file;
  if (!file->has_comments()) document.save_path_ = file->path();
  return document;
}

Document Document::around_model(const fs::path& file, Scene model) {
  Json node{{"type", "file"}, {"path", file.filename().string()}};
  if (model.kind == Scene::Kind::y_up_model) {
    convert_y_up(model.root, model);
    node["rotate"] = {90, 0, 0};
  }
  Json json{{"kerf", 1}, {"ground", true}};
  if (model.camera) json["camera"] = json_of(*model.camera);
  add_lights_if_unlit(model);
  write_lighting(model, json);
  json["objects"].push_back(node);
  return {file, std::move(json)};
}

const Json* Document::find(const std::string& pointer) const {
  const Json::json_pointer parsed(pointer);
  return json_->contains(parsed) ? &json_->at(parsed) : nullptr;
}

bool Document::has(const std::string& pointer) const { return find(pointer) != nullptr; }

std::vector<double> Document::numbers(const std::string& pointer) const {
  const auto* json = find(pointer);
  if (json == nullptr) return {};
  return json->is_number() ? std::vector{json->get<double>()} : json->get<std::vector<double>>();
}

std::string Document::string(const std::string& pointer) const {
  const auto* json = find(pointer);
  return json == nullptr ? "" : json->is_string() ? json->get<std::string>() : compact_json(*json);
}

std::string Document::json(const std::string& pointer) const {
  return has(pointer) ? compact_json(*find(pointer)) : "";
}

std::vector<std::string> Document::children_of(const std::string& pointer) const {
  std::vector<std::string> found;
  if (const auto* json = find(pointer)) {
    for (const auto& item : json->items()) found.push_back(json->is_array() ? pointer + "/" + item.key() : item.key());
  }
  return found;
}

std::pair<std::string, NodePath> Document::owner_of(const NodePath& path) const {
  std::pair<std::string, NodePath> owner;
  const Json* node = json_.get();
  for (const auto index : path) {
    const char* list = owner.second.empty() ? "objects" : "children";
    if (!node->contains(list) || index >= node->at(list).size()) break;
    node = &node->at(list)[index];
    owner.first += fmt::format("/{}/{}", list, index);
    owner.second.push_back(index);
  }
  return owner;
}

SourceSpan Document::span_on_disk(const NodePath& path) const {
  if (!on_disk_ || on_disk_->path().empty()) return {};
  const Json* node = &on_disk_->root().json();
  for (const auto index : path) {
    const char* list = node->contains("objects") ? "objects" : "children";
    if (!node->contains(list) || index >= node->at(list).size()) return {};
    node = &node->at(list)[index];
  }
  return JsonValue(*on_disk_, *node).span();
}

void Document::set(const std::string& pointer, const std::vector<double>& numbers) {
  Json list;
  for (const double number : numbers)
    list.push_back(rounded(std::clamp(number, -limits::kMagnitude, limits::kMagnitude), 15));
  put(pointer, numbers.size() == 1 ? list[0] : list);
}

void Document::set(const std::string& pointer, const std::string& string) { put(pointer, string); }

void Document::set_json(const std::string& pointer, const std::string& json) {
  put(pointer, JsonFile(pointer, json).root().json());
}

void Document::set_camera(const Camera& before, const Camera& after) {
  if (!step_is_open_) {
    const bool was_saved = !is_unsaved();
    (*json_)["camera"] = json_of(before);
    text_ = std::make_shared<const std::string>(compact_json(*json_));
    if (was_saved) saved_ = text_;
  }
  put("/camera", json_of(after));
}

std::optional<Camera> Document::camera() const {
  if (!has("/camera")) return std::nullopt;
  return read_camera(JsonFile(origin_, string("/camera")).root());
}

void Document::put(const std::string& pointer, Json value) {
  // A new member with a number for a name would make a list of its parent.
  const Json::json_pointer parsed(pointer);
  if (parsed.empty()) fail("an edit needs a key: the whole scene cannot be replaced");
  try {
    // The library would fill a list with nulls up to any index.
    for (auto step = parsed; !step.empty(); step.pop_back()) {
      const auto* list = find(step.parent_pointer().to_string());
      if (list != nullptr && list->is_array() && step.back() != "-") std::ignore = json_->at(step);
    }
    auto& parent = (*json_)[parsed.parent_pointer()];
    if (parent.is_null()) parent = parsed.back() == "-" ? Json::array() : Json::object();
    (*json_)[parsed] = std::move(value);
  } catch (const Json::exception&) {
    *json_ = Json::parse(*text_);
    throw;
  }
  note_change();
}

void Document::erase(const std::string& pointer) {
  if (!has(pointer)) return;
  const Json::json_pointer parsed(pointer);
  auto& parent = json_->at(parsed.parent_pointer());
  parent.is_array() ? parent.erase(std::stoul(parsed.back())) : void(parent.erase(parsed.back()));
  note_change();
}

void Document::note_change() {
  auto text = compact_json(*json_);
  if (text == *text_) return;
  if (!std::exchange(step_is_open_, true)) past_.push_back(text_);
  while (past_.size() > 1 && past_.size() * text.size() > kMaxHistoryBytes) past_.pop_front();
  future_.clear();
  text_ = std::make_shared<const std::string>(std::move(text));
}

bool Document::step_history(std::deque<Text>& from, std::deque<Text>& to) {
  if (from.empty()) return false;
  end_step();
  to.push_back(std::exchange(text_, from.back()));
  from.pop_back();
  *json_ = Json::parse(*text_);
  return true;
}

void Document::save(const fs::path& file, const ViewState& view_state) {
  require_replaceable(file);
  Json json = *json_;
  json["camera"] = json_of(view_state.camera);
  if (has(member_pointer("/environments", view_state.environment))) json["environment"] = view_state.environment;
  for_each_file_node(json["objects"], [&](Json& node) {
    const fs::path path = node["path"].get<std::string>();
    if (os::canonical(origin_.parent_path() / path) == os::canonical(file))
      fail("{}: the scene includes that file", file.string());
    if (view_state.smooth && is_openscad_file(path)) node["smooth"] = true;
    if (view_state.definitions.empty() || extension_of(path) != ".scad") return;
    auto all = view_state.definitions;
    for (const auto& own : node.value("define", std::vector<std::string>())) {
      std::erase_if(all, [&](const std::string& each) { return defined_name(each) == defined_name(own); });
      all.push_back(own);
    }
    node["define"] = all;
  });
  move_paths(json, origin_.parent_path(), file.parent_path());
  const auto text = pretty_json(json);
  write_file(file, text);
  on_disk_ = std::make_shared<const JsonFile>(file, text);
  end_step();
  saved_ = text_;
  save_path_ = file;
}

std::string member_pointer(const std::string& object, const std::string& name) {
  return (Json::json_pointer(object) / name).to_string();
}

}  // namespace kerf
