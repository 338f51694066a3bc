// The peer of the add workloads: one vectorised loop over the whole arrays.
#pragma once

#include <cstddef>

namespace belay::bench {

/// `count` is a multiple of 64.
void DirectAdd(float* sum, const float* x, const float* y, size_t count);
void DirectAdd(_Float16* sum, const _Float16* x, const _Float16* y, size_t count);

}  // namespace belay::bench
