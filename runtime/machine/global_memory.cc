#include "runtime/machine/global_memory.h"

#include <sys/mman.h>

#include <system_error>

namespace belay::detail {
namespace {

constexpr size_t kPageBytes = size_t{1} << AllocationIndex::kPageShift;
constexpr size_t kGapBytes = 2 * GlobalMemory::kReadTolerance;

/// As much address space as the system grants: a limit on it, or valgrind, allows less than we would like.
std::unique_ptr<Mapping> ReserveArena() {
  constexpr size_t kLargest = size_t{512} << 30;
  constexpr size_t kSmallest = size_t{1} << 30;
  for (size_t bytes = kLargest;; bytes /= 2) {
    try {
      return std::make_unique<Mapping>(bytes, PROT_READ, kPageBytes);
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
  SetPageEnds(allocation, reinterpret_cast<uintptr_t>(allocation.padded_end()));
  return &allocation;
}

void GlobalMemory::Free(const Allocation& allocation) {
  SetPageEnds(allocation, 0);
  arena_->Discard(allocation.start - arena_->data(), SpanBytes(allocation.bytes), PROT_READ);
  if (!allocation.is_host) device_bytes_ -= allocation.bytes;
  const std::byte* start = allocation.start;
  allocations_.erase(start);
}

void GlobalMemory::SetPageEnds(const Allocation& allocation, uintptr_t end) {
  auto* ends = reinterpret_cast<uintptr_t*>(page_ends_.data()) + (allocation.start - arena_->data()) / kPageBytes;
  std::fill_n(ends, CeilDivide(PaddedBytes(allocation.bytes), kPageBytes), end);
}

const Allocation* GlobalMemory::Near(const void* address) const {
  if (!Contains(address)) return nullptr;
  const auto* at = static_cast<const std::byte*>(address);
  auto found = allocations_.upper_bound(at + kReadTolerance);
  if (found == allocations_.begin()) return nullptr;
  --found;
  return at < found->second.end() + kReadTolerance ? &found->second : nullptr;
}

AllocationIndex GlobalMemory::index() const {
  return {reinterpret_cast<uintptr_t>(arena_->data()), arena_->size() / kPageBytes,
          reinterpret_cast<const uintptr_t*>(page_ends_.data())};
}

}  // namespace belay::detail
