#include "scad/random_numbers.hpp"

#include <cmath>

#include "scad/printing.hpp"
#include "util/hash.hpp"

namespace kerf::scad {

void RandomNumbers::begin_call(std::span<const Expression> arguments) {
  if (sequence_) return;
  const auto [text, is_new] = text_hashes_.try_emplace(arguments.data(), model_seed_);
  if (is_new) {
    for (const auto& argument : arguments) text->second = hash_bytes(to_text(argument), text->second);
  }
  call_hash_ = hash_values(text->second, runs_[text->second]++);
  drawn_ = 0;
}

double RandomNumbers::draw(double low, double high) {
  if (sequence_) return std::uniform_real_distribution<>(low, high)(*sequence_);
  return std::lerp(low, high, std::ldexp(static_cast<double>(hash_values(call_hash_, drawn_++) >> 11), -53));
}

}  // namespace kerf::scad
