#include "io/json/value.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include <deque>
#include <map>
#include "util/fail.hpp"
#include "util/line_index.hpp"
#include "util/spelling.hpp"

namespace kerf {

/// Builds the values in one pass, and notes where each object is. Throws with the line and column of a fault.
class JsonFile::Parser final : public nlohmann::json_sax<nlohmann::ordered_json> {
 public:
  using Json = nlohmann::ordered_json;

  Parser(JsonFile& file, const std::string& text, const std::stop_token& stop)
      : file_(file), text_(text), stop_(stop), lines_(file.path_.string(), text), stream_(text) {}

  /// Unless the file is known to have comments, this stops at the first, notes that, and returns false.
  bool run() { return Json::sax_parse(stream_, this, Json::input_format_t::json, true, file_.has_comments_); }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_array() override { return add(std::move(close().values)); }

  bool end_object() override {
    auto [start, values, keys] = close();
    auto object = Json::object();
    // Inserting by key would search all earlier keys, and growing would copy all earlier values.
    Json::object_t::Container& members = object.get_ref<Json::object_t&>();
    members.reserve(values.size());
    std::vector<const std::string*> names(values.size());
    for (const auto& [name, index] : keys) names[index] = &name;
    for (size_t i = 0; i < values.size(); ++i) {
      if (names[i] != nullptr) members.emplace_back(*names[i], std::move(values[i]));
    }
    file_.spans_[object.get_ptr<Json::object_t*>()] = lines_.span(start - 1, position() - 1);
    return add(std::move(object));
  }

  bool key(string_t& name) override {
    auto& keys = open_.back().keys;
    if (!keys.insert_or_assign(name, open_.back().values.size()).second &&
        file_.repeated_keys_ == RepeatedKeys::refused)
      fail_at(position(), fmt::format("the key \"{}\" occurs twice", name));
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
    const auto rest = std::string_view(text_).substr(std::min(position - 1, text_.size()));
    if (rest.starts_with('/') && !std::exchange(file_.has_comments_, true)) return false;
    for (const std::string_view word : {"NaN", "Infinity", "inf", "an"}) {  // The parser takes the n of nan for null.
      if (rest.starts_with(word)) fail_at(position, "NaN and infinity are not allowed; expected a finite number");
    }
    // The library's message starts with its own location, and may end with all that it last read.
    std::string_view cause = error.what();
    const auto dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    fail_at(position, cause.substr(0, cause.find("; last read")));
  }

 private:
  struct Container {
    size_t start;
    Json::array_t values;
    std::map<std::string, size_t> keys;
  };

  bool add(Json value) {
    if (open_.empty()) {
      file_.root_ = std::make_shared<const Json>(std::move(value));
    } else {
      open_.back().values.push_back(std::move(value));
    }
    return true;
  }

  bool open() {
    throw_if_stopped(stop_);
    // A node is an object in an array of children.
    if (std::ssize(open_) > 2 * limits::kDepth + 8) {
      fail_at(position(), fmt::format("nested too deeply; the limit is {} nodes", limits::kDepth));
    }
    open_.push_back({position()});
    return true;
  }

  Container close() {
    auto container = std::move(open_.back());
    open_.pop_back();
    return container;
  }

  size_t position() { return static_cast<size_t>(stream_.tellg()); }

  [[noreturn]] void fail_at(size_t position, std::string_view cause) const {
    fail("{}: {}", lines_.location(std::min(position - 1, text_.size())), cause);
  }

  JsonFile& file_;
  const std::string& text_;
  const std::stop_token& stop_;
  LineIndex lines_;
  std::istringstream stream_;
  std::deque<Container> open_;
};

namespace {

using Json = nlohmann::ordered_json;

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

void pretty_print(const Json& json, const std::string& indent, std::string& text) {
  constexpr size_t kLongestLine = 110;
  if (!json.is_structured() || json.empty()) return void(text += compact_json(json));
  const bool holds_nodes =
      json.contains("children") || json.contains("objects") || (json.is_array() && json[0].is_object());
  const bool is_short = !holds_nodes && compact_json(json).size() <= kLongestLine;
  const auto inner = indent.size() < kLongestLine ? indent + "  " : indent;
  text += json.is_object() ? '{' : '[';
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (item != json.begin()) text += is_short ? ", " : ",";
    if (!is_short) text += '\n' + inner;
    if (json.is_object()) text += compact_json(item.key()) + ": ";
    pretty_print(*item, inner, text);
  }
  if (!is_short) text += '\n' + indent;
  text += json.is_object() ? '}' : ']';
}

std::string describe(const Json& json) {
  constexpr size_t kLongest = 40;
  if (json.is_array()) return fmt::format("a list of {}", json.size());
  if (json.is_object()) return "an object";
  const auto text = json.dump(-1, ' ', true);
  return text.size() > kLongest ? text.substr(0, kLongest) + "..." : text;
}

}  // namespace

JsonFile::JsonFile(std::filesystem::path path, const std::string& text, const std::stop_token& stop,
                   RepeatedKeys repeated_keys)
    : path_(std::move(path)), repeated_keys_(repeated_keys) {
  while (!Parser(*this, text, stop).run()) spans_.clear();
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

SourceSpan JsonValue::span() const {
  const auto found = file_->spans_.find(json_->get_ptr<const Json::object_t*>());
  return found == file_->spans_.end() ? SourceSpan() : found->second;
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
  return file_->path().parent_path() / text;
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
  std::ranges::sort(values, {}, &std::pair<std::string, JsonValue>::first);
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

JsonObject::JsonObject(const JsonValue& object, const Fields& fields, const Fields* more) : value(object) {
  for (const auto& field : fields) fields_.push_back(&field);
  for (size_t i = 0; more != nullptr && i < more->size(); ++i) fields_.push_back(&(*more)[i]);
  for (const auto& [key, member] : value.members()) {
    if (std::ranges::count(fields_, key, &Field::key) > 0) continue;
    std::vector<std::string> keys(fields_.size());
    std::ranges::transform(fields_, keys.begin(), &Field::key);
    member.fail(unknown_name("key", key, keys));
  }
}

glm::dvec3 JsonObject::numbers(const std::string& key) const {
  const Field& field = **std::ranges::find(fields_, key, &Field::key);
  if (!field.is_required && !has(key)) return field.fallback;
  switch (field.type) {
    case Field::Type::number: return glm::dvec3(value[key].number(field.range));
    case Field::Type::vector: return value[key].vector(field.range);
    case Field::Type::direction: return value[key].direction();
    default: return value[key].vector_or_number(field.range);
  }
}

std::optional<JsonObject> JsonObject::object(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  return JsonObject(value[key], (*std::ranges::find(fields_, key, &Field::key))->members);
}

std::string compact_json(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string pretty_json(const Json& json) {
  std::string text;
  pretty_print(json, "", text);
  return text + '\n';
}

std::string json_text(const nlohmann::ordered_json& json) {
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace kerf
