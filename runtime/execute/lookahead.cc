#include "runtime/execute/lookahead.h"

#include <algorithm>
#include <cstdlib>

namespace belay::detail {

Lookahead& Lookahead::OfThisThread() {
  static __thread Lookahead lookahead __attribute__((tls_model("initial-exec")));
  return lookahead;
}

void Lookahead::NoteTile(const std::byte* start, size_t bytes) {
  // Allocations are further apart than this, and a larger tile would push others out of the host's second cache.
  constexpr intptr_t kLongestStride = intptr_t{2} << 20;
  constexpr size_t kLargestTile = size_t{96} << 10;
  const auto tile = reinterpret_cast<uintptr_t>(start);
  const auto distance = [&](const Stream& stream) { return std::abs(static_cast<intptr_t>(tile - stream.last_tile)); };
  Stream& stream = *std::ranges::min_element(streams_, {}, distance);
  if (distance(stream) >= kLongestStride) {
    streams_[oldest_++ % streams_.size()] = {tile, 0, 0, 0};
    return;
  }
  const auto stride = static_cast<intptr_t>(tile - stream.last_tile);
  const size_t expected = stride == stream.stride && stride != 0 ? std::min(bytes, kLargestTile) : 0;
  stream = {tile, stride, tile + stride, tile + stride + expected};
  steps_left_ = std::max(steps_left_, expected / kAheadBytes);
}

}  // namespace belay::detail
