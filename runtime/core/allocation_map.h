// Where the allocations of global memory are. Cores only look them up; GlobalMemory makes and frees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <shared_mutex>

#include "belay/core/core_state.h"
#include "runtime/base/mapping.h"

namespace belay::detail {

struct Allocation {
  std::byte* start;
  size_t bytes;     ///< As requested.
  bool is_host;     ///< Pinned host memory, which the host reads and writes directly.
  uint32_t device;  ///< The ID of the device that owns it.
  /// The gaps around it cannot be written, so that even a raw pointer faults there.
  bool is_fenced;
  /// Only addresses, to which the program maps memory itself.
  bool is_reserved = false;
  /// Device memory that Belay holds for one call, such as tiling data. The program cannot misuse it from the host.
  bool is_of_library = false;
  /// It shows memory that is held elsewhere, such as a rank's window.
  bool is_view = false;
  /// Pinned host memory that kernels may use too.
  mutable bool is_registered = false;
  /// From aclrtMallocAlign32, which adds no block on any chip.
  mutable bool lacks_spare_block = false;
  /// Other devices may write it, through addresses of their own.
  mutable bool is_shared = false;

  std::byte* end() const { return start + bytes; }
  /// The device's allocator rounds a request up to whole blocks and adds one, so writes this far do no harm there.
  std::byte* padded_end() const { return start + RoundUpTo<size_t>(bytes, kBlockBytes) + kBlockBytes; }
};

/// Any thread may look an address up while others allocate and free.
class BELAY_EXPORT AllocationMap {
 public:
  /// How far outside an allocation a read may stray. The device maps memory in pages at least this large.
  static constexpr size_t kReadTolerance = size_t{1} << 20;

  /// The allocation that holds `address` or lies within kReadTolerance of it, or null.
  const Allocation* Near(const void* address) const {
    if (!Contains(address)) return nullptr;
    const Allocation* owner = owners()[PageOf(address)];
    return owner != nullptr && address < owner->end() ? owner : Search(static_cast<const std::byte*>(address));
  }

  bool Contains(const void* address) const { return arena_->Contains(address); }
  AllocationIndex index() const;

 protected:
  explicit AllocationMap(std::unique_ptr<Mapping> arena);

  /// The caller of these holds `mutex_`.
  const Allocation& Insert(const Allocation& allocation);
  void Erase(const Allocation& allocation);

  const std::unique_ptr<Mapping> arena_;
  mutable std::shared_mutex mutex_;
  std::map<const std::byte*, Allocation> allocations_;

 private:
  size_t PageOf(const void* address) const {
    return static_cast<size_t>(static_cast<const std::byte*>(address) - arena_->data()) >> AllocationIndex::kPageShift;
  }
  const Allocation** owners() const { return reinterpret_cast<const Allocation**>(page_owners_.data()); }
  const Allocation* Search(const std::byte* address) const;
  /// Gives the pages of `allocation` to `owner`, which is itself or null.
  void AssignPages(const Allocation& allocation, const Allocation* owner);

  Mapping page_ends_, page_owners_;
};

}  // namespace belay::detail
