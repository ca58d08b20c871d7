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

/// The optimal string alignment distance, in which two swapped letters are one slip. Case is ignored.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::vector<size_t>> rows(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    rows[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      rows[i][j] = std::min({rows[i - 1][j - 1] + (same(i, j) ? 0 : 1), rows[i - 1][j] + 1, rows[i][j - 1] + 1});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) rows[i][j] = std::min(rows[i][j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows.back().back();
}

}  // namespace

std::string did_you_mean(std::string_view name, const std::vector<std::string>& known) {
  if (known.empty()) return "";
  name = name.substr(0, kLongestName);
  const auto distance = [&](std::string_view other) { return edit_distance(name, other.substr(0, kLongestName)); };
  const auto nearest = std::ranges::min(known, {}, distance);
  const bool is_close = distance(nearest) <= std::min((name.size() + 2) / 3, name.size() - 1);
  return is_close ? fmt::format("; did you mean \"{}\"?", nearest) : "";
}

std::string unknown_name(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  const auto problem = fmt::format("unknown {} \"{}\"", what, name.substr(0, kLongestName));
  if (known.empty()) return problem + "; none is defined";
  if (const auto hint = did_you_mean(name, known); !hint.empty()) return problem + hint;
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
