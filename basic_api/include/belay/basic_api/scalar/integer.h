// Integer arithmetic and bit counting on the scalar unit.
#pragma once

#include <cstdint>
#include <type_traits>

#include "belay/language/core_intrinsics.h"

namespace AscendC {

/// Divides and rounds up. A divisor of 0 gives 0.
constexpr int32_t CeilDivision(int32_t num1, int32_t num2) {
  return num2 == 0 ? 0 : static_cast<int32_t>((int64_t{num1} + num2 - 1) / num2);
}

/// Each divides and rounds up, in 32 bits. A divisor of 0 gives 0.
///@{
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
///@}
/// Rounds `a` up to a multiple of `b`, in 32 bits.
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }

/// Counts the zero bits above the highest one.
inline int64_t CountLeadingZero(uint64_t valueIn) { return clz(valueIn); }

/// Counts how many bits equal `countValue`.
template <int countValue>
int64_t GetBitCount(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "countValue is 0 or 1");
  return countValue == 1 ? bcnt1(valueIn) : bcnt0(valueIn);
}

/// Gives the position of the lowest bit that equals `countValue`, or -1.
template <int countValue>
int64_t GetSFFValue(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "countValue is 0 or 1");
  return countValue == 1 ? sff1(valueIn) : sff0(valueIn);
}

/// Counts how many bits after the sign repeat it, or -1 if all do.
inline int64_t CountBitsCntSameAsSignBit(int64_t valueIn) { return sflbits(valueIn); }

/// Works out what Simt::UintDiv needs to divide by `divisor`, whose top bit must be clear.
template <typename T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "GetUintDivMagicAndShift takes uint32_t or uint64_t");
  shift = divisor <= 1 ? 0 : 64 - clz(divisor - 1);
  const unsigned __int128 excess = (static_cast<unsigned __int128>(1) << shift) - divisor;
  magic = divisor == 0 ? 0 : static_cast<T>((excess << 8 * sizeof(T)) / divisor + 1);
}

/// These are the older names of CountLeadingZero, GetBitCount and GetSFFValue.
///@{
inline int64_t ScalarCountLeadingZero(uint64_t valueIn) { return clz(valueIn); }

template <int countValue>
int64_t ScalarGetCountOfValue(uint64_t valueIn) {
  return GetBitCount<countValue>(valueIn);
}

template <int countValue>
int64_t ScalarGetSFFValue(uint64_t valueIn) {
  return GetSFFValue<countValue>(valueIn);
}
///@}

}  // namespace AscendC
