// The helpers that come with the vendor's Matmul headers. They are undocumented, and kernels use them.
#pragma once

#include <cstdint>

#include "belay/basic_api/std/type_traits.h"
#include "belay/basic_api/types.h"
#include "belay/chip/target_features.h"
#if BELAY_USES_DAV3510_HEADERS
#include "belay/basic_api/cube/dav3510/loads.h"
#endif

namespace AscendC {

/// Divides and rounds up. A divisor of 0 gives 0.
template <typename T>
constexpr T CeilNoLog(T value, T divisor) {
  return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}

/// Rounds `value` up to a multiple of `unit`.
template <typename T>
constexpr T CeilAlign(T value, T unit) {
  return CeilNoLog(value, unit) * unit;
}

/// Is CeilAlign under another name.
template <typename T>
constexpr T Align(T value, T unit) {
  return CeilAlign<T>(value, unit);
}

/// Divides and rounds up. Arguments of two different types come here, and are cut to 16 bits.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor) { return CeilNoLog(value, divisor); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return CeilAlign<uint16_t>(value, unit); }

template <typename T, typename U>
inline constexpr bool IsSameTypeV = Std::is_same_v<T, U>;
template <typename T, typename... Candidates>
inline constexpr bool IsTypeOneOfV = Std::is_one_of_v<T, Candidates...>;

/// The element type of L0A and L0B. With scales, an 8-bit float has a type of its own there.
template <typename T, bool isMx = false>
struct GetL0DataType {
  using Type = T;
};
#if BELAY_USES_DAV3510_HEADERS
template <>
struct GetL0DataType<fp8_e4m3fn_t, true> {
  using Type = mx_fp8_e4m3_t;
};
template <>
struct GetL0DataType<fp8_e5m2_t, true> {
  using Type = mx_fp8_e5m2_t;
};
#endif

/// Gives the elements in a row of a fractal.
template <typename T>
constexpr int32_t AuxGetC0Size() {
  return 256 / belay::detail::kBitsOf<T>;
}

/// Each says whether a logical position lies in the memory that its name gives.
///@{
constexpr bool PhyPosIsGM(TPosition pos) { return GetPhyType(pos) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition pos) { return GetPhyType(pos) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition pos) { return GetPhyType(pos) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition pos) { return GetPhyType(pos) == Hardware::L0C; }
constexpr bool PhyPosIsL1OrUB(TPosition pos) { return PhyPosIsL1(pos) || PhyPosIsUB(pos); }
///@}

}  // namespace AscendC
