// What the two halves of belay/machine/vector_function.h share.
#pragma once

#include "belay/machine/report.h"
#include "belay/machine/vector_function.h"
#include "runtime/machine/core.h"

namespace belay::detail {

/// Stops the launch unless the core is in a vector function.
inline Core& CoreInVectorFunction() {
  Core& core = Core::Current();
  if (core.vector_unit().kernels == nullptr) [[unlikely]]
    Fail(FindingKind::kBadParameter, "registers exist only in a __simd_vf__ function or a __VEC_SCOPE__");
  return core;
}

}  // namespace belay::detail
