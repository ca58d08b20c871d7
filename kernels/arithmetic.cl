// Fast, approximate division and roots, and small things that OpenCL C lacks.

// The host defines LOCKSTEP, which is 0 on a CPU, and INLINE_PTX, which is 1 for NVIDIA's compiler.

// Three habits of all kernels are for NVIDIA's compiler. No loop changes a pointer, or it may never finish working out
// what that points to. And a large struct gets no constant initializer, or it may stay out of registers. And one
// that either of two branches has filled is not copied by value, or each of its bytes may take a register.

// Helpers take pointers to their callers' private state. A real call would move that state out of registers.
#define INLINE static inline __attribute__((always_inline))

#define PI M_PI_F

// NVIDIA's native functions take care of denormals whatever the build options, at four instructions for one.
#if INLINE_PTX
#define APPROXIMATION(name, native, ptx)              \
  INLINE float name(float x) {                        \
    __asm__(ptx ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
    return x;                                         \
  }
#else
#define APPROXIMATION(name, native, ptx) \
  INLINE float name(float x) { return native(x); }
#endif
APPROXIMATION(reciprocal, native_recip, "rcp")
APPROXIMATION(square_root, native_sqrt, "sqrt")
APPROXIMATION(inverse_root, native_rsqrt, "rsqrt")

INLINE float quotient(float a, float b) { return INLINE_PTX ? a * reciprocal(b) : native_divide(a, b); }

INLINE float square(float x) { return x * x; }
INLINE float max3(float3 v) { return max(v.x, max(v.y, v.z)); }
INLINE float min3(float3 v) { return min(v.x, min(v.y, v.z)); }
INLINE float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
INLINE float luminance(float3 color) { return 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z; }
INLINE float magnitude(float3 v) { return max3(fabs(v)); }

// Unlike dot(), this rounds the same way wherever it is inlined.
INLINE float dot3(float3 a, float3 b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }

// Cheaper than normalize(), which guards against overflow. Zero stays zero.
INLINE float3 unit(float3 v) { return v * inverse_root(max(dot3(v, v), FLT_MIN)); }
