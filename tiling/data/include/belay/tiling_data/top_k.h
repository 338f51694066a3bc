#pragma once

#include "belay/tiling_data/routine_tilings.h"

namespace AscendC {

/// In the small mode a row has 32 elements and indices of its own, and the rows of the result are not padded.
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

}  // namespace AscendC
