#include "runtime/core/allocation_map.h"

#include <sys/mman.h>

#include <algorithm>

namespace belay::detail {

AllocationMap::AllocationMap(std::unique_ptr<Mapping> arena)
    : arena_(std::move(arena)),
      page_ends_((arena_->size() >> AllocationIndex::kPageShift) * sizeof(uintptr_t), PROT_READ | PROT_WRITE),
      page_owners_(page_ends_.size(), PROT_READ | PROT_WRITE) {}

const Allocation& AllocationMap::Insert(const Allocation& allocation) {
  const Allocation& kept = allocations_.emplace(allocation.start, allocation).first->second;
  AssignPages(kept, &kept);
  return kept;
}

void AllocationMap::Erase(const Allocation& allocation) {
  AssignPages(allocation, nullptr);
  allocations_.erase(allocations_.find(allocation.start));
}

void AllocationMap::AssignPages(const Allocation& allocation, const Allocation* owner) {
  const size_t first = PageOf(allocation.start), pages = PageOf(allocation.padded_end() - 1) + 1 - first;
  std::fill_n(reinterpret_cast<uintptr_t*>(page_ends_.data()) + first, pages,
              owner != nullptr ? reinterpret_cast<uintptr_t>(owner->padded_end()) : 0);
  std::fill_n(owners() + first, pages, owner);
}

const Allocation* AllocationMap::Search(const std::byte* address) const {
  const std::shared_lock lock(mutex_);
  auto found = allocations_.upper_bound(address + kReadTolerance);
  if (found == allocations_.begin()) return nullptr;
  --found;
  return address < found->second.end() + kReadTolerance ? &found->second : nullptr;
}

AllocationIndex AllocationMap::index() const {
  return {.base = reinterpret_cast<uintptr_t>(arena_->data()),
          .page_count = arena_->size() >> AllocationIndex::kPageShift,
          .ends = reinterpret_cast<const uintptr_t*>(page_ends_.data())};
}

}  // namespace belay::detail
