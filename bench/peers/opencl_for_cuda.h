// As much of OpenCL C as kerf's traversal and photon kernels use, in CUDA C++. It opens a namespace for them, in which
// its vectors hide CUDA's. cuda_peer.cpp rewrites what C++ cannot spell, such as swizzles.
#define __OPENCL_VERSION__ 120
#define kernel extern "C" __global__
#define __asm__ asm
#define restrict __restrict__

#define FLT_MAX 3.402823466e38f
#define FLT_MIN 1.175494351e-38f
#define FLT_EPSILON 0x1p-23f
#define UINT_MAX 0xFFFFFFFFu
#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FFFFFFF)
#define M_PI_F 3.14159265f
#define M_PI_2_F 1.57079633f
#define M_1_PI_F 0.318309886f

namespace opencl {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
struct half {
  ushort bits;
};

template <class T, int N>
struct Lanes;
template <class T>
struct alignas(2 * sizeof(T)) Lanes<T, 2> {
  T x, y;
  T& operator[](int i) { return i == 0 ? x : y; }
};
template <class T>
struct alignas(4 * sizeof(T)) Lanes<T, 3> {
  T x, y, z;
  T& operator[](int i) { return i == 0 ? x : i == 1 ? y : z; }
};
template <class T>
struct alignas(4 * sizeof(T)) Lanes<T, 4> {
  T x, y, z, w;
  T& operator[](int i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
};

template <class T>
concept Scalar = !__is_class(T);

// A macro, so that a swizzle's commas do not split the arguments of another.
#define SWIZZLE(...) swizzle<__VA_ARGS__>()
#define EACH_LANE(Result, expression)                                   \
  Result result;                                                        \
  _Pragma("unroll") for (int i = 0; i < N; ++i) result[i] = expression; \
  return result;
#define ARITHMETIC(op)                                                              \
  friend Vector operator op(Vector a, Vector b) { EACH_LANE(Vector, a[i] op b[i]) } \
  friend Vector& operator op##=(Vector& a, Vector b) { return a = a op b; }
#define COMPARISON(op) \
  friend Mask operator op(Vector a, Vector b) { EACH_LANE(Mask, a[i] op b[i] ? -1 : 0) }
#define UNARY(name) \
  friend Vector name(Vector a) { EACH_LANE(Vector, name(a[i])) }
#define BINARY(name) \
  friend Vector name(Vector a, Vector b) { EACH_LANE(Vector, name(a[i], b[i])) }
#define TERNARY(name) \
  friend Vector name(Vector a, Vector b, Vector c) { EACH_LANE(Vector, name(a[i], b[i], c[i])) }

inline float native_divide(float a, float b) { return __fdividef(a, b); }
inline float native_exp(float x) { return __expf(x); }
inline float native_log(float x) { return __logf(x); }
inline float native_sin(float x) { return __sinf(x); }
inline float native_cos(float x) { return __cosf(x); }
inline float native_powr(float x, float y) { return __powf(x, y); }
inline float powr(float x, float y) { return powf(x, y); }
inline uint clz(uint bits) { return __clz(bits); }
inline float step(float edge, float x) { return x < edge ? 0 : 1; }
inline float sign(float x) { return (x > 0) - (x < 0); }
inline float clamp(float x, float low, float high) { return min(max(x, low), high); }
inline int clamp(int x, int low, int high) { return min(max(x, low), high); }
inline uint clamp(uint x, uint low, uint high) { return min(max(x, low), high); }
inline uint atomic_add(uint* word, uint amount) { return atomicAdd(word, amount); }
inline uint atomic_inc(uint* word) { return atomicAdd(word, 1); }
inline uint atomic_xchg(uint* word, uint value) { return atomicExch(word, value); }
inline uint get_global_id(int) { return blockIdx.x * blockDim.x + threadIdx.x; }
inline uint get_local_id(int) { return threadIdx.x; }
inline uint get_local_size(int) { return blockDim.x; }

template <class T, int N>
struct Vector : Lanes<T, N> {
  using Mask = Vector<int, N>;

  Vector() = default;
  Vector(Scalar auto all) {
    for (int i = 0; i < N; ++i) (*this)[i] = all;
  }
  template <class... Parts>
  Vector(Parts... parts) requires(sizeof...(Parts) > 1) {
    int lane = 0;
    (put(lane, parts), ...);
  }

  template <int... kLanes>
  Vector<T, sizeof...(kLanes)> swizzle() const {
    Vector copy = *this;
    return {copy[kLanes]...};
  }

  friend Vector operator-(Vector a){EACH_LANE(Vector, -a[i])} ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/)
      ARITHMETIC(%) ARITHMETIC(>>) COMPARISON(<) COMPARISON(>) COMPARISON(<=) COMPARISON(>=) COMPARISON(==) UNARY(fabs)
          UNARY(floor) UNARY(native_exp) BINARY(min) BINARY(max) BINARY(step) BINARY(copysign) BINARY(native_divide)
              BINARY(native_powr) TERNARY(fma) TERNARY(clamp) friend Vector select(Vector no, Vector yes, Mask mask) {
    EACH_LANE(Vector, mask[i] < 0 ? yes[i] : no[i])
  }
  friend bool any(Vector mask) { return (mask[0] | mask[1] | mask[N / 2] | mask[N - 1]) < 0; }
  friend bool all(Vector mask) { return (mask[0] & mask[1] & mask[N / 2] & mask[N - 1]) < 0; }
  friend T dot(Vector a, Vector b) {
    T sum = a[0] * b[0];
    for (int i = 1; i < N; ++i) sum += a[i] * b[i];
    return sum;
  }

 private:
  void put(int& lane, Scalar auto part) { (*this)[lane++] = part; }
  template <int M>
  void put(int& lane, Vector<T, M> part) {
    for (int i = 0; i < M; ++i) (*this)[lane++] = part[i];
  }
};

template <class To, class From>
To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

#define VECTOR_TYPE(T, count)                                             \
  using T##count = Vector<T, count>;                                      \
  T##count as_##T##count(auto from) { return same_bits<T##count>(from); } \
  template <class From, int N>                                            \
  T##count convert_##T##count(Vector<From, N> from) {                     \
    EACH_LANE(T##count, from[i])                                          \
  }
#define TYPES(T)                                     \
  T as_##T(auto from) { return same_bits<T>(from); } \
  T convert_##T(Scalar auto from) { return from; }   \
  VECTOR_TYPE(T, 2) VECTOR_TYPE(T, 3) VECTOR_TYPE(T, 4)
TYPES(uchar)
TYPES(ushort)
TYPES(int)
TYPES(uint)
TYPES(float)

inline float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
