#include "scad/value.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

namespace kerf::scad {
namespace {

/// Charges the budget for what it holds.
template <class T>
struct Boxed final : HeapObject {
  Boxed(T value, size_t extra_bytes)
      : contents(std::move(value)), bytes(static_cast<std::int64_t>(sizeof(Boxed) + extra_bytes)) {
    budget.bytes -= bytes;
  }
  ~Boxed() override { budget.bytes += bytes; }

  T contents;
  std::int64_t bytes;
};

struct Text {
  std::string bytes;
  std::vector<std::uint32_t> starts;  ///< Of each character, and the end. Empty for ASCII.
};

template <class T>
const T& unboxed(const Value& value) {
  return static_cast<const Boxed<T>*>(value.heap())->contents;
}

HeapObject* box_text(std::string bytes) {
  Text text{std::move(bytes)};
  if (std::ranges::any_of(text.bytes, [](unsigned char c) { return c >= 0x80; })) {
    for (size_t i = 0; i < text.bytes.size();
         i += std::max(std::countl_one(static_cast<unsigned char>(text.bytes[i])), 1))
      text.starts.push_back(i);
    text.starts.push_back(text.bytes.size());
  }
  const size_t size = text.bytes.size() + text.starts.size() * sizeof(std::uint32_t);
  return new Boxed<Text>(std::move(text), size);
}

HeapObject* box_members(Members members) {
  const size_t size = members.size() * sizeof(Members::value_type);
  return new Boxed<Members>(std::move(members), size);
}

}  // namespace

size_t Range::size() const {
  if (std::isnan(begin) || std::isnan(step) || std::isnan(end) || (step < 0 ? begin < end : begin > end)) return 0;
  if (begin == end || std::isinf(step)) return step == 0 ? 0 : 1;
  // One more ulp, so that [0 : 0.1 : 0.3] reaches its end.
  const double steps = std::nextafter((end - begin) / step, INFINITY);
  return steps >= 0 && steps < kEndless ? static_cast<size_t>(steps) + 1 : kEndless;
}

Value::Value(std::string text) : Value(Type::string, box_text(std::move(text))) {}
Value::Value(Range range) : Value(Type::range, new Boxed<Range>(range, 0)) {}
Value::Value(Members members) : Value(Type::object, box_members(std::move(members))) {}

std::string_view Value::type_name() const {
  constexpr std::array kNames{"undef", "undef", "bool", "number", "string", "list", "range", "function", "object"};
  return kNames.at(static_cast<size_t>(type()));
}

bool Value::is_nonempty() const {
  if (is_number()) return number() != 0;
  if (is_string()) return !text().empty();
  return is_list() ? !items().empty() : type() > Type::list;
}

const std::string& Value::text() const { return unboxed<Text>(*this).bytes; }
const Range& Value::range() const { return unboxed<Range>(*this); }
const Members& Value::members() const { return unboxed<Members>(*this); }

size_t Value::character_count() const {
  const auto& [bytes, starts] = unboxed<Text>(*this);
  return starts.empty() ? bytes.size() : starts.size() - 1;
}

std::string_view Value::character(size_t index) const {
  const auto& [bytes, starts] = unboxed<Text>(*this);
  const std::string_view all = bytes;
  return starts.empty() ? all.substr(index, 1) : all.substr(starts[index], starts[index + 1] - starts[index]);
}

const Value* Value::member(std::string_view name) const {
  if (!is_object()) return nullptr;
  const auto found = std::ranges::find(members(), name, &Members::value_type::first);
  return found == members().end() ? nullptr : &found->second;
}

std::string to_utf8(double code_point) {
  const bool is_valid = code_point >= 1 && code_point < 0x110000 && !(code_point >= 0xD800 && code_point < 0xE000);
  return is_valid ? std::filesystem::path(std::u32string(1, static_cast<char32_t>(code_point))).string() : "";
}

char32_t from_utf8(std::string_view character) try {
  return std::filesystem::path(std::u8string(character.begin(), character.end())).u32string()[0];
} catch (const std::filesystem::filesystem_error&) {
  return 0;
}

}  // namespace kerf::scad
