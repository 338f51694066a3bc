#include "runtime/device/global_memory.h"

#include <sys/mman.h>

#include <system_error>

#include "runtime/core/on_chip_memory.h"

namespace belay::detail {
namespace {

constexpr size_t kPageBytes = size_t{1} << AllocationIndex::kPageShift;
constexpr size_t kGapBytes = 2 * GlobalMemory::kReadTolerance;

/// As much address space as the system grants: a limit on it, or valgrind, allows less than we would like.
/// It is aligned as on-chip memories are, so that no address in it can pass for an offset in one.
std::unique_ptr<Mapping> ReserveArena() {
  constexpr size_t kLargest = size_t{512} << 30;
  constexpr size_t kSmallest = size_t{1} << 30;
  for (size_t bytes = kLargest;; bytes /= 2) {
    try {
      return std::make_unique<Mapping>(bytes, PROT_READ, OnChipMemory::kOffsetSpace);
    } catch (const std::system_error&) {
      if (bytes == kSmallest) throw;
    }
  }
}

size_t PaddedBytes(size_t bytes) { return RoundUpTo<size_t>(bytes, kBlockBytes) + kBlockBytes; }
size_t MappedBytes(size_t bytes) { return RoundUpTo(PaddedBytes(bytes), Mapping::PageSize()); }
size_t SpanBytes(size_t bytes) { return RoundUpTo(PaddedBytes(bytes), kPageBytes) + kGapBytes; }

}  // namespace

GlobalMemory::GlobalMemory()
    : arena_(ReserveArena()),
      page_ends_(arena_->size() / kPageBytes * sizeof(uintptr_t), PROT_READ | PROT_WRITE),
      page_owners_(page_ends_.size(), PROT_READ | PROT_WRITE),
      next_(arena_->data() + kGapBytes) {}

std::byte* GlobalMemory::FindRoom(size_t span) {
  const std::byte* arena_end = arena_->data() + arena_->size();
  for (std::byte* start : {next_, arena_->data() + kGapBytes}) {
    for (auto later = allocations_.lower_bound(start);; ++later) {
      const std::byte* limit = later == allocations_.end() ? arena_end : later->first;
      if (static_cast<size_t>(limit - start) >= span) return start;
      if (later == allocations_.end()) break;
      start = later->second.start + SpanBytes(later->second.bytes);
    }
  }
  return nullptr;
}

const Allocation* GlobalMemory::Allocate(size_t bytes, bool is_host) {
  std::byte* start = bytes < arena_->size() ? FindRoom(SpanBytes(bytes)) : nullptr;
  if (start == nullptr || !arena_->Protect(start - arena_->data(), MappedBytes(bytes), PROT_READ | PROT_WRITE))
    return nullptr;
  if (bytes >= kPageBytes) madvise(start, MappedBytes(bytes), MADV_HUGEPAGE);
  next_ = start + SpanBytes(bytes);
  if (!is_host) device_bytes_ += bytes;
  const Allocation& allocation = allocations_.emplace(start, Allocation{start, bytes, is_host}).first->second;
  AssignPages(allocation, &allocation);
  return &allocation;
}

void GlobalMemory::Free(const Allocation& allocation) {
  AssignPages(allocation, nullptr);
  arena_->Discard(allocation.start - arena_->data(), SpanBytes(allocation.bytes), PROT_READ);
  if (!allocation.is_host) device_bytes_ -= allocation.bytes;
  const std::byte* start = allocation.start;
  allocations_.erase(start);
}

void GlobalMemory::AssignPages(const Allocation& allocation, const Allocation* owner) {
  const size_t first = PageOf(allocation.start), pages = CeilDivide(PaddedBytes(allocation.bytes), kPageBytes);
  std::fill_n(reinterpret_cast<uintptr_t*>(page_ends_.data()) + first, pages,
              owner != nullptr ? reinterpret_cast<uintptr_t>(owner->padded_end()) : 0);
  std::fill_n(owners() + first, pages, owner);
}

const Allocation* GlobalMemory::Search(const std::byte* address) const {
  auto found = allocations_.upper_bound(address + kReadTolerance);
  if (found == allocations_.begin()) return nullptr;
  --found;
  return address < found->second.end() + kReadTolerance ? &found->second : nullptr;
}

AllocationIndex GlobalMemory::index() const {
  return {reinterpret_cast<uintptr_t>(arena_->data()), arena_->size() / kPageBytes,
          reinterpret_cast<const uintptr_t*>(page_ends_.data())};
}

}  // namespace belay::detail
