// The library's tiling structs under the names that kernels use, for headers that host code includes too.
#pragma once

#include "belay/tiling_data/cube_tiling.h"
#include "belay/tiling_data/hccl_tiling.h"
#include "belay/tiling_data/routine_tilings.h"
#include "belay/tiling_data/softmax_tiling.h"

using AscendC::tiling::TCubeTiling;
