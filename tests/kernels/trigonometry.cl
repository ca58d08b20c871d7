#include "util/trigonometry.cl"

// Each item is an angle, and a point that has it.
kernel void evaluate_trigonometry(global float4* items) {
  const float4 item = items[get_global_id(0)];
  items[get_global_id(0)] = (float4)(cos_sin(item.x), fast_atan2(item.z, item.y), 0);
}
