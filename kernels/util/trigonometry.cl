// A GPU has units for sines, but for no inverse. A driver's library takes several times as long as these polynomials.
// They are right to 5e-7, and round the same way wherever they are inlined.
#include "util/math.cl"

// For angles from -PI to PI: a Taylor series for half the angle, then doubled.
INLINE float2 cos_sin(float angle) {
  if (LOCKSTEP) return (float2)(approx_cos(angle), approx_sin(angle));
  const float2 x2 = 0.25f * angle * angle, x4 = x2 * x2;
  const float2 low = madd(x2, -(float2)(1 / 2.0f, 1 / 6.0f), (float2)(1));
  const float2 middle = madd(x2, -(float2)(1 / 720.0f, 1 / 5040.0f), (float2)(1 / 24.0f, 1 / 120.0f));
  const float2 high = madd(x4, (float2)(1 / 479001600.0f, 1 / 6227020800.0f),
                           madd(x2, -(float2)(1 / 3628800.0f, 1 / 39916800.0f), (float2)(1 / 40320.0f, 1 / 362880.0f)));
  const float2 halved = madd(x4, madd(x4, high, middle), low) * (float2)(1, 0.5f * angle);
  return (float2)(madd(halved.x, halved.x, -halved.y * halved.y), 2 * halved.x * halved.y);
}

// A minimax polynomial for the first octant, by Estrin's scheme.
INLINE float fast_atan2(float y, float x) {
  const float slope = fast_div(min(fabs(x), fabs(y)), max(max(fabs(x), fabs(y)), FLT_MIN));
  const float s2 = slope * slope, s4 = s2 * s2;
  const float4 pairs =
      madd((float4)(s2), (float4)(-3.332986077e-01f, -5.591229639e-02f, -1.390862881e-01f, -4.054560699e-03f),
           (float4)(9.999993356e-01f, 9.642195258e-02f, 1.994656552e-01f, 2.186293551e-02f));
  const float2 halves = madd((float2)(s4), pairs.zw, pairs.xy);
  const float in_octant = slope * madd(s4 * s4, halves.y, halves.x);
  const float in_quadrant = fabs(y) > fabs(x) ? M_PI_2_F - in_octant : in_octant;
  return copysign(x < 0 ? PI - in_quadrant : in_quadrant, y);
}

// Of a unit vector, from +z.
INLINE float polar_angle(float3 v) { return fast_atan2(fast_sqrt(v.x * v.x + v.y * v.y), v.z); }
