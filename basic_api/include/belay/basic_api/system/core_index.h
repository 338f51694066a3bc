// Where a core stands in its launch, and the other system variables.
#pragma once

#include "belay/basic_api/constants.h"
#include "belay/language/core_intrinsics.h"

namespace AscendC {

/// Gives the number of blocks launched. In a mixed kernel each has a cube core and one or two vector cores.
inline int64_t GetBlockNum() { return get_block_num(); }
/// Gives this core's index among the launch's cores of its kind.
inline int64_t GetBlockIdx() { return belay::detail::CurrentCore().place.index(); }

/// Gives this core's index among its block's cores of its kind.
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
/// Gives the number of this block's cores that are of the calling core's kind.
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
/// Both give the number of this block's cores that are of the calling core's kind, as GetSubBlockNum does.
///@{
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }
///@}

/// Gives the bytes in a block of UB, which is 32.
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

/// Gives the digits of `__CCE_AICORE__`, in hexadecimal.
inline void GetArchVersion(uint32_t& coreVersion) { coreVersion = CoreVersionOf(belay::detail::CurrentCore().arch); }

/// Counts 50 to the microsecond of the host's time, which says nothing about the device's.
inline int64_t GetSystemCycle() { return belay::detail::SystemCycles(); }

/// Gives the host address of the calling code.
__attribute__((noinline)) inline int64_t GetProgramCounter() {
  return reinterpret_cast<int64_t>(__builtin_return_address(0));
}

}  // namespace AscendC
