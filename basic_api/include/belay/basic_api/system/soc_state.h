#pragma once

#include "belay/core/core_state.h"

namespace AscendC {

/// Gives the core a full mask in normal mode, and plain stores. A kernel without a TPipe should start with it.
inline void InitSocState() {
  belay::detail::CoreState& core = belay::detail::CurrentCore();
  core.vector.mask = ~belay::detail::LaneMask{0};
  core.vector.counter_mode = false;
  core.copy.atomic = {};
}

}  // namespace AscendC
