// Arithmetic on the 256 bits of a mask. A width is that of one lane, in bytes: 1, 2, 4 or 8.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "runtime/execute/register_kernels.h"

namespace belay::detail {

inline constexpr belay_mask kAllBits = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

/// The first bit of each lane in a word.
constexpr uint64_t LaneBits(uint32_t width) {
  constexpr uint64_t kBits[] = {UINT64_MAX, 0x5555555555555555, 0x1111111111111111, 0x0101010101010101};
  return kBits[std::countr_zero(width)];
}

template <typename Op, typename... Masks>
constexpr belay_mask MapWords(Op op, const Masks&... masks) {
  return {{op(masks.words[0]...), op(masks.words[1]...), op(masks.words[2]...), op(masks.words[3]...)}};
}

constexpr bool HasEveryLane(const belay_mask& mask, uint32_t width) {
  return (~(mask.words[0] & mask.words[1] & mask.words[2] & mask.words[3]) & LaneBits(width)) == 0;
}

/// The same with one look-up, for the most frequent call of all.
inline bool HasEveryLaneOf(const belay_mask& mask, DataType type) {
  static constexpr auto kLaneBits = [] {
    std::array<uint64_t, std::size(kDataTypes)> bits;
    for (size_t i = 0; i < bits.size(); ++i) bits[i] = LaneBits(WidthOf(static_cast<DataType>(i)));
    return bits;
  }();
  return (~(mask.words[0] & mask.words[1] & mask.words[2] & mask.words[3]) & kLaneBits[static_cast<int>(type)]) == 0;
}

constexpr bool HasBit(const belay_mask& mask, uint32_t bit) { return (mask.words[bit / 64] >> bit % 64 & 1) != 0; }

/// A bit for every byte of each active lane.
constexpr belay_mask BytesOfLanes(const belay_mask& mask, uint32_t width) {
  return MapWords([width](uint64_t word) { return (word & LaneBits(width)) * ((1U << width) - 1); }, mask);
}

constexpr uint32_t CountLanes(const belay_mask& mask, uint32_t width) {
  uint32_t count = 0;
  for (const uint64_t word : mask.words) count += std::popcount(word & LaneBits(width));
  return count;
}

/// Calls `visit(lane)` for each active lane, in order.
template <typename Visit>
void ForEachActiveLane(const belay_mask& mask, uint32_t width, Visit visit) {
  const int shift = std::countr_zero(width);
  for (uint32_t i = 0; i < 4; ++i) {
    for (uint64_t word = mask.words[i] & LaneBits(width); word != 0; word &= word - 1)
      visit((64 * i + std::countr_zero(word)) >> shift);
  }
}

/// Every other lane, from lane `first` on, in the low half of the result.
belay_mask EveryOtherLane(const belay_mask& mask, uint32_t width = 1, uint32_t first = 0);

/// The lanes of one half of `mask`, each followed by an empty one.
belay_mask SpaceLanes(const belay_mask& mask, uint32_t width = 1, uint32_t half = 0);

/// Each of the first bits of `bits`, repeated to fill a lane.
belay_mask ExpandBits(const void* bits, uint32_t width);

/// The inverse: the bit of each lane, in the first bits of the result.
belay_mask CompactBits(belay_mask mask, uint32_t width);

}  // namespace belay::detail
