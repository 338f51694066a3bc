// The queries and switches of the core that dav-3510 adds.
#pragma once

#include "belay/basic_api/constants.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/vector/saturation.h"
#include "belay/language/core_intrinsics.h"

namespace AscendC {

constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

/// 3 KiB that the scalar units of a block share.
inline void* GetSsbufBaseAddr() { return belay::detail::CurrentCore().shared_buffer; }

/// Waits for every pipe, unless `count` is 0.
template <int count = 1>
void Nop() {
  if constexpr (count > 0) pipe_barrier(PIPE_ALL);
}

/// Whether a register conversion saturates as its own trait says, or as CTRL does.
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy strategy>
void SetSaturationStrategy() {
  SetCtrlSpr<60, 60>(static_cast<int64_t>(strategy));
}
inline OverrideStrategy GetSaturationStrategy() { return static_cast<OverrideStrategy>(GetCtrlSpr<60, 60>()); }

}  // namespace AscendC
