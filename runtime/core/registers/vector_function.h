// What the two halves of belay/core/vector_function.h share.
#pragma once

#include "belay/core/report.h"
#include "belay/core/vector_function.h"
#include "runtime/core/core.h"
#include "runtime/core/registers/register_watcher.h"

namespace belay::detail {

/// Stops the launch unless the core is in a vector function.
inline Core& CoreInVectorFunction() {
  Core& core = Core::Current();
  if (core.vector_unit().kernels == nullptr) [[unlikely]]
    Fail(FindingKind::kBadParameter, "registers exist only in a __simd_vf__ function or a __VEC_SCOPE__");
  return core;
}

/// Whether the checker is on, and some register holds undefined bytes.
inline bool FollowsUndefinedData(const VectorUnit& unit) {
  return unit.watcher != nullptr && unit.watcher->has_undefined_registers();
}

}  // namespace belay::detail
