#include "belay/numeric/conversion.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/numeric/small_floats.h"

namespace belay::detail {
namespace {

/// Holds every value of every integer type.
using Wide = __int128;

uint64_t LowBits(Wide value, DataType type) {
  return static_cast<uint64_t>(value) & (~uint64_t{0} >> (64 - BitsOf(type)));
}

Wide IntegerOf(uint64_t bits, DataType type) {
  const uint32_t unused = 64 - BitsOf(type);
  return IsUnsigned(type) ? Wide{LowBits(bits, type)} : Wide{static_cast<int64_t>(bits << unused) >> unused};
}

uint64_t BitsForInteger(Wide value, DataType type, Overflow overflow) {
  const Wide span = Wide{1} << BitsOf(type);
  const Wide least = IsUnsigned(type) ? 0 : -span / 2;
  return LowBits(overflow == Overflow::kPass ? value : std::clamp(value, least, least + span - 1), type);
}

uint64_t BitsForIntegral(double value, DataType type, Overflow overflow) {
  if (std::isnan(value)) return 0;
  if (std::isinf(value)) overflow = Overflow::kClamp;
  // Past this limit a double has no bits left below the 64th.
  constexpr double kLimit = 0x1p120;
  return BitsForInteger(static_cast<Wide>(std::clamp(value, -kLimit, kLimit)), type, overflow);
}

/// Rounds to the first `digits` significant bits. The result is exact as a double.
double RoundDigits(Wide value, int digits, Rounding rounding) {
  const auto magnitude = static_cast<uint64_t>(value < 0 ? -value : value);
  const int dropped = std::max(static_cast<int>(std::bit_width(magnitude)) - digits, 0);
  const uint64_t kept = magnitude >> dropped;
  // The choice of neighbour depends only on the last bit that is kept, and on those that are not.
  const double tail =
      static_cast<double>(kept % 2) + std::ldexp(static_cast<double>(magnitude - (kept << dropped)), -dropped);
  const double sign = value < 0 ? -1 : 1;
  const double step = std::fabs(RoundToIntegral(sign * tail, rounding)) - static_cast<double>(kept % 2);
  return sign * std::ldexp(static_cast<double>(kept) + step, dropped);
}

HybridThreshold ThresholdOfFloat(uint64_t bits) { return {14, static_cast<uint32_t>(bits & 0x3FFF)}; }

}  // namespace

double ValueOf(uint64_t bits, DataType type) noexcept {
  if (IsSmallFloat(type)) return ValuesOf(type)[LowBits(bits, type)];
  switch (type) {
    case DataType::kHalf:
      return static_cast<float>(std::bit_cast<Half>(static_cast<uint16_t>(bits)));
    case DataType::kBFloat16:
      return std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
    case DataType::kFloat:
      return std::bit_cast<float>(static_cast<uint32_t>(bits));
    case DataType::kDouble:
      return std::bit_cast<double>(bits);
    default:
      return static_cast<double>(IntegerOf(bits, type));
  }
}

uint64_t BitsFor(double value, DataType type, Rounding rounding, Overflow overflow) noexcept {
  if (IsSmallFloat(type))
    return EncodeSmallFloat(value, type, rounding, overflow,
                            ThresholdOfFloat(std::bit_cast<uint32_t>(static_cast<float>(value))));
  if (!IsFloat(type)) return BitsForIntegral(RoundToIntegral(value, rounding), type, overflow);
  if (type == DataType::kDouble) return std::bit_cast<uint64_t>(value);
  const auto rounded = static_cast<float>(RoundToFormat(value, FormatOf(type), rounding));
  if (type == DataType::kFloat) return std::bit_cast<uint32_t>(rounded);
  const auto bits = type == DataType::kHalf ? std::bit_cast<uint16_t>(static_cast<Half>(rounded))
                                            : static_cast<uint16_t>(std::bit_cast<uint32_t>(rounded) >> 16);
  return overflow == Overflow::kPass ? bits : SaturateBits(bits, type);
}

uint64_t ConvertBits(uint64_t bits, DataType dst, DataType src, Rounding rounding, Overflow overflow) noexcept {
  if (IsInteger(src)) {
    const Wide value = IntegerOf(bits, src);
    if (IsInteger(dst)) return BitsForInteger(value, dst, overflow);
    // Rounding to odd first cannot change what a narrower type makes of it.
    return BitsFor(RoundDigits(value, 53, dst == DataType::kDouble ? rounding : Rounding::kOdd), dst, rounding,
                   overflow);
  }
  if (src == DataType::kHalf && dst == DataType::kHiFloat8)
    return EncodeSmallFloat(ValueOf(bits, src), dst, rounding, overflow, {2, static_cast<uint32_t>(bits % 2 * 2 + 1)});
  return BitsFor(ValueOf(bits, src), dst, rounding, overflow);
}

}  // namespace belay::detail
