// The special registers that vector instructions read and write.
#pragma once

#include <cstdint>

#include "belay/isa/lanes.h"
#include "belay/isa/vector_results.h"

namespace belay::detail {

/// What a result that its type cannot hold becomes. These are bits of the CTRL register.
struct Saturation {
  bool floats = false;     ///< half and bfloat16_t: the largest finite value for an infinity, and 0 for NaN.
  bool integers = false;   ///< Integer arithmetic clamps. Otherwise it wraps.
  bool casts = true;       ///< A conversion to an integer type clamps. Otherwise it keeps the low bits.
  bool keeps_nan = false;  ///< While floats saturate, the fp8 types still keep NaN.
  bool is_global = true;   ///< A register conversion obeys the flags above, and not its own mode.
};

struct VectorRegisters {
  /// The lanes that the mask register selects. In counter mode it holds a count, and `repeats` is ignored.
  constexpr Lanes ActiveLanes(uint32_t repeats, uint32_t per_repeat) const {
    return counter_mode ? Lanes::Counted(static_cast<uint32_t>(mask), per_repeat)
                        : Lanes::Masked(mask, repeats, per_repeat);
  }

  LaneMask mask = ~LaneMask{0};
  bool counter_mode = false;
  Saturation saturation;
  /// CMPMASK: the result of a comparison. A selection may find a scalar or its selector's UB offset here instead.
  LaneMask compare_mask = 0;
  /// DEQSCALE: a half, a DequantParameters word, or the number of the UB block at which 16 such words start.
  uint64_t deq_scale = 0;
  VectorResults results;
  /// VA0 to VA7: offsets in UB, for a transposition of blocks.
  uint32_t block_addresses[8][kBlocksPerRepeat] = {};
};

}  // namespace belay::detail
