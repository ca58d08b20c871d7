#include "scad/operators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <compare>

namespace kerf::scad {
namespace {

/// Within a list, what is not defined is `undef`, with no warning.
Value as_item(Value result) { return result.is_unset() ? Value() : std::move(result); }

Value map_items(const Value& list, const auto& function) {
  check_budget();
  const auto items = list.items();
  return Value::list(items.size(), [&](size_t i) { return as_item(function(items[i])); });
}

/// Lists of unequal length are cut to the shorter.
Value add_or_subtract(const Value& a, const Value& b, double sign) {
  if (a.is_number() && b.is_number()) return a.number() + sign * b.number();
  if (!a.is_list() || !b.is_list()) return Value::unset();
  check_budget();
  const auto left = a.items();
  const auto right = b.items();
  return Value::list(std::min(left.size(), right.size()),
                     [&](size_t i) { return as_item(add_or_subtract(left[i], right[i], sign)); });
}

/// Applies a function of numbers to each one in a value.
Value map_numbers(const Value& value, const auto& function) {
  if (value.is_number()) return function(value.number());
  if (!value.is_list()) return Value::unset();
  return map_items(value, [&](const Value& item) { return map_numbers(item, function); });
}

bool is_vector(const Value& value, size_t size) {
  return value.is_list() && value.items().size() == size && std::ranges::all_of(value.items(), &Value::is_number);
}

bool is_matrix(Items rows, size_t columns) {
  return std::ranges::all_of(rows, [&](const Value& row) { return is_vector(row, columns); });
}

double dot(Items a, const auto& b_at) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += a[i].number() * b_at(i).number();
  return sum;
}

/// Dot and matrix products.
Value linear_product(const Value& a, const Value& b) {
  const auto left = a.items();
  const auto right = b.items();
  if (left.empty() || right.empty()) return Value::unset();
  const bool is_one_row = left[0].is_number();
  const size_t columns = right[0].items().size();
  if (!is_matrix(is_one_row ? Items(&a, 1) : left, right.size()) ||
      !(right[0].is_list() ? is_matrix(right, columns) : is_vector(b, right.size())))
    return Value::unset();
  const auto times_right = [&](const Value& row) -> Value {
    if (right[0].is_number())
      return dot(
          row.items(), [&](size_t i) -> auto& { return right[i]; });
    check_budget();
    return Value::list(columns, [&](size_t column) {
      return dot(
          row.items(), [&](size_t i) -> auto& { return right[i].items()[column]; });
    });
  };
  return is_one_row ? times_right(a) : map_items(a, times_right);
}

Value compare(const Value& a, const Value& b, bool (*holds)(std::partial_ordering)) {
  const auto order = order_of(a, b);
  return order ? Value(holds(*order)) : Value::unset();
}

std::optional<std::int64_t> as_integer(const Value& value) {
  return value.is_number() && std::abs(value.number()) < 0x1p63
             ? std::optional(static_cast<std::int64_t>(value.number()))
             : std::nullopt;
}

Value bitwise(Operator op, const Value& a, const Value& b) {
  using enum Operator;
  const auto x = as_integer(a);
  const auto y = as_integer(b);
  if (!x || !y || ((op == shift_left || op == shift_right) && (*y < 0 || *y > 63))) return Value::unset();
  return static_cast<double>(op == bitwise_or    ? *x | *y
                             : op == bitwise_and ? *x & *y
                             : op == shift_left  ? *x << *y
                                                 : *x >> *y);
}

}  // namespace

std::optional<std::partial_ordering> order_of(const Value& a, const Value& b) {
  if (a.type() != b.type()) return std::nullopt;
  if (a.is_number()) return a.number() <=> b.number();
  if (a.is_boolean()) return a.is_true() <=> b.is_true();
  if (a.is_string()) return a.text() <=> b.text();
  if (a.is_range()) {
    const auto key = [](const Range& range) {
      return range.size() == 0 ? std::tuple(-HUGE_VAL, 0.0, size_t{0})
                               : std::tuple(range.begin, range.step, range.size());
    };
    return key(a.range()) <=> key(b.range());
  }
  if (!a.is_list()) return std::nullopt;
  check_budget();
  for (size_t i = 0; i < std::min(a.items().size(), b.items().size()); ++i) {
    if (const auto order = order_of(a.items()[i], b.items()[i]); !order || std::is_lt(*order) || std::is_gt(*order))
      return order;
  }
  return a.items().size() <=> b.items().size();
}

bool are_equal(const Value& a, const Value& b) {
  if (a.type() != b.type()) return false;
  if (a.is_number()) return a.number() == b.number();
  if (a.is_undefined()) return true;
  if (a.is_function()) return a.heap() == b.heap();
  check_budget();
  if (a.is_list()) return std::ranges::equal(a.items(), b.items(), are_equal);
  if (!a.is_object()) return std::is_eq(order_of(a, b).value());
  return std::ranges::equal(a.members(), b.members(), [](const auto& x, const auto& y) {
    return x.first == y.first && are_equal(x.second, y.second);
  });
}

Value apply_binary(Operator op, const Value& a, const Value& b) {
  using enum Operator;
  const bool are_numbers = a.is_number() && b.is_number();
  switch (op) {
    case equal: return Value(are_equal(a, b));
    case not_equal: return Value(!are_equal(a, b));
    case less: return compare(a, b, [](auto order) { return std::is_lt(order); });
    case less_equal: return compare(a, b, [](auto order) { return std::is_lteq(order); });
    case greater: return compare(a, b, [](auto order) { return std::is_gt(order); });
    case greater_equal: return compare(a, b, [](auto order) { return std::is_gteq(order); });
    case add: return add_or_subtract(a, b, 1);
    case subtract: return add_or_subtract(a, b, -1);
    case multiply:
      if (!a.is_number() && !b.is_number()) return linear_product(a, b);
      return map_numbers(a.is_number() ? b : a,
                         [factor = (a.is_number() ? a : b).number()](double x) { return x * factor; });
    case divide:
      if (b.is_number()) return map_numbers(a, [&](double x) { return x / b.number(); });
      return a.is_number() ? map_numbers(b, [&](double x) { return a.number() / x; }) : Value::unset();
    case modulo: return are_numbers ? Value(std::fmod(a.number(), b.number())) : Value::unset();
    case power: return are_numbers ? Value(std::pow(a.number(), b.number())) : Value::unset();
    default: return bitwise(op, a, b);
  }
}

Value apply_unary(Operator op, const Value& a) {
  if (op == Operator::logical_not) return Value(!a.is_true());
  if (op == Operator::negate) return map_numbers(a, std::negate());
  const auto integer = as_integer(a);
  return integer ? Value(static_cast<double>(~*integer)) : Value::unset();
}

Value item_of(const Value& container, const Value& index) {
  if (container.is_object() && index.is_string()) return member_of(container, index.text());
  if (!index.is_number() || !(index.number() > -1 && index.number() < Range::kEndless)) return {};
  const auto i = static_cast<size_t>(index.number());
  if (container.is_string())
    return i < container.character_count() ? Value(std::string(container.character(i))) : Value();
  if (container.is_range() && i < 3)
    return std::array{container.range().begin, container.range().step, container.range().end}.at(i);
  return i < container.items().size() ? container.items()[i] : Value();
}

Value member_of(const Value& container, std::string_view name) {
  if (const Value* member = container.member(name)) return *member;
  if (!container.is_list() && !container.is_range()) return {};
  const auto names = container.is_list() ? std::array<std::string_view, 3>{"x", "y", "z"}
                                         : std::array<std::string_view, 3>{"begin", "step", "end"};
  const auto* found = std::ranges::find(names, name);
  return found == names.end() ? Value() : item_of(container, static_cast<double>(found - names.begin()));
}

Value swizzle(const Value& list, std::string_view letters) {
  for (const std::string_view set : {"xyzw", "rgba"}) {
    if (letters.size() > set.size() || letters.find_first_not_of(set) != std::string_view::npos) continue;
    const auto item = [&](size_t i) { return item_of(list, static_cast<double>(set.find(letters[i]))); };
    return letters.size() == 1 ? item(0) : Value::list(letters.size(), item);
  }
  return {};
}

std::string describe_type(const Value& value) {
  return value.is_list() ? fmt::format("list of {}", value.items().size()) : std::string(value.type_name());
}

}  // namespace kerf::scad
