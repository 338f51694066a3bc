// Conversions between registers.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/lower.h"

namespace belay::detail::reg {

/// The types that a register of `src` converts to.
constexpr TypeSet CastTargetsOf(DataType src) {
  switch (src) {
    case DataType::kInt4Pair:
      return {DataType::kInt16, DataType::kHalf, DataType::kBFloat16};
    case DataType::kInt8:
      return {DataType::kInt16, DataType::kHalf, DataType::kInt32};
    case DataType::kUint8:
      return {DataType::kUint16, DataType::kHalf, DataType::kUint32};
    case DataType::kFloat4E2M1:
    case DataType::kFloat4E1M2:
    case DataType::kFloat8E8M0:
      return {DataType::kBFloat16};
    case DataType::kHiFloat8:
      return {DataType::kHalf, DataType::kFloat};
    case DataType::kFloat8E4M3:
    case DataType::kFloat8E5M2:
      return {DataType::kFloat};
    case DataType::kInt16:
      return {DataType::kInt4Pair, DataType::kUint8,  DataType::kHalf,
              DataType::kInt32,    DataType::kUint32, DataType::kFloat};
    case DataType::kUint16:
      return {DataType::kUint8, DataType::kUint32};
    case DataType::kHalf:
      return {DataType::kInt4Pair, DataType::kInt8,     DataType::kUint8, DataType::kHiFloat8,
              DataType::kInt16,    DataType::kBFloat16, DataType::kInt32, DataType::kFloat};
    case DataType::kBFloat16:
      return {DataType::kFloat4E2M1, DataType::kFloat4E1M2, DataType::kFloat8E8M0,
              DataType::kHalf,       DataType::kInt32,      DataType::kFloat};
    case DataType::kInt32:
      return {DataType::kUint8, DataType::kInt16, DataType::kUint16, DataType::kFloat, DataType::kInt64};
    case DataType::kUint32:
      return {DataType::kUint8, DataType::kInt16, DataType::kUint16};
    case DataType::kFloat:
      return {DataType::kHiFloat8, DataType::kFloat8E5M2, DataType::kFloat8E4M3, DataType::kInt16,
              DataType::kHalf,     DataType::kBFloat16,   DataType::kInt32,      DataType::kInt64};
    case DataType::kInt64:
      return {DataType::kInt32, DataType::kFloat};
    default:
      return {};
  }
}

constexpr uint8_t RoundingCodeOf(AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  return mode == RoundMode::CAST_NONE || mode == RoundMode::UNKNOWN ? BELAY_RN : static_cast<int>(mode) - 1;
}

}  // namespace belay::detail::reg

namespace AscendC::Reg {

/// Converts each active lane to another type, with the layout, the saturation and the rounding that the trait gives.
/// The wider type decides the number of lanes. The mask selects among the elements of srcReg, so widening the odd
/// halves needs a mask for 16-bit lanes.
template <typename T = DefaultType, typename U = DefaultType, const CastTrait& trait = castTrait, typename S,
          typename V>
void Cast(S& dstReg, V& srcReg, MaskReg& mask) {
  using namespace belay::detail::reg;
  static_assert(Holds<T, S>(CastTargetsOf(kTypeOf<V>)) && Holds<U, V>({kTypeOf<V>}),
                "Cast does not convert between these register types on dav-3510");
  constexpr belay_reg_conversion kConversion = {
      static_cast<uint8_t>(kTypeOf<S>), static_cast<uint8_t>(kTypeOf<V>),
      static_cast<uint8_t>(FlagsOf(trait.mrgMode) | (trait.satMode == SatMode::SAT ? BELAY_REG_SATURATES : 0)),
      RoundingCodeOf(trait.roundMode),
      static_cast<uint8_t>(trait.layoutMode == RegLayout::UNKNOWN ? RegLayout::ZERO : trait.layoutMode)};
  if constexpr (kIsPair<S> || kIsPair<V>) {
    belay::detail::ConvertPair(kConversion, &dstReg, &srcReg, mask);
  } else {
    belay_reg_convert(kConversion, &dstReg, &srcReg, &mask);
  }
}

/// Rounds to an integral value of the same type.
template <typename T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
void Truncate(S& dstReg, S& srcReg, MaskReg& mask) {
  using namespace belay::detail::reg;
  BELAY_REG_REQUIRE(Truncate, T, S, kAllFloats);
  static_assert(belay::detail::IsAmong(roundMode, RoundMode::CAST_RINT, RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL,
                                       RoundMode::CAST_ROUND, RoundMode::CAST_TRUNC),
                "Truncate takes CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC");
  BELAY_REG_REQUIRE_ZEROING(Truncate, mode);
  Compute<S>(BELAY_REG_ROUND, FlagsOf(mode), &dstReg, &srcReg, nullptr, &mask, RoundingCodeOf(roundMode));
}

/// Multiplies floats, and converts them to half as CAST_ROUND does.
template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2, RegLayout layout = RegLayout::ZERO,
          typename T3, typename T4>
void MulsCast(T3& dstReg, T4& srcReg, T2 scalarValue, MaskReg& mask) {
  BELAY_REG_REQUIRE(MulsCast, T0, T3, {belay::detail::DataType::kHalf});
  BELAY_REG_REQUIRE(MulsCast, T1, T4, {belay::detail::DataType::kFloat});
  belay_reg_scale_to_halves(layout == RegLayout::ONE, &dstReg, &srcReg, scalarValue, &mask);
}

}  // namespace AscendC::Reg
