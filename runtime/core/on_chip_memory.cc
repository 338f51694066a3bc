#include "runtime/core/on_chip_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <system_error>
#include <utility>
#include "runtime/core/garbage.h"

namespace belay::detail {

// A SIMD body may read a whole repeat past the last active lane, so the bytes after the memory are readable.
constexpr size_t kReadableGuardBytes = size_t{1} << 20;

OnChipMemory::OnChipMemory(uint32_t capacity)
    : mapping_(capacity + kReadableGuardBytes, PROT_READ, kOffsetSpace), capacity_(capacity) {
  if (!mapping_.Protect(0, capacity, PROT_READ | PROT_WRITE)) {
    throw std::system_error(errno, std::generic_category(), "cannot map on-chip memory");
  }
  Refresh(capacity, std::nullopt);
}

void OnChipMemory::Refresh(uint32_t dirty_end, std::optional<uint64_t> shake_seed) {
  const bool keeps_pattern = std::exchange(shake_seed_, shake_seed) == shake_seed;
  const std::span<std::byte> stale(data(), keeps_pattern ? std::min(dirty_end, capacity_) : capacity_);
  if (shake_seed) {
    FillWithGarbage(stale, *shake_seed);
  } else {
    std::ranges::fill(stale, kPoison);
  }
}

}  // namespace belay::detail
