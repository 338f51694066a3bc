#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "runtime/core/allocation_map.h"

namespace belay::detail {

enum class MemoryKind : uint8_t {
  kDevice,
  kPinnedHost,
  kReservedAddresses,
  kOfLibrary,
  /// These two are addresses for memory that is held elsewhere: a rank's window, and another process's allocation.
  kWindow,
  kImported,
};

/// The memory of all devices: one reserved arena, with gaps between allocations that read as zero.
/// Addresses are not reused until the arena wraps around, so a stale pointer lands in a gap. Thread-safe.
class BELAY_EXPORT GlobalMemory : public AllocationMap {
 public:
  /// Throws std::system_error.
  GlobalMemory();

  /// Zeroed memory, or null if there is none. If `start` is given, it is there or nowhere.
  const Allocation* Allocate(size_t bytes, MemoryKind kind, uint32_t device, std::byte* start = nullptr);
  void Free(const Allocation& allocation);

  /// Makes reserved addresses show a file, or with a descriptor of -1 nothing again. Returns false if the host refuses.
  bool Map(std::byte* start, size_t bytes, int descriptor, uint64_t offset = 0);

  /// A bit for each device that has had memory.
  uint64_t owning_devices() const { return owners_; }

  /// Nothing is allocated or freed meanwhile.
  void ForEachAllocation(const std::function<void(const Allocation&)>& visit) const;

 private:
  std::byte* FindRoom(size_t span);
  bool HasRoomAt(const std::byte* start, size_t span) const;
  bool MakeWritable(const Allocation& allocation);

  std::byte* next_;
  std::atomic<uint64_t> owners_ = 0;
  /// Whether new allocations go without a fence, and whether any has.
  bool is_crowded_ = false, was_crowded_ = false;
};

}  // namespace belay::detail
