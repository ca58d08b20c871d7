#include "io/json/value.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "util/fail.hpp"
#include "util/spelling.hpp"

namespace kerf {
namespace {

using Json = nlohmann::json;

/// Finds what is wrong with a text, and where, before any of it is stored.
class SyntaxCheck final : public nlohmann::json_sax<Json> {
 public:
  SyntaxCheck(const std::filesystem::path& file, const std::string& text, const std::stop_token& stop)
      : file_(file), text_(text), stop_(stop), stream_(text) {}

  void run() { Json::sax_parse(stream_, this, Json::input_format_t::json, true, true); }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) fail_at(position(), fmt::format("the key \"{}\" occurs twice", name));
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
    const auto rest = std::string_view(text_).substr(std::min(position - 1, text_.size()));
    for (const std::string_view word : {"NaN", "Infinity", "inf", "an"}) {  // The parser takes the n of nan for null.
      if (rest.starts_with(word)) fail_at(position, "NaN and infinity are not allowed; expected a finite number");
    }
    // The library's message starts with its own idea of the place, and may end with all that it last read.
    std::string_view cause = error.what();
    const auto dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    fail_at(position, cause.substr(0, cause.find("; last read")));
  }

 private:
  bool open() {
    throw_if_stopped(stop_);
    // A node is an object in an array of children.
    if (std::ssize(keys_) > 2 * limits::kDepth + 8) {
      fail_at(position(), fmt::format("nested too deeply; the limit is {} nodes", limits::kDepth));
    }
    keys_.emplace_back();
    return true;
  }

  bool close() {
    keys_.pop_back();
    return true;
  }

  size_t position() { return static_cast<size_t>(stream_.tellg()); }

  [[noreturn]] void fail_at(size_t position, std::string_view cause) const {
    const auto before = std::string_view(text_).substr(0, position - 1);
    const size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    fail("{}:{}:{}: {}", file_.string(), std::ranges::count(before, '\n') + 1, column, cause);
  }

  const std::filesystem::path& file_;
  const std::string& text_;
  const std::stop_token& stop_;
  std::istringstream stream_;
  std::vector<std::set<std::string>> keys_;
};

bool find_pointer(const Json& within, const Json& value, std::string& pointer) {
  if (&within == &value) return true;
  if (!within.is_structured()) return false;
  for (const auto& member : within.items()) {
    if (!find_pointer(member.value(), value, pointer)) continue;
    pointer.insert(0, "/" + member.key());
    return true;
  }
  return false;
}

std::string describe(const Json& json) {
  constexpr size_t kLongest = 40;
  if (json.is_array()) return fmt::format("a list of {}", json.size());
  if (json.is_object()) return "an object";
  const auto text = json.dump(-1, ' ', true);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

}  // namespace

JsonFile::JsonFile(std::filesystem::path path, const std::string& text, OnPath on_path, const std::stop_token& stop)
    : path_(std::move(path)), on_path_(std::move(on_path)) {
  SyntaxCheck(path_, text, stop).run();
  root_ = std::make_shared<Json>(Json::parse(text, nullptr, true, true));
}

std::string JsonFile::pointer_to(const Json& value) const {
  std::string pointer;
  find_pointer(*root_, value, pointer);
  constexpr size_t kEnd = 120;
  if (pointer.size() > 3 * kEnd) pointer.replace(kEnd, pointer.size() - 2 * kEnd, " ... ");
  return pointer.empty() ? "/" : pointer;
}

void JsonValue::fail(std::string_view cause) const {
  kerf::fail("{}: {}: {}", file_->path().string(), file_->pointer_to(*json_), cause);
}

void JsonValue::expect(bool holds, std::string_view expected) const {
  if (!holds) fail(fmt::format("expected {}, found {}", expected, describe(*json_)));
}

std::string JsonValue::text() const { return json_->dump(); }

bool JsonValue::is_string() const { return json_->is_string(); }

bool JsonValue::boolean() const {
  expect(json_->is_boolean(), "true or false");
  return json_->get<bool>();
}

const std::string& JsonValue::string() const {
  expect(is_string(), "a string");
  return json_->get_ref<const std::string&>();
}

size_t JsonValue::choice(std::string_view what, const std::vector<std::string>& names) const {
  const auto found = std::ranges::find(names, string());
  if (found == names.end()) fail(unknown_name(what, string(), names));
  return found - names.begin();
}

double JsonValue::number(Range range) const {
  expect(json_->is_number(), "a number");
  const auto value = json_->get<double>();
  if (value >= range.low && value <= range.high) return value;
  if (value <= 0 && range.low >= 0 && range.high == limits::kMagnitude) {
    expect(false, range.low > 0 ? "a positive number" : "a number that is not negative");
  }
  fail(fmt::format("expected a number from {:g} to {:g}, found {}", range.low, range.high, describe(*json_)));
}

glm::dvec3 JsonValue::vector(Range range) const {
  const auto parts = items(3);
  return {parts[0].number(range), parts[1].number(range), parts[2].number(range)};
}

glm::dvec3 JsonValue::direction() const {
  const auto way = vector();
  if (glm::length(way) < 1 / limits::kMagnitude) fail("a direction must not be zero");
  return glm::normalize(way);
}

glm::dvec3 JsonValue::vector_or_number(Range range) const {
  return json_->is_number() ? glm::dvec3(number(range)) : vector(range);
}

std::filesystem::path JsonValue::path() const {
  // Scenes that were written on Windows have backslashes.
  auto text = string();
  std::ranges::replace(text, '\\', '/');
  auto path = file_->path().parent_path() / text;
  file_->note(path);
  return path;
}

std::vector<JsonValue> JsonValue::items(std::optional<size_t> count) const {
  if (count && !(json_->is_array() && json_->size() == count)) expect(false, fmt::format("a list of {}", *count));
  expect(json_->is_array(), "a list");
  std::vector<JsonValue> values;
  values.reserve(json_->size());
  for (const auto& item : *json_) values.emplace_back(*file_, item);
  return values;
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  expect(json_->is_object(), "an object");
  std::vector<std::pair<std::string, JsonValue>> values;
  for (const auto& member : json_->items()) values.emplace_back(member.key(), JsonValue(*file_, member.value()));
  return values;
}

std::optional<JsonValue> JsonValue::find(const std::string& key) const {
  expect(json_->is_object(), "an object");
  const auto member = json_->find(key);
  return member == json_->end() ? std::nullopt : std::optional(JsonValue(*file_, *member));
}

JsonValue JsonValue::operator[](const std::string& key) const {
  const auto member = find(key);
  if (!member) fail(fmt::format("the key \"{}\" is missing", key));
  return *member;
}

void JsonValue::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : members()) {
    if (std::ranges::find(keys, key) == keys.end()) value.fail(unknown_name("key", key, keys));
  }
}

std::string json_text(const nlohmann::ordered_json& json) {
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace kerf
