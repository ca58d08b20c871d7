// The mean of a function over evenly spaced arguments. The host defines FUNCTION.
kernel void mean_of_function(const global float* restrict starts, float step, int rounds,
                             global float* restrict means) {
  const float start = starts[get_global_id(0)];
  float sum = 0, offset = 0;
  for (int round = 0; round < rounds; ++round, offset += step) sum += FUNCTION(start + offset);
  means[get_global_id(0)] = rounds == 1 ? sum : sum / rounds;
}
