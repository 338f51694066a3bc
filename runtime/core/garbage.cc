#include "runtime/core/garbage.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace belay::detail {

uint64_t MixSeed(uint64_t seed, uint64_t number) {
  // This is SplitMix64.
  uint64_t bits = seed + (number + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

void FillWithGarbage(std::span<std::byte> memory, uint64_t seed) {
  // The period is odd, so that tiles at different offsets differ.
  std::array<uint64_t, 257> pattern;
  for (size_t i = 0; i < pattern.size(); ++i) pattern[i] = MixSeed(seed, i) % 4 == 0 ? ~uint64_t{0} : MixSeed(~seed, i);
  for (size_t at = 0; at < memory.size(); at += sizeof(pattern))
    std::memcpy(&memory[at], pattern.data(), std::min(sizeof(pattern), memory.size() - at));
}

}  // namespace belay::detail
