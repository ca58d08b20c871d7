// The numbers of `rands`.
#pragma once

#include <optional>
#include <random>
#include <unordered_map>

#include "scad/syntax.hpp"

namespace kerf::scad {

/// A definition of this variable takes the place of `LoadOptions::rands_seed`. So a scene can store its numbers.
inline constexpr std::string_view kRandsSeed = "$rands_seed";

inline std::uint32_t draw_rands_seed() { return std::random_device()(); }

/// As in OpenSCAD, a call that gives a seed starts one sequence, which all later calls continue. Until then, a number
/// is a hash of the model's seed, the text of the call's arguments, and how often that text has run. So a call keeps
/// its numbers when another one takes more of them, or is added.
class RandomNumbers {
 public:
  explicit RandomNumbers(std::uint32_t model_seed) : model_seed_(model_seed) {}

  void seed(std::uint32_t value) { sequence_.emplace(value); }
  [[nodiscard]] bool is_seeded() const { return sequence_.has_value(); }

  /// The arguments must outlive this.
  void begin_call(std::span<const Expression> arguments);
  double draw(double low, double high);

 private:
  std::uint32_t model_seed_;
  std::optional<std::mt19937> sequence_;
  std::unordered_map<const Expression*, std::uint64_t> text_hashes_;
  std::unordered_map<std::uint64_t, std::uint64_t> runs_;  ///< By the hash of the text.
  std::uint64_t call_hash_ = 0, drawn_ = 0;
};

}  // namespace kerf::scad
