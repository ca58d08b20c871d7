#include "session/edits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "loading/loader.hpp"
#include "util/os.hpp"

namespace kerf {
namespace {

const std::map<std::string, std::string> kPresets{
    {"aluminum", R"({"color": [0.91, 0.92, 0.92], "metallic": 1, "roughness": 0.4})"},
    {"brass", R"({"color": [0.91, 0.71, 0.3], "metallic": 1, "roughness": 0.28})"},
    {"copper", R"({"color": [0.95, 0.54, 0.38], "metallic": 1, "roughness": 0.25})"},
    {"frosted glass", R"({"transmission": 1, "roughness": 0.3})"},
    {"glass", R"({"transmission": 1, "roughness": 0})"},
    {"plaster", R"({"color": 0.8, "specular": 0})"},
    {"plastic", R"({"color": [0.04, 0.2, 0.6], "roughness": 0.3})"},
    {"rubber", R"({"color": 0.03, "roughness": 0.8})"},
    {"steel", R"({"color": [0.56, 0.57, 0.58], "metallic": 1, "roughness": 0.2})"}};

std::string matrix_pointer(const std::string& node, int row) { return fmt::format("{}/matrix/{}/3", node, row); }

}  // namespace

glm::dvec3 position_of(const Document& document, const std::string& node) {
  glm::dvec3 position(0);
  for (int i = 0; i < 3; ++i) {
    for (const auto& pointer : {matrix_pointer(node, i), fmt::format("{}/translate/{}", node, i)}) {
      if (document.has(pointer)) position[i] = document.numbers(pointer).front();
    }
  }
  return position;
}

void move_to(Document& document, const std::string& node, const glm::dvec3& position) {
  const bool has_matrix = document.has(node + "/matrix");
  if (!has_matrix && !document.has(node + "/translate")) document.set(node + "/translate", std::vector<double>(3));
  // Unchanged components keep all their digits.
  const auto old = position_of(document, node);
  for (int i = 0; i < 3; ++i) {
    if (position[i] == old[i]) continue;
    document.set(has_matrix ? matrix_pointer(node, i) : fmt::format("{}/translate/{}", node, i),
                 std::vector{position[i]});
  }
}

std::vector<std::string> material_names(const Document& document) {
  auto names = document.children_of("/materials");
  for (const auto& [name, json] : kPresets) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

void set_material(Document& document, const std::string& node, const std::string& name) {
  if (name.empty()) {
    document.erase(node + "/material");
    return document.erase(node + "/repaint");
  }
  if (const auto pointer = member_pointer("/materials", name); !document.has(pointer))
    document.set_json(pointer, kPresets.at(name));
  document.set(node + "/material", name);
  if (document.has(node + "/path")) document.set_json(node + "/repaint", "true");
}

std::optional<std::string> value_among(const std::vector<std::string>& definitions, const std::string& name) {
  std::optional<std::string> value;
  for (const auto& each : definitions) {
    if (defined_name(each) == name)
      value = each.substr(std::min(each.find_first_not_of(' ', each.find('=') + 1), each.size()));
  }
  return value;
}

std::vector<std::string> definitions_of(const Document& document, const std::string& node) {
  auto definitions = document.children_of(node + "/define");
  for (auto& each : definitions) each = document.string(each);
  return definitions;
}

void define(Document& document, const std::string& node, const std::string& name, const std::string& literal) {
  auto pointer = node + "/define/-";
  for (const auto& each : document.children_of(node + "/define")) {
    if (defined_name(document.string(each)) == name) pointer = each;
  }
  document.set(pointer, name + "=" + literal);
}

void undefine(Document& document, const std::string& node, const std::string& name) {
  auto pointers = document.children_of(node + "/define");
  std::ranges::reverse(pointers);
  for (const auto& pointer : pointers) {
    if (defined_name(document.string(pointer)) == name) document.erase(pointer);
  }
}

void add_environment(Document& document, const std::filesystem::path& image) {
  auto name = image.stem().string();
  while (document.has(member_pointer("/environments", name))) name += "+";
  const auto pointer = member_pointer("/environments", name);
  document.set_json(pointer, "{}");
  document.set(pointer + "/image", os::absolute(image).string());
  document.set("/environment", name);
}

}  // namespace kerf
