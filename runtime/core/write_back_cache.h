// Under --shake, the scalar stores to global memory that a core's data cache has not yet written back.
//
// The kernel's own code performs such a store, straight into memory. So the new bytes stay there while that code runs,
// and are exchanged for the old ones whenever a copy or another core looks.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <ranges>
#include <vector>

#include "belay/isa/scalar.h"

namespace belay::detail {

class WriteBackCache {
 public:
  /// To be called before the access is performed.
  void Note(const ScalarAccess& access) {
    if (access.at.memory != Memory::kGlobal) return;
    // A cache may write back at any time, and doing so here spares following accesses that go around it.
    if (access.bypasses_cache || access.bytes > kLargestStore || stores_.size() == kMostStores) WriteBackAll();
    if (access.kind != ScalarAccess::Kind::kStore || access.bypasses_cache || access.bytes > kLargestStore) return;
    Store& store = stores_.emplace_back(access.at.host, access.bytes);
    std::copy_n(store.at, store.bytes, store.other.begin());
  }

  void Note(const CacheFlush& flush) {
    const auto line_of = [](const void* address) { return reinterpret_cast<uintptr_t>(address) / kLineBytes; };
    std::erase_if(stores_,
                  [&](const Store& store) { return flush.whole_cache || line_of(store.at) == line_of(flush.at); });
  }

  void WriteBackAll() { stores_.clear(); }

  /// Makes memory hold what the rest of the chip sees, or what this core's scalar unit does.
  void Hide() {
    for (Store& store : std::views::reverse(stores_)) store.Exchange();
  }
  void Show() {
    for (Store& store : stores_) store.Exchange();
  }

 private:
  static constexpr size_t kLineBytes = 64, kLargestStore = 16, kMostStores = 64;

  struct Store {
    void Exchange() { std::swap_ranges(at, at + bytes, other.begin()); }

    std::byte* at;
    size_t bytes;
    std::array<std::byte, kLargestStore> other;
  };

  std::vector<Store> stores_;
};

}  // namespace belay::detail
