#pragma once

#include "tiling/matmul/problem.h"

namespace belay::detail {

/// The tiling whose busiest core has the least to do. Throws NoTiling.
CubeTiling FindTiling(const MatmulRequest& request);

}  // namespace belay::detail
