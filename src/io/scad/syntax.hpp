#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include "util/line_index.hpp"

namespace kerf::scad {

/// A literal. Booleans are the numbers 0 and 1.
struct Value {
  enum class Kind { undefined, number, string, list };

  Kind kind = Kind::undefined;
  double number = 0;
  std::string_view text;  ///< As written; for a string, without its quotes.
  std::vector<Value> items;
};

struct Argument {
  std::string_view name;  ///< Empty for the one argument of `multmatrix` and `color`.
  Value value;
};
using Arguments = std::vector<Argument>;

/// One node of a `.csg` file, such as `cube(size = [1, 2, 3]);`. Its arguments are parsed again when they are needed,
/// which keeps the tree of a million primitives small.
struct Call {
  std::string_view name;
  std::vector<Call> children;  ///< Without those that `%` or `*` takes out of the solid.
  int dimension = 0;           ///< 2, 3, or 0 if it holds no geometry.
  const char* end = nullptr;   ///< Past its semicolon or closing brace.
};

/// A parsed `.csg` file.
class Source {
 public:
  /// `label` names the text in messages. Throws with line and column if it is malformed or past a limit.
  Source(std::string label, std::string text, const std::stop_token& stop);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// The top level, as a `group`.
  [[nodiscard]] const Call& root() const { return root_; }
  [[nodiscard]] Arguments arguments_of(const Call& call) const;

  /// "label:line:column" of a part of the text.
  [[nodiscard]] std::string location_of(std::string_view part) const;
  [[nodiscard]] SourceSpan span_of(const Call& call) const;
  [[noreturn]] void fail_at(std::string_view part, std::string_view cause) const;

 private:
  std::string text_;
  LineIndex lines_;
  Call root_;
};

/// The arguments of one call, by name. One of the wrong kind throws, with its place.
class Parameters {
 public:
  Parameters(const Source& source, const Call& call)
      : source_(source), call_(call), arguments_(source.arguments_of(call)) {}

  /// Null if it is missing or `undef`.
  [[nodiscard]] const Value* find(std::string_view name) const;
  [[nodiscard]] const Value& operator[](std::string_view name) const;

  [[nodiscard]] double number(const Value& value) const;
  [[nodiscard]] double number(std::string_view name) const { return number((*this)[name]); }
  [[nodiscard]] double number_or(std::string_view name, double fallback) const;
  /// A list of at least `count` items.
  [[nodiscard]] const std::vector<Value>& list(const Value& value, size_t count = 0) const;
  /// A whole number below `count`.
  [[nodiscard]] size_t index(const Value& value, size_t count) const;

  template <class Vector>
  [[nodiscard]] Vector vector(const Value& value) const {
    Vector result;
    const auto& items = list(value, Vector::length());
    for (int i = 0; i < Vector::length(); ++i) result[i] = number(items[i]);
    return result;
  }

  /// A list, or one number that stands for all its items.
  template <class Vector>
  [[nodiscard]] Vector vector_or_number(const Value& value) const {
    return value.kind == Value::Kind::number ? Vector(number(value)) : vector<Vector>(value);
  }

  [[nodiscard]] std::string location() const { return source_.location_of(call_.name); }

 private:
  const Source& source_;
  const Call& call_;
  Arguments arguments_;
};

}  // namespace kerf::scad
