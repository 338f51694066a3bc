#include "runtime/tools/check/host_fences.h"

#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "runtime/tools/check/host_findings.h"

namespace belay::detail::check {
namespace {

thread_local std::optional<AccessForDevice> access_of_this_thread;

}  // namespace

HostFences::HostFences(const GlobalMemory& memory, Handler handler) : memory_(memory), handler_(std::move(handler)) {
  // The unwinder loads a library at its first use, which a signal's handler must not do.
  CaptureHostCalls();
  SetFaultFilter(this);
  // Its handlers stay if the program has none.
  const CrashHandler installation;
}

HostFences::~HostFences() { SetFaultFilter(nullptr); }

void HostFences::Apply(const Fenced& fenced) {
  // Where fences overlap, the stricter must come last.
  for (const int protection : {PROT_READ, PROT_NONE}) {
    for (const Fence& fence : fenced.fences) {
      if (fence.protection == protection)
        mprotect(fence.start, fence.bytes, fenced.is_open ? PROT_READ | PROT_WRITE : protection);
    }
  }
}

void HostFences::Raise(const Allocation& allocation, const std::byte* start, size_t bytes, bool allows_reads,
                       const void* owner) {
  // Each fence splits a mapping, and the process has few to spare once allocations go without gaps.
  if (!allocation.is_fenced) return;
  const size_t page = Mapping::PageSize(), offset = start - allocation.start;
  const size_t first = RoundUpTo(offset, page);
  const size_t end =
      offset + bytes >= allocation.bytes ? RoundUpTo(allocation.bytes, page) : (offset + bytes) / page * page;
  if (first >= end) return;
  // This thread may touch the fence before it has launched anything.
  ProvideSignalStack();
  const Fence fence = {allocation.start + first, end - first, allows_reads ? PROT_READ : PROT_NONE, owner};
  const std::lock_guard lock(mutex_);
  Fenced& fenced = fenced_[allocation.start];
  // A later copy of the same bytes ends no sooner, as a rule, so a loop of copies needs only one fence.
  std::erase_if(fenced.fences, [&](const Fence& old) {
    return old.start == fence.start && old.bytes == fence.bytes && old.protection == fence.protection;
  });
  fenced.fences.push_back(fence);
  if (owner != nullptr && std::ranges::count(with_owners_, allocation.start) == 0)
    with_owners_.push_back(allocation.start);
  if (!fenced.is_open) Apply(fenced);
}

void HostFences::Remove(const std::function<bool(const void* owner)>& is_over) {
  const std::lock_guard lock(mutex_);
  std::erase_if(with_owners_, [&](const std::byte* allocation) {
    Fenced& fenced = fenced_[allocation];
    const size_t removed = std::erase_if(fenced.fences, [&](const Fence& fence) {
      if (!is_over(fence.owner)) return false;
      mprotect(fence.start, fence.bytes, PROT_READ | PROT_WRITE);
      return true;
    });
    if (removed != 0) Apply(fenced);
    return fenced.fences.empty();
  });
}

void HostFences::Forget(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  if (const auto found = fenced_.find(allocation.start); found != fenced_.end()) {
    found->second.is_open = true;
    Apply(found->second);
    fenced_.erase(found);
  }
  std::erase(with_owners_, allocation.start);
}

void HostFences::Enter() {
  access_of_this_thread.emplace();
  const std::lock_guard lock(mutex_);
  ++threads_inside_;
}

void HostFences::Open(const void* address) {
  const Allocation* allocation = memory_.Near(address);
  if (allocation == nullptr) return;
  const std::lock_guard lock(mutex_);
  OpenLocked(allocation->start);
}

void HostFences::OpenLocked(const std::byte* allocation) {
  const auto found = fenced_.find(allocation);
  if (found == fenced_.end() || std::exchange(found->second.is_open, true)) return;
  Apply(found->second);
  opened_.push_back(allocation);
}

void HostFences::Leave() {
  access_of_this_thread.reset();
  const std::lock_guard lock(mutex_);
  if (--threads_inside_ != 0) return;
  for (const std::byte* allocation : std::exchange(opened_, {})) {
    const auto found = fenced_.find(allocation);
    if (found == fenced_.end()) continue;
    found->second.is_open = false;
    Apply(found->second);
  }
}

bool HostFences::OnFault(const void* address, uintptr_t program_counter, bool is_for_device) {
  const Allocation* allocation = memory_.Near(address);
  if (allocation == nullptr) return false;
  std::unique_lock lock(mutex_);
  const auto found = fenced_.find(allocation->start);
  if (found == fenced_.end()) return false;
  const Fence* hit = nullptr;
  for (const Fence& fence : found->second.fences) {
    const bool covers = address >= fence.start && address < fence.start + fence.bytes;
    if (covers && (hit == nullptr || fence.protection == PROT_NONE)) hit = &fence;
  }
  if (hit == nullptr) return false;
  const void* owner = hit->owner;
  OpenLocked(allocation->start);
  lock.unlock();
  if (!is_for_device) handler_(owner, CaptureFaultingCalls(program_counter));
  return true;
}

}  // namespace belay::detail::check
