// Issues a gather or a scatter, and tells the checker of offsets that the device does not take.
#pragma once

#include "belay/core/issue.h"
#include "belay/isa/vector_permute.h"

namespace belay::detail {

BELAY_API void RemarkOnOffsets(const VectorGather& insn) noexcept;
BELAY_API void RemarkOnOffsets(const VectorScatter& insn) noexcept;

template <typename Instruction>
void IssueIndexed(const Instruction& insn) {
  if (CurrentCore().observed && RunsHere(Unit::kVector)) RemarkOnOffsets(insn);
  Issue(insn);
}

}  // namespace belay::detail
