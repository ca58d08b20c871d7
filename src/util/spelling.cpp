#include "util/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <span>

namespace kerf {
namespace {

constexpr size_t kLongestName = 80;
constexpr size_t kMaxChoices = 20;

size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  name = name.substr(0, kLongestName);
  const auto problem = fmt::format("unknown {} \"{}\"", what, name);
  if (known.empty()) return problem + "; none is defined";
  const auto distance = [&](const std::string& other) { return edit_distance(name, other); };
  const auto& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= (name.size() + 2) / 3) return fmt::format("{}; did you mean \"{}\"?", problem, nearest);
  const auto listed = std::span(known).first(std::min(known.size(), kMaxChoices));
  return fmt::format("{}; expected one of: {}{}", problem, fmt::join(listed, ", "),
                     listed.size() < known.size() ? ", ..." : "");
}

std::string slug(const std::string& text) {
  std::string name;
  for (const unsigned char c : text) {
    if (std::isalnum(c) != 0) {
      name += static_cast<char>(std::tolower(c));
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  return name;
}

}  // namespace kerf
