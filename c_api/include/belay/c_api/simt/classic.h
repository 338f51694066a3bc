// AscendC::Simt: the same calls as templates, as most production code spells them.
#pragma once

#include "belay/c_api/simt/bits.h"
#include "belay/c_api/simt/detail/functions.h"
#include "belay/c_api/simt/memory.h"
#include "belay/c_api/simt/threads.h"

namespace AscendC::Simt {

using Dim3 = dim3;
inline constexpr int32_t THREAD_GROUP_SIZE = warpSize;

/// Runs a `__simt_vf__` function on `threadNums` threads, at most 2,048.
template <auto funcPtr, typename... Args>
void VF_CALL(Dim3 threadNums, Args&&... args) {
  belay::detail::CallThreads<funcPtr>(threadNums, args...);
}

/// Gives the number of threads in the block, along one dimension.
template <int32_t dim = 0>
uint32_t GetThreadNum() {
  static_assert(dim >= 0 && dim <= 2, "dim is 0, 1 or 2");
  return dim == 0 ? blockDim.x : dim == 1 ? blockDim.y : blockDim.z;
}

/// Gives this thread's index in its block, along one dimension.
template <int32_t dim = 0>
uint32_t GetThreadIdx() {
  static_assert(dim >= 0 && dim <= 2, "dim is 0, 1 or 2");
  return dim == 0 ? threadIdx.x : dim == 1 ? threadIdx.y : threadIdx.z;
}

/// These give this block's index, and the number of blocks.
///@{
inline uint32_t GetBlockIdx() { return blockIdx.x; }
inline uint32_t GetBlockNum() { return gridDim.x; }
///@}
/// Gives the number of lanes in a warp, which is 32.
constexpr int32_t GetWarpSize() { return warpSize; }

using ::printf;
/// Prints as printf does.
template <typename... Args>
static void PRINTF(const char* format, Args... args) {
  printf(format, args...);
}

/// These are asc_syncthreads and asc_threadfence.
///@{
inline void ThreadBarrier() { asc_syncthreads(); }
inline void ThreadFence() { asc_threadfence(); }
///@}
/// These are asc_all, asc_any, asc_ballot and asc_activemask.
///@{
inline int32_t WarpAllSync(int32_t predicate) { return asc_all(predicate); }
inline int32_t WarpAnySync(int32_t predicate) { return asc_any(predicate); }
inline uint32_t WarpBallotSync(int32_t predicate) { return asc_ballot(predicate); }
inline uint32_t WarpActiveMask() { return asc_activemask(); }
///@}

/// Says whether the active lanes agree.
inline int32_t Uni(int32_t predicate) {
  const belay::detail::WarpValues& warp = belay::detail::Converge(predicate != 0);
  return warp.non_zero == 0 || warp.non_zero == warp.active;
}

#define BELAY_SIMT_ALIAS(Name, name)      \
  template <typename T, typename... Rest> \
  T Name(T value, Rest... rest) {         \
    return name(value, rest...);          \
  }
/// These are asc_shfl, asc_shfl_up, asc_shfl_down and asc_shfl_xor.
///@{
BELAY_SIMT_ALIAS(WarpShflSync, asc_shfl)
BELAY_SIMT_ALIAS(WarpShflUpSync, asc_shfl_up)
BELAY_SIMT_ALIAS(WarpShflDownSync, asc_shfl_down)
BELAY_SIMT_ALIAS(WarpShflXorSync, asc_shfl_xor)
///@}
/// These are asc_reduce_add, asc_reduce_max and asc_reduce_min.
///@{
BELAY_SIMT_ALIAS(WarpReduceAddSync, asc_reduce_add)
BELAY_SIMT_ALIAS(WarpReduceMaxSync, asc_reduce_max)
BELAY_SIMT_ALIAS(WarpReduceMinSync, asc_reduce_min)
///@}
/// These are __brev and __byte_perm.
///@{
BELAY_SIMT_ALIAS(Brev, __brev)
BELAY_SIMT_ALIAS(BytePerm, __byte_perm)
///@}
#undef BELAY_SIMT_ALIAS

#define BELAY_SIMT_ATOMIC(name, Name, op, types)                           \
  template <typename T>                                                    \
  T Atomic##Name(volatile T* address, belay::detail::simt::Plain<T> val) { \
    return asc_atomic_##name(address, val);                                \
  }
/// It returns the former value.
BELAY_SIMT_ATOMICS(BELAY_SIMT_ATOMIC)
#undef BELAY_SIMT_ATOMIC

/// Stores `val` if the element has the bits of `compare`, as one atomic step. It returns the former value.
template <typename T>
T AtomicCas(volatile T* address, belay::detail::simt::Plain<T> compare, belay::detail::simt::Plain<T> val) {
  return asc_atomic_cas(address, compare, val);
}

// Integers.

/// Gives the high half of the full product of two integers of 32 or 64 bits.
template <typename T>
T MulHi(T x, T y) {
  static_assert(std::is_integral_v<T> && sizeof(T) >= 4, "MulHi takes integers of 32 and 64 bits");
  if constexpr (sizeof(T) == 4) {
    return std::is_signed_v<T> ? __mulhi(x, y) : __umulhi(x, y);
  } else {
    return std::is_signed_v<T> ? __mul64hi(x, y) : __umul64hi(x, y);
  }
}

/// Divides by the divisor that `magic` and `shift` were worked out for. The dividend's top bit must be clear.
template <typename T>
T UintDiv(T dividend, T magic, T shift) {
  static_assert(std::is_unsigned_v<T>, "UintDiv takes uint32_t or uint64_t");
  return (dividend + MulHi(dividend, magic)) >> shift;
}

/// These count the leading zeros, count the ones, and give the place of the lowest one, counted from 1.
///@{
template <typename T>
int32_t Clz(T x) {
  return __clz(x);
}
template <typename T>
int32_t Popc(T x) {
  return __popc(x);
}
template <typename T>
int32_t Ffs(T x) {
  return __ffs(x);
}
///@}

// Floats. Those of 16 bits are computed in float.

#define BELAY_SIMT_FUNCTION(Name, name)                                                                         \
  template <typename T>                                                                                         \
  T Name(T x) {                                                                                                 \
    static_assert(belay::detail::IsFloat(belay::detail::kDataTypeOf<T>), #Name " takes a floating-point type"); \
    return belay::detail::simt::Narrow<T>(belay::detail::simt::Name(x));                                        \
  }
/// A float of 16 bits is computed in float, and rounded once.
///@{
BELAY_SIMT_C_FUNCTIONS(BELAY_SIMT_FUNCTION)
BELAY_SIMT_FLUSHING_FUNCTIONS(BELAY_SIMT_FUNCTION)
BELAY_SIMT_WIDE_FUNCTIONS(BELAY_SIMT_FUNCTION)
BELAY_SIMT_OWN_FUNCTIONS(BELAY_SIMT_FUNCTION)
///@}
#undef BELAY_SIMT_FUNCTION

#define BELAY_SIMT_FORMULA(Name, value, ...)           \
  template <typename T>                                \
  T Name(__VA_ARGS__) {                                \
    namespace simt = belay::detail::simt;              \
    return simt::Narrow<T>(static_cast<float>(value)); \
  }
/// Gives the angle of the point (x, y), in radians.
BELAY_SIMT_FORMULA(Atan2, simt::Atan2(y, x), T y, T x)
/// Raises x to the power y.
BELAY_SIMT_FORMULA(Pow, belay::detail::simt::Pow(x, y), T x, T y)
/// Gives x - y if that is positive, and otherwise 0.
BELAY_SIMT_FORMULA(Fdim, __builtin_fdimf(x, y), T x, T y)
/// Gives the remainder of x / y that has the sign of x.
BELAY_SIMT_FORMULA(Mod, __builtin_fmodf(x, y), T x, T y)
/// These give x less the nearest multiple of y. RemQuo also stores the low bits of the quotient.
///@{
BELAY_SIMT_FORMULA(Remainder, __builtin_remainderf(x, y), T x, T y)
BELAY_SIMT_FORMULA(RemQuo, simt::RemQuo(x, y, quo), T x, T y, int* quo)
///@}
/// Gives the magnitude of x with the sign of y.
BELAY_SIMT_FORMULA(CopySign, __builtin_copysignf(x, y), T x, T y)
/// Splits x into a fraction from 0.5 to 1, which it returns, and a power of two.
BELAY_SIMT_FORMULA(Frexp, simt::Frexp(x, &exp), T x, int& exp)
/// These multiply x by a power of two.
///@{
BELAY_SIMT_FORMULA(Ldexp, __builtin_ldexpf(x, exp), T x, int exp)
BELAY_SIMT_FORMULA(ScaLbn, __builtin_scalblnf(x, n), T x, int64_t n)
///@}
/// These are the Bessel functions of order n, of the first and of the second kind.
///@{
BELAY_SIMT_FORMULA(Jn, simt::Jn(n, x), int n, T x)
BELAY_SIMT_FORMULA(Yn, simt::Yn(n, x), int n, T x)
///@}
/// These give the length of a vector of 2, 3, 4 or n parts. Those that start with R give its reciprocal.
///@{
BELAY_SIMT_FORMULA(Hypot, simt::LengthOf(x, y), T x, T y)
BELAY_SIMT_FORMULA(Rhypot, 1 / simt::LengthOf(x, y), T x, T y)
BELAY_SIMT_FORMULA(Norm3d, simt::LengthOf(a, b, c), T a, T b, T c)
BELAY_SIMT_FORMULA(Rnorm3d, 1 / simt::LengthOf(a, b, c), T a, T b, T c)
BELAY_SIMT_FORMULA(Norm4d, simt::LengthOf(a, b, c, d), T a, T b, T c, T d)
BELAY_SIMT_FORMULA(Rnorm4d, 1 / simt::LengthOf(a, b, c, d), T a, T b, T c, T d)
BELAY_SIMT_FORMULA(Norm, simt::Length(n, a), int n, T* a)
BELAY_SIMT_FORMULA(Rnorm, 1 / simt::Length(n, a), int n, T* a)
///@}
/// Computes x * y + z, rounded once.
BELAY_SIMT_FORMULA(Fma, sizeof(T) == 4 ? __builtin_fmaf(x, y, z) : simt::FusedForNarrowing(x, y, z), T x, T y, T z)
#undef BELAY_SIMT_FORMULA

/// Gives the next float after x, in the direction of y.
template <typename T>
T NextAfter(T x, T y) {
  static_assert(std::is_same_v<T, float>, "NextAfter takes float");
  return __builtin_nextafterf(x, y);
}

/// These store the sine and the cosine of x, and of pi times x.
///@{
template <typename T>
void Sincos(T x, T& s, T& c) {
  s = Sin(x), c = Cos(x);
}
template <typename T>
void Sincospi(T x, T& s, T& c) {
  s = Sinpi(x), c = Cospi(x);
}
///@}
/// Gives the binary exponent of x, as an integer.
template <typename T>
int Ilogb(T x) {
  return __builtin_ilogbf(x);
}
/// These say whether x is finite, an infinity or NaN.
///@{
template <typename T>
bool IsFinite(T x) {
  return __builtin_isfinite(static_cast<float>(x));
}
template <typename T>
bool IsInf(T x) {
  return __builtin_isinf(static_cast<float>(x));
}
template <typename T>
bool IsNan(T x) {
  return x != x;
}
///@}

// Either.

/// Gives the absolute value of an integer or a float.
template <typename T>
T Abs(T x) {
  if constexpr (std::is_integral_v<T>) return static_cast<T>(x < 0 ? 0 - static_cast<uint64_t>(x) : x);
  return static_cast<T>(__builtin_fabsf(x));
}

/// These give the larger and the smaller of two integers or floats.
///@{
template <typename T>
T Max(T x, T y) {
  if constexpr (std::is_integral_v<T>) return x < y ? y : x;
  return static_cast<T>(belay::detail::simt::Max(x, y));
}

template <typename T>
T Min(T x, T y) {
  if constexpr (std::is_integral_v<T>) return y < x ? y : x;
  return static_cast<T>(belay::detail::simt::Min(x, y));
}
///@}

enum class SatMode { NO_SAT, SAT };

/// Converts one value to another type. `roundMode` is a RoundMode.
template <typename T, typename U, auto roundMode, SatMode satMode = SatMode::NO_SAT>
T Cast(U x) {
  using belay::detail::Rounding;
  constexpr int kMode = static_cast<int>(roundMode), kEven = 8, kZero = 9;
  constexpr Rounding kRounding = kMode == 0 || kMode == kEven ? Rounding::kNearestEven
                                 : kMode == kZero             ? Rounding::kTruncate
                                                              : static_cast<Rounding>(kMode - 1);
  return belay::detail::simt::Convert<T>(x, kRounding, satMode == SatMode::SAT);
}

}  // namespace AscendC::Simt
