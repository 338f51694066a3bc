// The mask register, which a vector call with `isSetMask = false` reads in place of its own `mask` argument.
#pragma once

#include <cstdint>

#include "belay/basic_api/types.h"
#include "belay/core/core_state.h"

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

/// Switches to counter mode: from now on the mask is a number of elements, and `repeatTime` is ignored. The checker
/// reports an error if the kernel ends in this mode.
inline void SetMaskCount() { belay::detail::CurrentCore().vector.counter_mode = true; }
/// Switches back to normal mode, in which the mask has a bit for each lane.
inline void SetMaskNorm() { belay::detail::CurrentCore().vector.counter_mode = false; }

/// Selects every lane. The mode stays as it is.
inline void ResetMask() { belay::detail::CurrentCore().vector.mask = ~belay::detail::LaneMask{0}; }

/// Sets the mask register to a bit for each lane. In counter mode, `maskLow` is the number of elements. `mode` does not
/// switch the mode.
template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  belay::detail::CurrentCore().vector.mask = belay::detail::JoinMask(maskHigh, maskLow);
}

/// The first `len` lanes of each repeat or, with MaskMode::COUNTER, `len` elements in all.
template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len) {
  using namespace belay::detail;
  const auto count = static_cast<uint32_t>(len);
  CurrentCore().vector.mask = mode == MaskMode::COUNTER ? LaneMask{count} : FirstLanes(count);
}

}  // namespace AscendC
