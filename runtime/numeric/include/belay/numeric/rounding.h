// Rounding of one value to any element type, in every mode. Nothing here reads the host's rounding mode register.
#pragma once

#include <cstdint>

#include "belay/export.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

enum class Rounding : uint8_t {
  kNearestEven,
  kFloor,
  kCeil,
  kNearestAway,
  kTruncate,
  kOdd,  ///< An inexact result takes whichever neighbour has its last bit set.
  /// Only to hifloat8_t: ties away near 1, and elsewhere against a threshold made of the source's last bits.
  kHybrid,
};

/// A binary floating-point type with subnormals.
struct FloatFormat {
  int fraction_bits;
  int min_exponent;  ///< Of the least normal number.
  double max;
};

/// `type` is half, bfloat16_t or float.
constexpr FloatFormat FormatOf(DataType type) {
  if (type == DataType::kHalf) return {10, -14, 0x1.FFCp15};
  return type == DataType::kBFloat16 ? FloatFormat{7, -126, 0x1.FEp127} : FloatFormat{23, -126, 0x1.FFFFFEp127};
}

struct IntegerRange {
  int64_t min, max;
};

/// `type` is any integer type but uint64_t.
constexpr IntegerRange RangeOf(DataType type) {
  const auto signed_max = static_cast<int64_t>((uint64_t{1} << (BitsOf(type) - 1)) - 1);
  return IsUnsigned(type) ? IntegerRange{0, 2 * signed_max + 1} : IntegerRange{-signed_max - 1, signed_max};
}

BELAY_API double RoundToIntegral(double value, Rounding rounding) noexcept;

/// The result is a value of `format`. Overflow follows IEEE 754: it gives infinity unless the mode rounds inwards.
BELAY_API double RoundToFormat(double value, const FloatFormat& format, Rounding rounding) noexcept;

/// Clamps to `range`. NaN gives 0.
BELAY_API int64_t RoundToInteger(double value, IntegerRange range, Rounding rounding) noexcept;

/// A double that rounds to float or any narrower type exactly as `value` itself would, in every mode.
BELAY_API double StandInFor(int64_t value) noexcept;

/// Rounds once to T. An integer result saturates.
template <typename T>
T RoundTo(double value, Rounding rounding = Rounding::kNearestEven) {
  constexpr DataType kType = kDataTypeOf<T>;
  if constexpr (IsFloat(kType)) {
    return static_cast<T>(static_cast<float>(RoundToFormat(value, FormatOf(kType), rounding)));
  } else {
    return static_cast<T>(RoundToInteger(value, RangeOf(kType), rounding));
  }
}

/// What saturating mode makes of a half or bfloat16_t: an infinity becomes the largest finite value, and NaN zero.
constexpr uint16_t SaturateBits(uint16_t bits, DataType type) {
  const uint16_t infinity = type == DataType::kHalf ? 0x7C00 : 0x7F80;
  const uint16_t magnitude = bits & 0x7FFF;
  return magnitude > infinity ? 0 : bits - (magnitude == infinity ? 1 : 0);
}

}  // namespace belay::detail
