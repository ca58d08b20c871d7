#pragma once

#include <filesystem>
#include <functional>
#include <glm/glm.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scene/limits.hpp"

namespace kerf {

class JsonFile;

/// The numbers that are allowed somewhere, both ends included.
struct Range {
  double low = -limits::kMagnitude;
  double high = limits::kMagnitude;
};

constexpr Range kLength{1 / limits::kMagnitude, limits::kMagnitude};

/// A value in a JSON file. Asking for what it does not hold throws an `Error` that names the file and the place.
class JsonValue {
 public:
  JsonValue(const JsonFile& file, const nlohmann::json& json) : file_(&file), json_(&json) {}

  [[noreturn]] void fail(std::string_view cause) const;

  /// As compact JSON.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::string& string() const;
  /// The position of this string among `names`, which are called `what` in messages.
  [[nodiscard]] size_t choice(std::string_view what, const std::vector<std::string>& names) const;
  [[nodiscard]] double number(Range range = {}) const;
  [[nodiscard]] glm::dvec3 vector(Range range = {}) const;
  /// A vector, brought to length 1.
  [[nodiscard]] glm::dvec3 direction() const;
  /// Three numbers, or one that stands for all three.
  [[nodiscard]] glm::dvec3 vector_or_number(Range range = {}) const;
  /// A path from the folder of this file.
  [[nodiscard]] std::filesystem::path path() const;

  [[nodiscard]] std::vector<JsonValue> items(std::optional<size_t> count = {}) const;
  [[nodiscard]] std::vector<std::pair<std::string, JsonValue>> members() const;
  [[nodiscard]] std::optional<JsonValue> find(const std::string& key) const;
  [[nodiscard]] JsonValue operator[](const std::string& key) const;
  void allow_only(const std::vector<std::string>& keys) const;

 private:
  void expect(bool holds, std::string_view expected) const;

  const JsonFile* file_;
  const nlohmann::json* json_;
};

/// Comments are allowed. A key that occurs twice is not, since one of the two would be lost.
class JsonFile {
 public:
  using OnPath = std::function<void(const std::filesystem::path&)>;

  /// `path` is where the text came from. `on_path`, which may be empty, is told of each path that is read from it.
  JsonFile(std::filesystem::path path, const std::string& text, OnPath on_path, const std::stop_token& stop = {});

  void note(const std::filesystem::path& path) const {
    if (on_path_) on_path_(path);
  }

  [[nodiscard]] JsonValue root() const { return {*this, *root_}; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The JSON Pointer to a value of this file.
  [[nodiscard]] std::string pointer_to(const nlohmann::json& value) const;

 private:
  std::filesystem::path path_;
  OnPath on_path_;
  std::shared_ptr<const nlohmann::json> root_;
};

/// Indented, and ending with a line break.
std::string json_text(const nlohmann::ordered_json& json);

}  // namespace kerf
