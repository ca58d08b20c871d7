#pragma once

#include <filesystem>
#include <glm/glm.hpp>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <unordered_map>
#include "kerf/node.hpp"
#include "scene/fields.hpp"

namespace kerf {

class JsonFile;

/// A value in a JSON file. Asking for what it does not hold throws an `Error` that names the file and the JSON Pointer.
class JsonValue {
 public:
  JsonValue(const JsonFile& file, const nlohmann::ordered_json& json) : file_(&file), json_(&json) {}

  [[noreturn]] void fail(std::string_view cause) const;

  /// Of an object.
  [[nodiscard]] SourceSpan span() const;
  [[nodiscard]] const nlohmann::ordered_json& json() const { return *json_; }
  /// As compact JSON.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::string& string() const;
  /// The position of this string among `names`, which are called `what` in messages.
  [[nodiscard]] size_t choice(std::string_view what, const std::vector<std::string>& names) const;
  [[nodiscard]] double number(Range range = {}) const;
  [[nodiscard]] glm::dvec3 vector(Range range = {}) const;
  /// A vector, normalized.
  [[nodiscard]] glm::dvec3 direction() const;
  /// Three numbers, or one that stands for all three.
  [[nodiscard]] glm::dvec3 vector_or_number(Range range = {}) const;
  /// A path from the folder of this file.
  [[nodiscard]] std::filesystem::path path() const;

  [[nodiscard]] std::vector<JsonValue> items(std::optional<size_t> count = {}) const;
  /// In the order of their keys.
  [[nodiscard]] std::vector<std::pair<std::string, JsonValue>> members() const;
  [[nodiscard]] std::optional<JsonValue> find(const std::string& key) const;
  [[nodiscard]] JsonValue operator[](const std::string& key) const;

 private:
  void expect(bool holds, std::string_view expected) const;

  const JsonFile* file_;
  const nlohmann::ordered_json* json_;
};

/// An object, read by a table of its fields. Any other key is an error.
class JsonObject {
 public:
  JsonObject(const JsonValue& object, const Fields& fields, const Fields* more = nullptr);

  /// The key's value or fallback. One number fills all three.
  [[nodiscard]] glm::dvec3 numbers(const std::string& key) const;
  [[nodiscard]] double number(const std::string& key) const { return numbers(key).x; }
  [[nodiscard]] bool has(const std::string& key) const { return value.find(key).has_value(); }
  [[nodiscard]] bool is_set(const std::string& key) const { return has(key) && value[key].boolean(); }
  [[nodiscard]] std::optional<JsonObject> object(const std::string& key) const;

  JsonValue value;

 private:
  std::vector<const Field*> fields_;
};

/// Comments are allowed.
class JsonFile {
 public:
  /// In what people write, a key that occurs twice is an error, since one of the two would be lost.
  enum class RepeatedKeys { refused, last_wins };

  /// `path` is where the text came from.
  JsonFile(std::filesystem::path path, const std::string& text, const std::stop_token& stop = {},
           RepeatedKeys repeated_keys = RepeatedKeys::refused);

  /// For a text that stands in for the file, but is not what the file holds.
  void forget_spans() { spans_.clear(); }
  [[nodiscard]] bool has_comments() const { return has_comments_; }
  [[nodiscard]] JsonValue root() const { return {*this, *root_}; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The JSON Pointer to a value of this file.
  [[nodiscard]] std::string pointer_to(const nlohmann::ordered_json& value) const;

 private:
  friend class JsonValue;
  class Parser;

  std::filesystem::path path_;
  RepeatedKeys repeated_keys_;
  bool has_comments_ = false;
  std::unordered_map<const void*, SourceSpan> spans_;  ///< Of each object, by the address of its members.
  std::shared_ptr<const nlohmann::ordered_json> root_;
};

/// Formats as people write scenes: a value without nodes stays on one line if it fits.
std::string pretty_json(const nlohmann::ordered_json& json);
std::string compact_json(const nlohmann::ordered_json& json);
/// Indented, and ending with a line break.
std::string json_text(const nlohmann::ordered_json& json);

}  // namespace kerf
