// Fast, approximate division and roots, and small things that OpenCL C lacks.

// The host defines LOCKSTEP, which is 0 on a CPU, and INLINE_PTX, which is 1 for NVIDIA's compiler.

// These rules work around NVIDIA's compiler; `tests/drivers/run nvidia` checks the outcome. No loop changes a pointer,
// or its analysis of address spaces may not terminate. A large struct gets no constant initializer, and one as large as
// `MaterialPoint` is passed by pointer and filled field by field, or it may stay out of registers. And a struct that
// either of two branches has filled is not copied by value, or each of its bytes may take a register.

// Helpers take pointers to their callers' private state. A real call would move that state out of registers.
#define INLINE static inline __attribute__((always_inline))

// PoCL compiles a kernel's body three times, once for each of its entry points. There what is most of a large kernel is
// a real function, which halves the time of compiling.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define LARGE static __attribute__((noinline))
#else
#define LARGE INLINE
#endif

// Intel's CPU runtime runs work-items as the lanes of vectors, unless a kernel says that it uses vectors itself. Rays
// diverge, and are then several times slower, so for that runtime the host defines SCALAR_WORK_ITEMS as 1.
#if SCALAR_WORK_ITEMS
#define SCALAR_KERNEL kernel __attribute__((vec_type_hint(float8)))
#else
#define SCALAR_KERNEL kernel
#endif

#define PI M_PI_F

// OpenCL promises nothing of the precision of `native_` functions, or of the speed of `fma`. The host defines these as
// 1 where a driver has failed its check (src/device/driver_check.hpp): PRECISE_DIVISION, PRECISE_ROOTS, PRECISE_SINES,
// PRECISE_EXPONENTIALS and AVOID_FMA. Kernels call only the forms below, which take vectors too.
#if PRECISE_DIVISION
#define approx_recip(x) (1.0f / (x))
#define approx_divide(a, b) ((a) / (b))
#else
#define approx_recip native_recip
#define approx_divide native_divide
#endif

#if PRECISE_ROOTS
#define approx_sqrt sqrt
#define approx_rsqrt rsqrt
#else
#define approx_sqrt native_sqrt
#define approx_rsqrt native_rsqrt
#endif

#if PRECISE_SINES
#define approx_sin sin
#define approx_cos cos
#else
#define approx_sin native_sin
#define approx_cos native_cos
#endif

#if PRECISE_EXPONENTIALS
#define approx_exp exp
#define approx_exp2 exp2
#define approx_log log
#else
#define approx_exp native_exp
#define approx_exp2 native_exp2
#define approx_log native_log
#endif

// Fused or not, it rounds the same way wherever it is inlined.
#if AVOID_FMA
#pragma OPENCL FP_CONTRACT OFF
#define madd(a, b, c) ((a) * (b) + (c))
#else
#define madd fma
#endif

// NVIDIA's native functions take care of denormals whatever the build options, at four instructions for one.
#if INLINE_PTX
#define APPROXIMATION(name, portable, ptx)            \
  INLINE float name(float x) {                        \
    __asm__(ptx ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
    return x;                                         \
  }
#else
#define APPROXIMATION(name, portable, ptx) \
  INLINE float name(float x) { return portable(x); }
#endif
APPROXIMATION(fast_rcp, approx_recip, "rcp")
APPROXIMATION(fast_sqrt, approx_sqrt, "sqrt")
APPROXIMATION(fast_rsqrt, approx_rsqrt, "rsqrt")
APPROXIMATION(fast_exp2, approx_exp2, "ex2")

INLINE float fast_div(float a, float b) { return INLINE_PTX ? a * fast_rcp(b) : approx_divide(a, b); }

// In place of mix(). Intel's CPU runtime gets that wrong for a vector and a scalar, once it has vectorized a kernel.
#define lerp(a, b, t) ((a) + ((b) - (a)) * (t))

// Makes a CPU's compiler choose by a branch, which the CPU predicts, and not by a conditional move, for which it waits.
#if defined(__x86_64__) || defined(__aarch64__) || SCALAR_WORK_ITEMS
#define PREDICTED(condition) __builtin_expect(condition, 1)
#else
#define PREDICTED(condition) (condition)
#endif

// Where a work-group does not fill its vectors, Mesa 22.3 runs the spare lanes too, with zeros for all that they load.
// A decision program never ends on zeros, so kernels that trace rays return from those lanes first.
INLINE bool is_spare_lane(void) { return !LOCKSTEP && get_local_id(0) >= get_local_size(0); }

INLINE float square(float x) { return x * x; }
INLINE float max3(float3 v) { return max(v.x, max(v.y, v.z)); }
INLINE float min3(float3 v) { return min(v.x, min(v.y, v.z)); }
INLINE float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
INLINE float luminance(float3 color) { return 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z; }
INLINE float max_abs(float3 v) { return max3(fabs(v)); }

// Unlike dot(), this rounds the same way wherever it is inlined.
INLINE float dot3(float3 a, float3 b) { return madd(a.x, b.x, madd(a.y, b.y, a.z * b.z)); }

INLINE float length_squared(float3 v) { return dot3(v, v); }

// Cheaper than normalize(), which guards against overflow. Zero stays zero.
INLINE float3 normalized(float3 v) { return v * fast_rsqrt(max(dot3(v, v), FLT_MIN)); }
