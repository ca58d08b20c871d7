#include "lab/validation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace kerf::lab {
namespace {

/// Rounding sends a few paths another way, but those are scattered, while a fault spoils a patch or much of a picture.
constexpr int kPatchSide = 16;
constexpr double kMaxOfPatch = 0.5;
constexpr double kMaxOfPicture = 0.03;
constexpr double kFewPixels = 8;
constexpr float kVisibleDifference = 0.05F;
/// The mean difference, in 8-bit steps.
constexpr double kMaxShownDifference = 2;
constexpr int kFingerprintTolerance = 8;

float tone_mapped(float radiance) { return radiance / (1 + std::abs(radiance)); }

bool differs_at(size_t pixel, const Picture& a, const Picture& b) {
  bool differs = false;
  for (size_t i = 3 * pixel; i < 3 * pixel + 3; ++i) {
    differs |= !(std::abs(tone_mapped(a.radiance[i]) - tone_mapped(b.radiance[i])) < kVisibleDifference);
  }
  return differs;
}

}  // namespace

std::string find_mismatch(const Picture& picture, const Picture& reference) {
  const auto [width, height] = reference.size;
  const int across = (width + kPatchSide - 1) / kPatchSide;
  std::vector<int> patches(size_t{1} * across * (height / kPatchSide + 1));
  double total = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!differs_at(size_t{1} * y * width + x, picture, reference)) continue;
      ++patches[y / kPatchSide * across + x / kPatchSide];
      ++total;
    }
  }
  if (const double fraction = total / width / height; total > kFewPixels && fraction > kMaxOfPicture) {
    return fmt::format("{:.0f}% of its pixels differ from the plain build's", 100 * fraction);
  }
  if (const auto worst = std::ranges::max_element(patches); *worst > kMaxOfPatch * kPatchSide * kPatchSide) {
    const auto index = worst - patches.begin();
    return fmt::format("the patch at {},{} differs from the plain build's", index % across * kPatchSide,
                       index / across * kPatchSide);
  }
  double steps = 0;
  for (size_t i = 0; i < reference.pixels.size(); ++i) steps += std::abs(picture.pixels[i] - reference.pixels[i]);
  steps /= 3.0 * width * height;
  return steps > kMaxShownDifference
             ? fmt::format("as shown, it differs from the plain build's by {:.0f} of 255", steps)
             : "";
}

Fingerprint fingerprint_of(const Picture& picture) {
  const auto [width, height] = picture.size;
  std::array<double, Fingerprint().size()> sums{};
  for (int i = 0; i < 3 * width * height; ++i) {
    const int part = 4 * (2 * (i / 3 / width) / height) + 4 * (i / 3 % width) / width;
    sums.at(3 * part + i % 3) += tone_mapped(picture.radiance[i]);
  }
  Fingerprint fingerprint{};
  std::ranges::transform(sums, fingerprint.begin(),
                         [pixels = width * height](double sum) { return std::lround(8000 * sum / pixels); });
  return fingerprint;
}

std::string find_mismatch(const Fingerprint& found, const Fingerprint& expected) {
  for (size_t i = 0; i < found.size(); ++i) {
    if (std::abs(found[i] - expected[i]) <= kFingerprintTolerance) continue;
    return fmt::format("its fingerprint has {} where the scene's has {}", found[i], expected[i]);
  }
  return "";
}

}  // namespace kerf::lab
