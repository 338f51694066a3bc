#pragma once

#include "belay/isa/instruction.h"

namespace belay::detail {

/// Copies `bursts` runs of `burst_bytes` bytes. Pitches are in bytes, from the start of one run to the start of the
/// next.
struct BurstCopy {
  Address dst, src;
  uint32_t bursts;
  uint64_t burst_bytes;
  uint64_t dst_pitch, src_pitch;
  uint32_t element_bits;
};

/// A copy belongs to the core that holds its on-chip side.
constexpr Unit UnitOf(const BurstCopy& insn) {
  return UnitOf(OwnerOf(insn.src.memory == Memory::kGlobal ? insn.dst.memory : insn.src.memory));
}

BELAY_API void Describe(const BurstCopy& insn, Footprint& footprint);
BELAY_API void Execute(const BurstCopy& insn);

}  // namespace belay::detail
