// What a result that its type cannot hold becomes. A core starts with infinities and NaN kept, integer arithmetic
// wrapping, and conversions to integers clamping.
#pragma once

#include <cstdint>

#include "belay/core/control_register.h"
#include "belay/core/core_state.h"
#include "belay/isa/target.h"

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

/// Whether GetCtrlSpr may also name the bits that SetCtrlSpr may not.
inline constexpr PerChip<bool> kReadsAnyControlBit = {false, true};

/// The bits of CTRL from the first to the last, which a kernel must be allowed to name.
template <int8_t kFirstBit, int8_t kLastBit, bool kAllowsAny = false>
constexpr uint64_t ControlField() {
  static_assert(kFirstBit >= 0 && kFirstBit <= kLastBit && kLastBit < 64,
                "startBit and endBit must be a range of CTRL");
  constexpr uint64_t kField = ~uint64_t{0} >> (63 - kLastBit + kFirstBit) << kFirstBit;
  static_assert(kAllowsAny || (kField & ~kTargetChip.reachable_control_bits) == 0,
                "these bits of CTRL cannot be reached on " BELAY_ARCH_NAME);
  return kField;
}

inline void WriteControlField(uint64_t field, uint64_t bits) {
  WriteControl((ReadControl() & ~field) | (bits & field));
}

}  // namespace belay::detail

namespace AscendC {

/// Turns one kind of saturation on or off, for this core's later vector calls.
template <SaturationMode mode>
void SetSaturationFlag(bool enableSat) {
  belay::detail::SaturationFlag<mode>() = enableSat;
}

/// Says whether that kind of saturation is on.
template <SaturationMode mode>
bool GetSaturationFlag() {
  return belay::detail::SaturationFlag<mode>();
}

/// Writes the bits of the control register from `startBit` to `endBit`. The checker warns of a kernel that leaves a bit
/// of saturation changed.
template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value) {
  using namespace belay::detail;
  WriteControlField(ControlField<startBit, endBit>(), static_cast<uint64_t>(value) << startBit);
}

/// Reads the bits of the control register from `startBit` to `endBit`.
template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr() {
  using namespace belay::detail;
  constexpr uint64_t kField = ControlField<startBit, endBit, kReadsAnyControlBit.On(kTargetChip.id)>();
  return static_cast<int64_t>((ReadControl() & kField) >> startBit);
}

/// Gives those bits their documented defaults.
template <int8_t startBit, int8_t endBit>
void ResetCtrlSpr() {
  using namespace belay::detail;
  // The documented default of bit 48 saturates, though a core starts with infinities kept.
  WriteControlField(ControlField<startBit, endBit>(), InitialControl() & ~(uint64_t{1} << 48));
}

}  // namespace AscendC
