// Where a core stands in its launch, and the other system variables.
#pragma once

#include "belay/basic_api/constants.h"
#include "belay/language/core_intrinsics.h"

namespace AscendC {

/// The number of blocks launched. In a mixed kernel each has a cube core and one or two vector cores.
inline int64_t GetBlockNum() { return get_block_num(); }
/// This core's index among the launch's cores of its kind.
inline int64_t GetBlockIdx() { return belay::detail::CurrentCore().place.index(); }

/// This core's index among its block's cores of its kind.
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
/// The number of those cores.
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

/// The digits of `__CCE_AICORE__`, in hexadecimal.
inline void GetArchVersion(uint32_t& coreVersion) { coreVersion = CoreVersionOf(belay::detail::CurrentCore().arch); }

/// Counts 50 to the microsecond of the host's time, which says nothing about the device's.
inline int64_t GetSystemCycle() { return belay::detail::SystemCycles(); }

__attribute__((noinline)) inline int64_t GetProgramCounter() {
  return reinterpret_cast<int64_t>(__builtin_return_address(0));
}

}  // namespace AscendC
