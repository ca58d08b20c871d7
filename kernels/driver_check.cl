// Known answers that a driver is asked for before it draws anything. See src/device/driver_check.cpp.
#include "geometry/surface.cl"

// The rays start at (2 + x, 0, 0), and run along -X at speed y.
INLINE float intersect_test_shape(uint shape, float x, float y) {
  const Ray ray = {(float3)(2 + x, 0, 0), (float3)(-y, 0, 0)};
  if (shape == CHECK_PLANE) return classify_plane((float4)(1, 0, 0, 1), ray, 0).t_next;
  if (shape == CHECK_SPHERE) return classify_sphere((float4)(0, 0, 0, 1), ray, 0).t_next;
  if (shape == CHECK_CYLINDER) return classify_quadric((float4)(1, 0, 0, 0), ray, 0).t_next;
  return classify_faceted((float4)(1, 0, PI / 3, 6), false, ray, 0, 1e6f).t_next;
}

#define EVALUATE(function, x, y)                   \
  function == CHECK_RECIP    ? approx_recip(x)     \
  : function == CHECK_DIVIDE ? approx_divide(y, x) \
  : function == CHECK_SQRT   ? approx_sqrt(x)      \
  : function == CHECK_RSQRT  ? approx_rsqrt(x)     \
  : function == CHECK_SIN    ? approx_sin(x)       \
  : function == CHECK_COS    ? approx_cos(x)       \
  : function == CHECK_EXP    ? approx_exp(x)       \
  : function == CHECK_EXP2   ? approx_exp2(x)      \
  : function == CHECK_LOG    ? approx_log(x)       \
                             : madd(x, y, x)

// A driver may compute scalars and vectors differently, so an answer has one of each. Lanes are loaded separately, or
// the compiler could make a scalar of them.
kernel void evaluate(uint function, const global float4* xs, const global float4* ys, global float2* answers) {
  const uint i = get_global_id(0);
  const float x = xs[i].w, y = ys[i].w;
  if (function >= CHECK_PLANE) {
    answers[i] = intersect_test_shape(function, x, y);
  } else {
    const float3 lanes = EVALUATE(function, xs[i].xyz, ys[i].xyz);
    answers[i] = (float2)(EVALUATE(function, x, y), i % 3 == 0 ? lanes.x : i % 3 == 1 ? lanes.y : lanes.z);
  }
}

kernel void repeat_fused(int rounds, float factor, global float2* values) {
  float value = values[get_global_id(0)].x;
  for (int i = 0; i < rounds; ++i) value = fma(value, factor, factor);
  values[get_global_id(0)].y = value;
}

kernel void repeat_unfused(int rounds, float factor, global float2* values) {
  float value = values[get_global_id(0)].x;
  for (int i = 0; i < rounds; ++i) value = value * factor + factor;
  values[get_global_id(0)].y = value;
}
