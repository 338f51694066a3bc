#include "runtime/core/on_chip_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <system_error>
#include <utility>
#include "runtime/core/garbage.h"

namespace belay::detail {

OnChipMemory::OnChipMemory(Arch arch, Memory memory)
    : mapping_(SpanOf(arch, memory) + kReadableGuardBytes, PROT_READ, kOffsetSpace),
      capacity_(ArchitectureOf(arch).CapacityOf(memory)) {
  constexpr int kWritable = PROT_READ | PROT_WRITE;
  if (!mapping_.Protect(0, capacity_, kWritable) ||
      (memory == Memory::kUb && !mapping_.Protect(kWorkingSpaceOffset, kWorkingSpaceBytes, kWritable))) {
    throw std::system_error(errno, std::generic_category(), "cannot map on-chip memory");
  }
  Refresh(capacity_, std::nullopt);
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
