// The peers of the row routines: oneDNN's primitives on one thread.
#pragma once

#include <cstdint>
#include <functional>

namespace belay::bench {

using Primitive = std::function<void()>;

Primitive OneDnnSoftmax(float* y, float* x, int64_t rows, int64_t columns);

/// Like LayerNorm, it also stores the mean and the variance of each row.
Primitive OneDnnLayerNorm(float* y, float* x, float* gamma, float* beta, float epsilon, int64_t rows, int64_t columns);

}  // namespace belay::bench
