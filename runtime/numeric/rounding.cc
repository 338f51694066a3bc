#include "belay/numeric/rounding.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace belay::detail {
namespace {

bool IsOdd(double integral) { return std::fmod(integral, 2) != 0; }

/// Whether an inexact value goes to its neighbour that is further from zero than `inner`.
bool RoundsOutwards(double value, double inner, Rounding rounding) {
  const double excess = std::fabs(value - inner);
  switch (rounding) {
    case Rounding::kNearestEven:
      return excess > 0.5 || (excess == 0.5 && IsOdd(inner));
    case Rounding::kNearestAway:
    case Rounding::kHybrid:
      return excess >= 0.5;
    case Rounding::kFloor:
      return value < 0;
    case Rounding::kCeil:
      return value > 0;
    case Rounding::kOdd:
      return !IsOdd(inner);
    case Rounding::kTruncate:
      break;
  }
  return false;
}

}  // namespace

double RoundToIntegral(double value, Rounding rounding) noexcept {
  const double inner = std::trunc(value);
  return inner != value && RoundsOutwards(value, inner, rounding) ? inner + std::copysign(1.0, value) : inner;
}

double RoundToFormat(double value, const FloatFormat& format, Rounding rounding) noexcept {
  if (!std::isfinite(value) || value == 0) return value;
  const int last_place = std::max(std::ilogb(value), format.min_exponent) - format.fraction_bits;
  const double rounded = std::ldexp(RoundToIntegral(std::ldexp(value, -last_place), rounding), last_place);
  if (std::fabs(rounded) <= format.max) return rounded;
  const bool stays_finite = rounding == Rounding::kTruncate || rounding == Rounding::kOdd ||
                            rounding == (value > 0 ? Rounding::kFloor : Rounding::kCeil);
  return std::copysign(stays_finite ? format.max : std::numeric_limits<double>::infinity(), value);
}

int64_t RoundToInteger(double value, IntegerRange range, Rounding rounding) noexcept {
  if (std::isnan(value)) return 0;
  const double rounded = RoundToIntegral(value, rounding);
  if (rounded >= static_cast<double>(range.max)) return range.max;
  return rounded <= static_cast<double>(range.min) ? range.min : static_cast<int64_t>(rounded);
}

double StandInFor(int64_t value) noexcept {
  constexpr int64_t kExactLimit = int64_t{1} << std::numeric_limits<double>::digits;
  constexpr int64_t kLostBits = 0x7FF;
  if ((value >= -kExactLimit && value <= kExactLimit) || (value & kLostBits) == 0) return static_cast<double>(value);
  // Rounding to odd keeps the value strictly between the same two neighbours of any narrower type.
  return static_cast<double>((value & ~kLostBits) | (kLostBits + 1));
}

}  // namespace belay::detail
