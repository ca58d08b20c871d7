#include "render/load_balancer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kerf {
namespace {

/// The least gain worth rebalancing for, relative to the primary device's time. Moving a band resets its tile order.
constexpr double kNoticeableDelay = 0.03;
constexpr double kCooldownPerDelay = 100;
constexpr double kMaxCooldown = 1e6;
/// Rows differ in cost, so a few rows predict many poorly.
constexpr int kFastestGrowth = 4;

}  // namespace

std::vector<RowRange> LoadBalancer::bands(int rows) {
  std::vector<RowRange> bands(1);
  int taken = 0;
  for (auto& secondary : secondaries_) {
    if (rows_ != 0) secondary.rows = secondary.rows * rows / rows_;
    secondary.rows = std::min(secondary.rows, rows - 1 - taken);
    bands.push_back({taken, taken + secondary.rows});
    taken += secondary.rows;
  }
  bands.front() = {taken, rows};
  rows_ = rows;
  primary_rows_ = rows - taken;
  return bands;
}

void LoadBalancer::record(const std::vector<double>& milliseconds) {
  // A driver's first launch is slow.
  if (!std::exchange(is_warm_, true)) return;
  const auto time_of = [&](size_t device) { return std::max(milliseconds[device], 1e-6); };
  double speed = primary_rows_ / time_of(0);
  for (size_t i = 0; i < secondaries_.size(); ++i) speed += secondaries_[i].rows / time_of(i + 1);

  for (size_t i = 0; i < secondaries_.size(); ++i) {
    auto& [rows, rest] = secondaries_[i];
    const auto fair = static_cast<int>(rows_ * (rows / time_of(i + 1)) / speed + 1e-6);
    const double delay = time_of(i + 1) / time_of(0) - 1;
    if (rows > 0 && delay > kNoticeableDelay) {
      rows = std::min(fair, rows - 1);
      rest = static_cast<int>(std::min(std::ceil(kCooldownPerDelay * delay), kMaxCooldown));
    } else if (rest > 0) {
      --rest;
    } else {
      rows = rows == 0 ? 1 : std::clamp(fair, rows, kFastestGrowth * rows);
    }
  }
}

}  // namespace kerf
