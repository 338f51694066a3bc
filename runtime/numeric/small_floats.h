#pragma once

#include "belay/numeric/conversion.h"

namespace belay::detail {

/// How hybrid rounding decides: it goes outwards if the first `bits` of what is dropped reach `value`.
struct HybridThreshold {
  int bits;
  uint32_t value;
};

uint8_t EncodeSmallFloat(double value, DataType type, Rounding rounding, Overflow overflow, HybridThreshold threshold);

}  // namespace belay::detail
