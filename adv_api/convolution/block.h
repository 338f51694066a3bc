// One block of a convolution's product, from global memory to L0C and back. Each buffer is single, so the pipes take
// turns.
#pragma once

#include <algorithm>

#include "belay/adv_api/convolution/detail/engine.h"

namespace belay::detail::convolution {

struct Span {
  int64_t end() const { return first + count; }

  int64_t first, count;
};

/// The `index`-th run of `size` among `total` things that start at `first`.
inline Span RunOf(int64_t index, int64_t size, int64_t total, int64_t first = 0) {
  return {first + index * size, std::min(size, total - index * size)};
}

/// Convolves at one depth. `image` is the tensor's start, and `position` the place of the filter's first depth.
/// With `is_reversed` the filter runs backwards, and its two kinds of channel change places.
void MultiplyByWeights(const Engine& engine, const Share& share, Address image, int64_t position, Span pixels,
                       Span channels, bool is_reversed);

/// Sums over all the share's pixels. `image` is the first row of the share's first plane. `columns` counts fractals.
void MultiplyByGradient(const Engine& engine, const Share& share, Address image, Span channels, Span columns);

/// Stores strips of 16 columns, `pitch` bytes apart.
void StoreProduct(const Engine& engine, Address dst, DataType type, int64_t rows, int64_t columns, int64_t pitch,
                  bool adds);

}  // namespace belay::detail::convolution
