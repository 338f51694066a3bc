// The integer intrinsics of SIMT code, and the makers of its short vectors.
#pragma once

#include "belay/language/thread_types.h"

/// These give the high half of the full product of two integers.
///@{
inline int __mulhi(int x, int y) { return static_cast<int>(int64_t{x} * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return static_cast<long long>(__int128{x} * y >> 64); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned __int128>(x) * y >> 64;
}
///@}
/// Gives the 64-bit product of two 32-bit integers.
inline long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
inline unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }

/// These multiply the low 24 bits of each operand.
///@{
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
inline int __mul24(int x, int y) {
  const auto low = [](int value) { return int64_t{(value & 0xFFFFFF) ^ 0x800000} - 0x800000; };
  return static_cast<int>(low(x) * low(y));
}
///@}

/// These give the mean of two integers, without overflow. The forms with an r round up, and the others down.
///@{
inline int __hadd(int x, int y) { return static_cast<int>((int64_t{x} + y) >> 1); }
inline int __rhadd(int x, int y) { return static_cast<int>((int64_t{x} + y + 1) >> 1); }
inline unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }
///@}

/// These compute |x - y| + z.
///@{
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return (x < y ? y - x : x - y) + z; }
inline unsigned __sad(int x, int y, unsigned z) { return __usad(x ^ 0x80000000U, y ^ 0x80000000U, z); }
///@}

/// Picks four bytes from two words. Byte i of the result is the byte of y:x that the low three bits of digit i of `s`
/// name.
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= ((uint64_t{y} << 32 | x) >> 8 * (s >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}

#define BELAY_SIMT_BIT_COUNTS(T, bits)                                                 \
  inline unsigned T __brev(unsigned T x) { return __builtin_bitreverse##bits(x); }     \
  inline int __clz(T x) { return __builtin_clzg(static_cast<unsigned T>(x), bits); }   \
  inline int __ffs(T x) { return __builtin_ctzg(static_cast<unsigned T>(x), -1) + 1; } \
  inline int __popc(unsigned T x) { return __builtin_popcountg(x); }                   \
  inline int __clz(unsigned T x) { return __clz(static_cast<T>(x)); }                  \
  inline int __ffs(unsigned T x) { return __ffs(static_cast<T>(x)); }                  \
  inline int __popc(T x) { return __popc(static_cast<unsigned T>(x)); }
/// These reverse the bits (__brev), count the leading zeros (__clz), give the place of the lowest one, counted from 1
/// (__ffs), and count the ones (__popc).
///@{
BELAY_SIMT_BIT_COUNTS(int, 32)
BELAY_SIMT_BIT_COUNTS(long, 64)
BELAY_SIMT_BIT_COUNTS(long long, 64)
///@}
#undef BELAY_SIMT_BIT_COUNTS

/// These give the same 32 bits as another type.
///@{
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
///@}

#define BELAY_SIMT_MAKERS(stem, T)                                           \
  inline stem##2 make_##stem##2(T x, T y) { return stem##2 {x, y}; }         \
  inline stem##3 make_##stem##3(T x, T y, T z) { return stem##3 {x, y, z}; } \
  inline stem##4 make_##stem##4(T x, T y, T z, T w) { return stem##4 {x, y, z, w}; }
/// Each makes a short vector from its two, three or four parts.
BELAY_SHORT_VECTORS(BELAY_SIMT_MAKERS)
#undef BELAY_SIMT_MAKERS
