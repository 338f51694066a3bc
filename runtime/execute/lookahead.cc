#include "runtime/execute/lookahead.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "belay/chip/architecture.h"

namespace belay::detail {
namespace {

/// Allocations are further apart than this.
constexpr size_t kLongestStride = size_t{2} << 20;
/// A larger tile would push others out of the host's second cache.
constexpr size_t kLargestTile = size_t{128} << 10;
/// About what the host's last cache keeps of one stream among several.
constexpr size_t kCachedStreamBytes = size_t{2} << 20;
constexpr size_t kMostLinesInStep = 8;

size_t Distance(uintptr_t a, uintptr_t b) { return a < b ? b - a : a - b; }

}  // namespace

__thread Lookahead Lookahead::of_this_thread_;

Lookahead::Stream& Lookahead::Follow(const Tile& tile) {
  const auto start = reinterpret_cast<uintptr_t>(tile.start);
  // The tiles of a matrix may step over all their rows, and then return to its top.
  size_t nearest = std::max(kLongestStride, 32 * tile.rows * tile.pitch);
  Stream* found = nullptr;
  for (Stream& stream : streams_) {
    const size_t distance = Distance(start, stream.last_tile);
    if (distance >= nearest || stream.pitch != tile.pitch) continue;
    if (distance >= kLongestStride && stream.row_bytes != tile.row_bytes) continue;
    nearest = distance;
    found = &stream;
  }
  if (found == nullptr) {
    found = std::ranges::min_element(streams_, {}, &Stream::noted_at);
    *found = {.pitch = tile.pitch, .first_tile = start, .noted_at = now_};
  } else if (const auto stride = static_cast<intptr_t>(start - found->last_tile); stride == found->stride) {
    found->confidence = stride != 0 ? 2 : 0;
  } else if (--found->confidence <= 0) {
    found->confidence = 0;
    found->stride = stride;
  }
  found->last_tile = start;
  found->row_bytes = tile.row_bytes;
  pending_ &= ~(1U << (found - streams_.data()));
  return *found;
}

void Lookahead::Expect(Stream& stream, const Tile& tile) {
  ++now_;
  const uint64_t period = now_ - std::exchange(stream.noted_at, now_);
  if (stream.confidence == 0) return;
  const size_t row_bytes = std::min(tile.row_bytes, kLargestTile);
  stream.next = stream.last_tile + stream.stride;
  stream.end = stream.next + row_bytes;
  stream.rows_left = tile.rows == 1 ? 1 : std::min(tile.rows, kLargestTile / row_bytes);
  const size_t row_lines = CeilDivide(row_bytes, kLineBytes);
  const size_t lines = CeilDivide<uint32_t>(row_lines * stream.rows_left, std::clamp<uint64_t>(period, 1, 1 << 16));
  stream.step_bytes = std::min({lines, row_lines, kMostLinesInStep}) * kLineBytes;
  pending_ |= 1U << (&stream - streams_.data());
  active_until_ = std::max(active_until_, now_ + 4 * row_lines * stream.rows_left);
}

bool Lookahead::NoteStore(const Tile& tile, bool can_bypass) {
  Stream& stream = Follow(tile);
  if (can_bypass && Distance(stream.first_tile, stream.last_tile) >= kCachedStreamBytes) {
    stream.noted_at = now_;
    return true;
  }
  Expect(stream, tile);
  return false;
}

}  // namespace belay::detail
