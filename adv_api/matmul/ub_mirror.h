// Moves a Matmul's operands and results between UB and the cube core, by way of the system workspace.
#pragma once

#include "belay/adv_api/matmul/detail/matmul_object.h"

namespace belay::detail::gemm {

/// A cube core cannot reach UB. Each vector core has a copy of its UB in the system workspace, and this is the place of
/// `in_ub` there.
Address MirrorOf(const LocalOperand& in_ub);

/// Copies an operand to its mirror, once the vector unit has written it.
Address CopyToMirror(const LocalOperand& in_ub);

/// Copies results from global memory to UB, after the vector unit has finished with what was there.
void CopyToUb(const LocalOperand& to, Address from, uint32_t element_bits);

}  // namespace belay::detail::gemm
