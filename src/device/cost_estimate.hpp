#pragma once

#include <algorithm>

namespace kerf {

/// A display driver's watchdog ends a launch after two seconds, and the costliest tiles take ten times the mean.
constexpr double kLaunchMilliseconds = 100;

/// The time per unit of work, from the latest measurements. Everything that sizes a launch, a batch or a frame uses it.
class CostEstimate {
 public:
  /// `inertia` is the weight of the earlier measurements against a new one.
  explicit CostEstimate(double inertia = 0) : inertia_(inertia) {}

  void record(double work, double milliseconds) {
    const double cost = std::max(milliseconds, 1e-6) / work;
    cost_ = cost_ > 0 ? inertia_ * cost_ + (1 - inertia_) * cost : cost;
  }
  void forget() { cost_ = 0; }

  /// The work that fits into that time, or `unmeasured` before the first measurement.
  [[nodiscard]] double work_within(double milliseconds, double unmeasured) const {
    return cost_ > 0 ? milliseconds / cost_ : unmeasured;
  }

  /// That work as a whole number from 1 to `most`.
  template <class Count>
  [[nodiscard]] Count count_within(double milliseconds, Count unmeasured, Count most) const {
    return static_cast<Count>(std::clamp<double>(work_within(milliseconds, unmeasured), 1, most));
  }

 private:
  double inertia_;
  double cost_ = 0;  ///< Zero before the first measurement.
};

}  // namespace kerf
