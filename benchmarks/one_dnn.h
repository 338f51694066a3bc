// The peers of the row routines, of convolution and of the int8 product: oneDNN's primitives on one thread.
#pragma once

#include <cstdint>
#include <functional>

namespace belay::bench {

using Primitive = std::function<void()>;

Primitive OneDnnSoftmax(float* y, float* x, int64_t rows, int64_t columns);

/// Like LayerNorm, it also stores the mean and the variance of each row.
Primitive OneDnnLayerNorm(float* y, float* x, float* gamma, float* beta, float epsilon, int64_t rows, int64_t columns);

/// c = a * b, for square row-major matrices of signed bytes.
Primitive OneDnnProduct(int32_t* c, int8_t* a, int8_t* b, int64_t size);

/// A filter of 3 by 3 by 3 with a padding of 1, on floats in the layouts that oneDNN likes best. It brings its own
/// data.
Primitive OneDnnConvolution(int64_t channels, int64_t depth, int64_t edge);

}  // namespace belay::bench
