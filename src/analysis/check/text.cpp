#include "analysis/check/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace kerf {
namespace {

int decimals_for(double error) {
  return std::clamp(-static_cast<int>(std::floor(std::log10(std::max(error, 1e-12)))), 0, 12);
}

}  // namespace

std::string format_figure(double value, int digits) {
  const int decimals = decimals_for(std::abs(value) * std::pow(10, 1 - digits));
  const double scale = std::pow(10, decimals);
  auto text = fmt::format("{:.{}f}", std::round(value * scale) / scale + 0.0, decimals);
  if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string to_string(const Estimate& estimate) {
  if (estimate.error <= 3e-4 * estimate.value) return format_figure(estimate.value);
  const int decimals = decimals_for(estimate.error);
  const double unit = std::pow(10, -decimals);
  return fmt::format("{1:.{0}f} ± {2:.{0}f}", decimals, estimate.value, std::ceil(estimate.error / unit) * unit);
}

std::string to_string(const CheckReport::Point& point, double error, const char* separator) {
  const double scale = std::pow(10, decimals_for(3 * error));
  std::string text;
  for (const double value : point)
    text += fmt::format("{}{:.10g}", text.empty() ? "" : separator, std::round(value * scale) / scale + 0.0);
  return text;
}

std::string size_of(const CheckReport& report) {
  const auto& [low, high] = std::pair(report.low, report.high);
  return to_string({high[0] - low[0], high[1] - low[1], high[2] - low[2]}, 2 * report.bounds_error, " × ");
}

std::string names_of(const CheckReport& report, const CheckReport::Pair& pair) {
  return report.parts.at(pair.parts[0]).name + " and " + report.parts.at(pair.parts[1]).name;
}

}  // namespace kerf
