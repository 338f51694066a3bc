// What the two halves of belay/core/vector_function.h share.
#pragma once

#include <algorithm>

#include "belay/core/report.h"
#include "belay/core/unset.h"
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

/// For the mask that chooses the lanes of an instruction. It may be null.
inline void CheckMaskIsSet(const VectorUnit& unit, const belay_mask* mask) {
  constexpr uint64_t kUnsetWord = UINT64_MAX / UINT8_MAX * kUnsetByte;
  if (unit.watcher == nullptr || mask == nullptr) return;
  if (std::ranges::all_of(mask->words, [](uint64_t word) { return word == kUnsetWord; })) [[unlikely]] {
    Remark(
        Severity::kError, FindingKind::kUninitialized,
        "nothing has set the mask register that chooses this instruction's lanes; give it a value, as with CreateMask");
  }
}

/// Whether the checker is on, and some register holds undefined bytes.
inline bool FollowsUndefinedData(const VectorUnit& unit) {
  return unit.watcher != nullptr && unit.watcher->has_undefined_registers();
}

}  // namespace belay::detail
