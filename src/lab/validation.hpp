#pragma once

#include <array>
#include <string>

#include "kerf/picture.hpp"

namespace kerf::lab {

/// What is wrong with a picture, or nothing. The reference has the same samples, so they may differ only by rounding.
std::string find_mismatch(const Picture& picture, const Picture& reference);

/// The mean color of each of 4 by 2 parts of a picture, in thousandths, after tone mapping.
using Fingerprint = std::array<int, 24>;

/// The picture that a fingerprint is taken of.
constexpr Size kFingerprintSize{128, 72};
constexpr int kFingerprintSamples = 8;

Fingerprint fingerprint_of(const Picture& picture);

std::string find_mismatch(const Fingerprint& found, const Fingerprint& expected);

}  // namespace kerf::lab
