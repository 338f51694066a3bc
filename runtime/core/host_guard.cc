#include "runtime/core/host_guard.h"

#include <unordered_map>

#include "belay/core/report.h"
#include "runtime/core/admission.h"
#include "runtime/core/core.h"
#include "runtime/core/launch_context.h"
#include "runtime/report/source_site.h"

namespace belay::detail {
namespace {

bool Holds(std::span<const std::byte> region, const void* address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(region.data()) < region.size();
}

void CheckStackAccess(Core& core, const void* start, size_t bytes, bool writes) {
  const bool is_announced = std::exchange(core.has_bad_subscript, false);
  const bool is_in_frames = Holds(core.kernel_stack(), static_cast<const std::byte*>(start) + bytes - 1);
  if (!is_announced && is_in_frames && !core.fiber().redzones().Touches(start, bytes)) return;
  // A store would damage the variables around it, and Belay's own are among them.
  if (writes) Fail(FindingKind::kOutOfBounds, "%zu bytes are written outside a local variable", bytes);
  if (!is_announced)
    Remark(Severity::kError, FindingKind::kOutOfBounds, "%zu bytes are read outside a local variable", bytes);
}

bool IsInBlockOf(const Core& core, const void* address) {
  if (Holds({core.shared_buffer, kSharedBufferBytes}, address) || core.HasBlockLocalAt(address)) return true;
  return std::ranges::any_of(core.peers, [&](const CoreState* peer) {
    if (peer == nullptr) return false;
    for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
      if (peer->memories[i] != nullptr && Holds({peer->memories[i], ArchitectureOf(core.arch).capacities[i]}, address))
        return true;
    }
    return Holds(static_cast<const Core*>(peer)->outer_fiber().stack(), address);
  });
}

/// The SDK's headers are inlined into kernels, and reach the runtime's objects wherever those are.
bool IsUserCodeAt(const Core& core, const void* caller) {
  thread_local std::unordered_map<const void*, bool> known;
  const auto [entry, is_new] = known.try_emplace(caller);
  if (is_new) {
    const SourceSite site =
        Locate(CallStack::Walk(nullptr, core.fiber().stack(), reinterpret_cast<uintptr_t>(caller) - 1));
    entry->second = !site.frames.empty() && site.api_call.empty();
  }
  return entry->second;
}

}  // namespace

const void* GuardedHostAddress(const void* address) {
  const auto number = reinterpret_cast<uintptr_t>(address);
  const bool is_guarded =
      (number & kGuardedAddressBits) == kGuardedAddressBits && static_cast<intptr_t>(number) < INT32_MIN;
  return is_guarded ? reinterpret_cast<const void*>(number & ~kGuardedAddressBits) : nullptr;
}

void CheckHostAccess(Core& core, const void* start, size_t bytes, bool writes, const void* caller) {
  if (Holds(core.fiber().stack(), start)) return CheckStackAccess(core, start, bytes, writes);
  if (Holds(std::as_bytes(std::span(static_cast<const CoreState*>(&core), 1)), start)) return;
  const bool is_announced = std::exchange(core.has_bad_subscript, false);
  if (is_announced && writes) Fail(FindingKind::kOutOfBounds, "%zu bytes are written outside their array", bytes);
  if (const Segment* data = core.run().FindProgramData(start, bytes)) {
    core.recent_program_data[data->is_writable ? 1 : 0] = data->bytes;
    return;
  }
  if (IsInBlockOf(core, start) || !IsUserCodeAt(core, caller)) return;
  Fail(FindingKind::kOutOfBounds, "a raw pointer is used to %s %s", writes ? "write" : "read",
       DescribeAddress(core, start).c_str());
}

}  // namespace belay::detail
