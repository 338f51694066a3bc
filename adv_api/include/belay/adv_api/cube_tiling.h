#pragma once

#include "belay/tiling_data/cube_tiling.h"

using AscendC::tiling::TCubeTiling;
