// Copies an array. The host defines TYPE. An array of three-vectors would be padded to four, so for those TYPE is the
// scalar and TRIPLES is 1.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void copy(const global TYPE* restrict from, global TYPE* restrict to, uint count) {
  const uint i = get_global_id(0);
  if (i >= count) return;
#if TRIPLES
  vstore3(vload3(i, from), i, to);
#else
  to[i] = from[i];
#endif
}
