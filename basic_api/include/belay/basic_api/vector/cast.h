// Conversions between element types, of tensors and of scalars.
#pragma once

#include "belay/basic_api/vector/detail/half_scale.h"
#include "belay/basic_api/vector/detail/operands.h"
#include "belay/isa/vector_convert.h"

namespace AscendC {

/// RINT sends ties to even and ROUND away from zero. NONE acts as RINT, for the pairs of types that take it.
enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  CAST_EVEN,  ///< This and the next are Simt::Cast's names for RINT and TRUNC.
  CAST_ZERO,
  UNKNOWN = 0xFF
};

}  // namespace AscendC

namespace belay::detail {

/// The scale of a conversion from U to T, if it has one.
template <typename T, typename U>
uint64_t ScaleOfConversion() {
  return kElementTypeOf<T> == DataType::kHalf && kElementTypeOf<U> == DataType::kInt32 ? ReadHalfScale() : 0;
}

/// Any pair of types compiles, as with the vendor's headers: kernels keep such calls in branches that are never taken.
template <typename T, typename U>
void IssueCast(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src, AscendC::RoundMode mode,
               const Lanes& lanes, const AscendC::UnaryRepeatParams& strides = kDenseUnary<T, U>) {
  const VectorRegisters& registers = CurrentCore().vector;
  Issue(VectorConvert{kElementTypeOf<T>, kElementTypeOf<U>, static_cast<CastMode>(mode), DstOperand(dst, strides),
                      SrcOperand(src, strides), lanes, registers.saturation, ScaleOfConversion<T, U>()});
}

}  // namespace belay::detail

namespace AscendC {

/// Converts the first `count` elements to the type of dst. Each pair of types takes only some rounding modes. From
/// float to float it rounds to an integral value, and from int32_t to half it multiplies by the scale given to
/// SetDeqScale.
template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& roundMode, uint32_t count) {
  using namespace belay::detail;
  IssueCast(dst, src, roundMode, LowerCount(count, LanesOfTypes<T, U>()));
}

/// Converts `repeatTime` repeats (at most 255), in the lanes that `mask` selects. Strides count 32-byte blocks.
/// The wider type decides the lanes of a repeat, so the narrower operand is contiguous at a repeat stride of 4 or 2.
template <typename T, typename U, bool isSetMask = true, typename Mask, belay::detail::IfMask<Mask> = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& roundMode, Mask mask,
          uint8_t repeatTime, const UnaryRepeatParams& repeatParams) {
  using namespace belay::detail;
  IssueCast(dst, src, roundMode, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T, U>()), repeatParams);
}

/// Converts one float: to half with CAST_ODD, or to int32_t with CAST_RINT, CAST_ROUND, CAST_FLOOR or CAST_CEIL.
template <typename T, typename U, RoundMode roundMode>
U Cast(T valueIn) {
  using namespace belay::detail;
  constexpr bool kToHalf = std::is_same_v<U, half> && roundMode == RoundMode::CAST_ODD;
  constexpr bool kToInt = std::is_same_v<U, int32_t> && IsAmong(roundMode, RoundMode::CAST_RINT, RoundMode::CAST_ROUND,
                                                                RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL);
  static_assert(std::is_same_v<T, float> && (kToHalf || kToInt),
                "the scalar Cast does not take these types with this rounding mode on " BELAY_ARCH_NAME);
  return RoundTo<U>(valueIn, RoundingOf(static_cast<CastMode>(roundMode)));
}

/// Is the older name of Cast for one float.
template <typename T, typename U, RoundMode roundMode>
U ScalarCast(T valueIn) {
  return Cast<T, U, roundMode>(valueIn);
}

inline bfloat16_t Cast(const float& fVal) { return static_cast<bfloat16_t>(fVal); }
inline float Cast(const bfloat16_t& bVal) { return static_cast<float>(bVal); }
template <typename T, typename U = float,
          typename = std::enable_if_t<belay::detail::IsSmallFloat(belay::detail::kDataTypeOf<T>)>>
U Cast(T bVal) {
  return static_cast<float>(bVal);
}
/// Rounds a float to bfloat16_t, with ties to even.
inline bfloat16_t ToBfloat16(const float& fVal) { return Cast(fVal); }

/// Converts a bfloat16_t or a small float to float, exactly.
template <typename T>
constexpr float ToFloat(const T& bVal) {
  return static_cast<float>(bVal);
}

}  // namespace AscendC
