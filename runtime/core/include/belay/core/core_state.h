// The part of a running core that the API layers read inline.
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/export.h"
#include "belay/isa/copy_registers.h"
#include "belay/isa/cube_registers.h"
#include "belay/isa/instruction.h"
#include "belay/isa/vector_registers.h"

namespace belay::detail {

/// The cores of one block of a launch.
struct CoreRatio {
  uint8_t cube;
  uint8_t vector;
};

/// Where a core stands in its launch.
struct CorePlace {
  CoreKind kind;
  CoreRatio ratio;
  uint32_t block;
  uint32_t block_count;
  uint32_t sub_block;  ///< Among the cores of its kind in its block.

  constexpr uint32_t cores_per_block() const { return kind == CoreKind::kVector ? ratio.vector : ratio.cube; }
  /// Among the cores of its kind in the launch.
  constexpr uint32_t index() const { return block * cores_per_block() + sub_block; }
  /// Among all the cores of its block, as SendMessage counts them.
  constexpr uint32_t peer() const { return kind == CoreKind::kCube ? 0 : 1 + sub_block; }
};

/// Tells in constant time whether bytes of global memory are allocated. No two allocations share a page.
struct AllocationIndex {
  static constexpr uint32_t kPageShift = 21;

  bool Covers(const void* start, uint64_t bytes) const {
    const auto address = reinterpret_cast<uintptr_t>(start);
    const uintptr_t page = (address - base) >> kPageShift;
    return page < page_count && address + bytes <= ends[page];
  }

  /// To the end of the allocation that holds `start`, or 0.
  uint64_t BytesFrom(const volatile void* start) const {
    const auto address = reinterpret_cast<uintptr_t>(start);
    const uintptr_t page = (address - base) >> kPageShift;
    return page < page_count && address < ends[page] ? ends[page] - address : 0;
  }

  uintptr_t base = 0;
  uintptr_t page_count = 0;
  const uintptr_t* ends = nullptr;  ///< For each page, where the allocation on it ends, or 0.
};

/// What a core has done lately, from which the scheduler tells a core that spins from one that works.
struct Activity {
  int32_t polls_left;
  bool wrote_global_memory;
  /// It has read the clock or taken a signal, which its own state does not show.
  bool has_outside_input;
  const void* last_global_read;
  /// Set by each turn of a loop that may wait, by which the checker knows a poll. Only the checker clears it.
  mutable bool has_looped;
};

/// Registers that a kernel can read back, for the bits of them that have no simulated effect.
struct WrittenRegisters {
  uint64_t control, fixpipe_config, sync_base, store_atomic_config;
  /// Those that only the C API's calls read, in the hardware's packing. That layer numbers them.
  uint64_t settings[12];
};

/// The bytes of the scratchpad that the cores of a block share, on a chip that couples them.
inline constexpr size_t kSharedBufferBytes = 3 * kKiB;

/// Whose code issues an instruction. The profiler times them differently, and advises only about the kernel's own.
enum class Origin : uint8_t {
  kKernel,
  kRoutine,  ///< A high-level routine of the vector unit.
  kMatmul,
  /// Belay stages these few bytes as they are needed, where the vendor's library has fetched many of them beforehand.
  kStaging,
};

struct CoreState {
  CorePlace place;
  Arch arch;
  bool observed;
  /// An observer or the queues of the pipes follow the order, so every event and scalar access must be issued.
  bool tracks_order;
  Origin origin;
  /// The start of each on-chip memory within reach, or null. The low 32 bits of an address are its hardware offset.
  std::byte* memories[kOnChipMemoryCount];
  /// For each memory, the offset below which this core may have written. Beyond it lies the poison pattern.
  uint32_t dirty_ends[kOnChipMemoryCount];
  /// For each memory, the bytes that the kernel's on-chip arrays take at its start.
  uint32_t array_bytes[kOnChipMemoryCount];
  /// Scalar accesses that it covers need no further check. Empty while order is tracked.
  AllocationIndex unobserved_allocations;
  Activity activity;
  VectorRegisters vector;
  CopyRegisters copy;
  CubeRegisters cube;
  WrittenRegisters written;
  /// The cores of this block by CorePlace::peer(), this one included; null for those that it lacks.
  CoreState* peers[3];
  std::byte* shared_buffer;
  uint32_t allocated_mutexes;  ///< A bit for each ID that AllocMutexID has lent.
  /// For the layers' own per-core objects. Null when a core starts.
  void* current_pipe;
  void* system_workspace;
  const void* cube_delegate;

  const Architecture& chip() const { return ArchitectureOf(arch); }
};

/// Null outside a kernel.
BELAY_EXPORT extern __thread CoreState* current_core __attribute__((tls_model("initial-exec")));

/// Ends the process with a message: host code has called a function that only kernels may call.
[[noreturn]] BELAY_API void FailOutsideKernel() noexcept;

inline CoreState& CurrentCore() {
  if (__builtin_expect(current_core == nullptr, 0)) FailOutsideKernel();
  return *current_core;
}

/// The start of a workspace, which belongs to the library.
inline constexpr size_t kSystemWorkspaceBytes = size_t{16} << 20;

/// Gives the library its part of `workspace`, and returns the rest.
template <typename T>
T* TakeSystemWorkspace(T* workspace) {
  CurrentCore().system_workspace = workspace;
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(workspace) + kSystemWorkspaceBytes);
}

/// The address of a hardware offset on this core.
inline Address OnChipAddress(Memory memory, uint32_t offset) {
  const auto base = reinterpret_cast<uintptr_t>(CurrentCore().memories[Index(memory)]);
  return {reinterpret_cast<std::byte*>(base + offset), 0, memory};
}

/// The address of a raw pointer that should be in `memory`. On chip, a small integer stands for that offset.
inline Address AddressOfPointer(Memory memory, const volatile void* pointer) {
  const auto value = reinterpret_cast<uintptr_t>(pointer);
  if (memory != Memory::kGlobal && value <= UINT32_MAX) return OnChipAddress(memory, static_cast<uint32_t>(value));
  return {reinterpret_cast<std::byte*>(value), 0, memory};
}

}  // namespace belay::detail
