// What a result that its type cannot hold becomes. A core starts with infinities and NaN kept, integer arithmetic
// wrapping, and conversions to integers clamping.
#pragma once

#include <cstdint>

#include "belay/machine/core_state.h"
#include "belay/machine/target.h"

namespace AscendC {

enum class SaturationMode : uint8_t {
  FLOAT,  ///< half and bfloat16_t results: an infinity becomes the largest finite value, and NaN zero.
  FLOAT8,
  INT,   ///< Integer arithmetic.
  CAST,  ///< Conversions to an integer type.
};

}  // namespace AscendC

namespace belay::detail {

template <AscendC::SaturationMode kMode>
bool& SaturationFlag() {
  using AscendC::SaturationMode;
  static_assert(kMode != SaturationMode::FLOAT8, "there is no SaturationMode::FLOAT8 on " BELAY_ARCH_NAME);
  Saturation& flags = CurrentCore().vector.saturation;
  return kMode == SaturationMode::FLOAT ? flags.floats : kMode == SaturationMode::INT ? flags.integers : flags.casts;
}

/// The one field of CTRL that a kernel may name. The bit is set while floats do not saturate.
template <int8_t kFirstBit, int8_t kLastBit>
bool& SaturationFlagInCtrl() {
  static_assert(kFirstBit == 48 && kLastBit == 48, "only bit 48 of CTRL can be reached on " BELAY_ARCH_NAME);
  return CurrentCore().vector.saturation.floats;
}

}  // namespace belay::detail

namespace AscendC {

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat) {
  belay::detail::SaturationFlag<mode>() = enableSat;
}

template <SaturationMode mode>
bool GetSaturationFlag() {
  return belay::detail::SaturationFlag<mode>();
}

template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value) {
  belay::detail::SaturationFlagInCtrl<startBit, endBit>() = (value & 1) == 0;
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr() {
  return belay::detail::SaturationFlagInCtrl<startBit, endBit>() ? 0 : 1;
}

template <int8_t startBit, int8_t endBit>
void ResetCtrlSpr() {
  belay::detail::SaturationFlagInCtrl<startBit, endBit>() = belay::detail::Saturation().floats;
}

}  // namespace AscendC
