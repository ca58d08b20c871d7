#include "device/local_size.hpp"

#include <fmt/core.h>

#include <charconv>

namespace kerf {
namespace {

std::optional<int> parse_count(std::string_view text) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && value >= 0 ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<Size> parse_size(std::string_view text) {
  const auto cross = text.find_first_of("xX");
  if (cross == std::string_view::npos) return std::nullopt;
  const Size size{parse_count(text.substr(0, cross)).value_or(0), parse_count(text.substr(cross + 1)).value_or(0)};
  return size.width > 0 && size.height > 0 ? std::optional(size) : std::nullopt;
}

std::optional<LocalSize> parse_local_size(std::string_view text) {
  if (const auto count = parse_count(text)) return LocalSize{*count, 0};
  if (const auto size = parse_size(text)) return LocalSize{size->width, size->height};
  return std::nullopt;
}

std::string to_string(const LocalSize& size) {
  return size.y == 0 ? std::to_string(size.x) : fmt::format("{}x{}", size.x, size.y);
}

}  // namespace kerf
