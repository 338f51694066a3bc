// Conversions that clang calls for bfloat16_t and that libgcc 12 lacks.
#include <bit>
#include <cmath>
#include <cstdint>

#include "belay/export.h"
#include "belay/numeric/data_type.h"

using belay::detail::BFloat16;

extern "C" BELAY_API BFloat16 __truncsfbf2(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t rounded = std::isnan(value) ? bits | 0x400000 : bits + 0x7FFF + ((bits >> 16) & 1);
  return std::bit_cast<BFloat16>(static_cast<uint16_t>(rounded >> 16));
}

extern "C" BELAY_API BFloat16 __truncdfbf2(double value) {
  // Rounding to odd first keeps the second rounding from seeing a false tie.
  const auto nearest = static_cast<float>(value);
  auto bits = std::bit_cast<uint32_t>(nearest);
  if (std::isfinite(nearest) && nearest != value && (bits & 1) == 0)
    bits += std::fabs(value) > std::fabs(nearest) ? 1 : -1;
  return __truncsfbf2(std::bit_cast<float>(bits));
}
