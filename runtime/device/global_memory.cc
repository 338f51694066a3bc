#include "runtime/device/global_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <bit>
#include <mutex>
#include <system_error>

#include "runtime/core/on_chip_memory.h"

namespace belay::detail {
namespace {

constexpr size_t kPageBytes = size_t{1} << AllocationIndex::kPageShift;
constexpr size_t kGapBytes = 2 * GlobalMemory::kReadTolerance;

/// A fenced allocation costs two of the 65,530 mappings that Linux allows a process. Past this many, allocations and
/// their gaps are one writable mapping. Instructions are still held to their bounds there, and so are raw pointers
/// under the checker.
constexpr size_t kMostFenced = 12'000;

/// As much address space as the system grants: a limit on it, or valgrind, allows less than we would like.
/// It is aligned as on-chip memories are, so that no address in it can pass for an offset in one.
std::unique_ptr<Mapping> ReserveArena() {
  constexpr size_t kLargest = size_t{1} << 40;
  constexpr size_t kSmallest = size_t{1} << 30;
  // The driver's addresses end here, and the shmem library keeps its state at a fixed one just below.
  constexpr uintptr_t kEndOfDeviceAddresses = 0x1800'0000'0000;
  rlimit limit = {};
  getrlimit(RLIMIT_AS, &limit);
  // Under a limit, half of it is left for the cores and for the program itself.
  for (size_t bytes = std::clamp<size_t>(std::bit_floor(limit.rlim_cur / 2), kSmallest, kLargest);; bytes /= 2) {
    try {
      return std::make_unique<Mapping>(bytes, PROT_READ, OnChipMemory::kOffsetSpace, kEndOfDeviceAddresses - bytes);
    } catch (const std::system_error&) {
      if (bytes == kSmallest) throw;
    }
  }
}

size_t PaddedBytes(size_t bytes) { return RoundUpTo<size_t>(bytes, kBlockBytes) + kBlockBytes; }
size_t MappedBytes(size_t bytes) { return RoundUpTo(PaddedBytes(bytes), Mapping::PageSize()); }
size_t SpanBytes(size_t bytes) { return RoundUpTo(PaddedBytes(bytes), kPageBytes) + kGapBytes; }

}  // namespace

GlobalMemory::GlobalMemory() : AllocationMap(ReserveArena()), next_(arena_->data() + kGapBytes) {}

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

bool GlobalMemory::HasRoomAt(const std::byte* start, size_t span) const {
  if (!arena_->Contains(start) || !arena_->Contains(start + span) || (start - arena_->data()) % kPageBytes != 0)
    return false;
  const auto later = allocations_.lower_bound(start + span);
  return later == allocations_.begin() || std::prev(later)->first + SpanBytes(std::prev(later)->second.bytes) <= start;
}

bool GlobalMemory::MakeWritable(const Allocation& allocation) {
  const size_t offset = allocation.start - arena_->data(), span = SpanBytes(allocation.bytes);
  if (was_crowded_) arena_->Discard(offset, span, PROT_READ);
  if (allocation.is_reserved || allocation.is_shared) return true;
  const size_t writable = allocation.is_fenced ? MappedBytes(allocation.bytes) : span;
  if (!arena_->Protect(offset, writable, PROT_READ | PROT_WRITE)) return false;
  // A huge page for each of many small allocations would take hundreds of times their size.
  if (!allocation.is_fenced) madvise(allocation.start, span, MADV_NOHUGEPAGE);
  if (allocation.is_fenced && allocation.bytes >= kPageBytes) madvise(allocation.start, writable, MADV_HUGEPAGE);
  return true;
}

const Allocation* GlobalMemory::Allocate(size_t bytes, MemoryKind kind, uint32_t device, std::byte* start) {
  const std::lock_guard lock(mutex_);
  // The two thresholds differ, so that fenced and unfenced allocations do not alternate and split the mapping.
  is_crowded_ = allocations_.size() >= (is_crowded_ ? kMostFenced / 2 : kMostFenced);
  was_crowded_ |= is_crowded_;
  if (bytes >= arena_->size() || (start != nullptr && !HasRoomAt(start, SpanBytes(bytes)))) return nullptr;
  const bool is_shared = kind == MemoryKind::kWindow || kind == MemoryKind::kImported;
  const Allocation allocation = {.start = start != nullptr ? start : FindRoom(SpanBytes(bytes)),
                                 .bytes = bytes,
                                 .is_host = kind == MemoryKind::kPinnedHost,
                                 .device = device,
                                 .is_fenced = !is_crowded_ || kind == MemoryKind::kReservedAddresses || is_shared,
                                 .is_reserved = kind == MemoryKind::kReservedAddresses,
                                 .is_of_library = kind == MemoryKind::kOfLibrary || kind == MemoryKind::kWindow,
                                 .is_view = is_shared,
                                 .is_shared = is_shared};
  if (allocation.start == nullptr || !MakeWritable(allocation)) return nullptr;
  if (start == nullptr) next_ = allocation.start + SpanBytes(bytes);
  if (!allocation.is_host) owners_ |= uint64_t{1} << device;
  return &Insert(allocation);
}

void GlobalMemory::Free(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  if (allocation.is_fenced || allocation.is_shared) {
    arena_->Discard(allocation.start - arena_->data(), SpanBytes(allocation.bytes), PROT_READ);
  } else {
    madvise(allocation.start, SpanBytes(allocation.bytes), MADV_DONTNEED);
  }
  Erase(allocation);
}

bool GlobalMemory::Map(std::byte* start, size_t bytes, int descriptor, uint64_t offset) {
  if (descriptor >= 0)
    return mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor, static_cast<off_t>(offset)) !=
           MAP_FAILED;
  arena_->Discard(start - arena_->data(), bytes, PROT_READ);
  return true;
}

void GlobalMemory::ForEachAllocation(const std::function<void(const Allocation&)>& visit) const {
  const std::shared_lock lock(mutex_);
  for (const auto& [start, allocation] : allocations_) visit(allocation);
}

}  // namespace belay::detail
