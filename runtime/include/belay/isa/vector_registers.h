// The special registers that vector instructions read and write.
#pragma once

#include <cstdint>

#include "belay/isa/lanes.h"

namespace belay::detail {

struct VectorRegisters {
  /// The lanes that the mask register selects. In counter mode it holds a count, and `repeats` is ignored.
  constexpr Lanes ActiveLanes(uint32_t repeats, uint32_t per_repeat) const {
    return counter_mode ? Lanes::Counted(static_cast<uint32_t>(mask), per_repeat)
                        : Lanes::Masked(mask, repeats, per_repeat);
  }

  LaneMask mask = ~LaneMask{0};
  bool counter_mode = false;
};

}  // namespace belay::detail
