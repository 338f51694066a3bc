// The queries and switches of the core that dav-3510 adds.
#pragma once

#include "belay/basic_api/constants.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/vector/saturation.h"
#include "belay/language/core_intrinsics.h"

/// Kernels compare types with this one. No call takes it.
struct hifloat4x2_t {
  uint8_t belay_bits;
};

namespace belay::detail {

/// What belay-cc puts in a cast to an `__ssbuf__` pointer, to which a small number is an offset.
template <typename T>
void* InSharedBuffer(T address) {
  const auto number = (uintptr_t)address;
  return number < kSharedBufferBytes ? CurrentCore().shared_buffer + number : reinterpret_cast<void*>(number);
}

}  // namespace belay::detail

namespace AscendC {

/// Both give the size of UB in bytes.
///@{
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }
///@}

/// Gives the address of 3 KiB that the scalar units of a block share.
inline void* GetSsbufBaseAddr() { return belay::detail::CurrentCore().shared_buffer; }

/// Waits for every pipe, unless `count` is 0.
template <int count = 1>
void Nop() {
  if constexpr (count > 0) pipe_barrier(PIPE_ALL);
}

/// Whether a register conversion saturates as its own trait says, or as CTRL does.
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

/// Chooses whether a register conversion saturates as its own trait says, or as CTRL does. It writes bit 60 of CTRL,
/// and the checker warns of a kernel that leaves that changed.
template <OverrideStrategy strategy>
void SetSaturationStrategy() {
  SetCtrlSpr<60, 60>(static_cast<int64_t>(strategy));
}
/// Reads that choice.
inline OverrideStrategy GetSaturationStrategy() { return static_cast<OverrideStrategy>(GetCtrlSpr<60, 60>()); }

}  // namespace AscendC
