// Issues the cube's instructions with what they take from the running core's registers.
#pragma once

#include "belay/core/capture.h"
#include "belay/core/issue.h"
#include "belay/core/report.h"
#include "belay/isa/fixpipe.h"

namespace belay::detail {

/// Where the positions of the sparse matrix at `matrix` in L0B are kept.
inline Address SparsePositionsOf(Address matrix) {
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(matrix.host));
  return OnChipAddress(Memory::kSparseIndex, offset / kElementsPerPositionByte);
}

/// Where the scales of the operand at `operand` in L0A or L0B are kept.
inline Address ScalesOf(Address operand) {
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(operand.host));
  return OnChipAddress(operand.memory == Memory::kL0A ? Memory::kScalesA : Memory::kScalesB,
                       offset / kOperandBytesPerScale);
}

/// As the two flags of the instruction choose it. On dav-2201 they have no effect on the way to L1.
inline ProductLayout ProductLayoutOf(Address dst, bool row_major, bool splits) {
  if (dst.memory != Memory::kGlobal && !CurrentCore().chip().has_extended_fixpipe) return ProductLayout::kStrips;
  if (row_major && splits) Fail(FindingKind::kBadParameter, "channel split needs the NZ layout");
  return row_major ? ProductLayout::kRows : splits ? ProductLayout::kSplitStrips : ProductLayout::kStrips;
}

/// Makes a product take the scales that were loaded with its operands.
inline void TakeScales(MatrixMultiply& insn) {
  if (insn.k % (2 * kElementsPerScale) != 0 && RunsHere(Unit::kCube))
    Fail(FindingKind::kBadParameter, "k is %u, and with scales must be a multiple of 64", insn.k);
  insn.lhs_scales = ScalesOf(insn.lhs);
  insn.rhs_scales = ScalesOf(insn.rhs);
}

inline void IssueWithRegisters(MatrixMultiply insn) {
  const CoreState& core = CurrentCore();
  if (core.cube.hf32) insn.hf32 = core.cube.hf32_ties_to_zero ? Hf32::kTiesToZero : Hf32::kTiesToEven;
  insn.saturates = core.vector.saturation.floats;
  insn.lhs_is_nz = core.chip().l0a_is_nz;
  insn.hf32_fraction_bits = core.chip().hf32_fraction_bits;
  if (core.chip().has_small_floats) {
    const bool is_e4m3 = insn.type == DataType::kFloat8E4M3 && insn.type_of_rhs() == insn.type && !insn.is_scaled();
    if (is_e4m3 && core.cube.fp8_is_hifloat) insn.type = insn.rhs_type = DataType::kHiFloat8;
  }
  Issue(insn);
}

inline void IssueWithRegisters(ImageToColumns insn, bool right_feature_map) {
  const CubeRegisters& registers = CurrentCore().cube;
  insn.image = registers.feature_maps[right_feature_map ? 1 : 0];
  insn.padding = registers.padding;
  insn.boundary = registers.l1_boundary;
  insn.left_is_nz = CurrentCore().chip().l0a_is_nz;
  insn.repeat = right_feature_map && registers.right_repeat.dst_stride != 0 ? registers.right_repeat : registers.repeat;
  Issue(insn);
}

/// Which of a block's vector cores a store to UB goes to: one of them, or half to each.
enum class UbTarget : uint8_t { kFirst, kSecond, kHalfOfRowsEach, kHalfOfColumnsEach };

BELAY_API void IssueToUb(ProductStore insn, UbTarget target) noexcept;

inline void IssueWithRegisters(ProductStore insn, UbTarget target = UbTarget::kFirst) {
  const CubeRegisters& registers = CurrentCore().cube;
  insn.batch = registers.batch;
  insn.scale = registers.scale;
  insn.scales = OnChipAddress(Memory::kFixpipe, registers.scales_offset);
  insn.atomic = CurrentAtomicMode();
  insn.keeps_nan = CurrentCore().vector.saturation.keeps_nan;
  insn.slope = registers.slope;
  insn.slopes = OnChipAddress(Memory::kFixpipe, registers.slopes_offset);
  insn.dst.memory == Memory::kUb ? IssueToUb(insn, target) : Issue(insn);
}

}  // namespace belay::detail
