// The rounding helpers that come with the vendor's Matmul headers. They are undocumented, and kernels use them.
#pragma once

#include <cstdint>

namespace AscendC {

/// 0 for a divisor of 0.
template <typename T>
constexpr T CeilNoLog(T value, T divisor) {
  return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T CeilAlign(T value, T unit) {
  return CeilNoLog(value, unit) * unit;
}

// Arguments of two different types come here.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor) { return CeilNoLog(value, divisor); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return CeilAlign<uint16_t>(value, unit); }

}  // namespace AscendC
