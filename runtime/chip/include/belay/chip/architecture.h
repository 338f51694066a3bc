// What differs between chips, as data. Header-only, so that host tiling can read it without the simulated device.
#pragma once

#include <cstddef>
#include <cstdint>

namespace belay::detail {

enum class Arch : uint16_t { kDav2201 = 2201, kDav3510 = 3510 };

enum class Memory : uint8_t { kUb, kL1, kL0A, kL0B, kL0C, kBias, kFixpipe, kSparseIndex, kScalesA, kScalesB, kGlobal };
inline constexpr size_t kOnChipMemoryCount = static_cast<size_t>(Memory::kGlobal);

enum class Pipe : uint8_t { kScalar, kVector, kCube, kMte1, kMte2, kMte3, kFixpipe };
inline constexpr size_t kPipeCount = 7;

enum class CoreKind : uint8_t { kVector, kCube };

/// The unit of vector strides and of most copy lengths.
inline constexpr uint32_t kBlockBytes = 32;
/// What a vector instruction handles in one repeat.
inline constexpr uint32_t kRepeatBytes = 256;
inline constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;
/// Event IDs of each directed pair of pipes.
inline constexpr uint32_t kEventIdCount = 8;

template <typename Enum>
constexpr size_t Index(Enum value) {
  return static_cast<size_t>(value);
}

template <typename T>
constexpr T CeilDivide(T value, T divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <typename T>
constexpr T RoundUpTo(T value, T multiple) {
  return CeilDivide(value, multiple) * multiple;
}

constexpr const char* NameOf(Memory memory) {
  constexpr const char* kNames[] = {"UB",
                                    "L1",
                                    "L0A",
                                    "L0B",
                                    "L0C",
                                    "the bias table",
                                    "the fixpipe buffer",
                                    "the sparse index buffer",
                                    "L0A_MX",
                                    "L0B_MX",
                                    "global memory"};
  return kNames[Index(memory)];
}

constexpr const char* NameOf(Pipe pipe) {
  constexpr const char* kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"};
  return kNames[Index(pipe)];
}

constexpr const char* NameOf(CoreKind kind) { return kind == CoreKind::kVector ? "vector" : "cube"; }

/// The alignment, in bytes, that an operand in `memory` needs unless its instruction says otherwise.
constexpr uint32_t AlignmentOf(Memory memory) {
  constexpr uint32_t kAlignments[] = {32, 32, 512, 512, 64, 64, 64, 128, 32, 32, 1};
  return kAlignments[Index(memory)];
}

/// The kind of core that holds an on-chip memory.
constexpr CoreKind OwnerOf(Memory memory) { return memory == Memory::kUb ? CoreKind::kVector : CoreKind::kCube; }

constexpr bool HasPipe(CoreKind kind, Pipe pipe) {
  if (pipe == Pipe::kScalar || pipe == Pipe::kMte2 || pipe == Pipe::kMte3) return true;
  return (pipe == Pipe::kVector) == (kind == CoreKind::kVector);
}

struct Architecture {
  Arch id;
  const char* name;          ///< As `--npu-arch=` spells it.
  const char* default_part;  ///< Simulated unless BELAY_SOC names another.
  uint32_t capacities[kOnChipMemoryCount];
  bool orders_vector_instructions;  ///< A vector instruction needs no barrier after the one that it depends on.
  /// The cores of a block reach each other's memories, lock mutexes, and wait for each other one pipe at a time.
  bool couples_cores;

  constexpr uint32_t CapacityOf(Memory memory) const { return capacities[Index(memory)]; }
};

inline constexpr uint32_t kKiB = 1024;

// Sources put the fixpipe buffer at its quantisation part alone (2 or 4 KiB) or at all its parts; this is all of them.
inline constexpr Architecture kArchitectures[] = {
    {Arch::kDav2201,
     "dav-2201",
     "Ascend910B1",
     {192 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 128 * kKiB, kKiB, 7 * kKiB, 16 * kKiB, 0, 0},
     false,
     false},
    {Arch::kDav3510,
     "dav-3510",
     "Ascend950PR_9589",
     {256 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 4 * kKiB, 16 * kKiB, 0, 4 * kKiB, 4 * kKiB},
     true,
     true},
};

constexpr const Architecture& ArchitectureOf(Arch arch) { return kArchitectures[arch == Arch::kDav2201 ? 0 : 1]; }

}  // namespace belay::detail
