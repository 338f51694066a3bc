#pragma once

#include "belay/language/pipes.h"
#include "belay/machine/issue.h"

namespace AscendC {

/// Finishes the earlier instructions of one pipe before its later ones start. PIPE_ALL orders every pipe.
template <pipe_t pipe>
void PipeBarrier() {
  belay::detail::Issue(belay::detail::BarrierOf(pipe));
}

}  // namespace AscendC
