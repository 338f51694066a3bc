#pragma once

#include <limits>

#include "belay/basic_api/tensor/local_tensor.h"

namespace belay::detail {

/// The members of std::numeric_limits that NumericLimits needs, which the standard library lacks for 16-bit floats.
template <typename T>
struct Limits : std::numeric_limits<T> {};

template <>
struct Limits<Half> {
  static constexpr Half max() { return __FLT16_MAX__; }
  static constexpr Half lowest() { return -__FLT16_MAX__; }
  static constexpr Half min() { return __FLT16_MIN__; }
  static constexpr Half denorm_min() { return __FLT16_DENORM_MIN__; }
  static constexpr Half infinity() { return __builtin_inff16(); }
  static constexpr Half quiet_NaN() { return __builtin_nanf16(""); }
  static constexpr Half signaling_NaN() { return __builtin_nansf16(""); }
};

template <>
struct Limits<BFloat16> {
  static constexpr BFloat16 Of(uint16_t bits) { return __builtin_bit_cast(BFloat16, bits); }
  static constexpr BFloat16 max() { return Of(0x7F7F); }
  static constexpr BFloat16 lowest() { return Of(0xFF7F); }
  static constexpr BFloat16 min() { return Of(0x0080); }
  static constexpr BFloat16 denorm_min() { return Of(1); }
  static constexpr BFloat16 infinity() { return Of(0x7F80); }
  static constexpr BFloat16 quiet_NaN() { return Of(0x7FC0); }
  static constexpr BFloat16 signaling_NaN() { return Of(0x7FA0); }
};

}  // namespace belay::detail

/// Each limit as a scalar, and as a fill of `count` elements.
#define BELAY_LIMIT(Name, exists, value)                                   \
  static constexpr T Name() {                                              \
    static_assert(exists, "NumericLimits has no " #Name " for this type"); \
    return value;                                                          \
  }                                                                        \
  static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }

namespace AscendC {

template <typename T>
class NumericLimits {
  using Limits = belay::detail::Limits<T>;
  static constexpr bool kIsReal = SupportType<T, half, float, bfloat16_t>();
  static constexpr bool kIsNumber = kIsReal || Std::is_integral_v<T>;

 public:
  /// Each gives a limit of T, or fills the first `count` elements of dst with it. For a floating type, Min is the least
  /// positive normal value. The last five exist only for floating types.
  ///@{
  BELAY_LIMIT(Max, kIsNumber, Limits::max())
  BELAY_LIMIT(Lowest, kIsNumber, Limits::lowest())
  BELAY_LIMIT(Min, kIsNumber, Limits::min())
  BELAY_LIMIT(DeNormMin, kIsReal, Limits::denorm_min())
  BELAY_LIMIT(Infinity, kIsReal, Limits::infinity())
  BELAY_LIMIT(NegativeInfinity, kIsReal, -Limits::infinity())
  BELAY_LIMIT(QuietNaN, kIsReal, Limits::quiet_NaN())
  BELAY_LIMIT(SignalingNaN, kIsReal, Limits::signaling_NaN())
  ///@}
};

}  // namespace AscendC

#undef BELAY_LIMIT
