// Issues the cube's instructions with what they take from the running core's registers.
#pragma once

#include "belay/isa/fixpipe.h"
#include "belay/machine/capture.h"
#include "belay/machine/issue.h"
#include "belay/machine/report.h"

namespace belay::detail {

/// Where the positions of the sparse matrix at `matrix` in L0B are kept.
inline Address SparsePositionsOf(Address matrix) {
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(matrix.host));
  return OnChipAddress(Memory::kSparseIndex, offset / kElementsPerPositionByte);
}

/// As the two flags of the instruction choose it. They have no effect on the way to L1.
inline ProductLayout ProductLayoutOf(Address dst, bool row_major, bool splits) {
  if (dst.memory != Memory::kGlobal) return ProductLayout::kStrips;
  if (row_major && splits) Fail(FindingKind::kBadParameter, "channel split needs the NZ layout");
  return row_major ? ProductLayout::kRows : splits ? ProductLayout::kSplitStrips : ProductLayout::kStrips;
}

inline void IssueWithRegisters(MatrixMultiply insn) {
  const CoreState& core = CurrentCore();
  if (core.cube.hf32) insn.hf32 = core.cube.hf32_ties_to_zero ? Hf32::kTiesToZero : Hf32::kTiesToEven;
  insn.saturates = core.vector.saturation.floats;
  Issue(insn);
}

inline void IssueWithRegisters(ImageToColumns insn, bool right_feature_map) {
  const CubeRegisters& registers = CurrentCore().cube;
  insn.image = registers.feature_maps[right_feature_map ? 1 : 0];
  insn.padding = registers.padding;
  insn.boundary = registers.l1_boundary;
  insn.repeat = registers.repeat;
  Issue(insn);
}

inline void IssueWithRegisters(ProductStore insn) {
  const CubeRegisters& registers = CurrentCore().cube;
  insn.batch = registers.batch;
  insn.scale = registers.scale;
  insn.scales = OnChipAddress(Memory::kFixpipe, registers.scales_offset);
  insn.atomic = CurrentAtomicMode();
  Issue(insn);
}

}  // namespace belay::detail
