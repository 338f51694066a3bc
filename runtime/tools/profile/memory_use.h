// How much of its on-chip memories one core touches.
#pragma once

#include <array>
#include <bit>

#include "runtime/isa/footprint.h"

namespace belay::detail::profile {

class MemoryUse {
 public:
  void Add(Memory memory, uint32_t begin, uint64_t bytes) {
    const uint64_t end = std::min<uint64_t>(CeilDivide<uint64_t>(begin + bytes, kUnitBytes), kWords * 64);
    auto& words = used_[Index(memory)];
    for (uint64_t unit = begin / kUnitBytes; unit < end; unit = (unit / 64 + 1) * 64) {
      words[unit / 64] |= static_cast<uint64_t>(FirstLanes(end - unit)) << unit % 64;
    }
  }

  uint32_t BytesOf(size_t memory) const {
    uint32_t units = 0;
    for (const uint64_t word : used_[memory]) units += std::popcount(word);
    return units * kUnitBytes;
  }

 private:
  static constexpr uint32_t kUnitBytes = 256, kWords = 512 * kKiB / kUnitBytes / 64;

  std::array<std::array<uint64_t, kWords>, kOnChipMemoryCount> used_ = {};
};

}  // namespace belay::detail::profile
