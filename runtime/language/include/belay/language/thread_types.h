// The types and variables that the vendor's compiler provides for SIMT code.
#pragma once

#include "belay/core/thread_index.h"
#include "belay/language/element_types.h"

/// Applies X to the stem of each family of short vectors, and to its element type.
#define BELAY_SHORT_VECTORS(X) \
  X(char, signed char)         \
  X(uchar, unsigned char)      \
  X(short, short)              \
  X(ushort, unsigned short)    \
  X(int, int)                  \
  X(uint, unsigned)            \
  X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long) X(float, float)

#define BELAY_SHORT_VECTOR(name, T, count) typedef T name __attribute__((ext_vector_type(count)));
#define BELAY_SHORT_VECTOR_FAMILY(stem, T) \
  BELAY_SHORT_VECTOR(stem##2, T, 2) BELAY_SHORT_VECTOR(stem##3, T, 3) BELAY_SHORT_VECTOR(stem##4, T, 4)
BELAY_SHORT_VECTORS(BELAY_SHORT_VECTOR_FAMILY)
BELAY_SHORT_VECTOR(half2, half, 2)
BELAY_SHORT_VECTOR(bfloat16x2_t, bfloat16_t, 2)
#undef BELAY_SHORT_VECTOR_FAMILY
#undef BELAY_SHORT_VECTOR

namespace belay::detail {

template <typename T>
struct alignas(2) SmallFloatPair {
  T x, y;
};

}  // namespace belay::detail

using float8_e4m3x2_t = belay::detail::SmallFloatPair<float8_e4m3_t>;
using float8_e5m2x2_t = belay::detail::SmallFloatPair<float8_e5m2_t>;
using hifloat8x2_t = belay::detail::SmallFloatPair<hifloat8_t>;
