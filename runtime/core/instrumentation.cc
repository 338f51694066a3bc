// What code built with --sanitizer calls. Each hook returns at once unless it is on a core that is being observed.
#include <cstring>
#include <string_view>

#include "belay/core/issue.h"
#include "belay/core/report.h"
#include "belay/core/threads.h"
#include "runtime/core/access_runs.h"
#include "runtime/core/core.h"
#include "runtime/core/host_guard.h"
#include "runtime/core/launch_context.h"
#include "runtime/core/simt/thread_block.h"
#include "runtime/isa/register_access.h"
#include "runtime/isa/thread_steps.h"

namespace belay::detail {
namespace {

Core* ObservedCore() { return current_core != nullptr && current_core->observed ? &Core::Current() : nullptr; }

/// The AI CPU has a heap of its own, and its caches are coherent with global memory.
bool IsAiCpu(const Core& core) { return core.run().plan().kernel.is_for_ai_cpu; }

[[gnu::always_inline]] inline std::optional<Memory> MemoryAt(const Core& core, const void* pointer) {
  if (core.run().memory().Contains(pointer)) return Memory::kGlobal;
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(core.memories[i]);
    if (core.memories[i] != nullptr && offset < ArchitectureOf(core.arch).capacities[i] + AllocationMap::kReadTolerance)
      return static_cast<Memory>(i);
  }
  return std::nullopt;
}

bool Holds(std::span<const std::byte> region, const void* start, uint32_t bytes) {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(start) - reinterpret_cast<uintptr_t>(region.data());
  return offset < region.size() && offset + bytes <= region.size();
}

/// A quick test for the accesses that most hooks are called for: to local variables, to those of the program, and to
/// the state of the core. False says nothing.
[[gnu::always_inline]] inline bool IsToOwnVariable(const Core& core, bool writes, const void* pointer, uint32_t bytes) {
  if (core.has_bad_subscript) return false;
  if (Holds(core.recent_program_data[1], pointer, bytes)) return true;
  if (Holds(core.kernel_stack(), pointer, bytes)) return !core.fiber().redzones().Touches(pointer, bytes);
  if (Holds(std::as_bytes(std::span(static_cast<const CoreState*>(&core), 1)), pointer, bytes))
    return !writes || pointer < &core.vector || pointer >= &core.written;
  return Holds(core.recent_program_data[0], pointer, bytes);
}

/// An access to anything but global and on-chip memory.
[[gnu::noinline]] void AnnounceOutsideMemories(Core& core, bool writes, const void* pointer, uint32_t bytes,
                                               const void* caller) {
  if (const uintptr_t offset = static_cast<const std::byte*>(pointer) - core.shared_buffer;
      offset < kSharedBufferBytes) {
    core.FlushAccessRuns();
    core.BeginInstruction(__builtin_frame_address(0));
    for (CoreObserver* observer : core.run().observers()) observer->OnSharedBufferAccess(core, offset, bytes, writes);
  }
  if (writes && pointer >= &core.vector && pointer < &core.written) {
    core.BeginInstruction(__builtin_frame_address(0));
    for (CoreObserver* observer : core.run().observers()) observer->OnRegisterWrite(core, pointer);
  }
  if (core.run().shows_every_access() && !IsAiCpu(core)) CheckHostAccess(core, pointer, bytes, writes, caller);
}

/// `frame` is that of the hook, and `caller` is in the code that makes the access.
[[gnu::noinline]] void Announce(Core& core, ScalarAccess::Kind kind, const void* pointer, uint32_t bytes,
                                const void* frame, const void* caller) {
  const std::optional<Memory> memory = MemoryAt(core, pointer);
  if (!memory) return AnnounceOutsideMemories(core, kind == ScalarAccess::Kind::kStore, pointer, bytes, caller);
  core.has_bad_subscript = false;
  const Address at = {static_cast<std::byte*>(const_cast<void*>(pointer)), 0, *memory};
  if (IsAiCpu(core)) return Issue(ScalarAccess{kind, at, bytes, /*bypasses_cache=*/true});
  if (core.is_in_thread()) {
    const AccessMode mode = kind == ScalarAccess::Kind::kLoad ? AccessMode::kRead : AccessMode::kWrite;
    const ThreadAccess access = {mode, at, bytes, ThreadRank()};
    if (ThreadWatcher* watcher = core.threads().watcher()) {
      core.BeginInstruction(frame);
      watcher->OnThreadAccess(core, access, caller, /*may_merge=*/false);
    }
    if (core.run().shows_every_access()) IssueElement(core, access, frame);
    return;
  }
  if (core.vector_unit().kernels != nullptr && memory == Memory::kUb) {
    const uint8_t use = kind == ScalarAccess::Kind::kLoad ? BELAY_SCALAR_LOADS : BELAY_SCALAR_STORES;
    return IssueElement(core, RegisterAccess{use, {at}, Lanes::Counted(bytes, kMaxLanes), 1}, frame);
  }
  // The inlined body of GetValue and the like has already announced its access.
  const ScalarAccess& last = core.last_scalar_access();
  const bool is_announced = at.host >= last.at.host && at.host + bytes <= last.at.host + last.bytes &&
                            (last.at.from_tensor || last.bypasses_cache);
  if (is_announced && last.kind != ScalarAccess::Kind::kReference) return;
  IssueElement(core, ScalarAccess{kind, is_announced ? last.at + (at.host - last.at.host) : at, bytes}, frame);
}

[[gnu::always_inline]] inline void OnAccess(ScalarAccess::Kind kind, const void* pointer, uint32_t bytes) {
  Core* core = ObservedCore();
  if (core == nullptr || IsToOwnVariable(*core, kind == ScalarAccess::Kind::kStore, pointer, bytes)) return;
  Announce(*core, kind, pointer, bytes, __builtin_frame_address(0), __builtin_return_address(0));
}

/// One side of a call of memcpy or its kin, which is also how clang copies a whole struct.
void CheckBlock(const void* start, size_t bytes, bool writes, const void* caller) {
  Core* core = ObservedCore();
  if (core == nullptr || bytes == 0 || !core->run().shows_every_access()) return;
  if (IsAiCpu(*core)) {
    const auto kind = writes ? ScalarAccess::Kind::kStore : ScalarAccess::Kind::kLoad;
    for (size_t done = 0; done < bytes; done += INT32_MAX)
      Announce(*core, kind, static_cast<const std::byte*>(start) + done, std::min<size_t>(bytes - done, INT32_MAX),
               __builtin_frame_address(0), caller);
  } else if (MemoryAt(*core, start)) {
    core->has_bad_subscript = false;
  } else {
    CheckHostAccess(*core, start, bytes, writes, caller);
  }
}

void MarkStack(uintptr_t granule, size_t count, uint8_t mark) {
  if (Core* core = ObservedCore()) core->fiber().redzones().Mark(granule, count, mark);
}

// The layouts that clang gives to the handlers of -fsanitize.
struct Location {
  const char* file;
  uint32_t line, column;
};

struct TypeDescription {
  uint16_t kind;
  uint16_t info;
  char name[1];

  bool is_signed() const { return (info & 1) != 0; }
  uint32_t bits() const { return 1U << (info >> 1); }
};

struct TwoTypes {
  Location location;
  const TypeDescription* first;
  const TypeDescription* second;

  bool is_in_sdk() const {
    return location.file != nullptr && std::strstr(location.file, "/include/belay/") != nullptr;
  }
};

int64_t ValueOf(const TypeDescription& type, uintptr_t bits) {
  const uint32_t unused = 64 - std::min(type.bits(), 64U);
  return type.is_signed() ? static_cast<int64_t>(bits << unused) >> unused : static_cast<int64_t>(bits);
}

}  // namespace
}  // namespace belay::detail

using namespace belay::detail;

#define BELAY_ACCESS_HOOKS(bytes)                                                                              \
  BELAY_EXPORT void belay_hook_load##bytes(const void* at) { OnAccess(ScalarAccess::Kind::kLoad, at, bytes); } \
  BELAY_EXPORT void belay_hook_store##bytes(const void* at) { OnAccess(ScalarAccess::Kind::kStore, at, bytes); }

#define BELAY_STACK_HOOK(mark)                                                      \
  BELAY_EXPORT void belay_hook_set_shadow_##mark(uintptr_t granule, size_t count) { \
    MarkStack(granule, count, 0x##mark);                                            \
  }

extern "C" {

BELAY_ACCESS_HOOKS(1)
BELAY_ACCESS_HOOKS(2)
BELAY_ACCESS_HOOKS(4)
BELAY_ACCESS_HOOKS(8)
BELAY_ACCESS_HOOKS(16)

BELAY_STACK_HOOK(00)
BELAY_STACK_HOOK(01)
BELAY_STACK_HOOK(02)
BELAY_STACK_HOOK(03)
BELAY_STACK_HOOK(04)
BELAY_STACK_HOOK(05)
BELAY_STACK_HOOK(06)
BELAY_STACK_HOOK(07)
BELAY_STACK_HOOK(f1)
BELAY_STACK_HOOK(f2)
BELAY_STACK_HOOK(f3)

/// A core that never returns is abandoned with all of its marks, so there is nothing to undo.
BELAY_EXPORT void belay_hook_handle_no_return() {}

BELAY_EXPORT void* belay_hook_memmove(void* to, const void* from, size_t bytes) {
  CheckBlock(from, bytes, /*writes=*/false, __builtin_return_address(0));
  CheckBlock(to, bytes, /*writes=*/true, __builtin_return_address(0));
  return std::memmove(to, from, bytes);
}

BELAY_EXPORT void* belay_hook_memcpy(void* to, const void* from, size_t bytes)
    __attribute__((alias("belay_hook_memmove")));

BELAY_EXPORT void* belay_hook_memset(void* to, int value, size_t bytes) {
  CheckBlock(to, bytes, /*writes=*/true, __builtin_return_address(0));
  return std::memset(to, value, bytes);
}

BELAY_EXPORT void belay_hook_implicit_conversion(const TwoTypes* conversion, uintptr_t from, uintptr_t /*to*/) {
  Core* core = ObservedCore();
  const TypeDescription& target = *conversion->second;
  // The API's narrow fields are all unsigned, and -1 is a common way to set every bit.
  if (core == nullptr || target.is_signed() || target.bits() > 16 || conversion->first->bits() > 64 ||
      conversion->is_in_sdk())
    return;
  const int64_t value = ValueOf(*conversion->first, from);
  if (value < 0) return;
  core->BeginInstruction(__builtin_frame_address(0));
  for (CoreObserver* observer : core->run().observers()) observer->OnTruncation(*core, value, target.bits());
}

BELAY_EXPORT void belay_hook_unset_scalar() {
  if (ObservedCore() == nullptr) return;
  Remark(Severity::kWarning, FindingKind::kUninitialized,
         "a variable, element or member is read before anything has set it");
}

/// The site of a division has only its first type.
BELAY_EXPORT void belay_hook_divrem_overflow(const TwoTypes* division, uintptr_t /*dividend*/, uintptr_t /*divisor*/) {
  if (ObservedCore() == nullptr || division->is_in_sdk()) return;
  Remark(Severity::kError, FindingKind::kBadParameter, "an integer is divided by zero, which has no defined result");
}

BELAY_EXPORT void belay_hook_out_of_bounds(const TwoTypes* subscript, uintptr_t index) {
  if (ObservedCore() == nullptr || subscript->is_in_sdk()) return;
  Core::Current().has_bad_subscript = true;
  Remark(Severity::kError, FindingKind::kOutOfBounds, "index %ld is outside its array",
         ValueOf(*subscript->second, index));
}
}
