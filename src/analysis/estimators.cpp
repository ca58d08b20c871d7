#include "analysis/estimators.hpp"

#include <algorithm>

namespace kerf {

Estimate Survey::estimate(const std::function<double(const BundleResult&)>& value) const {
  double mean = 0;
  for (const auto& replicate : replicates) mean += value(replicate) / kReplicates;
  double squares = 0;
  for (const auto& replicate : replicates) squares += std::pow(value(replicate) - mean, 2);
  return {mean, 3 * std::sqrt(squares / (kReplicates * (kReplicates - 1)))};
}

Estimate Survey::volume() const {
  return estimate([](const BundleResult& each) { return each.moments.w; });
}

std::vector<Least> Survey::minima(size_t most) const {
  std::vector<Least> found;
  for (const auto& replicate : replicates) {
    if (replicate.least.exists()) found.push_back(replicate.least);
  }
  std::ranges::sort(found, {}, &Least::score);
  found.resize(std::min(found.size(), most));
  return found;
}

std::vector<Survey> survey(LineSampler& sampler, std::span<const LineQuery> queries, double lines,
                           const std::stop_token& stop) {
  constexpr size_t kBundles = 3 * Survey::kReplicates;
  const size_t each = std::max<size_t>(static_cast<size_t>(lines / kBundles), gpu::LINES_PER_ITEM);
  std::vector<LineBundle> bundles;
  for (const auto& query : queries) {
    for (size_t i = 0; i < Survey::kReplicates; ++i) {
      const auto x = sampler.random_direction();
      const auto y = glm::normalize(glm::cross(x, sampler.random_direction()));
      for (const auto& direction : {x, y, glm::cross(x, y)}) bundles.push_back({&query, direction, query.region, each});
    }
  }
  const auto results = sampler.follow(bundles, stop);
  std::vector<Survey> surveys(queries.size(), {.lines = static_cast<double>(each * kBundles)});
  for (size_t i = 0; i < results.size(); ++i) {
    auto& sum = surveys[i / kBundles].replicates.at(i % kBundles / 3);
    sum.moments += results[i].moments / 3.0;
    sum.area += results[i].area;
    sum.thin_area += results[i].thin_area;
    sum.overhang_area += results[i].overhang_area;
    sum.rays += results[i].rays;
    if (results[i].least.score < sum.least.score) sum.least = results[i].least;
  }
  return surveys;
}

std::vector<Minimum> minimize(LineSampler& sampler, std::span<const LineQuery> queries, std::span<const Survey> surveys,
                              double lines, const std::stop_token& stop) {
  constexpr int kRounds = 18;
  constexpr size_t kDirections = 8;
  constexpr double kShrinking = 0.6;
  const auto affordable = static_cast<size_t>(lines / (kRounds * kDirections));
  const size_t starts = std::clamp<size_t>(affordable / (size_t{2} * gpu::LINES_PER_ITEM), 1, 4);
  std::vector<std::pair<size_t, Minimum>> searches;
  for (size_t i = 0; i < queries.size(); ++i) {
    for (const auto& start : surveys[i].minima(starts)) searches.emplace_back(i, Minimum{start});
  }
  for (int round = 0; round < kRounds; ++round) {
    const double scale = std::pow(kShrinking, round);
    std::vector<LineBundle> bundles;
    for (const auto& [index, best] : searches) {
      const auto& query = queries[index];
      const auto around = Bounds{best.at, best.at}.grown(glm::dvec3(0.1 * scale * glm::length(query.region.size())));
      // Only a clearance depends on the direction.
      const double spread = query.goal == gpu::GOAL_CLEARANCE ? 0.8 * std::sqrt(scale) : 0.8;
      for (size_t i = 0; i < kDirections; ++i) {
        const auto direction = glm::normalize(best.direction + spread * sampler.random() * sampler.random_direction());
        bundles.push_back({&query, direction, around, affordable / starts});
      }
    }
    const auto results = sampler.follow(bundles, stop);
    for (size_t i = 0; i < results.size(); ++i) {
      auto& best = searches[i / kDirections].second;
      const double gain = best.score - results[i].least.score;
      if (gain > 0) best = {results[i].least, 3 * round >= 2 * kRounds ? best.last_gain + gain : 0};
    }
  }
  std::vector<Minimum> minima(queries.size());
  for (const auto& [index, best] : searches) {
    if (best.score < minima[index].score) minima[index] = best;
  }
  return minima;
}

}  // namespace kerf
