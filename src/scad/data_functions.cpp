// The built-in functions of lists, strings, objects and types.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "scad/builtins.hpp"
#include "scad/concatenation.hpp"
#include "scad/operators.hpp"
#include "scad/printing.hpp"

namespace kerf::scad {
namespace {

template <bool (Value::*kTest)() const>
Value type_test(const Arguments& given) {
  return given.has(1, 1) ? Value((given[0].*kTest)()) : Value();
}

Value is_num(const Arguments& given) { return given.has(1, 1) ? Value(!std::isnan(given[0].number_or(NAN))) : Value(); }

Value length(const Arguments& given) {
  if (!given.has(1, 1)) return {};
  const Value& value = given[0];
  if (value.is_list()) return static_cast<double>(value.items().size());
  if (value.is_string()) return static_cast<double>(value.character_count());
  if (value.is_object()) return static_cast<double>(value.members().size());
  return given.warn("expected a list or a string, found {}", value.type_name());
}

Value concat(const Arguments& given) { return concatenate(given.values); }

Value str(const Arguments& given) {
  std::string text;
  for (const auto& value : given.values) {
    const auto part = to_plain_text(value);
    require_memory(2.0 * static_cast<double>(text.size() + part.size()));
    text += part;
  }
  return Value(std::move(text));
}

void append_characters(const Value& codes, const Arguments& given, std::string& text) {
  constexpr size_t kLongestRange = 9'999;
  check_budget();
  require_memory(2.0 * static_cast<double>(text.size()));
  if (codes.is_number()) text += to_utf8(codes.number());
  for (const auto& item : codes.items()) append_characters(item, given, text);
  if (!codes.is_range()) return;
  const size_t size = codes.range().size();
  if (size > kLongestRange) return given.environment.warn_of_long_range(given.location, size, kLongestRange);
  for (size_t i = 0; i < size; ++i) text += to_utf8(codes.range()[i]);
}

Value chr(const Arguments& given) {
  std::string text;
  for (const auto& value : given.values) append_characters(value, given, text);
  return Value(std::move(text));
}

Value ord(const Arguments& given) {
  if (given.size() == 0 || !given.has(1, 1)) return {};
  if (!given[0].is_string()) return given.warn("expected a string, found {}", given[0].type_name());
  if (!given[0].is_true()) return {};
  const char32_t code = from_utf8(given[0].character(0));
  return code != 0 ? Value(static_cast<double>(code)) : given.warn("the text is not UTF-8");
}

/// `search(what, where, most = 1, column = 0)`.
class Search {
 public:
  explicit Search(const Arguments& given)
      : given_(given), table_(given[1]), most_(count_at(2, 1)), column_(count_at(3, 0)) {}

  Value run() {
    const Value& wanted = given_[0];
    if (wanted.is_number()) return Value::list(matches_of(wanted));
    if (wanted.is_string()) return find_characters(wanted);
    if (!wanted.is_list()) return {};
    return Value::list(wanted.items().size(), [&](size_t i) {
      const auto found = matches_of(wanted.items()[i]);
      return most_ == 1 && !found.empty() ? found[0] : Value::list(found);
    });
  }

 private:
  [[nodiscard]] size_t count_at(size_t i, size_t fallback) const {
    if (i >= given_.size()) return fallback;
    const double number = given_[i].number_or(0);
    return number > -1 && number < Range::kEndless ? static_cast<size_t>(number) : Range::kEndless;
  }

  [[nodiscard]] std::vector<Value> positions_where(size_t size, const auto& matches) const {
    check_budget();
    std::vector<Value> found;
    for (size_t i = 0; i < size && (most_ == 0 || found.size() < most_); ++i) {
      if (matches(i)) found.emplace_back(static_cast<double>(i));
    }
    return found;
  }

  [[nodiscard]] std::vector<Value> matches_of(const Value& wanted) const {
    return positions_where(table_.items().size(), [&](size_t i) {
      const Value& row = table_.items()[i];
      return (column_ == 0 && are_equal(wanted, row)) ||
             (column_ < row.items().size() && are_equal(wanted, row.items()[column_]));
    });
  }

  /// In a string, or among the first characters of a column. A lone match that is missing is left out.
  Value find_characters(const Value& wanted) {
    std::vector<Value> results;
    std::optional<size_t> short_row;
    for (size_t k = 0; k < wanted.character_count(); ++k) {
      const auto character = wanted.character(k);
      const auto found =
          positions_where(table_.is_string() ? table_.character_count() : table_.items().size(), [&](size_t i) {
            if (table_.is_string()) return table_.character(i) == character;
            const auto row = table_.items()[i].items();
            if (row.size() <= column_ && !short_row) short_row = i;
            return row.size() > column_ && to_plain_text(row[column_]).starts_with(character);
          });
      if (short_row) {
        given_.warn("row {} of the table has no column {}", *short_row, column_);
        return Value::list(Items());
      }
      if (found.empty() && !table_.is_string()) given_.warn("\"{}\" is not in the table", character);
      if (most_ != 1 || !found.empty()) results.push_back(most_ == 1 ? found[0] : Value::list(found));
    }
    return Value::list(results);
  }

  const Arguments& given_;
  const Value& table_;
  size_t most_, column_;
};

/// From named arguments, other objects, and lists of [name, value] to set or [name] to remove.
Value object(const Arguments& given) {
  Members members;
  std::unordered_map<std::string, size_t> positions;
  const auto set = [&](const std::string& name, const Value* value) {
    check_budget();
    const auto [entry, is_new] = positions.try_emplace(name, members.size());
    if (is_new) members.emplace_back(name, Value());
    members[entry->second].second = value != nullptr ? *value : Value::unset();
    if (value == nullptr) positions.erase(entry);
  };
  for (size_t i = 0; i < given.size(); ++i) {
    if (const Symbol label = given.written[i].label; label != nullptr) {
      set(label->text, &given[i]);
    } else if (given[i].is_object()) {
      for (const auto& [name, value] : given[i].members()) set(name, &value);
    } else if (!given[i].is_list()) {
      return given.warn("expected an object or a list, found {}", given[i].type_name());
    } else {
      for (const auto& entry : given[i].items()) {
        const auto pair = entry.items();
        if (pair.empty() || pair.size() > 2 || !pair[0].is_string())
          return given.warn("expected [name, value] or [name]");
        set(pair[0].text(), pair.size() == 2 ? &pair[1] : nullptr);
      }
    }
  }
  std::erase_if(members, [](const auto& member) { return member.second.is_unset(); });
  return Value(std::move(members));
}

Value has_key(const Arguments& given) {
  if (!given.has(2, 2)) return {};
  if (!given[0].is_object() || !given[1].is_string()) return given.warn("expected an object and a string");
  return Value(given[0].member(given[1].text()) != nullptr);
}

glm::dvec3 version_of(const Arguments& given) {
  ++given.environment.version_reads;
  const auto& [year, month, day] = given.environment.rules.version;
  return {year, month, day};
}

Value version_num(const Arguments& given) {
  const auto parts = given.size() == 0 ? version_of(given) : given[0].point();
  return parts ? Value(glm::dot(*parts, {10'000, 100, 1})) : Value();
}

Value parent_module(const Arguments& given) {
  if (!given.are_numbers(0, 1)) return {};
  const auto& modules = given.environment.modules;
  const double level = given.size() == 0 ? 1 : given[0].number();
  if (!(level > -1 && level < static_cast<double>(modules.size())))
    return given.warn("there is no module {} levels up", level);
  return Value(modules[modules.size() - 1 - static_cast<size_t>(level)]->text);
}

}  // namespace

const BuiltinTable<BuiltinFunction>& data_functions() {
  static const BuiltinTable<BuiltinFunction> table{
      {"is_undef", type_test<&Value::is_undefined>},
      {"is_bool", type_test<&Value::is_boolean>},
      {"is_string", type_test<&Value::is_string>},
      {"is_list", type_test<&Value::is_list>},
      {"is_function", type_test<&Value::is_function>},
      {"is_object", of_snapshots<type_test<&Value::is_object>>},
      {"is_num", is_num},
      {"len", length},
      {"concat", concat},
      {"str", str},
      {"chr", chr},
      {"ord", ord},
      {"search", [](const Arguments& given) { return given.has(2, SIZE_MAX) ? Search(given).run() : Value(); }},
      {"object", of_snapshots<object>},
      {"has_key", of_snapshots<has_key>},
      {"import", of_snapshots<import_json>},
      {"version", [](const Arguments& given) { return Value::list(version_of(given)); }},
      {"version_num", version_num},
      {"parent_module", parent_module}};
  return table;
}

}  // namespace kerf::scad
