// Integrals with error bars, and minima, from bundles of lines.
#pragma once

#include "analysis/line_sampler.hpp"
#include "kerf/check.hpp"

namespace kerf {

/// Randomized quasi-Monte Carlo: independent replicates, each of three orthogonal bundles.
struct Survey {
  static constexpr size_t kReplicates = 16;

  std::array<BundleResult, kReplicates> replicates;
  double lines = 0;  ///< In all.

  /// The mean over the replicates, with three standard errors.
  [[nodiscard]] Estimate estimate(const std::function<double(const BundleResult&)>& value) const;
  [[nodiscard]] Estimate volume() const;
  /// The replicates' minima, the lowest first.
  [[nodiscard]] std::vector<Least> minima(size_t most) const;
};

/// Each query gets about so many lines.
std::vector<Survey> survey(LineSampler& sampler, std::span<const LineQuery> queries, double lines,
                           const std::stop_token& stop);

struct Minimum : Least {
  double last_gain = 0;  ///< Of the last third of the search, which bounds what more would gain.
};

/// Random search: from each of a survey's best minima, lines close in on the lowest score nearby. Each query gets about
/// so many lines.
std::vector<Minimum> minimize(LineSampler& sampler, std::span<const LineQuery> queries, std::span<const Survey> surveys,
                              double lines, const std::stop_token& stop);

}  // namespace kerf
