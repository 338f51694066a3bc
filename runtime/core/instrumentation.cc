// What code built with --sanitizer calls. Each hook returns at once unless it is on a core that is being observed.
#include <cstring>
#include <string_view>

#include "belay/core/issue.h"
#include "belay/core/report.h"
#include "belay/core/threads.h"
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

std::optional<Memory> MemoryAt(const Core& core, const void* pointer) {
  if (core.run().memory().Contains(pointer)) return Memory::kGlobal;
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(core.memories[i]);
    if (core.memories[i] != nullptr && offset < ArchitectureOf(core.arch).capacities[i] + AllocationMap::kReadTolerance)
      return static_cast<Memory>(i);
  }
  return std::nullopt;
}

/// `caller` is in the code that makes the access.
void Announce(ScalarAccess::Kind kind, const void* pointer, uint32_t bytes, const void* caller) {
  Core* core = ObservedCore();
  if (core == nullptr) return;
  const std::optional<Memory> memory = MemoryAt(*core, pointer);
  if (const uintptr_t offset = static_cast<const std::byte*>(pointer) - core->shared_buffer;
      offset < kSharedBufferBytes) {
    core->BeginInstruction(__builtin_frame_address(0));
    for (CoreObserver* observer : core->run().observers())
      observer->OnSharedBufferAccess(*core, offset, bytes, /*writes=*/kind == ScalarAccess::Kind::kStore);
  }
  if (!memory) {
    if (kind == ScalarAccess::Kind::kStore && pointer >= &core->vector && pointer < &core->written) {
      core->BeginInstruction(__builtin_frame_address(0));
      for (CoreObserver* observer : core->run().observers()) observer->OnRegisterWrite(*core, pointer);
    }
    if (core->run().shows_every_access() && !IsAiCpu(*core))
      CheckHostAccess(*core, pointer, bytes, /*writes=*/kind == ScalarAccess::Kind::kStore, caller);
    return;
  }
  core->has_bad_subscript = false;
  if (IsAiCpu(*core))
    return Issue(ScalarAccess{kind, AddressOfPointer(*memory, pointer), bytes, /*bypasses_cache=*/true});
  if (core->is_in_thread()) {
    const AccessMode mode = kind == ScalarAccess::Kind::kLoad ? AccessMode::kRead : AccessMode::kWrite;
    const ThreadAccess access = {mode, AddressOfPointer(*memory, pointer), bytes, ThreadRank()};
    if (ThreadWatcher* watcher = core->threads().watcher()) {
      core->BeginInstruction(__builtin_frame_address(0));
      watcher->OnThreadAccess(*core, access, caller, /*may_merge=*/false);
    }
    if (core->run().shows_every_access()) Issue(access);
    return;
  }
  if (core->vector_unit().kernels != nullptr && memory == Memory::kUb) {
    const uint8_t use = kind == ScalarAccess::Kind::kLoad ? BELAY_SCALAR_LOADS : BELAY_SCALAR_STORES;
    return Issue(RegisterAccess{use, {AddressOfPointer(Memory::kUb, pointer)}, Lanes::Counted(bytes, kMaxLanes), 1});
  }
  // The inlined body of GetValue and the like has already announced its access.
  const ScalarAccess& last = core->last_scalar_access();
  const auto* start = static_cast<const std::byte*>(pointer);
  const bool is_announced = start >= last.at.host && start + bytes <= last.at.host + last.bytes &&
                            (last.at.from_tensor || last.bypasses_cache);
  if (is_announced && last.kind != ScalarAccess::Kind::kReference) return;
  Issue(
      ScalarAccess{kind, is_announced ? last.at + (start - last.at.host) : AddressOfPointer(*memory, pointer), bytes});
}

/// One side of a call of memcpy or its kin, which is also how clang copies a whole struct.
void CheckBlock(const void* start, size_t bytes, bool writes, const void* caller) {
  Core* core = ObservedCore();
  if (core == nullptr || bytes == 0 || !core->run().shows_every_access()) return;
  if (IsAiCpu(*core)) {
    const auto kind = writes ? ScalarAccess::Kind::kStore : ScalarAccess::Kind::kLoad;
    for (size_t done = 0; done < bytes; done += INT32_MAX)
      Announce(kind, static_cast<const std::byte*>(start) + done, std::min<size_t>(bytes - done, INT32_MAX), caller);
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

#define BELAY_ACCESS_HOOKS(bytes)                                                 \
  BELAY_EXPORT void belay_hook_load##bytes(const void* at) {                      \
    Announce(ScalarAccess::Kind::kLoad, at, bytes, __builtin_return_address(0));  \
  }                                                                               \
  BELAY_EXPORT void belay_hook_store##bytes(const void* at) {                     \
    Announce(ScalarAccess::Kind::kStore, at, bytes, __builtin_return_address(0)); \
  }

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
         "an integer variable or member is read before anything has set it");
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
