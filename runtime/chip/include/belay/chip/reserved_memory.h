// The ends of UB and L1 that the vendor's library and compiler keep for themselves.
#pragma once

#include "belay/chip/architecture.h"

namespace belay::detail {

/// In bytes.
struct ReservedMemory {
  /// At the end of both UB and L1, for the messages between the cores of a block.
  uint32_t messages;
  /// At the end of UB, where a few calls stage values. A kernel that makes none of them may use these bytes.
  uint32_t staging;
  /// At the end of UB, for the library. `--cce-disable-asc-reserved-ubuf` gives them to the kernel.
  uint32_t library;
  /// At the end of UB, for registers that spill. `--cce-disable-vf-stack-reserved-ubuf` gives them to the kernel.
  uint32_t spills;
};

inline constexpr PerChip<ReservedMemory> kReservedMemory = {{256, 8 * kKiB, 0, 0}, {0, 0, 2 * kKiB, 6 * kKiB}};

#ifdef __ASC_DISABLE_RESERVED_UBUF__
constexpr bool kLibraryKeepsUb = false;
#else
constexpr bool kLibraryKeepsUb = true;
#endif

#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
constexpr bool kCompilerKeepsUb = false;
#else
constexpr bool kCompilerKeepsUb = true;
#endif

/// The offset at which a kernel's own part of UB ends, under the options of this compile.
static constexpr uint32_t EndOfOwnUb(Arch arch) {
  const ReservedMemory reserved = kReservedMemory.On(arch);
  return ArchitectureOf(arch).CapacityOf(Memory::kUb) - (kLibraryKeepsUb ? reserved.library : 0) -
         (kCompilerKeepsUb ? reserved.spills : 0);
}

}  // namespace belay::detail
