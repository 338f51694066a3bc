#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>

#include "belay/core/core_state.h"
#include "runtime/base/mapping.h"

namespace belay::detail {

struct Allocation {
  std::byte* start;
  size_t bytes;  ///< As requested.
  bool is_host;  ///< Pinned host memory, which the host reads and writes directly.

  std::byte* end() const { return start + bytes; }
  /// The device's allocator rounds a request up to whole blocks and adds one, so writes this far do no harm there.
  std::byte* padded_end() const { return start + RoundUpTo<size_t>(bytes, kBlockBytes) + kBlockBytes; }
};

/// Device memory: one reserved arena, with gaps between allocations that read as zero and cannot be written.
/// Addresses are not reused until the arena wraps around, so a stale pointer lands in a gap. Not thread-safe.
class GlobalMemory {
 public:
  /// How far outside an allocation a read may stray. The device maps memory in pages at least this large.
  static constexpr size_t kReadTolerance = size_t{1} << 20;

  GlobalMemory();

  /// Zeroed memory, or null if there is none.
  const Allocation* Allocate(size_t bytes, bool is_host);
  void Free(const Allocation& allocation);

  /// The allocation that holds `address` or lies within kReadTolerance of it, or null.
  const Allocation* Near(const void* address) const {
    if (!Contains(address)) return nullptr;
    const Allocation* owner = owners()[PageOf(address)];
    return owner != nullptr && address < owner->end() ? owner : Search(static_cast<const std::byte*>(address));
  }

  bool Contains(const void* address) const { return arena_->Contains(address); }
  AllocationIndex index() const;
  size_t device_bytes() const { return device_bytes_; }
  const std::map<const std::byte*, Allocation>& allocations() const { return allocations_; }

 private:
  size_t PageOf(const void* address) const {
    return static_cast<size_t>(static_cast<const std::byte*>(address) - arena_->data()) >> AllocationIndex::kPageShift;
  }
  const Allocation** owners() const { return reinterpret_cast<const Allocation**>(page_owners_.data()); }
  const Allocation* Search(const std::byte* address) const;
  /// Gives the pages of `allocation` to `owner`, which is itself or null.
  void AssignPages(const Allocation& allocation, const Allocation* owner);
  std::byte* FindRoom(size_t span);

  std::unique_ptr<Mapping> arena_;
  Mapping page_ends_, page_owners_;
  std::map<const std::byte*, Allocation> allocations_;
  std::byte* next_;
  size_t device_bytes_ = 0;
};

}  // namespace belay::detail
