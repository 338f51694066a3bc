#pragma once

#include "belay/machine/core_state.h"

namespace AscendC {

/// The number of blocks launched. In a mixed kernel each has a cube core and one or two vector cores.
inline int64_t GetBlockNum() { return belay::detail::CurrentCore().place.block_count; }

/// This core's index among the launch's cores of its kind.
inline int64_t GetBlockIdx() { return belay::detail::CurrentCore().place.index(); }

}  // namespace AscendC
