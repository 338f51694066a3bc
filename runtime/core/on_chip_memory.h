#pragma once

#include <cstddef>
#include <cstdint>

#include <optional>
#include "belay/core/working_space.h"
#include "runtime/base/mapping.h"

namespace belay::detail {

/// One on-chip memory of one core, placed so that the low 32 bits of an address are its hardware offset.
class OnChipMemory {
 public:
  /// Fills fresh memory. As any floating-point type it is a large number, so a result that depends on it looks wrong;
  /// it is no NaN, since kernels multiply garbage by zero and the device's garbage is seldom one.
  static constexpr std::byte kPoison{0x6B};

  /// The addresses, from its start on, that count as offsets in a memory.
  static constexpr size_t kOffsetSpace = size_t{1} << 32;

  /// A SIMD body may read a whole repeat past the last active lane, so this many bytes after a memory are readable.
  static constexpr size_t kReadableGuardBytes = size_t{1} << 20;

  /// The offsets that instructions may touch in `memory`: its capacity, and for UB the working space too.
  static uint32_t SpanOf(Arch arch, Memory memory) {
    return memory == Memory::kUb ? kWorkingSpaceOffset + kWorkingSpaceBytes : ArchitectureOf(arch).CapacityOf(memory);
  }

  OnChipMemory(Arch arch, Memory memory);

  std::byte* data() const { return mapping_.data(); }
  uint32_t capacity() const { return capacity_; }

  /// Restores the poison below `dirty_end` or, given a seed, that seed's garbage.
  void Refresh(uint32_t dirty_end, std::optional<uint64_t> shake_seed);

 private:
  Mapping mapping_;
  uint32_t capacity_;
  std::optional<uint64_t> shake_seed_;
};

}  // namespace belay::detail
