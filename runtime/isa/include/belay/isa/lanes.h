// The geometry that vector instructions share: repeats of up to 256 bytes, a lane mask, and strides in 32-byte blocks.
#pragma once

#include <cstdint>

#include "belay/isa/instruction.h"

namespace belay::detail {

/// Bit i stands for lane i of a repeat.
using LaneMask = unsigned __int128;
inline constexpr uint32_t kMaxLanes = 128;

constexpr LaneMask FirstLanes(uint64_t count) { return count >= kMaxLanes ? ~LaneMask{0} : (LaneMask{1} << count) - 1; }
constexpr LaneMask JoinMask(uint64_t high, uint64_t low) { return (LaneMask{high} << 64) | low; }

/// The lanes of one repeat, which its widest operand decides.
constexpr uint32_t LanesPerRepeat(uint32_t widest_bits) {
  return widest_bits <= 16 ? kMaxLanes : 8 * kRepeatBytes / widest_bits;
}

/// The active lanes of a whole instruction.
struct Lanes {
  /// `repeats` repeats under one mask.
  static constexpr Lanes Masked(LaneMask mask, uint32_t repeats, uint32_t per_repeat) {
    const LaneMask active = mask & FirstLanes(per_repeat);
    return {active, active, active == 0 ? 0 : repeats, per_repeat};
  }

  /// The first `count` lanes, over as many repeats as they need.
  static constexpr Lanes Counted(uint32_t count, uint32_t per_repeat) {
    const uint32_t tail = count % per_repeat;
    return {FirstLanes(per_repeat), FirstLanes(tail == 0 ? per_repeat : tail), CeilDivide(count, per_repeat),
            per_repeat};
  }

  constexpr LaneMask MaskOf(uint32_t repeat) const { return repeat + 1 == repeats ? last_mask : mask; }

  LaneMask mask;       ///< Of every repeat but the last.
  LaneMask last_mask;  ///< Never empty unless `repeats` is 0.
  uint32_t repeats;
  uint32_t per_repeat;
};

/// A vector operand. A type narrower than the instruction's widest fills only the first blocks of each repeat.
struct Operand {
  /// An operand whose lanes follow one another in memory.
  static Operand Dense(Address at, uint32_t bits, uint32_t lanes_per_repeat) {
    return {at, 1, static_cast<uint16_t>(bits * lanes_per_repeat / (8 * kBlockBytes))};
  }

  Address at;
  uint16_t block_stride = 1;                  ///< In blocks, between the blocks of one repeat.
  uint16_t repeat_stride = kBlocksPerRepeat;  ///< In blocks, between the starts of repeats.
};

}  // namespace belay::detail
