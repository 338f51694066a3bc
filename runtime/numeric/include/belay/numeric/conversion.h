// Conversion of one value between any two real element types, given as data.
#pragma once

#include <cstdint>

#include "belay/export.h"
#include "belay/numeric/rounding.h"

namespace belay::detail {

/// What becomes of a value that the result's type cannot hold. The 4-bit floats and fp8_e8m0_t always clamp, and float
/// and double never do.
enum class Overflow : uint8_t {
  kPass,            ///< An integer keeps its low bits. A float becomes infinite, or NaN if it has no infinity.
  kClamp,           ///< The nearest finite value, and 0 for NaN.
  kClampKeepingNan  ///< The same, but the fp8 types keep NaN.
};

/// The value of the low bits of `bits`. Exact, except that a 64-bit integer rounds to nearest.
BELAY_API double ValueOf(uint64_t bits, DataType type) noexcept;

/// The bits of `value`, rounded once to `type`. fp8_e8m0_t takes the exponent alone, whatever `rounding` is.
BELAY_API uint64_t BitsFor(double value, DataType type, Rounding rounding, Overflow overflow) noexcept;

/// The bits of `dst` for the bits of `src`, rounded once.
BELAY_API uint64_t ConvertBits(uint64_t bits, DataType dst, DataType src, Rounding rounding,
                               Overflow overflow) noexcept;

/// The value of each code of a float of 8 or 4 bits: 256 or 16 entries.
BELAY_API const float* ValuesOf(DataType small_float) noexcept;

}  // namespace belay::detail
