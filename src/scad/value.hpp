// The values of the OpenSCAD language. All are immutable, and copying one copies a reference.
#pragma once

#include <bit>
#include <glm/glm.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scad/heap.hpp"

namespace kerf::scad {

class Value;
using Items = std::span<const Value>;

struct Range {
  static constexpr size_t kEndless = UINT32_MAX;

  double begin, step, end;

  /// At most `kEndless`.
  [[nodiscard]] size_t size() const;
  [[nodiscard]] double operator[](size_t i) const { return i == 0 ? begin : begin + step * static_cast<double>(i); }
};

/// An object's members, in the order of their definition.
using Members = std::vector<std::pair<std::string, Value>>;

class Value {
 public:
  /// `unset` is no value of the language: it marks a variable that is not assigned yet.
  enum class Type : std::uint8_t { undefined, unset, boolean, number, string, list, range, function, object };

  Value() = default;
  Value(double number) : head_(head_of(Type::number)), bits_(std::bit_cast<std::uint64_t>(number)) {}
  explicit Value(bool truth) : head_(head_of(Type::boolean)), bits_(truth ? 1 : 0) {}
  explicit Value(std::string text);
  explicit Value(const char* text) = delete;
  explicit Value(Range range);
  explicit Value(Members members);
  Value(Type type, HeapObject* object, size_t first = 0, size_t count = 0)
      : head_(head_of(type) | first << kFirstShift | count << kCountShift),
        bits_(std::bit_cast<std::uint64_t>(object)) {
    object->retain();
  }

  static Value unset() {
    Value value;
    value.head_ = head_of(Type::unset);
    return value;
  }
  /// Item `i` is `item(i)`.
  static Value list(size_t size, const auto& item);
  template <int kSize>
  static Value list(const glm::vec<kSize, double>& vector) {
    return list(kSize, [&](size_t i) { return vector[static_cast<int>(i)]; });
  }
  static Value list(Items items) {
    return list(items.size(), [&](size_t i) { return items[i]; });
  }

  Value(const Value& other) : head_(other.head_), bits_(other.bits_) {
    if (type() >= Type::string) heap()->retain();
  }
  Value(Value&& other) noexcept : head_(std::exchange(other.head_, 0)), bits_(other.bits_) {}
  Value& operator=(Value other) noexcept {
    std::swap(head_, other.head_);
    std::swap(bits_, other.bits_);
    return *this;
  }
  ~Value() {
    if (type() >= Type::string) heap()->release();
  }

  [[nodiscard]] Type type() const { return static_cast<Type>(head_); }
  [[nodiscard]] std::string_view type_name() const;
  [[nodiscard]] bool is_undefined() const { return type() == Type::undefined; }
  [[nodiscard]] bool is_unset() const { return type() == Type::unset; }
  [[nodiscard]] bool is_boolean() const { return type() == Type::boolean; }
  [[nodiscard]] bool is_number() const { return type() == Type::number; }
  [[nodiscard]] bool is_string() const { return type() == Type::string; }
  [[nodiscard]] bool is_list() const { return type() == Type::list; }
  [[nodiscard]] bool is_range() const { return type() == Type::range; }
  [[nodiscard]] bool is_function() const { return type() == Type::function; }
  [[nodiscard]] bool is_object() const { return type() == Type::object; }

  /// As a condition.
  [[nodiscard]] bool is_true() const { return is_boolean() ? bits_ != 0 : is_nonempty(); }

  // Each of these needs a value of its type.
  [[nodiscard]] double number() const { return std::bit_cast<double>(bits_); }
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] size_t character_count() const;
  [[nodiscard]] std::string_view character(size_t index) const;
  [[nodiscard]] const Range& range() const;
  [[nodiscard]] const Members& members() const;
  [[nodiscard]] HeapObject* heap() const { return std::bit_cast<HeapObject*>(bits_); }

  // These accept any value.
  /// Empty unless it is a list.
  [[nodiscard]] Items items() const;
  [[nodiscard]] double number_or(double fallback) const { return is_number() ? number() : fallback; }
  /// Null unless it is an object that has the member.
  [[nodiscard]] const Value* member(std::string_view name) const;
  /// If it is a list of exactly that many numbers.
  template <int kSize>
  [[nodiscard]] std::optional<glm::vec<kSize, double>> vector() const {
    if (items().size() != kSize) return std::nullopt;
    glm::vec<kSize, double> numbers;
    for (int i = 0; i < kSize; ++i) {
      if (!items()[i].is_number()) return std::nullopt;
      numbers[i] = items()[i].number();
    }
    return numbers;
  }

  /// If it is a list of three numbers, or of two, which then get that z.
  [[nodiscard]] std::optional<glm::dvec3> point(double z = 0) const {
    const auto flat = vector<2>();
    return flat ? glm::dvec3(*flat, z) : vector<3>();
  }

  /// `rest`, with the numbers that a list of three starts with. That is what OpenSCAD makes of a faulty one.
  [[nodiscard]] glm::dvec3 leading_numbers(glm::dvec3 rest) const {
    for (int i = 0; items().size() == 3 && i < 3 && items()[i].is_number(); ++i) rest[i] = items()[i].number();
    return rest;
  }

 private:
  [[nodiscard]] bool is_nonempty() const;

  // A list is a stretch of a `List`'s values. The head has the type in its low byte, and then where that starts and its
  // length. The limit on memory keeps both within their 28 bits.
  static constexpr int kFirstShift = 8;
  static constexpr int kCountShift = 36;
  static constexpr std::uint64_t head_of(Type type) { return static_cast<std::uint64_t>(type); }

  std::uint64_t head_ = 0;
  std::uint64_t bits_ = 0;
};

/// An object of class `Derived` that is followed, in the same allocation, by its values.
template <class Derived>
class WithValues : public HeapObject {
 public:
  static void* operator new(size_t bytes, std::uint32_t count) {
    budget.bytes -= static_cast<std::int64_t>(bytes + count * sizeof(Value));
    return ::operator new(bytes + count * sizeof(Value));
  }
  static void operator delete(void* memory) { ::operator delete(memory); }  // NOLINT(misc-new-delete-overloads)

  WithValues(std::uint32_t count, const Value& fill) : count_(count) {
    std::uninitialized_fill_n(values().data(), count, fill);
  }
  ~WithValues() override {
    std::destroy_n(values().data(), count_);
    budget.bytes += static_cast<std::int64_t>(sizeof(Derived) + count_ * sizeof(Value));
  }

  std::span<Value> values() {
    return {reinterpret_cast<Value*>(reinterpret_cast<char*>(this) + sizeof(Derived)), count_};
  }

 private:
  std::uint32_t count_;
};

struct List final : WithValues<List> {
  using WithValues::WithValues;

  /// `concat` may leave room before and after the values in use, and fill it later.
  std::uint32_t room_before = 0, room_after = 0;
};

Value Value::list(size_t size, const auto& item) {
  constexpr size_t kSmall = 1024;
  if (size > kSmall) require_memory(static_cast<double>(size) * sizeof(Value));
  auto* list = new (static_cast<std::uint32_t>(size)) List(static_cast<std::uint32_t>(size), {});
  Value result(Type::list, list, 0, size);
  for (size_t i = 0; i < size; ++i) list->values()[i] = item(i);
  return result;
}

inline Items Value::items() const {
  constexpr std::uint64_t kFirstMask = (std::uint64_t{1} << (kCountShift - kFirstShift)) - 1;
  return is_list() ? Items(static_cast<List*>(heap())->values().data() + (head_ >> kFirstShift & kFirstMask),
                           head_ >> kCountShift)
                   : Items();
}

/// Empty for a surrogate, zero, or a number that is no code point.
std::string to_utf8(double code_point);
/// The code point of one character, or zero if it is malformed.
char32_t from_utf8(std::string_view character);

}  // namespace kerf::scad
