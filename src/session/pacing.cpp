#include "session/pacing.hpp"

#include <algorithm>

namespace kerf::viewer {
namespace {

constexpr double kSlowestMotionMilliseconds = 50;
constexpr double kRefreshMilliseconds = 14;
constexpr int kCoarsestDivisor = 8;
constexpr int kMaxSamples = 32;

double pixels_of(Size size) { return 1.0 * size.width * size.height; }

}  // namespace

void Pacing::record(Size size, const FrameReport& report) {
  if (report.new_samples == 0) return;
  const double latest = (report.trace / report.new_samples + report.denoise + report.post_process) / pixels_of(size);
  // Smoothed, so that the size does not flicker between two steps.
  milliseconds_per_pixel_ = milliseconds_per_pixel_ == 0 ? latest : 0.7 * milliseconds_per_pixel_ + 0.3 * latest;
}

Size Pacing::size_in_motion(Size full) const {
  const auto divided = [&](int by) { return Size{(full.width + by - 1) / by, (full.height + by - 1) / by}; };
  int divisor = 1;
  while (divisor < kCoarsestDivisor &&
         pixels_of(divided(divisor)) * milliseconds_per_pixel_ > kSlowestMotionMilliseconds) {
    ++divisor;
  }
  return divided(divisor);
}

int Pacing::samples_at_rest(Size full) const {
  if (milliseconds_per_pixel_ == 0) return 1;
  const double fitting = kRefreshMilliseconds / (pixels_of(full) * milliseconds_per_pixel_);
  return static_cast<int>(std::clamp<double>(fitting, 1, kMaxSamples));
}

}  // namespace kerf::viewer
