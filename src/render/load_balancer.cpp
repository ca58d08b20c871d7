#include "render/load_balancer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace kerf {
namespace {

/// As a share of the leader's time. Less is noise, and moving a band loses the order of its tiles.
constexpr double kNoticeableDelay = 0.03;
constexpr double kRestPerDelay = 100;
constexpr double kLongestRest = 1e6;
/// Rows differ in cost, so a few say little about many.
constexpr int kFastestGrowth = 4;

}  // namespace

std::vector<Band> Split::bands(int rows) {
  std::vector<Band> bands(1);
  int taken = 0;
  for (auto& helper : helpers_) {
    if (rows_ != 0) helper.rows = helper.rows * rows / rows_;
    helper.rows = std::min(helper.rows, rows - 1 - taken);
    bands.push_back({taken, taken + helper.rows});
    taken += helper.rows;
  }
  bands.front() = {taken, rows};
  rows_ = rows;
  leaders_rows_ = rows - taken;
  return bands;
}

void Split::record(const std::vector<double>& milliseconds) {
  // A driver's first launch is slow.
  if (!std::exchange(is_warm_, true)) return;
  const auto time_of = [&](size_t device) { return std::max(milliseconds[device], 1e-6); };
  double speed = leaders_rows_ / time_of(0);
  for (size_t i = 0; i < helpers_.size(); ++i) speed += helpers_[i].rows / time_of(i + 1);

  for (size_t i = 0; i < helpers_.size(); ++i) {
    auto& [rows, rest] = helpers_[i];
    const auto fair = static_cast<int>(rows_ * (rows / time_of(i + 1)) / speed + 1e-6);
    const double delay = time_of(i + 1) / time_of(0) - 1;
    if (rows > 0 && delay > kNoticeableDelay) {
      rows = std::min(fair, rows - 1);
      rest = static_cast<int>(std::min(std::ceil(kRestPerDelay * delay), kLongestRest));
    } else if (rest > 0) {
      --rest;
    } else {
      rows = rows == 0 ? 1 : std::clamp(fair, rows, kFastestGrowth * rows);
    }
  }
}

}  // namespace kerf
