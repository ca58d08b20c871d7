// Four floats that are worked on at once. SIMDe makes these SSE2, NEON or plain C++, as the compiler allows.
#pragma once

#include <simde/x86/sse2.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace kerf {

using Int4 = std::array<std::int32_t, 4>;

class Float4 {
 public:
  Float4() = default;
  Float4(float all) : lanes_(simde_mm_set1_ps(all)) {}
  Float4(float x, float y, float z, float w) : lanes_(simde_mm_setr_ps(x, y, z, w)) {}

  float operator[](int lane) const {
    float value = 0;
    std::memcpy(&value, reinterpret_cast<const char*>(&lanes_) + lane * sizeof value, sizeof value);
    return value;
  }
  [[nodiscard]] Int4 truncate() const { return std::bit_cast<Int4>(simde_mm_cvttps_epi32(lanes_)); }

  friend Float4 operator+(Float4 a, Float4 b) { return simde_mm_add_ps(a.lanes_, b.lanes_); }
  friend Float4 operator-(Float4 a, Float4 b) { return simde_mm_sub_ps(a.lanes_, b.lanes_); }
  friend Float4 operator*(Float4 a, Float4 b) { return simde_mm_mul_ps(a.lanes_, b.lanes_); }
  friend Float4 operator/(Float4 a, Float4 b) { return simde_mm_div_ps(a.lanes_, b.lanes_); }
  friend Float4 min(Float4 a, Float4 b) { return simde_mm_min_ps(a.lanes_, b.lanes_); }
  friend Float4 max(Float4 a, Float4 b) { return simde_mm_max_ps(a.lanes_, b.lanes_); }

  /// In each lane, `a < b ? chosen : otherwise`.
  friend Float4 where_less(Float4 a, Float4 b, Float4 chosen, Float4 otherwise) {
    const auto mask = simde_mm_cmplt_ps(a.lanes_, b.lanes_);
    return simde_mm_or_ps(simde_mm_and_ps(mask, chosen.lanes_), simde_mm_andnot_ps(mask, otherwise.lanes_));
  }

  static Float4 of(const Int4& numbers) { return simde_mm_cvtepi32_ps(std::bit_cast<simde__m128i>(numbers)); }

 private:
  Float4(simde__m128 lanes) : lanes_(lanes) {}

  simde__m128 lanes_;
};

}  // namespace kerf
